"""The paper's sub-image: centred on the lesion, with as much normal skin in it as lesion."""

import math

import numpy as np
from PIL import Image

from triage.arrays import Flags, Pixels

LARGEST_AREA = 128 * 128
"""A larger crop is shrunk to this, so that the texture does not depend on the camera's pixels."""

_FINEST_SAMPLING = 512
"""Before a crop is shrunk, it is thinned to about this many pixels a side, to save time."""


def equal_area_box(mask: Flags) -> tuple[slice, slice]:
    """Finds the rows and columns of the box whose area is nearest to twice the lesion's.

    The box always holds the whole lesion, and never leaves the picture.
    """
    rows = np.flatnonzero(mask.any(axis=1))
    columns = np.flatnonzero(mask.any(axis=0))
    starts = np.array([rows[0], columns[0]])
    stops = np.array([rows[-1], columns[-1]]) + 1
    centre = (starts + stops) / 2

    # The candidates are the bounding box at 200 scales. Each is cut off at the picture's edge, so
    # where the edge stops one side, the other sides grow further.
    scales = np.geomspace(1, 2, 200)[:, None]
    half_sizes = scales * (stops - starts) / 2  # (200, 2)
    lows = (centre - half_sizes).round().clip(0).astype(int)
    highs = np.minimum((centre + half_sizes).round(), mask.shape).astype(int)

    areas = (highs - lows).prod(1)
    best = np.abs(areas - 2 * np.count_nonzero(mask)).argmin()
    top, left = lows[best]
    bottom, right = highs[best]
    return slice(top, bottom), slice(left, right)


def equal_area_crop(pixels: Pixels, mask: Flags) -> tuple[Pixels, Flags]:
    """Crops sRGB pixels (rows, columns, 3) and their mask (rows, columns), which is not empty."""
    box = equal_area_box(mask)
    pixels = pixels[box]
    mask = mask[box]
    if mask.size <= LARGEST_AREA:
        return pixels, mask

    rows, columns = mask.shape
    scale = math.sqrt(LARGEST_AREA / mask.size)
    size = max(1, round(columns * scale)), max(1, round(rows * scale))
    step = math.ceil(math.sqrt(mask.size) / _FINEST_SAMPLING)

    def shrunk(array: Pixels) -> Pixels:
        thinned = Image.fromarray(array[::step, ::step])
        return np.asarray(thinned.resize(size, Image.Resampling.BOX))

    small_mask = shrunk(mask.view(np.uint8))
    # If shrinking has lost a thin lesion altogether, the whole crop stands in for it.
    return shrunk(pixels), small_mask >= small_mask.max()
