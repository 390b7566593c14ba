"""The 91 features of one photograph, in the paper's order."""

import numpy as np
from PIL import Image

from triage.arrays import Flags, Floats, Pixels
from triage.features import colours, shape, texture
from triage.features.crop import equal_area_crop

_REGIONS = ("crop", "lesion")

NAMES = (
    *("asymmetry", "compactness", "radial_variance"),
    *(f"coarseness_{region}" for region in _REGIONS),
    *(f"{name}_{levels}" for levels in texture.RUN_LEVELS for name in texture.RUN_FEATURES),
    *(f"{s}_{c}_{r}" for r in _REGIONS for s in colours.STATISTICS for c in colours.CHANNELS),
    *(f"correlation_{a}_{b}_{region}" for region in _REGIONS for a, b in colours.PAIRS),
    *(f"principal_{number}_{region}" for region in _REGIONS for number in (1, 2, 3)),
)
BASELINE = 73
"""The first 73 are the conventional ones."""


def photograph_features(pixels: Pixels, mask: Flags) -> Floats:
    """From sRGB (rows, columns, 3) of any size, and its lesion's mask, to the values of NAMES."""
    if mask.shape != pixels.shape[:2] or not mask.any():
        raise ValueError("the mask must have the picture's size, and mark some of it")
    pixels, mask = equal_area_crop(pixels, mask.astype(bool, copy=False))
    grey = np.asarray(Image.fromarray(pixels).convert("L"))
    channels = np.concatenate([grey.reshape(1, -1), pixels.reshape(-1, 3).T])
    regions = channels, channels[:, mask.ravel()]
    coarseness = texture.coarseness(grey)
    correlations, principal = zip(*map(colours.joint_statistics, regions), strict=True)
    return np.concatenate(
        [
            [shape.asymmetry(mask), shape.compactness(mask), shape.radial_variance(mask)],
            [coarseness.mean(), coarseness[mask].mean()],
            *map(texture.run_features, texture.run_lengths(grey)),
            *(colours.channel_statistics(region).ravel() for region in regions),
            *correlations,
            *principal,
        ]
    )
