"""How cameras, lamps and messaging apps change a picture's colours and detail."""

import io
import math
from collections.abc import Callable
from random import Random

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter, ImageOps, ImageStat

from triage.arrays import Floats

Change = Callable[[Image.Image, Random], Image.Image]

_LEVELS = np.linspace(0, 1, 256)
_MELANIN_ABSORPTION = np.array([0.75, 1.0, 1.15])
"""Of red, green and blue, on sRGB's own scale."""


def other_camera(image: Image.Image, chance: Random) -> Image.Image:
    """Another exposure, white balance, tone curve, saturation, contrast and sharpness."""
    # A little dark on average, since a brightened picture loses its pale parts to clipping.
    gain = 0.93 * _factors(chance, overall=0.18, each_channel=0.08)
    gamma = _factors(chance, overall=0.2, each_channel=0.08)
    image = _with_curves(image, gain, gamma)
    image = ImageEnhance.Color(image).enhance(math.exp(chance.uniform(-0.3, 0.3)))
    image = ImageEnhance.Contrast(image).enhance(math.exp(chance.uniform(-0.2, 0.25)))
    # Centred on sharpening, which gives back the detail that resampling took.
    return ImageEnhance.Sharpness(image).enhance(chance.uniform(0.3, 2.7))


def warm_light(image: Image.Image, chance: Random) -> Image.Image:
    return _with_curves(image, np.exp(chance.uniform(0.5, 1.2) * np.array([0.1, -0.06, -0.45])))


def cool_light(image: Image.Image, chance: Random) -> Image.Image:
    return _with_curves(image, np.exp(chance.uniform(0.5, 1.2) * np.array([-0.15, 0, 0.15])))


def grey_world(image: Image.Image, chance: Random) -> Image.Image:
    """An automatic white balance that takes the skin for grey."""
    means = np.array(ImageStat.Stat(image).mean).clip(1)
    return _with_curves(image, (means.mean() / means) ** chance.uniform(0.4, 1))


def stretched_contrast(image: Image.Image, chance: Random) -> Image.Image:
    stretched = ImageOps.autocontrast(image, 0.5, preserve_tone=chance.random() < 0.5)
    return Image.blend(image, stretched, chance.uniform(0.2, 0.7))


def darker_skin(image: Image.Image, chance: Random) -> Image.Image:
    """More melanin everywhere, lesion included. It is a drawing, and no substitute for data."""
    return _with_curves(image, np.exp(-chance.uniform(0.35, 1.1) * _MELANIN_ABSORPTION))


def uneven_light(image: Image.Image, chance: Random) -> Image.Image:
    shade = Image.frombytes("L", (3, 3), bytes(chance.randint(0, 110) for _ in range(9)))
    return Image.composite(Image.new("RGB", image.size), image, shade.resize(image.size))


def soft_focus(image: Image.Image, chance: Random) -> Image.Image:
    return image.filter(ImageFilter.GaussianBlur(chance.uniform(0.002, 0.005) * min(image.size)))


def recompressed(image: Image.Image, chance: Random) -> Image.Image:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=chance.randint(45, 90))
    return Image.open(file).convert("RGB")


def few_colours(image: Image.Image, chance: Random) -> Image.Image:
    method = chance.choice([Image.Quantize.MEDIANCUT, Image.Quantize.FASTOCTREE])
    return image.quantize(256, method).convert("RGB")


def _factors(chance: Random, overall: float, each_channel: float) -> Floats:
    """Three factors near 1. The arguments bound their logarithms."""
    channels = np.array([chance.uniform(-each_channel, each_channel) for _ in "rgb"])
    return np.asarray(np.exp(chance.uniform(-overall, overall) + channels))


def _with_curves(image: Image.Image, gain: Floats, gamma: Floats | float = 1.0) -> Image.Image:
    """Each channel's level x, from 0 to 1, becomes gain * x ** gamma."""
    curves = gain * _LEVELS[:, None] ** gamma
    return image.point(np.rint(255 * curves.clip(0, 1)).astype(int).T.ravel().tolist())
