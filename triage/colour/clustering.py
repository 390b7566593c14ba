"""Finding the palette (Serrano et al. 2022, section 2.3.2)."""

import math
from collections.abc import Sequence

import colour
import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import KMeans

from triage.arrays import Floats
from triage.colour.names import ColourSpace
from triage.colour.palette import Palette, PaletteColour
from triage.colour.spaces import ADAPTING_LUMINANCE, BACKGROUND_LUMINANCE, srgb_to

CENTRES_FOR_EACH_PATTERN = 18
PALETTE_SIZE = 20

VIEWING = {
    "L_A": ADAPTING_LUMINANCE,
    "Y_b": BACKGROUND_LUMINANCE,
    "surround": colour.VIEWING_CONDITIONS_CAM16["Dim"],
}
"""Our viewing conditions, as colour-science's CAM16-UCS functions take them."""


def find_palette(samples: Sequence[NDArray[np.uint8]], space: ColourSpace) -> Palette:
    """`samples` holds sRGB pixels, (pixels, 3), for each pattern. The darkest colour is first."""
    each = max(CENTRES_FOR_EACH_PATTERN, math.ceil(PALETTE_SIZE / len(samples)))
    centres = [
        KMeans(each, random_state=0).fit(srgb_to(space, pixels)).cluster_centers_
        for pixels in samples
    ]
    merged, threshold = merge_centres(np.concatenate(centres), PALETTE_SIZE)
    colours = [
        PaletteColour(centre=tuple(centre.round(3)), srgb=f"#{_to_srgb(centre, space).hex()}")
        for centre in merged[merged[:, 0].argsort()]
    ]
    return Palette(space=space, colours=tuple(colours), merge_threshold=round(threshold, 3))


def merge_centres(centres: Floats, keep: int) -> tuple[Floats, float]:
    """Merges the closest pair into its mean until `keep` are left.

    That is what raising a threshold does until only so many stay apart, so the largest distance
    merged is the paper's automatically found threshold.
    """
    groups = {number: [number] for number in range(len(centres))}
    merges = linkage(centres, "centroid")[: len(centres) - keep]
    for number, (one, other, _, _) in enumerate(merges, start=len(centres)):
        groups[number] = groups.pop(int(one)) + groups.pop(int(other))
    means = np.array([centres[members].mean(0) for members in groups.values()], float)
    return means, float(merges[:, 2].max(initial=0))


def _to_srgb(centre: Floats, space: ColourSpace) -> bytes:
    if space is ColourSpace.RGB:
        srgb = centre
    elif space is ColourSpace.CIELAB:
        srgb = 255 * colour.XYZ_to_sRGB(colour.Lab_to_XYZ(centre))
    else:
        srgb = 255 * colour.XYZ_to_sRGB(colour.CAM16UCS_to_XYZ(centre, **VIEWING))
    return srgb.round().clip(0, 255).astype(np.uint8).tobytes()
