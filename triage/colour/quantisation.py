"""Giving each pixel its nearest palette colour (Serrano et al. 2022, section 2.3.2)."""

from array_api_compat import array_namespace, device

from triage.colour.palette import Palette
from triage.colour.spaces import Array, floats_like, srgb_to

_LEAST_SHARE = 0.05


def centres_of(palette: Palette, like: Array) -> Array:
    """(colours, 3), in the palette's space."""
    return floats_like(like, [colour.centre for colour in palette.colours])


def quantise(srgb: Array, palette: Palette) -> Array:
    """From sRGB (..., 3) to palette indices (...)."""
    centres = centres_of(palette, srgb)
    # The squared distance, less the pixel's own length, which is the same for every centre.
    return ((centres**2).sum(1) - 2 * srgb_to(palette.space, srgb) @ centres.T).argmin(-1)


def paint(indices: Array, palette: Palette) -> Array:
    """From palette indices (...) to 8-bit sRGB (..., 3)."""
    xp = array_namespace(indices)
    table = [list(bytes.fromhex(colour.srgb[1:])) for colour in palette.colours]
    return xp.asarray(table, dtype=xp.uint8, device=device(indices))[indices]


def main_colours(srgb: Array, palette: Palette) -> dict[str, float]:
    """From a lesion's pixels (pixels, 3) to its colours and shares, largest first, from 5% up."""
    indices, counts = array_namespace(srgb).unique_counts(quantise(srgb, palette))
    shares = sorted(zip((counts / len(srgb)).tolist(), indices.tolist(), strict=True), reverse=True)
    return {palette.colours[i].srgb: round(s, 2) for s, i in shares if s >= _LEAST_SHARE}
