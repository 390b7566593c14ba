"""The one network: patterns and where they are, the diagnosis, the outline, the kind of image."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import timm
import torch
from timm.layers.norm import LayerNorm2d
from torch import Tensor, nn
from torch.nn import functional

from triage.diagnoses import Diagnosis
from triage.modality import CLOSE_UPS
from triage.networks.heads import OutlineHead, Strangeness
from triage.patterns import Pattern


class Logits(NamedTuple):
    patterns: Tensor
    """(images, 7)"""
    pattern_maps: Tensor
    """(images, 7, side / 16, side / 16); empty from a network that draws no maps."""
    diagnoses: Tensor
    """(images, 12)"""
    modality: Tensor
    """(images, 2)"""
    outline: Tensor
    """(images, side / 4, side / 4); empty from a network that finds none."""
    strangeness: Tensor
    """(images,)"""


def register_normalisation(network: nn.Module, pretrained: Mapping[str, Any]) -> None:
    """Gives it the `mean` and `std` that its backbone was trained with, for pixels up to 255."""
    for name in ("mean", "std"):
        network.register_buffer(name, 255 * torch.tensor(pretrained[name]).view(1, 3, 1, 1))


class LesionNetwork(nn.Module):
    """A timm backbone with a head for each output.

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
            out_indices=(-3, -2, -1),
            drop_path_rate=drop_path,
        )
        self.backbone = trunk
        _, fine, coarse = channels = trunk.feature_info.channels()
        register_normalisation(self, trunk.pretrained_cfg)
        self.fine_patterns = nn.Sequential(LayerNorm2d(fine), nn.Conv2d(fine, len(Pattern), 1))
        self.coarse_patterns = nn.Sequential(
            LayerNorm2d(coarse), nn.Conv2d(coarse, len(Pattern), 1)
        )
        # It starts as the plain mean, and learns to favour a lesion that is small in the frame.
        self.attention = nn.Sequential(LayerNorm2d(coarse), nn.Conv2d(coarse, 1, 1, bias=False))
        nn.init.zeros_(self.attention.get_parameter("1.weight"))
        self.summary = nn.LayerNorm(coarse)
        self.diagnoses = nn.Linear(coarse, len(Diagnosis))
        self.modality = nn.Linear(coarse, len(CLOSE_UPS))
        self.outline = OutlineHead(channels)
        self.strangeness = Strangeness(channels)

    def forward(self, pixels: Tensor) -> Logits:
        """`pixels` is (images, 3, side, side), in sRGB from 0 to 255."""
        _, fine, coarse = stages = self.stages(pixels)
        # The heads cost next to nothing, and half-precision logits would tie many cases.
        with torch.autocast(pixels.device.type, enabled=False):
            maps = self.fine_patterns(fine) + functional.interpolate(
                self.coarse_patterns(coarse), size=fine.shape[2:], mode="bilinear"
            )
            cells = maps.flatten(2)
            attention = self.attention(coarse).flatten(2).softmax(2)
            summary = self.summary((coarse.flatten(2) * attention).sum(2))
            return Logits(
                patterns=cells.logsumexp(2) - math.log(cells.shape[2]),
                pattern_maps=maps,
                diagnoses=self.diagnoses(summary),
                modality=self.modality(summary),
                outline=self.outline(stages),
                strangeness=self.strangeness(stages),
            )

    def stages(self, pixels: Tensor) -> list[Tensor]:
        """The backbone's features at an eighth, a sixteenth and a thirty-second of the side."""
        scaled = ((pixels - self.mean) / self.std).contiguous(memory_format=torch.channels_last)
        return [features.float() for features in self.backbone(scaled)]
