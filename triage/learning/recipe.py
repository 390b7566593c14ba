"""How a model is trained. The defaults made the shipped one."""

from pydantic import BaseModel, ConfigDict


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    backbone: str = "convnext_tiny.fb_in22k_ft_in1k"
    pretrained: bool = True
    side: int = 256
    epochs: int = 12
    batch_size: int = 32
    learning_rate: float = 1e-4
    head_rate_factor: float = 10.0
    weight_decay: float = 0.05
    drop_path: float = 0.1
    pattern_loss_weight: float = 3.0
    modality_loss_weight: float = 0.2
    frozen: tuple[str, ...] = ("stem*", "stages_0.*", "*.conv_dw.*")
    """Backbone parameters left as pretrained. Leaving them out shortens a step on a CPU."""
    seed: int = 0

    def side_in(self, epoch: int) -> int:
        """Images grow from five eighths of `side` to all of it, so early epochs are cheap."""
        eighths = 8 - 4 * (self.epochs - 1 - epoch) // self.epochs
        return max(32, self.side * eighths // 8 // 32 * 32)
