"""A lesion's main palette colours, and how much of it each covers."""

import torch
from torch import Tensor
from torch.nn import functional

from triage.colour.palette import Palette
from triage.colour.quantisation import nearest
from triage.colour.spaces import srgb_to

_LEAST_SHARE = 0.05


def lesion_colours(srgb: Tensor, palette: Palette) -> list[dict[str, float]]:
    """From (images, side, side, 3) to each one's colours and shares, largest first, from 5% up.

    A side of about 64 is enough.
    """
    coordinates = srgb_to(palette.space, srgb)
    inside = lesion_mask(coordinates).flatten(1).float()
    areas = inside.new_zeros(len(srgb), len(palette.colours))
    areas.scatter_add_(1, nearest(coordinates, palette).flatten(1), inside)
    return [
        {
            colour.srgb: round(share, 2)
            for colour, share in sorted(
                zip(palette.colours, shares, strict=True), key=lambda c: -c[1]
            )
            if share >= _LEAST_SHARE
        }
        for shares in (areas / areas.sum(1, keepdim=True)).tolist()
    ]


def lesion_mask(coordinates: Tensor) -> Tensor:
    """From colours (images, side, side, 3) to a rough outline (images, side, side).

    The lesion is what differs from the skin at the rim. The corners are never counted, since a
    dermatoscope leaves them dark.
    """
    axis = torch.linspace(-1, 1, coordinates.shape[1], device=coordinates.device)
    radius = torch.hypot(axis[:, None], axis)
    skin = coordinates[:, (radius > 0.85) & (radius < 1.05)].median(1).values
    difference = (coordinates - skin[:, None, None]).norm(dim=-1)
    difference = functional.avg_pool2d(difference, 5, 1, 2, count_include_pad=False)
    field = radius < 0.9
    return field & (difference >= difference[:, field].mean(1)[:, None, None])
