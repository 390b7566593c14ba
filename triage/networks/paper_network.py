"""The single, dual and triple VGG16 architectures (sections 2.5.1 to 2.5.3), as one module."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

import timm
import torch
from torch import Tensor, nn

from triage.colour import cooccurrence as texture
from triage.colour.names import ColourSpace
from triage.colour.palette import Palette
from triage.colour.quantisation import centres_of, paint, quantise
from triage.colour.spaces import srgb_to
from triage.labels import ALL_LABELS, Labels
from triage.networks.lesion_network import Logits, register_normalisation
from triage.networks.paper_configurations import Configuration, Texture

BACKBONE = "vgg16.tv_in1k"
LABELS = ALL_LABELS.model_copy(update={"signs": ()})
_LAST_BLOCK = 24
_CHANNELS = 512
_DENSE = 128


class PaperNetwork(nn.Module):
    """`encode` is all that is never trained, so its output can be cached; `classify` is the rest.

    The paper has no diagnosis output, and a worker needs one. Ours reads the paper's features
    without passing a gradient back, so the patterns are learned just as they would be without it.
    """

    mean: Tensor
    std: Tensor

    def __init__(
        self,
        configuration: Configuration,
        palette: Palette,
        labels: Labels = LABELS,
        *,
        pretrained: bool = False,
    ) -> None:
        super().__init__()
        self.configuration, self.palette = configuration, palette
        self.labels = labels
        self.picture_inputs = ["original"]
        if configuration.space:
            self.picture_inputs.append(f"quantised-{configuration.space}")
        self.texture_input = {
            None: None,
            Texture.GREY: "glcm",
            Texture.COLOUR: f"ccm-{configuration.space}",
        }[configuration.texture]

        vgg: Any = timm.create_model(BACKBONE, pretrained=pretrained, num_classes=0)
        register_normalisation(self, vgg.pretrained_cfg)
        self.frozen = vgg.features[:_LAST_BLOCK].requires_grad_(False)
        self.last_blocks = nn.ModuleList(
            deepcopy(vgg.features[_LAST_BLOCK:]) for _ in self.picture_inputs
        )
        self.dense = nn.ModuleList(_dense(_CHANNELS, _DENSE) for _ in self.picture_inputs)
        width = _DENSE * len(self.picture_inputs)
        if configuration.texture:
            grey = configuration.texture is Texture.GREY
            features = texture.GREY_FEATURES if grey else texture.COLOUR_FEATURES
            self.texture = nn.Sequential(
                nn.BatchNorm1d(features), _dense(features, 64), nn.Linear(64, len(labels.patterns))
            )
            width += len(labels.patterns)
        hidden = [_dense(width, _DENSE)] if configuration.space else []
        self.patterns = nn.Sequential(*hidden, nn.Linear(_DENSE, len(labels.patterns)))
        self.diagnoses = nn.Sequential(
            nn.BatchNorm1d(_CHANNELS), nn.Linear(_CHANNELS, len(labels.diagnoses))
        )

    @property
    def inputs(self) -> list[str]:
        """Names that mean the same in every configuration."""
        return [*self.picture_inputs, *filter(None, [self.texture_input])]

    def forward(self, pixels: Tensor) -> Logits:
        """`pixels` is (images, 3, side, side), in sRGB from 0 to 255."""
        return self.classify({name: self.encode(name, pixels) for name in self.inputs})

    def encode(self, name: str, pixels: Tensor) -> Tensor:
        srgb = pixels.permute(0, 2, 3, 1)
        with torch.autocast(pixels.device.type, enabled=False):
            if name == self.texture_input:
                return self._texture_features(srgb).flatten(1)
            if name != "original":
                pixels = paint(quantise(srgb, self.palette), self.palette).permute(0, 3, 1, 2)
        features: Tensor = self.frozen((pixels - self.mean) / self.std)
        return features

    def classify(self, encoded: Mapping[str, Tensor]) -> Logits:
        pooled = [
            block(encoded[name]).float().mean((2, 3))
            for name, block in zip(self.picture_inputs, self.last_blocks, strict=True)
        ]
        count = len(pooled[0])
        with torch.autocast(pooled[0].device.type, enabled=False):
            branches = [dense(features) for dense, features in zip(self.dense, pooled, strict=True)]
            if self.texture_input:
                branches.append(self.texture(encoded[self.texture_input]))
            return Logits(
                patterns=self.patterns(torch.cat(branches, 1)),
                diagnoses=self.diagnoses(pooled[0].detach()),
                modality=pooled[0].new_zeros(count, len(self.labels.modalities)),
            )

    def _texture_features(self, srgb: Tensor) -> Tensor:
        if self.configuration.texture is Texture.GREY:
            lightness = srgb_to(ColourSpace.CIELAB, srgb)[..., 0].round().long()
            P = texture.cooccurrence(lightness, texture.GREY_LEVELS, texture.GREY_OFFSETS)
            return texture.grey_measures(P)
        centres = centres_of(self.palette, srgb)
        P = texture.cooccurrence(quantise(srgb, self.palette), len(centres), texture.COLOUR_OFFSETS)
        return texture.colour_measures(P, centres)


def _dense(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.ReLU())
