"""Giving each pixel its nearest palette colour (Serrano et al. 2022, section 2.3.2)."""

import torch
from torch import Tensor

from triage.colour.palette import Palette
from triage.colour.spaces import srgb_to


def centres_of(palette: Palette, device: torch.device) -> Tensor:
    """(colours, 3), in the palette's space."""
    return torch.tensor([colour.centre for colour in palette.colours], device=device)


def quantise(srgb: Tensor, palette: Palette) -> Tensor:
    """From sRGB (..., 3) to palette indices (...)."""
    return nearest(srgb_to(palette.space, srgb), palette)


def nearest(coordinates: Tensor, palette: Palette) -> Tensor:
    """From (..., 3) in the palette's space to palette indices (...)."""
    centres = centres_of(palette, coordinates.device)
    with torch.autocast(coordinates.device.type, enabled=False):
        # The squared distance, less the pixel's own length, which is the same for every centre.
        return (centres.square().sum(1) - 2 * coordinates @ centres.T).argmin(-1)


def paint(indices: Tensor, palette: Palette) -> Tensor:
    """From palette indices (...) to 8-bit sRGB (..., 3)."""
    table = [list(bytes.fromhex(colour.srgb[1:])) for colour in palette.colours]
    return torch.tensor(table, dtype=torch.uint8, device=indices.device)[indices]
