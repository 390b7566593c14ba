"""Giving each pixel its nearest palette colour (Serrano et al. 2022, section 2.3.2)."""

from array_api_compat import array_namespace, device

from triage.colour.palette import Palette
from triage.colour.spaces import Array, floats_like, srgb_to

_LEAST_SHARE = 0.05


def centres_of(palette: Palette, like: Array) -> Array:
    """Gives the palette's centres (colours, 3), as the same kind of array as `like`."""
    return floats_like(like, [colour.centre for colour in palette.colours])


def quantise(srgb: Array, palette: Palette) -> Array:
    """Turns sRGB pixels (..., 3) into the indices (...) of their nearest palette colours."""
    centres = centres_of(palette, srgb)  # (colours, 3)
    pixels = srgb_to(palette.space, srgb)  # (..., 3)
    # |x - c|^2 = |x|^2 - 2 x.c + |c|^2. The first term is alike for every c, so it is left out.
    relative_distances = (centres**2).sum(1) - 2 * pixels @ centres.T  # (..., colours)
    return relative_distances.argmin(-1)


def paint(indices: Array, palette: Palette) -> Array:
    """Turns palette indices (...) into 8-bit sRGB pixels (..., 3)."""
    xp = array_namespace(indices)
    table = [list(bytes.fromhex(colour.srgb[1:])) for colour in palette.colours]
    return xp.asarray(table, dtype=xp.uint8, device=device(indices))[indices]


def main_colours(srgb: Array, palette: Palette) -> dict[str, float]:
    """Gives the share of each palette colour that covers 5% of the pixels (pixels, 3) or more.

    The keys are hex colours, and the largest share is first.
    """
    xp = array_namespace(srgb)
    indices, counts = xp.unique_counts(quantise(srgb, palette))
    shares = counts / len(srgb)
    largest_first = sorted(zip(shares.tolist(), indices.tolist(), strict=True), reverse=True)
    return {
        palette.colours[index].srgb: round(share, 2)
        for share, index in largest_first
        if share >= _LEAST_SHARE
    }
