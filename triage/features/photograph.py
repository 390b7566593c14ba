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
    *(
        f"{statistic}_{channel}_{region}"
        for region in _REGIONS
        for statistic in colours.STATISTICS
        for channel in colours.CHANNELS
    ),
    *(f"correlation_{a}_{b}_{region}" for region in _REGIONS for a, b in colours.PAIRS),
    *(f"principal_{number}_{region}" for region in _REGIONS for number in (1, 2, 3)),
)
BASELINE = 73
"""The first 73 features are the paper's baseline. The other 18 are those that it proposes."""


def photograph_features(pixels: Pixels, mask: Flags) -> Floats:
    """Measures NAMES (91,) from sRGB pixels (rows, columns, 3) and the lesion's mask."""
    if mask.shape != pixels.shape[:2] or not mask.any():
        raise ValueError("the mask must have the picture's size, and mark some of it")
    pixels, mask = equal_area_crop(pixels, mask.astype(bool, copy=False))
    grey = np.asarray(Image.fromarray(pixels).convert("L"))

    shape_features = [shape.asymmetry(mask), shape.compactness(mask), shape.radial_variance(mask)]

    coarseness = texture.coarseness(grey)  # (rows, columns)
    run_features = [texture.run_features(matrix) for matrix in texture.run_lengths(grey)]

    crop = np.concatenate([grey.reshape(1, -1), pixels.reshape(-1, 3).T])  # (4, pixels)
    lesion = crop[:, mask.ravel()]
    crop_correlations, crop_variances = colours.joint_statistics(crop)
    lesion_correlations, lesion_variances = colours.joint_statistics(lesion)

    return np.concatenate(
        [
            shape_features,  # 3
            [coarseness.mean(), coarseness[mask].mean()],  # 2
            *run_features,  # 4 x 11
            colours.channel_statistics(crop).ravel(),  # 12
            colours.channel_statistics(lesion).ravel(),  # 12
            crop_correlations,  # 6
            lesion_correlations,  # 6
            crop_variances,  # 3
            lesion_variances,  # 3
        ]
    )
