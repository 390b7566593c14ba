"""Tamura's coarseness and the run-length features of a grey picture."""

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

from triage.arrays import Floats

RUN_LEVELS = (16, 8, 4, 2)
RUN_FEATURES = (
    "short_run_emphasis",
    "long_run_emphasis",
    "grey_level_nonuniformity",
    "run_length_nonuniformity",
    "run_percentage",
    "low_grey_run_emphasis",
    "high_grey_run_emphasis",
    "short_run_low_grey_emphasis",
    "short_run_high_grey_emphasis",
    "long_run_low_grey_emphasis",
    "long_run_high_grey_emphasis",
)

_WINDOWS = np.array([1, 2, 4, 8, 16, 32])
_END_OF_LINE = -1


def coarseness(grey: NDArray[np.uint8]) -> Floats:
    """For each pixel, the window size at which the means on its two sides differ most.

    Its mean over a region is Tamura's coarseness. Of equal differences the largest window wins.
    """
    (rows, columns), margin = grey.shape, _WINDOWS[-1]
    padded = np.pad(grey.astype(np.float32), margin, "reflect")
    differences = []
    for window in _WINDOWS[::-1]:
        means = ndimage.uniform_filter(padded, window)
        before, after = margin - window // 2, margin - window // 2 + window
        down, across = means[:, margin:-margin], means[margin:-margin]
        vertical = down[after : after + rows] - down[before : before + rows]
        horizontal = across[:, after : after + columns] - across[:, before : before + columns]
        differences.append(np.maximum(np.abs(vertical), np.abs(horizontal)).round(2))
    return np.asarray(_WINDOWS[::-1][np.argmax(differences, axis=0)], float)


def run_lengths(grey: NDArray[np.uint8]) -> list[Floats]:
    """For each of RUN_LEVELS, P[level, length - 1]: the mean count over 0°, 45°, 90° and 135°."""
    lines, longest = _lines(grey), max(grey.shape)
    matrices: list[Floats] = []
    for levels in RUN_LEVELS:
        values = lines // (256 // levels)
        ends = np.flatnonzero(values[1:] != values[:-1])
        level, length = values[ends], np.diff(ends, prepend=-1)
        cells = (level.astype(int) * longest + length - 1)[level != _END_OF_LINE]
        matrices.append(np.bincount(cells, minlength=levels * longest).reshape(levels, -1) / 4)
    return matrices


def run_features(P: Floats) -> Floats:
    """RUN_FEATURES, with grey levels i and lengths j both counted from 1."""
    i, j = (np.arange(1.0, count + 1) for count in P.shape)
    runs, by_level, by_length = P.sum(), P.sum(1), P.sum(0)
    low, high, short, long = i**-2, i**2, j**-2, j**2
    sums = [by_length @ short, by_length @ long, by_level @ by_level, by_length @ by_length]
    sums += [runs**2 / (by_length @ j), by_level @ low, by_level @ high]
    sums += [level @ P @ length for length in (short, long) for level in (low, high)]
    return np.asarray(np.array(sums) / runs)


def _lines(grey: NDArray[np.uint8]) -> NDArray[np.int16]:
    """Every row, column and diagonal in one array, each followed by _END_OF_LINE."""
    fenced = np.pad(grey.astype(np.int16), ((0, 0), (0, 1)), constant_values=_END_OF_LINE)
    flat, width = fenced.ravel(), fenced.shape[1]
    directions = [
        np.pad(flat, (0, step + -len(flat) % step), constant_values=_END_OF_LINE).reshape(-1, step)
        for step in (1, width - 1, width, width + 1)
    ]
    return np.concatenate([direction.T.ravel() for direction in directions])
