"""Training examples: labelled images, read and augmented a batch at a time."""

from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from torch import Tensor
from torch.nn import functional
from torch.utils.data import Dataset
from torchvision.transforms.v2.functional import pil_to_tensor

from triage.modality import Modality
from triage.training.augmentation.policy import Example, augment
from triage.training.dataset import LabelledImage
from triage.training.pixels import read_mask, read_picture
from triage.training.recipe import Recipe
from triage.training.sampling import draws_per_epoch, epoch_order

_TOO_DARK_TO_TELL = 45


class Batch(NamedTuple):
    indices: Tensor
    """(images,), into the training images"""
    pixels: Tensor
    """(images, 3, side, side)"""
    regions: Tensor
    """(images, 4, side, side), as in `Example`"""


class Batches(Dataset[Batch]):
    """Each step's batch. It depends on nothing but the step, so a run can resume anywhere."""

    def __init__(self, images: Sequence[LabelledImage], recipe: Recipe) -> None:
        self.images = images
        self.recipe = recipe
        self.has_masks = any(image.mask for image in images)
        self.steps_per_epoch = -(-len(images) // recipe.batch_size)
        draws = draws_per_epoch(images)
        self.indices = [
            batch
            for epoch in range(recipe.epochs)
            for batch in np.array_split(
                epoch_order(draws, [recipe.seed, epoch]), self.steps_per_epoch
            )
        ]

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, step: int) -> Batch:
        chance = Random(f"{self.recipe.seed} {step}")
        side = self.recipe.side_at(step / len(self))
        examples = []
        for index in self.indices[step]:
            image = self.images[index]
            # Larger than the output, so that enlarging it does not blur.
            example = read_example(image, side * 3 // 2, self.has_masks)
            examples.append(augment(example, image.modality, side, chance))
        return Batch(
            torch.tensor(self.indices[step]),
            torch.stack([pil_to_tensor(example.picture) for example in examples]),
            torch.stack([example.regions for example in examples]),
        )


def read_example(image: LabelledImage, side: int, others_have_masks: bool = True) -> Example:
    """Without a mask, a photograph's framing tells where its lesion is.

    Dermoscopy's tells less, since the lesion may fill it, and is used only if no image has a mask.
    """
    picture = read_picture(image, side)
    mask = read_mask(image, picture)
    if mask is not None:
        known = torch.tensor(np.array([[mask, ~mask]])).float()
        lesion = functional.interpolate(known, side)[0]
    elif image.modality is Modality.CLINICAL or not others_have_masks:
        lesion = _middle_and_rim(side)
    else:
        lesion = torch.zeros(2, side, side)
    # Some images have a black rim of their own, which no label marks.
    skin = torch.tensor(picture.pixels[..., 0] > _TOO_DARK_TO_TELL).float().maximum(lesion[0])
    regions = torch.stack([*lesion, skin, torch.zeros_like(skin)])
    return Example(Image.fromarray(picture.pixels), regions)


@cache
def _middle_and_rim(side: int) -> Tensor:
    axis = torch.linspace(-1, 1, side)
    radius = torch.hypot(axis[:, None], axis)
    return torch.stack([radius < 0.06, radius > 0.8]).float()
