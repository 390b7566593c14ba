"""A palette for a set of labelled images."""

import random
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from triage.colour.clustering import find_palette
from triage.colour.names import ColourSpace
from triage.colour.palette import Palette
from triage.patterns import Pattern
from triage.training.dataset import LabelledImage
from triage.training.pixels import read_pixels

_IMAGES_FOR_EACH_PATTERN = 120


def learn_palette(images: Sequence[LabelledImage], space: ColourSpace) -> Palette:
    """With no pattern labels at all, the images are clustered as one group."""
    groups = [[image for image in images if image.shows([p]) == [1]] for p in Pattern]
    chance = random.Random(0)
    drawn = [
        chance.sample(group, min(len(group), _IMAGES_FOR_EACH_PATTERN))
        for group in [group for group in groups if group] or [list(images)]
    ]
    return find_palette([np.concatenate([_middle(i) for i in group]) for group in drawn], space)


def _middle(image: LabelledImage) -> NDArray[np.uint8]:
    """The paper clusters crops of each pattern. A whole image's middle is the nearest we have."""
    return read_pixels(image, 256)[64:192:6, 64:192:6].reshape(-1, 3)
