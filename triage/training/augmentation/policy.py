"""Which changes a training picture undergoes, and how often."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random
from typing import TypeVar

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional
from torchvision.transforms.v2.functional import pil_to_tensor, to_pil_image

from triage.modality import Modality
from triage.training.augmentation import artefacts, cameras, surroundings
from triage.training.augmentation.cameras import Change
from triage.training.augmentation.surroundings import Surround, Surroundings

_Choice = TypeVar("_Choice")

# Each has two probabilities: for dermoscopy, and for a photograph.
_ON_THE_SKIN: dict[Change, tuple[float, float]] = {
    artefacts.hair: (0.14, 0.08),
    artefacts.bubbles: (0.08, 0.01),
    artefacts.ink_dots: (0.10, 0.05),
    artefacts.pen_ring: (0.02, 0.12),
    artefacts.ruler: (0.06, 0.03),
    cameras.darker_skin: (0.08, 0.15),
    cameras.uneven_light: (0.10, 0.15),
}
_ONE_LIGHT: dict[Change, tuple[float, float]] = {
    cameras.warm_light: (0.07, 0.12),
    cameras.cool_light: (0.06, 0.05),
    cameras.grey_world: (0.10, 0.04),
    cameras.stretched_contrast: (0.07, 0.04),
}
_ONE_SURROUND: dict[Surround, tuple[float, float]] = {
    surroundings.dark_corners: (0.10, 0.0),
    surroundings.round_field: (0.03, 0.0),
    surroundings.border: (0.015, 0.015),
    surroundings.screenshot: (0.02, 0.025),
    surroundings.drape: (0.0, 0.09),
    surroundings.wider_skin: (0.025, 0.10),
}
_ONE_LOSS_OF_DETAIL: dict[Change, tuple[float, float]] = {
    cameras.recompressed: (0.15, 0.15),
    cameras.few_colours: (0.04, 0.04),
    cameras.soft_focus: (0.06, 0.08),
}
_LOG_ZOOM = {Modality.DERMOSCOPIC: (-0.18, 0.45), Modality.CLINICAL: (-0.15, 0.7)}


@dataclass(frozen=True)
class Example:
    """A square picture, and what is known of where things are in it."""

    picture: Image.Image
    regions: Tensor
    """(4, side, side), from 0 to 1: known to be lesion, not lesion, skin and not skin."""


def augment(example: Example, modality: Modality, side: int, chance: Random) -> Example:
    """In the order of the world: the framing, the skin, the light, the camera and the file."""
    column = 0 if modality is Modality.DERMOSCOPIC else 1
    example = _reframed(example, side, chance.uniform(*_LOG_ZOOM[modality]), chance)
    picture = example.picture
    for change, probabilities in _ON_THE_SKIN.items():
        if chance.random() < probabilities[column]:
            picture = change(picture, chance)
    light = _at_most_one(_ONE_LIGHT, column, chance)
    if light:
        picture = light(picture, chance)
    example = Example(cameras.other_camera(picture, chance), example.regions)
    surround = _at_most_one(_ONE_SURROUND, column, chance)
    if surround:
        example = _surrounded(example, surround(example.picture, chance))
    loss_of_detail = _at_most_one(_ONE_LOSS_OF_DETAIL, column, chance)
    if loss_of_detail:
        example = Example(loss_of_detail(example.picture, chance), example.regions)
    return example


def _at_most_one(
    choices: Mapping[_Choice, tuple[float, float]], column: int, chance: Random
) -> _Choice | None:
    weights = [probabilities[column] for probabilities in choices.values()]
    return chance.choices([*choices, None], [*weights, 1 - sum(weights)])[0]


def _reframed(example: Example, side: int, log_zoom: float, chance: Random) -> Example:
    """Turned, mirrored, stretched, enlarged and shifted. Reflection fills the corners."""
    angle = chance.uniform(0, math.tau)
    rotation = np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    span = np.exp([chance.uniform(-0.12, 0.12) - log_zoom for _ in "xy"])
    mirror = [chance.choice([-1, 1]), 1]
    shift = [chance.uniform(-0.14, 0.14) for _ in "xy"]
    affine = torch.tensor(np.column_stack([rotation * span * mirror, shift]), dtype=torch.float32)
    grid = functional.affine_grid(affine[None], [1, 1, side, side], align_corners=False)

    layers = torch.cat([pil_to_tensor(example.picture), example.regions])[None]
    moved = functional.grid_sample(layers, grid, padding_mode="reflection", align_corners=False)[0]
    return Example(to_pil_image(moved[:3].round().byte()), moved[3:])


def _surrounded(example: Example, around: Surroundings) -> Example:
    """Squeezed to the same square again, as the network first sees a whole frame."""
    size = example.picture.size
    outside = (False, True, around.is_skin, not around.is_skin)
    regions = []
    for region, holds_outside in zip(example.regions, outside, strict=True):
        framed = Image.new("L", around.background.size, 255 if holds_outside else 0)
        framed.paste(to_pil_image(region), around.corner, around.window)
        regions.append(pil_to_tensor(framed.resize(size, Image.Resampling.BOX)) / 255)
    return Example(around.around(example.picture).resize(size), torch.cat(regions))
