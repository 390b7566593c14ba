import math

import numpy as np
import pytest
import torch
from skimage.feature import graycomatrix, graycoprops

from triage.colour import cooccurrence as texture

# Five apart, so that every figure below can be worked out by hand.
COLOURS = torch.tensor([[10.0, 0, 0], [10, 3, 4]])


def measures(rows, offset):
    P = texture.cooccurrence(torch.tensor([rows]), 2, [offset])
    return texture.colour_measures(P, COLOURS)[0, 0].tolist()


@pytest.mark.parametrize(
    ("rows", "offset", "expected"),
    [
        ([[1, 1, 1]], (0, 1), [1, 10, 3, 4, 0, 1, 0]),
        ([[0, 1, 0]] * 2, (0, 1), [1 / 26, 10, 1.5, 2, 6.25, 1, math.log(2)]),
        ([[0, 1]] * 2, (1, 0), [1, 10, 1.5, 2, 6.25, 1, math.log(2)]),
        # Pairs 00, 00, 01, 10. Both means are a quarter of the way, 1.25 and 3.75 from the colours.
        (
            [[0, 0, 0, 1, 0]],
            (0, 1),
            [0.5 + 0.5 / 26, 10, 0.75, 1, 4.6875, 3.125 / 4.6875, 1.5 * math.log(2)],
        ),
    ],
)
def test_colour_measures_of_cases_worked_by_hand(rows, offset, expected):
    assert measures(rows, offset) == pytest.approx(expected, abs=1e-5)


def test_the_grey_matrix_and_its_measures_agree_with_scikit_image():
    images = np.random.default_rng(0).integers(0, 34, (3, 20, 31)).astype(np.uint8)
    images[1] += np.arange(31, dtype=np.uint8) * 2
    images[2] = 57
    P = texture.cooccurrence(torch.from_numpy(images).long(), 101, texture.GREY_OFFSETS)
    for image, ours in zip(images, texture.grey_measures(P), strict=True):
        matrix = graycomatrix(image, range(1, 6), texture.ANGLES, 101, normed=True)
        names = ("contrast", "dissimilarity", "homogeneity", "energy", "correlation")
        theirs = np.stack([graycoprops(matrix, name).ravel() for name in names], 1)
        np.testing.assert_allclose(ours, theirs, rtol=1e-4, atol=1e-5)


def test_there_are_the_papers_140_colour_features():
    P = texture.cooccurrence(torch.randint(2, (2, 32, 32)), 2, texture.COLOUR_OFFSETS)
    assert texture.colour_measures(P, COLOURS).flatten(1).shape == (2, 140)
