"""How a network is trained."""

from triage.records import Record


class Recipe(Record):
    """One cycle of the learning rate."""

    backbone: str = "convnext_tiny.fb_in22k_ft_in1k"
    pretrained: bool = True
    side: int = 256
    epochs: int = 16
    learning_rate: float = 1e-4
    batch_size: int = 24
    frozen: tuple[str, ...] = ("backbone.stem*", "backbone.stages_0.*", "*.conv_dw.*")
    """Pretrained parameters that are left as they are, which shortens a step on a CPU."""
    first_side_share: float = 0.75
    """Images grow from this share of their side to all of it, so early epochs are cheap."""
    held_out: tuple[str, ...] = ()
    """Sources that are not trained on, and so show how the model does at a new clinic."""
    head_rate_factor: float = 10.0
    weight_decay: float = 0.05
    drop_path: float = 0.1
    pattern_loss_weight: float = 2.0
    sign_loss_weight: float = 3.0
    modality_loss_weight: float = 0.2
    region_loss_weight: float = 0.5
    pseudo_label_weight: float = 0.0
    """In the second half, what the network's own grades count for where dermoscopy has none."""
    sign_weight: float = 0.75
    """What each sign of melanoma adds to its logit. It was chosen with a source held out."""
    seed: int = 0

    def side_at(self, progress: float) -> int:
        """A multiple of 32. It is the full side once `progress`, from 0 to 1, passes two thirds."""
        share = min(1, self.first_side_share + (1 - self.first_side_share) * progress * 1.5)
        return max(32, int(self.side * share) // 32 * 32)
