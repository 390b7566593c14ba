import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from triage.evaluation.measures import Sample, calibration_error, mean_auc, measure


def sample(score, truth, lesion=None):
    score = np.array(score, float)
    lesion = np.arange(len(score)) if lesion is None else lesion
    return Sample(score, score >= 0.5, np.array(truth, bool), lesion)


def test_measures_of_a_case_worked_by_hand():
    result = measure(sample([0.9, 0.6, 0.4, 0.7, 0.2, 0.1, 0.1], [1, 1, 1, 0, 0, 0, 0]))
    assert result.confusion == (2, 1, 1, 3)
    values = [
        getattr(result, n).value for n in ("auc", "sensitivity", "specificity", "ppv", "accuracy")
    ]
    assert values == pytest.approx([10 / 12, 2 / 3, 3 / 4, 2 / 3, 5 / 7], abs=1e-4)


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans()), max_size=20))
def test_auc_agrees_with_scikit_learn_ties_and_all(rows):
    score, truth = zip((1, True), (2, False), *rows, strict=True)
    expected = roc_auc_score(truth, score)
    assert measure(sample(score, truth)).auc.value == pytest.approx(expected, abs=1e-4)


def test_what_is_undefined_is_none():
    benign = measure(sample([0.1, 0.2], [0, 0]))
    assert (benign.auc, benign.sensitivity, benign.ppv) == (None, None, None)
    assert measure(sample([], [])).accuracy is None
    assert mean_auc([sample([0.1], [0])]) is None


def test_more_images_of_the_same_lesions_do_not_narrow_the_interval():
    chance = np.random.default_rng(0)
    truth = chance.random(100) < 0.5
    score = truth + chance.normal(0, 1, 100)
    once = measure(sample(score, truth)).auc
    repeated = sample(score.repeat(5), truth.repeat(5), np.arange(100).repeat(5))
    assert measure(repeated).auc == mean_auc([repeated, repeated]) == once
    assert 0.1 < once.high - once.low < 0.25


def test_calibration_error_is_the_weighted_gap():
    assert calibration_error(sample([0.25] * 4 + [1.0] * 4, [1, 0, 0, 0, 1, 1, 0, 0])) == 0.25
