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
    """Finds the patterns' main colours, darkest first.

    `samples` holds one array of sRGB pixels (pixels, 3) for each pattern.
    """
    # Step 1: k-means on each pattern's pixels. With only one pattern, 18 centres would be too few.
    k = max(CENTRES_FOR_EACH_PATTERN, math.ceil(PALETTE_SIZE / len(samples)))
    centres = []
    for pixels in samples:
        clustering = KMeans(k, random_state=0).fit(srgb_to(space, pixels))
        centres.append(clustering.cluster_centers_)  # (k, 3)

    # Step 2: merge similar centres until 20 are left.
    merged, threshold = merge_centres(np.concatenate(centres), PALETTE_SIZE)

    darkest_first = merged[merged[:, 0].argsort()]
    colours = [
        PaletteColour(centre=tuple(centre.round(3)), srgb=f"#{_to_srgb(centre, space).hex()}")
        for centre in darkest_first
    ]
    return Palette(space=space, colours=tuple(colours), merge_threshold=round(threshold, 3))


def merge_centres(centres: Floats, keep: int) -> tuple[Floats, float]:
    """Reduces centres (n, 3) to (keep, 3), by merging the closest two groups again and again.

    The paper raises a distance threshold until only so many centres stay apart, which has the same
    effect. That threshold is the largest distance merged, and is returned with the centres.
    """
    # Each row is one merge: the two groups' numbers, their distance, and the new group's size.
    merges = linkage(centres, "centroid")[: len(centres) - keep]
    groups = {number: [number] for number in range(len(centres))}
    for number, (first, second, _, _) in enumerate(merges, start=len(centres)):
        groups[number] = groups.pop(int(first)) + groups.pop(int(second))
    means = np.array([centres[members].mean(0) for members in groups.values()], float)
    threshold = float(merges[:, 2].max(initial=0))
    return means, threshold


def _to_srgb(centre: Floats, space: ColourSpace) -> bytes:
    if space is ColourSpace.RGB:
        srgb = centre
    elif space is ColourSpace.CIELAB:
        srgb = 255 * colour.XYZ_to_sRGB(colour.Lab_to_XYZ(centre))
    else:
        srgb = 255 * colour.XYZ_to_sRGB(colour.CAM16UCS_to_XYZ(centre, **VIEWING))
    return srgb.round().clip(0, 255).astype(np.uint8).tobytes()
