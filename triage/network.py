"""The one network: patterns and where they are, the diagnosis, and the kind of image."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import timm
import torch
from timm.layers.norm import LayerNorm2d
from torch import Tensor, nn
from torch.nn import functional

from triage.dermoscopy.patterns import Pattern
from triage.diagnoses import Diagnosis
from triage.images.modality import Modality


class Logits(NamedTuple):
    patterns: Tensor
    """(images, 7)"""
    pattern_maps: Tensor
    """(images, 7, side / 16, side / 16); empty from a network that draws no maps."""
    diagnoses: Tensor
    """(images, 12)"""
    modality: Tensor
    """(images, 2)"""


def register_normalisation(network: nn.Module, pretrained: Mapping[str, Any]) -> None:
    """Gives it the `mean` and `std` that its backbone was trained with, for pixels up to 255."""
    for name in ("mean", "std"):
        network.register_buffer(name, 255 * torch.tensor(pretrained[name]).view(1, 3, 1, 1))


class LesionNetwork(nn.Module):
    """A timm backbone with three heads.

    A pattern's logit is the soft maximum of its map and nothing else, so the map is the evidence
    that the probability rests on.
    """

    mean: Tensor
    std: Tensor

    def __init__(self, backbone: str, *, pretrained: bool = False, drop_path: float = 0.0) -> None:
        super().__init__()
        trunk: Any = timm.create_model(
            backbone,
            pretrained=pretrained,
            features_only=True,
            out_indices=(-2, -1),
            drop_path_rate=drop_path,
        )
        self.backbone = trunk
        fine, coarse = trunk.feature_info.channels()
        register_normalisation(self, trunk.pretrained_cfg)
        self.fine_patterns = nn.Sequential(LayerNorm2d(fine), nn.Conv2d(fine, len(Pattern), 1))
        self.coarse_patterns = nn.Sequential(
            LayerNorm2d(coarse), nn.Conv2d(coarse, len(Pattern), 1)
        )
        self.summary = nn.LayerNorm(coarse)
        self.diagnoses = nn.Linear(coarse, len(Diagnosis))
        self.modality = nn.Linear(coarse, len(Modality))

    def forward(self, pixels: Tensor) -> Logits:
        """`pixels` is (images, 3, side, side), in sRGB from 0 to 255."""
        scaled = ((pixels - self.mean) / self.std).contiguous(memory_format=torch.channels_last)
        fine, coarse = (features.float() for features in self.backbone(scaled))
        # The heads cost next to nothing, and half-precision logits would tie many cases.
        with torch.autocast(pixels.device.type, enabled=False):
            maps = self.fine_patterns(fine) + functional.interpolate(
                self.coarse_patterns(coarse), size=fine.shape[2:], mode="bilinear"
            )
            cells = maps.flatten(2)
            summary = self.summary(coarse.mean((2, 3)))
            return Logits(
                patterns=cells.logsumexp(2) - math.log(cells.shape[2]),
                pattern_maps=maps,
                diagnoses=self.diagnoses(summary),
                modality=self.modality(summary),
            )
