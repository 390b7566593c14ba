from random import Random

import pytest

from tests.builders import findings, no_findings, seen_alone
from triage.drift import FEWEST_FOR_DRIFT, check_drift


def cases(count, seed=0, image_ranks=(0, 1), risk_ranks=(0, 1)):
    chance = Random(seed)
    for _ in range(count):
        rank = {"out_of_distribution_rank": int(20 * chance.uniform(*image_ranks)) / 20}
        images = (seen_alone("dermoscopic").model_copy(update=rank),)
        yield findings().model_copy(
            update={"images": images, "risk_rank": chance.uniform(*risk_ranks)}
        )


def drifted(recent):
    return [check.name for check in check_drift(list(recent)) if check.drifted]


def test_cases_like_those_of_calibration_raise_no_warning():
    assert [seed for seed in range(100) if drifted(cases(FEWEST_FOR_DRIFT, seed))] == []


@pytest.mark.parametrize(
    ("recent", "name"),
    [
        (cases(200, image_ranks=(0.85, 1)), "Images among the most unusual tenth"),
        (cases(200, risk_ranks=(0, 0.5)), "Risks in the lower half"),
        (cases(200, risk_ranks=(0.5, 1)), "Risks in the upper half"),
        ([*cases(160), *[no_findings()] * 40], "Images refused"),
    ],
)
def test_each_kind_of_drift_is_named(recent, name):
    assert drifted(recent) == [name]


def test_a_few_odd_cases_are_not_yet_drift():
    assert drifted([no_findings()] * (FEWEST_FOR_DRIFT - 1)) == []
