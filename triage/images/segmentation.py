"""From the network's outline map to one lesion: a mask to measure, and a polygon to show."""

import math

import numpy as np
from contourpy import contour_generator
from PIL import Image
from scipy import ndimage

from triage.arrays import Flags, Floats
from triage.findings import WHOLE, Box, Outline

_OFF_CENTRE_SPREAD = 0.25
_MOST_CORNERS = 80


def lesion_cells(logits: Floats) -> Flags:
    """The cells of one lesion, from a square map of logits. There is always at least one.

    Of several spots, the one that is largest and nearest the middle is the one that was referred.
    """
    spots, _ = ndimage.label(logits > _cut(logits))
    axis = np.exp(-0.5 * (np.linspace(-0.5, 0.5, len(logits)) / _OFF_CENTRE_SPREAD) ** 2)
    weights = np.bincount(spots.ravel(), np.outer(axis, axis).ravel())
    cells: Flags = ndimage.binary_fill_holes(spots == 1 + weights[1:].argmax())
    return cells


def lesion_mask(logits: Floats, size: tuple[int, int]) -> Flags:
    """`lesion_cells` with a smooth edge, for a (width, height) picture. It is never empty."""
    cut = _cut(logits)
    cells = lesion_cells(logits)
    # Other spots go just under the cut, and holes in the lesion just over it.
    corrected = np.where(cells, cut + 1, cut - 1).astype(np.float32)
    logits = np.where(cells == (logits > cut), logits, corrected)
    smooth = np.asarray(Image.fromarray(logits).resize(size, Image.Resampling.BILINEAR))
    mask: Flags = smooth >= min(cut, smooth.max())
    return mask


def longest_border(mask: Flags) -> Floats:
    """(points, 2) rows and columns, closed also where the lesion runs off the picture."""
    rows, columns = ndimage.find_objects(mask.view(np.uint8))[0]
    borders = contour_generator(z=np.pad(mask[rows, columns], 1), line_type="Separate").lines(0.5)
    border = max(map(np.asarray, borders), key=len)[:, ::-1]
    return np.asarray(border + np.array([rows.start - 1, columns.start - 1]))


def outline_of(mask: Flags, view: Box = WHOLE) -> Outline:
    """`mask` covers `view`, and the outline lies on the whole image."""
    border = longest_border(mask)[:-1]
    corners = border[:: math.ceil(len(border) / _MOST_CORNERS)]
    in_view = ((corners + 0.5) / mask.shape)[:, ::-1]
    in_image = in_view * (view.width, view.height) + (view.left, view.top)
    return tuple(map(tuple, in_image.round(3).tolist()))


def _cut(logits: Floats) -> float:
    """Even odds, or less where the network is sure of no cell."""
    return min(0.0, float(logits.max()) - 1)
