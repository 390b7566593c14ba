"""The three shape features of a mask."""

import math

import numpy as np

from triage.arrays import Flags
from triage.images.segmentation import longest_border


def asymmetry(mask: Flags) -> float:
    """The share of the lesion that misses itself when folded on a principal axis; mean of both."""
    points = np.argwhere(mask)
    centred = points - (centre := points.mean(0))
    missed = []
    for axis in np.linalg.eigh(centred.T @ centred)[1].T:
        mirrored = np.rint(centre + centred - 2 * np.outer(centred @ axis, axis)).astype(int)
        rows, columns = (mirrored + 1).clip(0, np.add(mask.shape, 1)).T
        missed.append(1 - np.pad(mask, 1)[rows, columns].mean())
    return float(np.mean(missed))


def perimeter(mask: Flags) -> float:
    """Crofton's formula, from how often lines in four directions cross the border."""
    padded = np.pad(mask, 1)
    across = np.count_nonzero(padded[:, 1:] != padded[:, :-1])
    down = np.count_nonzero(padded[1:] != padded[:-1])
    falling = np.count_nonzero(padded[1:, 1:] != padded[:-1, :-1])
    rising = np.count_nonzero(padded[1:, :-1] != padded[:-1, 1:])
    return float(math.pi / 8 * (across + down + (falling + rising) / math.sqrt(2)))


def compactness(mask: Flags) -> float:
    """Perimeter² / (4π area): 1 for a disc, and more for a ragged or long shape."""
    return float(perimeter(mask) ** 2 / (4 * math.pi * np.count_nonzero(mask)))


def radial_variance(mask: Flags) -> float:
    """The variance of the border's distance from the centroid, over its squared mean."""
    radii = np.linalg.norm(longest_border(mask) - np.argwhere(mask).mean(0), axis=1)
    return float(radii.var() / radii.mean() ** 2)
