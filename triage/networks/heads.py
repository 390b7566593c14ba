"""Heads that read all three of the backbone's last stages."""

from collections.abc import Sequence

import torch
from timm.layers.norm import LayerNorm2d
from torch import Tensor, nn
from torch.nn import functional

_WIDTH = 32
PRINCIPAL_COMPONENTS = 128


class SegmentationHead(nn.Module):
    """From the last three stages to logits (images, side / 4, side / 4) of being in a region."""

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


class NotSkinHead(nn.Module):
    """From features (images, rows, columns, channels) to each cell's log-odds of not being skin."""

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        self.linear = nn.Linear(sum(channels), 1)

    def forward(self, cells: Tensor) -> Tensor:
        logits: Tensor = self.linear(cells)
        return logits[..., 0]


class OutOfDistributionHead(nn.Module):
    """From the mean features (images, channels) to how unlike the training images each is.

    The score is the logarithm of the squared Mahalanobis distance, per channel, under
    probabilistic PCA (Tipping and Bishop 1999). It is about 0 for a typical training image.
    """

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        count = sum(channels)
        kept = min(PRINCIPAL_COMPONENTS, count // 2)
        self.centre = nn.Buffer(torch.zeros(count))
        self.spread = nn.Buffer(torch.ones(count))
        self.components = nn.Buffer(torch.zeros(kept, count))
        self.variances = nn.Buffer(torch.ones(kept))
        self.residual_variance = nn.Buffer(torch.ones(1))

    def forward(self, appearance: Tensor) -> Tensor:
        standardised = (appearance - self.centre) / self.spread
        along = standardised @ self.components.T
        residual = standardised - along @ self.components
        distance = (along.square() / self.variances).sum(1)
        distance = distance + residual.square().sum(1) / self.residual_variance
        return (distance / appearance.shape[1]).log()
