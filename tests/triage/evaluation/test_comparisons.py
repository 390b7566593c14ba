import numpy as np
import pytest

from triage.evaluation.comparisons import delong, paired_bootstrap
from triage.evaluation.measures import Sample


def test_delong_on_a_case_worked_by_hand():
    truth = np.array([True, True, False, False])
    gap = delong(truth, np.array([1, 3, 2, 0.0]), np.array([3, 4, 2, 0.0]))
    assert gap == pytest.approx((0.25, (0.125 / 2 + 0.125 / 2) ** 0.5))
    assert delong(truth, np.arange(4.0), np.arange(4.0)).p == 1


def test_delong_and_the_bootstrap_agree():
    truth = np.arange(400) % 2 == 0
    one, other = np.random.default_rng(0).normal(size=(2, 400)) + truth
    scores = one, one + other
    exact = delong(truth, *scores)
    resampled = paired_bootstrap(*(Sample(s, s > 0, truth, np.arange(400)) for s in scores))
    assert resampled == pytest.approx(exact, rel=0.1)
    assert exact.p < 0.001
