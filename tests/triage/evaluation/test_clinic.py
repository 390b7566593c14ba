import numpy as np
import pytest

from tests.builders import findings, scores
from triage.context import Context
from triage.diagnoses import Diagnosis
from triage.errors import TriageError
from triage.evaluation.capacity import capacity_report
from triage.evaluation.clinic import (
    Clinic,
    LabelledCase,
    days_waited_by_score,
    read_mix,
    simulate_clinic,
)
from triage.evaluation.safeguards import Raised, raised_by_safeguards
from triage.modality import Modality
from triage.priority.order import HEAD_START_DAYS


def cases_of(diagnosis, risk, probabilities):
    return [
        LabelledCase(Diagnosis(diagnosis), "clinic", findings(**{risk: p}), Context())
        for p in probabilities
    ]


CASES = [
    *cases_of("melanoma", "melanoma", np.linspace(0.02, 0.9, 20)),
    *cases_of("bcc", "bcc", np.linspace(0.5, 1, 20)),
    *cases_of("nevus", "melanoma", np.linspace(0, 0.3, 20)),
    *cases_of("benign_keratosis", "bcc", np.linspace(0, 0.4, 20)),
]


def test_first_come_first_served_falls_behind_at_the_known_rate():
    order = np.arange(6000)
    assert (days_waited_by_score(np.zeros(6000), Clinic()) == order // 85 - order // 100).all()


def test_in_an_overloaded_clinic_every_cancer_gains_and_no_case_is_passed_over_for_ever():
    days = simulate_clinic(CASES, Clinic()).days
    ours, in_turn = days["ours"], days["first come, first served"]
    assert all(ours[cancer].mean < in_turn[cancer].mean for cancer in ("melanoma", "bcc"))
    assert ours["benign"].longest < in_turn["benign"].longest + HEAD_START_DAYS + 28


def test_a_clinic_that_keeps_up_makes_nobody_wait():
    days = simulate_clinic(CASES, Clinic(read_a_day=100)).days["ours"]
    assert {wait.longest for wait in days.values()} == {0}


def test_more_sensitivity_costs_a_longer_urgent_list_and_misses_fewer():
    clinic = Clinic(read_mix("melanoma=10%, benign=90%"), referrals_a_day=10, read_a_day=9)
    choices = capacity_report(CASES, clinic).choices
    assert [choice.sensitivity for choice in choices if choice.as_calibrated] == [0.8]
    urgent = [choice.shares["urgent"] for choice in choices]
    missed = [choice.missed_in_1000 for choice in choices]
    assert (urgent, missed) == (sorted(urgent), sorted(missed, reverse=True))
    assert urgent[0] < urgent[-1]
    assert missed[0] > missed[-1] == 0


@pytest.mark.parametrize("mix", ["bcc", "bcc=1", "wart=1,benign=1", "bcc=nan,benign=1"])
def test_a_mix_that_cannot_be_drawn_is_refused(mix):
    with pytest.raises(TriageError, match="mix"):
        Clinic(read_mix(mix))


def test_the_cost_of_the_safeguards_counts_the_paired_cases_that_they_raise():
    def paired(dermoscopy, photograph):
        alone = {Modality.DERMOSCOPIC: dermoscopy, Modality.CLINICAL: photograph}
        found = findings().model_copy(update={"risk_by_modality": alone})
        return LabelledCase(Diagnosis.NEVUS, "clinic", found, Context())

    calm, worrying = scores(), scores(melanoma=0.3)
    cases = [paired(calm, calm), paired(worrying, calm), paired(calm, worrying), *CASES]
    assert raised_by_safeguards(cases) == {"benign": Raised(3, to_urgent=1, out_of_routine=2)}
