"""Texture features from co-occurrence matrices (Serrano et al. 2022, section 2.4).

Every function works on a batch. The symbols are the paper's.
"""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

Offset = tuple[int, int]
"""How far a pixel's neighbour is from it, as (down, right)."""

ANGLES = (0, math.pi / 4, math.pi / 2, -math.pi / 4)
GREY_LEVELS = 101
"""The grey level is the lightness L*, rounded to a whole number from 0 to 100."""


def _offsets(*distances: int) -> list[Offset]:
    return [
        (round(distance * math.sin(angle)), round(distance * math.cos(angle)))
        for distance in distances
        for angle in ANGLES
    ]


COLOUR_OFFSETS = _offsets(5, 7, 9, 11, 13)
GREY_OFFSETS = _offsets(1, 2, 3, 4, 5)
COLOUR_FEATURES = 7 * len(COLOUR_OFFSETS)
GREY_FEATURES = 5 * len(GREY_OFFSETS)


def cooccurrence(indices: Tensor, levels: int, offsets: Sequence[Offset]) -> Tensor:
    """Turns levels (images, rows, columns) into matrices P (images, offsets, levels, levels).

    P[i, j] is the probability that a pixel has level i and its neighbour has level j.
    """
    image_count, rows, columns = indices.shape
    # Cell (i, j) of image n is numbered (n * levels + i) * levels + j, so that one call to
    # bincount fills the matrices of the whole batch.
    n = torch.arange(image_count, device=indices.device).view(-1, 1, 1)
    i_part = ((n * levels + indices) * levels).int()
    j_part = indices.int()
    matrices = []
    for down, right in offsets:
        pixels = i_part[:, _overlap(rows, -down), _overlap(columns, -right)]
        neighbours = j_part[:, _overlap(rows, down), _overlap(columns, right)]
        cells = pixels + neighbours
        counts = torch.bincount(cells.flatten(), minlength=image_count * levels**2)
        pairs_per_image = cells[0].numel()
        matrices.append(counts.view(image_count, levels, levels) / pairs_per_image)
    return torch.stack(matrices, 1)


def colour_measures(P: Tensor, colours: Tensor) -> Tensor:
    """Turns colour co-occurrence matrices P (..., n, n) into features (..., 7).

    `colours` holds the palette's centres C (n, 3), and dE is the Euclidean distance between two
    colours. Each sum is over i and j. The features are, in the paper's order:

        homogeneity  H = sum P_ij / (1 + dE(C_i, C_j)^2)
        mean         mu = sum C_i P_ij, which has three coordinates
        variance     sigma^2 = sum dE(C_i, mu_i)^2 P_ij
        correlation  rho = sum dE(C_i, mu_i) dE(C_j, mu_j) P_ij / sqrt(sigma_i^2 sigma_j^2)
        entropy      S = -sum P_ij ln(P_ij)
    """
    squared_distances = (colours[:, None] - colours).square().sum(-1)  # (n, n)
    homogeneity = _expected(P, 1 / (1 + squared_distances))

    P_i = P.sum(-1)  # (..., n)
    P_j = P.sum(-2)
    mu_i = P_i @ colours  # (..., 3)
    mu_j = P_j @ colours

    delta_i = (colours - mu_i[..., None, :]).norm(dim=-1)  # dE(C_i, mu_i), (..., n)
    delta_j = (colours - mu_j[..., None, :]).norm(dim=-1)
    variance_i = (P_i * delta_i**2).sum(-1)
    variance_j = (P_j * delta_j**2).sum(-1)

    correlation = _correlation(P, delta_i, delta_j, variance_i * variance_j)
    entropy = torch.special.entr(P).sum((-2, -1))
    return torch.stack([homogeneity, *mu_i.unbind(-1), variance_i, correlation, entropy], -1)


def grey_measures(P: Tensor) -> Tensor:
    """Turns grey-level co-occurrence matrices P (..., n, n) into features (..., 5).

    Each sum is over i and j. The features are:

        contrast       sum P_ij (i - j)^2
        dissimilarity  sum P_ij |i - j|
        homogeneity    sum P_ij / (1 + (i - j)^2)
        energy         sqrt(sum P_ij^2)
        correlation    sum (i - mu_i) (j - mu_j) P_ij / sqrt(sigma_i^2 sigma_j^2)
    """
    level = torch.arange(P.shape[-1], dtype=P.dtype, device=P.device)
    difference = (level[:, None] - level).abs()  # (n, n)
    contrast = _expected(P, difference**2)
    dissimilarity = _expected(P, difference)
    homogeneity = _expected(P, 1 / (1 + difference**2))
    energy = _expected(P, P).sqrt()

    P_i = P.sum(-1)  # (..., n)
    P_j = P.sum(-2)
    delta_i = level - (P_i @ level)[..., None]  # i - mu_i, (..., n)
    delta_j = level - (P_j @ level)[..., None]
    variance_i = (P_i * delta_i**2).sum(-1)
    variance_j = (P_j * delta_j**2).sum(-1)
    correlation = _correlation(P, delta_i, delta_j, variance_i * variance_j)
    return torch.stack([contrast, dissimilarity, homogeneity, energy, correlation], -1)


def _overlap(length: int, shift: int) -> slice:
    """Selects the part of an axis that it shares with a copy of itself moved along by `shift`."""
    return slice(max(shift, 0), length + min(shift, 0))


def _expected(P: Tensor, values: Tensor) -> Tensor:
    return (P * values).sum((-2, -1))


def _correlation(P: Tensor, delta_i: Tensor, delta_j: Tensor, variance_product: Tensor) -> Tensor:
    """Gives 1 for an image of a single level, where the formula would give 0 / 0."""
    covariance = _expected(P, delta_i[..., :, None] * delta_j[..., None, :])
    return torch.where(variance_product > 1e-12, covariance / variance_product.sqrt(), 1)
