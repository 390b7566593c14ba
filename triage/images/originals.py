"""An image as it was sent: the whole for a first look, and any part for a closer one."""

import io
import math
from dataclasses import dataclass

import numpy as np
from PIL import Image

from triage.findings import Box
from triage.images.decoding import Picture, decode, decode_to_fit

_LARGEST_FILE_KEPT = 8_000_000
_LONGEST_SIDE_KEPT = 2048


@dataclass(frozen=True)
class Original:
    whole: Picture
    file: bytes
    """Kept so that a part can be decoded in more detail than the whole was."""

    def part(self, box: Box) -> Picture:
        side = len(self.whole.pixels)
        width, height = self.whole.size
        size = (max(1, round(box.width * width)), max(1, round(box.height * height)))
        # Just large enough to give the part's shorter side all the pixels that the network takes.
        longest = math.ceil(max(width, height) * side / min(size))
        image = decode_to_fit(self.file, min(longest, _LONGEST_SIDE_KEPT))
        part = image.resize((side, side), Image.Resampling.BICUBIC, box.in_pixels(image.size))
        return Picture(np.asarray(part), size)


def read_original(file: bytes, side: int) -> Original:
    """A large file is kept as a smaller copy, so that a batch of them fits in memory."""
    if len(file) <= _LARGEST_FILE_KEPT:
        return Original(decode(file, side), file)
    return original_of(decode_to_fit(file, _LONGEST_SIDE_KEPT), side)


def original_of(image: Image.Image, side: int) -> Original:
    file = io.BytesIO()
    image.save(file, "JPEG", quality=98, subsampling=0)
    return Original(decode(file.getvalue(), side), file.getvalue())
