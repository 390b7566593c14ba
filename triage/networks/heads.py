"""Two heads that are fitted after the backbone: where the lesion is, and whether it is skin."""

from collections.abc import Sequence

import torch
from timm.layers.norm import LayerNorm2d
from torch import Tensor, nn
from torch.nn import functional

_WIDTH = 32


class OutlineHead(nn.Module):
    """From the last three stages to logits (images, side / 4, side / 4) of being in the lesion."""

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        self.stages = nn.ModuleList(
            nn.Sequential(LayerNorm2d(count), nn.Conv2d(count, _WIDTH, 1)) for count in channels
        )
        self.merge = nn.Sequential(
            nn.GELU(),
            nn.Conv2d(_WIDTH, _WIDTH, 3, padding=2, dilation=2),
            nn.GELU(),
            nn.Conv2d(_WIDTH, 4, 3, padding=1),
            nn.PixelShuffle(2),
        )

    def forward(self, stages: Sequence[Tensor]) -> Tensor:
        finest, *coarser = (read(each) for read, each in zip(self.stages, stages, strict=True))
        for features in coarser:
            finest = finest + functional.interpolate(features, finest.shape[2:], mode="bilinear")
        logits: Tensor = self.merge(finest)
        return logits[:, 0]


class Strangeness(nn.Module):
    """From the last three stages to the log-odds (images,) that a picture is not of skin."""

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        self.linear = nn.Linear(sum(channels), 1)

    @staticmethod
    def appearance(stages: Sequence[Tensor]) -> Tensor:
        return torch.cat([stage.mean((2, 3)) for stage in stages], 1)

    def forward(self, stages: Sequence[Tensor]) -> Tensor:
        logits: Tensor = self.linear(self.appearance(stages))
        return logits[:, 0]
