"""How a model is trained. The defaults made the shipped one."""

from triage.records import Record


class Round(Record):
    """One cycle of the learning rate."""

    epochs: int
    learning_rate: float
    frozen: tuple[str, ...]
    """Parameters left as they are, which shortens a step on a CPU."""
    first_eighths: int = 8
    """Images grow from this many eighths of their side to all of it, so early epochs are cheap."""
    zoom: float = 0.0
    """The logarithm of the typical enlargement."""
    pseudo_label_weight: float = 0.0
    """What the starting network's own pattern answers count for, where dermoscopy has no grade."""


class Recipe(Record):
    backbone: str = "convnext_tiny.fb_in22k_ft_in1k"
    pretrained: bool = True
    side: int = 256
    rounds: tuple[Round, ...] = (
        Round(
            epochs=12,
            learning_rate=1e-4,
            frozen=("backbone.stem*", "backbone.stages_0.*", "*.conv_dw.*", "attention.*"),
            first_eighths=5,
            zoom=0.1,
        ),
        Round(
            epochs=4,
            learning_rate=8e-5,
            frozen=("backbone.stem*", "backbone.stages_0.*"),
        ),
    )
    batch_size: int = 32
    head_rate_factor: float = 10.0
    weight_decay: float = 0.05
    drop_path: float = 0.1
    pattern_loss_weight: float = 3.0
    modality_loss_weight: float = 0.2
    seed: int = 0

    def adjusted(
        self,
        epochs: int | None = None,
        learning_rate: float | None = None,
        pseudo_label_weight: float = 0.0,
    ) -> "Recipe":
        """`epochs` and `learning_rate` are the first round's, and the others keep in proportion."""
        first = self.rounds[0]
        rounds = [
            {
                **dict(cycle),
                "epochs": cycle.epochs * (epochs or first.epochs) // first.epochs,
                "learning_rate": cycle.learning_rate
                * ((learning_rate or first.learning_rate) / first.learning_rate),
                "pseudo_label_weight": 0 if cycle is first else pseudo_label_weight,
            }
            for cycle in self.rounds
        ]
        return Recipe.model_validate(dict(self) | {"rounds": [r for r in rounds if r["epochs"]]})

    def side_in(self, cycle: Round, epoch: int) -> int:
        eighths = 8 - (9 - cycle.first_eighths) * (cycle.epochs - 1 - epoch) // cycle.epochs
        return max(32, self.side * eighths // 8 // 32 * 32)
