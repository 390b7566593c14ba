"""The paper's sub-image: centred on the lesion, with as much normal skin in it as lesion."""

import math

import numpy as np
from PIL import Image

from triage.arrays import Flags, Pixels

LARGEST_AREA = 128 * 128
"""A larger crop is shrunk to this, so that time and texture do not follow the camera's size."""

_FINEST_SAMPLING = 512


def equal_area_box(mask: Flags) -> tuple[slice, slice]:
    """Rows and columns. Never less than the whole lesion, nor more than the whole picture."""
    spans = [np.flatnonzero(mask.any(axis))[[0, -1]] + (0, 1) for axis in (1, 0)]
    starts, stops = np.transpose(spans)
    # Where the picture's edge stops one side, the others grow further.
    growth = np.geomspace(1, 2, 200)[:, None] * (stops - starts) / 2
    lows = ((starts + stops) / 2 - growth).round().clip(0).astype(int)
    highs = np.minimum(((starts + stops) / 2 + growth).round(), mask.shape).astype(int)
    best = np.abs((highs - lows).prod(1) - 2 * np.count_nonzero(mask)).argmin()
    return slice(lows[best, 0], highs[best, 0]), slice(lows[best, 1], highs[best, 1])


def equal_area_crop(pixels: Pixels, mask: Flags) -> tuple[Pixels, Flags]:
    """From sRGB (rows, columns, 3) and its mask, which must not be empty, to the same, cropped."""
    box = equal_area_box(mask)
    pixels, mask = pixels[box], mask[box]
    if mask.size <= LARGEST_AREA:
        return pixels, mask
    shrink = math.sqrt(LARGEST_AREA / mask.size)
    size = max(1, round(mask.shape[1] * shrink)), max(1, round(mask.shape[0] * shrink))
    step = math.ceil(math.sqrt(mask.size) / _FINEST_SAMPLING)
    small, share = (
        np.asarray(Image.fromarray(each[::step, ::step]).resize(size, Image.Resampling.BOX))
        for each in (pixels, mask.view(np.uint8))
    )
    return small, share >= share.max()
