"""Real photographs that are not skin, cut from the samples in scikit-image and scikit-learn."""

from functools import cache
from random import Random

import numpy as np
import skimage.data
from PIL import Image, ImageOps
from sklearn.datasets import load_sample_image

from triage.arrays import Pixels
from triage.training.augmentation.cameras import other_camera

_IN_COLOUR = ("chelsea", "coffee", "hubble_deep_field", "rocket")
_IN_GREY = ("brick", "coins", "grass", "gravel", "page", "text")


def photographed_negative(chance: Random, side: int) -> Pixels:
    """A random part of one, in other colours, since there are so few."""
    sample = chance.choice(_samples())
    length = min(sample.size) * chance.uniform(0.45, 1)
    left = chance.uniform(0, sample.width - length)
    top = chance.uniform(0, sample.height - length)
    part = sample.resize((side, side), box=(left, top, left + length, top + length))
    part = part.rotate(90 * chance.randrange(4))
    if part.mode == "L":
        shadow = tuple(chance.choices(range(90), k=3))
        highlight = tuple(chance.choices(range(140, 256), k=3))
        part = ImageOps.colorize(part, shadow, highlight)
    elif chance.random() < 0.4:
        part = Image.merge("RGB", chance.sample(part.split(), 3))
    return np.asarray(other_camera(part, chance))


@cache
def _samples() -> list[Image.Image]:
    """Those in colour are there three times, to be drawn more often."""
    in_colour = [getattr(skimage.data, name)() for name in _IN_COLOUR]
    in_colour += [load_sample_image(name) for name in ("china.jpg", "flower.jpg")]
    in_colour.append(skimage.data.stereo_motorcycle()[0])  # type: ignore[no-untyped-call]
    in_grey = [getattr(skimage.data, name)() for name in _IN_GREY]
    return [Image.fromarray(pixels) for pixels in 3 * in_colour + in_grey]
