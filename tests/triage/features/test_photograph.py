import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from skimage.draw import disk, ellipse
from skimage.measure import perimeter_crofton
from sklearn.decomposition import PCA

from triage.features import colours, shape, texture
from triage.features.crop import equal_area_box
from triage.features.photograph import BASELINE, NAMES, photograph_features
from triage.images.segmentation import lesion_mask, outline_of


def mask_of(where, size=(200, 200)):
    mask = np.zeros(size, bool)
    mask[where] = True
    return mask


DISC = mask_of(disk((100, 100), 50))


def test_there_are_91_and_the_new_colour_features_come_last():
    assert len(set(NAMES)) == 91
    new = [name.startswith(("correlation", "principal")) for name in NAMES]
    assert new == [False] * BASELINE + [True] * 18


def test_a_disc_is_symmetric_compact_and_round():
    assert shape.asymmetry(DISC) == pytest.approx(0, abs=0.01)
    assert shape.compactness(DISC) == pytest.approx(1, abs=0.02)
    assert shape.radial_variance(DISC) == pytest.approx(0, abs=1e-3)


def test_a_tilted_ellipse_is_symmetric_but_not_compact():
    tilted = mask_of(ellipse(100, 100, 80, 40, rotation=0.5))
    assert shape.asymmetry(tilted) < 0.02
    perimeter = math.pi * (3 * 120 - math.sqrt(280 * 200))  # Ramanujan
    assert shape.compactness(tilted) == pytest.approx(perimeter**2 / (4 * math.pi**2 * 3200), 0.03)


def test_a_right_triangle_misses_a_third_of_itself_on_one_axis():
    triangle = np.tri(200, dtype=bool)
    assert shape.asymmetry(triangle) == pytest.approx((0 + 1 / 3) / 2, abs=0.01)


def test_a_squares_radial_variance():
    mean, mean_square = (math.sqrt(2) + math.asinh(1)) / 2, 4 / 3
    square = mask_of(np.s_[50:150, 50:150])
    assert shape.radial_variance(square) == pytest.approx(mean_square / mean**2 - 1, rel=0.05)


def test_runs_counted_by_hand():
    grey = np.array([[0, 0, 255], [0, 255, 255]], np.uint8)
    # Each level has a run of two in a row, a column and one diagonal, and singles for the rest.
    P = texture.run_lengths(grey)[-1]
    assert (4 * P).tolist() == [[6, 3, 0], [6, 3, 0]]
    found = dict(zip(texture.RUN_FEATURES, texture.run_features(4 * P), strict=True))
    assert found == pytest.approx(
        {
            "short_run_emphasis": (12 + 6 / 4) / 18,
            "long_run_emphasis": (12 + 6 * 4) / 18,
            "grey_level_nonuniformity": (9**2 + 9**2) / 18,
            "run_length_nonuniformity": (12**2 + 6**2) / 18,
            "run_percentage": 18 / 24,
            "low_grey_run_emphasis": (9 + 9 / 4) / 18,
            "high_grey_run_emphasis": (9 + 9 * 4) / 18,
            "short_run_low_grey_emphasis": 6.75 * 1.25 / 18,
            "short_run_high_grey_emphasis": 6.75 * 5 / 18,
            "long_run_low_grey_emphasis": 18 * 1.25 / 18,
            "long_run_high_grey_emphasis": 18 * 5 / 18,
        }
    )


@given(st.integers(1, 12), st.integers(1, 12), st.integers(0, 99))
def test_the_runs_cover_each_pixel_once_in_each_direction(rows, columns, seed):
    grey = np.random.default_rng(seed).integers(256, size=(rows, columns), dtype=np.uint8)
    for P in texture.run_lengths(grey):
        assert P.sum(0) @ np.arange(1, P.shape[1] + 1) == grey.size


def test_coarseness_follows_the_size_of_a_checkerboards_squares():
    rows, columns = np.indices((128, 128))
    boards = [((rows // n + columns // n) % 2 * 255).astype(np.uint8) for n in (1, 4, 16)]
    fine, middling, coarse = (texture.coarseness(board).mean() for board in boards)
    assert fine == 1
    assert [middling, coarse] == pytest.approx([4, 16], rel=0.5)


def test_colour_features_agree_with_scipy_and_scikit_learn():
    chance = np.random.default_rng(0)
    channels = (
        (chance.gamma(2, 20, (4, 500)) + chance.gamma(2, 10, 500)).clip(0, 255).astype(np.uint8)
    )
    variance, entropy, skewness = colours.channel_statistics(channels)
    assert variance == pytest.approx(channels.var(1))
    assert entropy[1] == pytest.approx(stats.entropy(np.bincount(channels[1]), base=2))
    assert skewness == pytest.approx(stats.skew(channels.astype(float), axis=1))
    correlations, principal = colours.joint_statistics(channels)
    assert correlations[0] == pytest.approx(stats.pearsonr(channels[1], channels[2]).statistic)
    assert principal == pytest.approx(PCA().fit(channels[1:].T).explained_variance_ * 499 / 500)


@pytest.mark.parametrize("centre", [(100, 100), (32, 100)])
def test_the_crop_holds_the_lesion_and_as_much_skin(centre):
    mask = mask_of(disk(centre, 30))
    crop = mask[equal_area_box(mask)]
    assert crop.sum() == mask.sum()
    assert crop.mean() == pytest.approx(0.5, abs=0.02)


@given(st.integers(1, 60), st.integers(1, 60), st.floats(0, 1), st.sampled_from([1, 256]))
def test_any_picture_and_mask_give_91_finite_numbers(rows, columns, share, levels):
    chance = np.random.default_rng(rows)
    pixels = chance.integers(levels, size=(rows, columns, 3), dtype=np.uint8)
    mask = chance.random((rows, columns)) < share
    mask[0, 0] = True
    features = photograph_features(pixels, mask)
    assert features.shape == (91,)
    assert np.isfinite(features).all()


def test_the_features_do_not_follow_the_cameras_size():
    pixels = np.random.default_rng(0).integers(100, size=(25, 25, 3), dtype=np.uint8)
    pixels = pixels.repeat(8, 0).repeat(8, 1) + np.uint8(100) * ~DISC[..., None]
    small, large = (
        photograph_features(*(each.repeat(n, 0).repeat(n, 1) for each in (pixels, DISC)))
        for n in (4, 12)
    )
    assert large == pytest.approx(small, rel=0.15, abs=0.05)


def test_of_several_spots_the_middle_one_is_outlined_with_its_hole_filled():
    logits = np.full((64, 64), -5, np.float32)
    logits[24:40, 28:36] = logits[:14, :14] = 5
    logits[30:32, 30:32] = -5
    mask = lesion_mask(logits, (256, 128))
    assert mask.sum() == pytest.approx(32 * 32, rel=0.02)
    assert np.min(outline_of(mask), axis=0) == pytest.approx([28 / 64, 24 / 64], abs=0.005)


def test_a_map_with_no_lesion_still_gives_its_likeliest_spot():
    logits = np.full((64, 64), -9, np.float32)
    logits[10, 50] = -3
    assert lesion_mask(logits, (64, 64))[10, 50]


@given(st.integers(0, 2**32))
def test_the_perimeter_agrees_with_scikit_image(seed):
    mask = np.random.default_rng(seed).random((20, 30)) > 0.4
    assert shape.perimeter(mask) == pytest.approx(perimeter_crofton(mask))
