"""Texture from which values lie near which (Serrano et al. 2022, section 2.4), in batches."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

Offset = tuple[int, int]

ANGLES = (0, math.pi / 4, math.pi / 2, -math.pi / 4)
GREY_LEVELS = 101
"""L*, rounded."""


def _offsets(*distances: int) -> list[Offset]:
    return [(round(d * math.sin(a)), round(d * math.cos(a))) for d in distances for a in ANGLES]


COLOUR_OFFSETS = _offsets(5, 7, 9, 11, 13)
GREY_OFFSETS = _offsets(1, 2, 3, 4, 5)
COLOUR_FEATURES = 7 * len(COLOUR_OFFSETS)
GREY_FEATURES = 5 * len(GREY_OFFSETS)


def cooccurrence(indices: Tensor, levels: int, offsets: Sequence[Offset]) -> Tensor:
    """From whole numbers (images, rows, columns) to P, (images, offsets, levels, levels).

    P[i, j] is the probability that a pixel is i and the one (down, right) from it is j.
    """
    count, rows, columns = indices.shape
    image = torch.arange(count, device=indices.device).view(-1, 1, 1)
    first, second = ((image * levels + indices) * levels).int(), indices.int()
    matrices = []
    for down, right in offsets:
        pairs = (
            first[:, _overlap(rows, -down), _overlap(columns, -right)]
            + second[:, _overlap(rows, down), _overlap(columns, right)]
        )
        counts = torch.bincount(pairs.flatten(), minlength=count * levels**2)
        matrices.append(counts.view(count, levels, levels) / pairs[0].numel())
    return torch.stack(matrices, 1)


def colour_measures(P: Tensor, colours: Tensor) -> Tensor:
    """From P (..., n, n) and the palette's centres (n, 3) to (..., 7).

    In order: homogeneity, the mean's three coordinates, variance, correlation, entropy. Where the
    grey measures take the difference of two levels, these take that of two colours, delta E.
    """
    P_i, P_j = P.sum(-1), P.sum(-2)
    mu_i, mu_j = P_i @ colours, P_j @ colours
    delta_i, delta_j = ((colours - mu[..., None, :]).norm(dim=-1) for mu in (mu_i, mu_j))
    variance_i, variance_j = (P_i * delta_i**2).sum(-1), (P_j * delta_j**2).sum(-1)
    homogeneity = _expected(P, 1 / (1 + (colours[:, None] - colours).square().sum(-1)))
    correlation = _correlation(P, delta_i, delta_j, variance_i * variance_j)
    entropy = torch.special.entr(P).sum((-2, -1))
    return torch.stack([homogeneity, *mu_i.unbind(-1), variance_i, correlation, entropy], -1)


def grey_measures(P: Tensor) -> Tensor:
    """From P (..., n, n) to (..., 5): contrast, dissimilarity, homogeneity, energy, correlation."""
    level = torch.arange(P.shape[-1], dtype=P.dtype, device=P.device)
    gap = (level[:, None] - level).abs()
    P_i, P_j = P.sum(-1), P.sum(-2)
    delta_i, delta_j = level - (P_i @ level)[..., None], level - (P_j @ level)[..., None]
    variances = (P_i * delta_i**2).sum(-1) * (P_j * delta_j**2).sum(-1)
    measures = [_expected(P, weight) for weight in (gap**2, gap, 1 / (1 + gap**2))]
    measures += [_expected(P, P).sqrt(), _correlation(P, delta_i, delta_j, variances)]
    return torch.stack(measures, -1)


def _overlap(length: int, shift: int) -> slice:
    return slice(max(shift, 0), length + min(shift, 0))


def _expected(P: Tensor, values: Tensor) -> Tensor:
    return (P * values).sum((-2, -1))


def _correlation(P: Tensor, delta_i: Tensor, delta_j: Tensor, variances: Tensor) -> Tensor:
    """One for an image of one value, where it would be 0 / 0."""
    covariance = _expected(P, delta_i[..., :, None] * delta_j[..., None, :])
    return torch.where(variances > 1e-12, covariance / variances.sqrt(), 1)
