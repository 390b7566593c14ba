from dataclasses import replace
from itertools import compress, product
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax

from triage.calibration import Form
from triage.context import Context
from triage.diagnoses import Diagnosis, Risk
from triage.evaluation.samples import risk_samples
from triage.inference.runner import ImageLogits
from triage.modality import Modality
from triage.patterns import Pattern, bcc_rule
from triage.training.calibration import ABOVE_ROUTINE, SENSITIVITIES, UNCALIBRATED, fit_calibration
from triage.training.dataset import LabelledImage, Split
from triage.training.predictions import ScoredImage, by_case
from triage.training.probabilities import context_effects
from triage.training.thresholds import rule_met, rule_thresholds, threshold_for


def overconfident(count, seed):
    """Dermoscopy with no pattern labels, whose logits are twice what they should be."""
    chance = np.random.default_rng(seed)
    for number, logits in enumerate(chance.normal(0, 2, (count, len(Diagnosis)))):
        diagnosis = list(Diagnosis)[chance.choice(len(Diagnosis), p=softmax(logits))]
        name, kind = str(number), Modality.DERMOSCOPIC
        label = LabelledImage(
            name, Path(), name, name, Split.VAL, "", kind, diagnosis, (np.nan,) * 7
        )
        yield ScoredImage(
            label, ImageLogits(np.zeros(7), np.zeros(1), 2 * logits, *[np.zeros(2)] * 2, 0)
        )


def test_calibration_undoes_overconfidence_and_keeps_its_sensitivity_on_new_cases():
    fitted = fit_calibration(list(overconfident(2000, seed=0)))
    assert fitted.diagnosis_scaling[Modality.DERMOSCOPIC].slope == pytest.approx(0.5, abs=0.05)
    for risk, sample in risk_samples(by_case(list(overconfident(2000, seed=1))), fitted).items():
        caught = (
            sample.score[sample.truth] >= fitted.risk_thresholds[Form.DERMOSCOPY][risk]
        ).mean()
        assert caught == pytest.approx(SENSITIVITIES[risk], abs=0.1)


def test_each_cancer_by_itself_is_kept_out_of_routine():
    scored = list(overconfident(1000, seed=0))
    for image in [image for image in scored if image.label.diagnosis is Diagnosis.MELANOMA][:6]:
        image.logits.diagnoses[list(Diagnosis).index(Diagnosis.NEVUS)] += 20
    fitted = fit_calibration(scored)
    samples = risk_samples(by_case(scored), fitted)
    for risk, wanted in ABOVE_ROUTINE.items():
        assert samples[Risk.MALIGNANT].called[samples[risk].truth].mean() >= wanted


def test_context_is_learned_within_each_source():
    chance, image = np.random.default_rng(0), next(overconfident(1, seed=0)).label
    labels = []
    for number in range(2000):
        source, age = number % 2, chance.integers(25, 85)
        bcc = chance.random() < (age - 25) / 120 + 0.5 * source
        labels.append(
            replace(
                image,
                case_id=str(number),
                source=str(source),
                age=age,
                site=["back", "nose"][source],
                diagnosis=Diagnosis.BCC if bcc else Diagnosis.NEVUS,
            )
        )
    effects = context_effects(labels)
    assert effects.of(Context(age=80))[0] > 0.2 > -0.2 > effects.of(Context(age=30))[0]
    assert abs(effects.of(Context(site="nose"))[0]) < 0.05
    assert not effects.of(Context(sex="other", site="somewhere")).any()


@pytest.mark.parametrize("bccs", [1, 12])
def test_a_few_easy_cases_do_not_send_melanomas_to_routine(bccs):
    fitted, pool = fit_calibration(list(overconfident(1500, 0))), list(overconfident(1500, 1))
    of = {d: [image for image in pool if image.label.diagnosis is d] for d in Diagnosis}
    easiest = sorted(of[Diagnosis.BCC], key=lambda image: -image.logits.diagnoses[0])[:bccs]
    refitted = fit_calibration(easiest + of[Diagnosis.NEVUS], fitted)
    before, after = (
        risk_samples(by_case(of[Diagnosis.MELANOMA]), each) for each in (fitted, refitted)
    )
    for risk in (Risk.MELANOMA, Risk.MALIGNANT):
        assert after[risk].called.mean() >= before[risk].called.mean() - 0.02


def test_what_has_no_examples_stays_as_it_was():
    fitted, clinical = fit_calibration(list(overconfident(200, seed=0))), Form.PHOTOGRAPH
    assert fitted.pattern_thresholds == UNCALIBRATED.pattern_thresholds
    assert fitted.risk_thresholds[clinical] == UNCALIBRATED.risk_thresholds[clinical]


def test_a_threshold_from_few_cases_still_reaches_its_sensitivity_on_average():
    chance = np.random.default_rng(0)
    caught = [1 - threshold_for(0.9, chance.random(25)) for _ in range(2000)]
    assert 0.9 <= np.mean(caught) < 0.94


def test_the_rule_on_arrays_is_the_rule():
    present = np.array(list(product([False, True], repeat=7)))
    assert rule_met(present).tolist() == [bcc_rule([*compress(Pattern, row)]) for row in present]


def test_joint_thresholds_find_a_gap_that_one_half_misses():
    labels = np.zeros((40, 7))
    labels[:20, 1] = 1
    thresholds = rule_thresholds(0.2 + 0.1 * labels, labels, labels[:, 1] == 1, np.full(7, 0.5))
    assert 0.2 < thresholds[1] <= 0.3
    assert np.delete(thresholds, 1).tolist() == [0.5] * 6
