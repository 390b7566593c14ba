"""Our network: the diagnosis, the patterns and signs, and where the lesion and the skin are."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import timm
import torch
from timm.layers.norm import LayerNorm2d
from torch import Tensor, nn
from torch.nn import functional

from triage.labels import ALL_LABELS, Labels
from triage.networks.heads import NotSkinHead, OutOfDistributionHead, SegmentationHead

_LESION_MARGIN = 2.0
"""In log-odds. It keeps the lesion's uncertain edge among the cells that can show a sign."""


class Logits(NamedTuple):
    """A network that lacks an output leaves it None."""

    diagnoses: Tensor
    """(images, diagnoses)"""
    patterns: Tensor
    """(images, patterns)"""
    modality: Tensor
    """(images, modalities)"""
    signs: Tensor | None = None
    """(images, signs)"""
    diagnosis_maps: Tensor | None = None
    """(images, diagnoses, side / 32, side / 32)"""
    pattern_maps: Tensor | None = None
    """(images, patterns, side / 16, side / 16)"""
    sign_maps: Tensor | None = None
    """(images, signs, side / 16, side / 16)"""
    outline: Tensor | None = None
    """(images, side / 4, side / 4): the log-odds that a cell is in the lesion."""
    skin: Tensor | None = None
    """(images, side / 4, side / 4): the log-odds that a cell shows the patient."""
    not_skin: Tensor | None = None
    """(images,): the log-odds that even the most skin-like patch is something else."""
    out_of_distribution: Tensor | None = None
    """(images,): how unlike the training images the picture is."""


def register_normalisation(network: nn.Module, pretrained: Mapping[str, Any]) -> None:
    """Gives it the `mean` and `std` that its backbone was trained with, for pixels up to 255."""
    for name in ("mean", "std"):
        network.register_buffer(name, 255 * torch.tensor(pretrained[name]).view(1, 3, 1, 1))


class LesionNetwork(nn.Module):
    """A timm backbone with a head for each output.

    Every logit is a function of its own map and nothing else, so the map is the evidence that the
    probability rests on. For a pattern or a sign with the map m over n cells,

        logit = log(sum(exp(m)) / n),

    and for a diagnosis the logit is the sum of its map and a constant.

    Labels with no signs give the network of bundle format 1, which lacks the later heads and
    does not confine its maps to the lesion.
    """

    mean: Tensor
    std: Tensor

    def __init__(
        self,
        backbone: str,
        labels: Labels = ALL_LABELS,
        *,
        pretrained: bool = False,
        drop_path: float = 0.0,
    ) -> None:
        super().__init__()
        trunk: Any = timm.create_model(
            backbone,
            pretrained=pretrained,
            features_only=True,
            out_indices=(-3, -2, -1),
            drop_path_rate=drop_path,
        )
        self.labels = labels
        self.backbone = trunk
        channels = trunk.feature_info.channels()
        _, fine, coarse = channels
        register_normalisation(self, trunk.pretrained_cfg)
        self.fine_patterns = _map_head(fine, len(labels.patterns))
        self.coarse_patterns = _map_head(coarse, len(labels.patterns))
        # It starts as the plain mean, and learns to favour a lesion that is small in the frame.
        self.attention = nn.Sequential(LayerNorm2d(coarse), nn.Conv2d(coarse, 1, 1, bias=False))
        nn.init.zeros_(self.attention.get_parameter("1.weight"))
        self.summary = nn.LayerNorm(coarse)
        self.diagnoses = nn.Linear(coarse, len(labels.diagnoses))
        self.modality = nn.Linear(coarse, len(labels.modalities))
        self.outline = SegmentationHead(channels)
        self.not_skin = NotSkinHead(channels)
        if labels.signs:
            self.fine_signs = _map_head(fine, len(labels.signs))
            self.coarse_signs = _map_head(coarse, len(labels.signs))
            self.skin = SegmentationHead(channels)
            self.out_of_distribution = OutOfDistributionHead(channels)

    def forward(self, pixels: Tensor) -> Logits:
        """`pixels` is (images, 3, side, side), in sRGB from 0 to 255."""
        stages = self.stages(pixels)
        # The heads cost next to nothing, and half-precision logits would tie many cases.
        with torch.autocast(pixels.device.type, enabled=False):
            return self._heads(stages)

    def stages(self, pixels: Tensor) -> list[Tensor]:
        """The backbone's features at an eighth, a sixteenth and a thirty-second of the side."""
        scaled = ((pixels - self.mean) / self.std).contiguous(memory_format=torch.channels_last)
        return [features.float() for features in self.backbone(scaled)]

    def _heads(self, stages: list[Tensor]) -> Logits:
        _, fine, coarse = stages
        attention = self.attention(coarse).flatten(2).softmax(2)
        attended = coarse.flatten(2) * attention
        summary = self.summary(attended.sum(2))
        outline = self.outline(stages)
        cells = cell_features(stages)
        not_skin = self.not_skin(cells)
        pattern_maps = _add_maps(self.fine_patterns(fine), self.coarse_patterns(coarse))
        logits = Logits(
            diagnoses=self.diagnoses(summary),
            patterns=_log_mean_exp(pattern_maps),
            modality=self.modality(summary),
            pattern_maps=pattern_maps,
            outline=outline,
            not_skin=not_skin.mean((1, 2)),
        )
        if not self.labels.signs:
            return logits

        # Adding log P(lesion) to a map weighs each cell's odds by its being in the lesion.
        coarse_outline = functional.max_pool2d(outline.detach()[:, None], 4)
        in_lesion = -functional.softplus(-coarse_outline - _LESION_MARGIN)
        pattern_maps = pattern_maps + in_lesion
        sign_maps = _add_maps(self.fine_signs(fine), self.coarse_signs(coarse)) + in_lesion
        return logits._replace(
            patterns=_log_mean_exp(pattern_maps),
            pattern_maps=pattern_maps,
            signs=_log_mean_exp(sign_maps),
            sign_maps=sign_maps,
            diagnosis_maps=torch.unflatten(self._diagnosis_maps(attended), 2, coarse.shape[2:]),
            skin=self.skin([stage.detach() for stage in stages]),
            not_skin=patch_means(not_skin).flatten(1).amin(1),
            out_of_distribution=self.out_of_distribution(cells.mean((1, 2))),
        )

    def _diagnosis_maps(self, attended: Tensor) -> Tensor:
        """Each cell's part in each logit, from (images, channels, cells).

        Layer normalisation is linear once its divisor is known, so the parts add up exactly.
        """
        centred = attended - attended.mean(1, keepdim=True)
        variance = centred.sum(2, keepdim=True).square().mean(1, keepdim=True)
        weights = self.diagnoses.weight * self.summary.weight
        return weights @ centred / (variance + self.summary.eps).sqrt()


def cell_features(stages: list[Tensor]) -> Tensor:
    """(images, rows, columns, channels): every stage's features, on the coarsest one's grid."""
    rows, columns = stages[-1].shape[2:]
    pooled = [functional.adaptive_avg_pool2d(stage, (rows, columns)) for stage in stages]
    return torch.cat(pooled, 1).permute(0, 2, 3, 1)


def patch_means(cells: Tensor, stride: int = 1) -> Tensor:
    """Over the last two axes, the mean of each square of three cells by three."""
    return functional.avg_pool2d(cells, min(3, cells.shape[-1]), stride)


def _map_head(channels: int, maps: int) -> nn.Module:
    return nn.Sequential(LayerNorm2d(channels), nn.Conv2d(channels, maps, 1))


def _add_maps(fine: Tensor, coarse: Tensor) -> Tensor:
    return fine + functional.interpolate(coarse, size=fine.shape[2:], mode="bilinear")


def _log_mean_exp(maps: Tensor) -> Tensor:
    cells = maps.flatten(2)
    return cells.logsumexp(2) - math.log(cells.shape[2])
