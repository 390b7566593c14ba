"""The colour features of a region.

A region is given as `channels` (4, pixels): its grey, red, green and blue values, from 0 to 255.
"""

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
    """Gives each of STATISTICS for each of CHANNELS, as (3, 4).

    With p(v) as the share of a channel's pixels that have the value v:

        variance = sum p(v) (v - mean)^2
        entropy  = -sum p(v) log2(p(v))
        skewness = sum p(v) (v - mean)^3 / variance^1.5, or 0 if the channel is flat
    """
    histograms = np.array([np.bincount(channel, minlength=256) for channel in channels])
    p = histograms / channels.shape[1]  # (4, 256)
    mean = p @ _LEVELS
    deviation = _LEVELS - mean[:, None]
    variance = (p * deviation**2).sum(1)
    entropy = entr(p).sum(1) / np.log(2)
    skewness = (p * deviation**3).sum(1) / variance.clip(1e-9) ** 1.5
    return np.array([variance, entropy, skewness])


def joint_statistics(channels: NDArray[np.uint8]) -> tuple[Floats, Floats]:
    """Gives the correlation of each of PAIRS (6,), and the principal components' variances (3,).

    A correlation is Pearson's, or 0 if either channel is flat. The variances are the eigenvalues
    of the covariance of red, green and blue, largest first.
    """
    covariance = np.cov(channels, bias=True)  # (4, 4)
    standard_deviation = np.sqrt(covariance.diagonal()).clip(1e-6)
    first = [CHANNELS.index(name) for name, _ in PAIRS]
    second = [CHANNELS.index(name) for _, name in PAIRS]
    scale = standard_deviation[first] * standard_deviation[second]
    correlations = covariance[first, second] / scale

    rgb_covariance = covariance[1:, 1:]
    principal_variances = np.linalg.eigvalsh(rgb_covariance)[::-1].clip(0)
    return correlations, principal_variances
