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
    """Gives each pixel (rows, columns) the window size at which its two sides differ most.

    The mean of this over a region is Tamura's coarseness.
    """
    rows, columns = grey.shape
    margin = _WINDOWS[-1]
    padded = np.pad(grey.astype(np.float32), margin, "reflect")
    # The largest window is first, so that it wins a tie.
    windows = _WINDOWS[::-1]
    differences = []
    for window in windows:
        # Step 1: the mean grey level in a window round every pixel.
        means = ndimage.uniform_filter(padded, window)

        # Step 2: the difference between the two windows that meet at the pixel, on each axis.
        before = margin - window // 2
        after = before + window
        above = means[before : before + rows, margin:-margin]
        below = means[after : after + rows, margin:-margin]
        left = means[margin:-margin, before : before + columns]
        right = means[margin:-margin, after : after + columns]
        difference = np.maximum(np.abs(below - above), np.abs(right - left))
        differences.append(difference.round(2))  # so that rounding errors do not break ties

    # Step 3: the window with the largest difference.
    return np.asarray(windows[np.argmax(differences, axis=0)], float)


def run_lengths(grey: NDArray[np.uint8]) -> list[Floats]:
    """Gives a run-length matrix P (levels, longest side) for each of RUN_LEVELS.

    P[level, length - 1] counts the runs of that level and length. It is the mean over the four
    directions: 0°, 45°, 90° and 135°.
    """
    lines = _lines(grey)
    longest = max(grey.shape)
    matrices: list[Floats] = []
    for levels in RUN_LEVELS:
        quantised = lines // (256 // levels)  # This leaves _END_OF_LINE as it is.
        run_ends = np.flatnonzero(quantised[1:] != quantised[:-1])
        level = quantised[run_ends].astype(int)
        length = np.diff(run_ends, prepend=-1)
        cells = level * longest + length - 1
        counts = np.bincount(cells[level != _END_OF_LINE], minlength=levels * longest)
        matrices.append(counts.reshape(levels, longest) / 4)
    return matrices


def run_features(P: Floats) -> Floats:
    """Turns a run-length matrix P (levels, lengths) into RUN_FEATURES (11,).

    Grey levels i and lengths j both count from 1. An emphasis is the mean of a weight over all the
    runs: 1 / j^2 for short, j^2 for long, 1 / i^2 for low grey, and i^2 for high grey.
    """
    i = np.arange(1.0, P.shape[0] + 1)
    j = np.arange(1.0, P.shape[1] + 1)
    short, long = j**-2, j**2
    low, high = i**-2, i**2
    by_level = P.sum(1)
    by_length = P.sum(0)
    run_count = P.sum()
    pixel_count = by_length @ j

    sums = {
        "short_run_emphasis": by_length @ short,
        "long_run_emphasis": by_length @ long,
        "grey_level_nonuniformity": by_level @ by_level,
        "run_length_nonuniformity": by_length @ by_length,
        "run_percentage": run_count**2 / pixel_count,  # runs for each pixel, once divided below
        "low_grey_run_emphasis": by_level @ low,
        "high_grey_run_emphasis": by_level @ high,
        "short_run_low_grey_emphasis": low @ P @ short,
        "short_run_high_grey_emphasis": high @ P @ short,
        "long_run_low_grey_emphasis": low @ P @ long,
        "long_run_high_grey_emphasis": high @ P @ long,
    }
    return np.array([sums[name] / run_count for name in RUN_FEATURES])


def _lines(grey: NDArray[np.uint8]) -> NDArray[np.int16]:
    """Joins every row, column and diagonal into one array, with _END_OF_LINE after each."""
    fenced = np.pad(grey.astype(np.int16), ((0, 0), (0, 1)), constant_values=_END_OF_LINE)
    flat = fenced.ravel()
    width = fenced.shape[1]
    directions = []
    # In the flat array, these steps go right, down and left, down, and down and right.
    for step in (1, width - 1, width, width + 1):
        padding = step + -len(flat) % step
        padded = np.pad(flat, (0, padding), constant_values=_END_OF_LINE)
        directions.append(padded.reshape(-1, step).T.ravel())
    return np.concatenate(directions)
