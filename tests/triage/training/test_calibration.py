from dataclasses import replace
from itertools import compress, product
from pathlib import Path

import numpy as np
import pytest
from scipy.special import softmax

from triage.calibration import Form
from triage.context import Context
from triage.diagnoses import BroadDiagnosis, Diagnosis, Risk
from triage.evaluation.samples import risk_samples
from triage.inference.logits import ImageLogits
from triage.labels import FORMAT_1_LABELS
from triage.modality import Modality
from triage.patterns import Pattern, bcc_rule
from triage.training import calibration
from triage.training.criterion_thresholds import NEVER, rule_met, rule_thresholds, sign_threshold
from triage.training.dataset import LabelledImage, Split
from triage.training.predictions import ScoredImage, by_case, findings_of
from triage.training.probabilities import context_effects
from triage.training.risk_thresholds import ABOVE_ROUTINE, SENSITIVITIES, threshold_for

UNCALIBRATED = calibration.uncalibrated(FORMAT_1_LABELS)
NEVUS = list(Diagnosis).index(Diagnosis.NEVUS)


def fit_calibration(scored, previous=UNCALIBRATED, **more):
    return calibration.fit_calibration(scored, previous, **more)


def melanomas_kept_out_of_routine(scored, fitted):
    melanomas = [image for image in scored if image.label.diagnosis is Diagnosis.MELANOMA]
    scores = [findings_of([image], fitted).risk[Risk.MELANOMA] for image in melanomas]
    return np.mean([score.reached or score.near for score in scores])


def disguised(scored, source):
    """As at a clinic whose lesions all look more like nevi."""
    for image in scored:
        logits = image.logits.diagnoses + 6 * (np.arange(len(Diagnosis)) == NEVUS)
        label = replace(image.label, source=source, case_id=f"{source}{image.label.case_id}")
        yield ScoredImage(
            replace(label, group_id=label.case_id), replace(image.logits, diagnoses=logits)
        )


def overconfident(count, seed):
    """Dermoscopy with no pattern labels, whose logits are twice what they should be."""
    chance = np.random.default_rng(seed)
    for number, logits in enumerate(chance.normal(0, 2, (count, len(Diagnosis)))):
        diagnosis = list(Diagnosis)[chance.choice(len(Diagnosis), p=softmax(logits))]
        name, kind = str(number), Modality.DERMOSCOPIC
        label = LabelledImage(name, Path(), name, name, Split.VAL, "", kind, diagnosis)
        yield ScoredImage(label, ImageLogits(2 * logits, np.zeros(7), np.zeros(2)))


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
    for image in [image for image in scored if image.label.diagnosis is Diagnosis.SCC][:6]:
        image.logits.diagnoses[NEVUS] += 20
    fitted = fit_calibration(scored)
    samples = risk_samples(by_case(scored), fitted)
    for risk, wanted in ABOVE_ROUTINE.items():
        assert samples[Risk.MALIGNANT].called[samples[risk].truth].mean() >= wanted
    assert melanomas_kept_out_of_routine(scored, fitted) >= 0.97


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
    effects = context_effects(labels, FORMAT_1_LABELS)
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
    kept_before, kept_after = (melanomas_kept_out_of_routine(pool, c) for c in (fitted, refitted))
    assert kept_after >= kept_before - 0.02


def test_what_has_no_examples_stays_as_it_was():
    fitted, clinical = fit_calibration(list(overconfident(200, seed=0))), Form.PHOTOGRAPH
    assert fitted.pattern_thresholds == UNCALIBRATED.pattern_thresholds
    assert fitted.risk_thresholds[clinical] == UNCALIBRATED.risk_thresholds[clinical]


def test_a_threshold_from_few_cases_still_reaches_its_sensitivity_on_average():
    chance = np.random.default_rng(0)
    caught = [1 - threshold_for(0.9, chance.random(25)) for _ in range(2000)]
    assert np.mean(caught) == pytest.approx(0.9, abs=0.01)


def test_the_rule_on_arrays_is_the_rule():
    present = np.array(list(product([False, True], repeat=7)))
    assert rule_met(present, list(Pattern)).tolist() == [
        bcc_rule([*compress(Pattern, row)]) for row in present
    ]


def test_joint_thresholds_find_a_gap_that_one_half_misses():
    labels = np.zeros((40, 7))
    labels[:20, 1] = 1
    start = dict.fromkeys(Pattern, 0.5)
    thresholds = rule_thresholds(0.2 + 0.1 * labels, labels, labels[:, 1] == 1, start)
    assert 0.2 < thresholds.pop(Pattern.ULCERATION) <= 0.3
    assert list(thresholds.values()) == [0.5] * 6


@pytest.mark.parametrize("hard_because", ["of its source", "its pictures were changed"])
def test_thresholds_hold_for_the_hardest_cases_and_not_just_for_the_pool(hard_because):
    easy = list(overconfident(1500, seed=0))
    hard = list(disguised(overconfident(700, seed=1), "hard"))
    for_the_pool = fit_calibration(easy)
    if hard_because == "of its source":
        fitted = fit_calibration(easy + hard)
    else:
        fitted = fit_calibration(easy, changed=hard)
    assert melanomas_kept_out_of_routine(hard, for_the_pool) < 0.97
    assert melanomas_kept_out_of_routine(hard, fitted) >= 0.97


def test_lesions_known_only_as_benign_or_malignant_still_calibrate():
    scored = [
        replace(image, label=replace(image.label, diagnosis=BroadDiagnosis(name)))
        for image in overconfident(1500, seed=0)
        for name in ["malignant" if image.label.diagnosis.malignant else "benign"]
    ]
    fitted = fit_calibration(scored)
    assert fitted.diagnosis_scaling[Modality.DERMOSCOPIC].slope == pytest.approx(0.5, abs=0.1)
    samples = risk_samples(by_case(scored), fitted)
    assert samples[Risk.MALIGNANT].called[samples[Risk.MALIGNANT].truth].mean() >= 0.94
    assert not samples[Risk.MELANOMA].truth.any()


def test_a_sign_that_the_model_cannot_find_reliably_is_never_called():
    chance = np.random.default_rng(0)
    present = (chance.random(500) < 0.2).astype(float)
    assert sign_threshold(chance.random(500), present) == NEVER
    assert 0.3 <= sign_threshold(0.3 * chance.random(500) + 0.6 * present, present) <= 0.6


def test_a_diagnosis_that_the_model_lacks_does_not_stop_the_fit():
    known = [each for each in Diagnosis if each is not Diagnosis.OTHER_MALIGNANT]
    columns = [list(Diagnosis).index(each) for each in known]
    older = calibration.uncalibrated(FORMAT_1_LABELS.model_copy(update={"diagnoses": tuple(known)}))
    scored = [
        ScoredImage(image.label, replace(image.logits, diagnoses=image.logits.diagnoses[columns]))
        for image in overconfident(300, seed=0)
    ]
    assert any(image.label.diagnosis not in known for image in scored)
    assert fit_calibration(scored, older).diagnosis_scaling[Modality.DERMOSCOPIC].slope < 0.7
