"""From the network's outline map to one lesion: a mask to measure, and a polygon to show."""

import math

import numpy as np
from contourpy import contour_generator
from PIL import Image
from scipy import ndimage

from triage.arrays import Flags, Floats
from triage.findings import Outline

_OFF_CENTRE_SPREAD = 0.25
_MOST_CORNERS = 80


def lesion_mask(logits: Floats, size: tuple[int, int]) -> Flags:
    """From a square map of logits to a mask for a (width, height) picture. It is never empty.

    Of several spots, the one that is largest and nearest the middle is the one that was referred.
    """
    cut = min(0.0, float(logits.max()) - 1)
    spots, count = ndimage.label(logits > cut)
    if count > 1:
        axis = np.exp(-0.5 * (np.linspace(-0.5, 0.5, len(logits)) / _OFF_CENTRE_SPREAD) ** 2)
        weights = np.bincount(spots.ravel(), np.outer(axis, axis).ravel())
        logits = np.where((spots > 0) & (spots != 1 + weights[1:].argmax()), cut - 1, logits)
    logits = np.where(ndimage.binary_fill_holes(logits > cut) & (logits <= cut), cut + 1, logits)
    smooth = np.asarray(Image.fromarray(logits).resize(size, Image.Resampling.BILINEAR))
    mask: Flags = smooth >= min(cut, smooth.max())
    return mask


def longest_border(mask: Flags) -> Floats:
    """(points, 2) rows and columns, closed also where the lesion runs off the picture."""
    rows, columns = ndimage.find_objects(mask.view(np.uint8))[0]
    borders = contour_generator(z=np.pad(mask[rows, columns], 1), line_type="Separate").lines(0.5)
    border = max(map(np.asarray, borders), key=len)[:, ::-1]
    return np.asarray(border + np.array([rows.start - 1, columns.start - 1]))


def outline_of(mask: Flags) -> Outline:
    border = longest_border(mask)[:-1]
    corners = border[:: math.ceil(len(border) / _MOST_CORNERS)]
    points = ((corners + 0.5) / mask.shape)[:, ::-1].round(3)
    return tuple(map(tuple, points.tolist()))
