"""Colour features of a set of pixels, (4, pixels): grey, red, green and blue from 0 to 255."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from triage.arrays import Floats

CHANNELS = ("grey", "red", "green", "blue")
STATISTICS = ("variance", "entropy", "skewness")
PAIRS = (
    ("red", "green"),
    ("green", "blue"),
    ("blue", "red"),
    ("red", "grey"),
    ("green", "grey"),
    ("blue", "grey"),
)

_LEVELS = np.arange(256.0)


def channel_statistics(channels: NDArray[np.uint8]) -> Floats:
    """(3, 4): STATISTICS for each channel. Entropy is in bits; a flat channel has no skew."""
    p = np.array([np.bincount(channel, minlength=256) for channel in channels]) / channels.shape[1]
    deviation = _LEVELS - (p @ _LEVELS)[:, None]
    variance = (p * deviation**2).sum(1)
    skewness = (p * deviation**3).sum(1) / variance.clip(1e-9) ** 1.5
    return np.array([variance, entr(p).sum(1) / np.log(2), skewness])


def joint_statistics(channels: NDArray[np.uint8]) -> tuple[Floats, Floats]:
    """Pearson's r for each of PAIRS (0 for a flat channel), and RGB's principal variances."""
    covariance = np.cov(channels, bias=True)
    spread = np.sqrt(covariance.diagonal()).clip(1e-6)
    first, second = np.array([[CHANNELS.index(name) for name in pair] for pair in PAIRS]).T
    correlations = covariance[first, second] / (spread[first] * spread[second])
    return correlations, np.linalg.eigvalsh(covariance[1:, 1:])[::-1].clip(0)
