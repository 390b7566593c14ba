"""What the reader of each format gives: the file's pictures, sized but not yet decoded."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Size = tuple[int, int]


class Decoded(NamedTuple):
    """The pixels as they are stored, and what is needed to show them."""

    image: Image.Image
    profile: bytes | None = None
    """An ICC profile. None means sRGB."""
    orientation: int = 1
    """As EXIF numbers it."""


class Frame(NamedTuple):
    size: Size
    """From the header."""
    decode: Callable[[Size], Decoded]
    """Takes the size that is wanted, and may save work by giving no more than that."""


def image_from(samples: NDArray[Any], bits: int) -> Image.Image:
    """The upper eight of each sample's `bits`."""
    if bits > 8:
        samples = samples >> (bits - 8)
    return Image.fromarray(samples.astype(np.uint8, copy=False))
