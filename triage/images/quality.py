"""Pictures that decode, but on which the network's answer would mean nothing."""

import numpy as np

from triage.images.decoding import Picture

MIN_SIDE = 96
_MIN_CONTRAST = 1.0
_MIN_CHROMA = 2.0
_DARKEST, _BRIGHTEST = 30, 245


def unusable_because(picture: Picture) -> str | None:
    """The cause, worded for the referrer, or None for a picture that can be assessed."""
    if (across := min(picture.size)) < MIN_SIDE:
        return f"it is too small: {across} pixels across, and {MIN_SIDE} are needed"
    sample = picture.pixels[::4, ::4].reshape(-1, 3).astype(np.float32)
    if sample.std(axis=0).max() < _MIN_CONTRAST:
        return "it is blank"
    if np.percentile(sample.max(axis=1), 95) < _DARKEST:
        return "it is too dark"
    if np.percentile(sample.min(axis=1), 5) > _BRIGHTEST:
        return "it is almost all white"
    if np.ptp(sample, axis=1).mean() < _MIN_CHROMA:
        return "it has no colour"
    return None
