"""Fitting a model's probabilities and thresholds to images that it was not trained on."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from triage.calibration import Calibration, Form, Fusion, Scaling
from triage.diagnoses import Diagnosis, Risk
from triage.labels import Labels
from triage.modality import Modality
from triage.training import probabilities
from triage.training.criterion_thresholds import NEVER, rule_thresholds, sign_threshold
from triage.training.predictions import ScoredImage, arrivals, of_modality
from triage.training.probabilities import MIN_EXAMPLES
from triage.training.risk_thresholds import (
    SENSITIVITIES,
    carried_over,
    fit_thresholds,
    risks_of,
    thresholds_in,
)

_FIRST_RISK_THRESHOLD = 0.1
_NOT_SKIN_LIMIT = -1.5
"""Even the most skin-like patch must be past this for a picture to be refused."""
_DOUBTFUL_SKIN_MARGIN = 0.5
_FAMILIAR_SHARE = 0.995
_QUANTILES = np.linspace(0.05, 1, 20)


def uncalibrated(labels: Labels) -> Calibration:
    """Where a new model's calibration starts."""
    no_offset = (0,) * len(labels.diagnoses)
    return Calibration(
        labels=labels,
        diagnosis_scaling=dict.fromkeys(labels.modalities, Scaling(slope=1, offset=no_offset)),
        pattern_scaling=Scaling(slope=1, offset=(0,) * len(labels.patterns)),
        sign_scaling=Scaling(slope=1, offset=(0,) * len(labels.signs)),
        context_effects=probabilities.context_effects([], labels),
        fusion={
            Form.DERMOSCOPY: Fusion(dermoscopy=1, photograph=0, context=0.5, offset=no_offset),
            Form.PHOTOGRAPH: Fusion(dermoscopy=0, photograph=1, context=0.5, offset=no_offset),
            Form.BOTH: Fusion(dermoscopy=0.5, photograph=0.5, context=0.5, offset=no_offset),
        },
        pattern_thresholds=dict.fromkeys(labels.patterns, 0.5),
        sign_thresholds=dict.fromkeys(labels.signs, NEVER),
        risk_thresholds={form: dict.fromkeys(labels.risks, _FIRST_RISK_THRESHOLD) for form in Form},
        not_skin_limit=_NOT_SKIN_LIMIT,
    )


def fit_calibration(
    scored: Sequence[ScoredImage],
    previous: Calibration,
    sensitivities: Mapping[Risk, float] = SENSITIVITIES,
    changed: Sequence[ScoredImage] = (),
) -> Calibration:
    """Each image's probabilities, then each case's, then the thresholds that rest on both.

    `changed` are some of the same images under other cameras, which only lower the thresholds.
    """
    dermoscopy = of_modality(scored, Modality.DERMOSCOPIC)
    forms = arrivals(scored)
    fitted = previous
    if len(dermoscopy) >= MIN_EXAMPLES:
        fitted = _with_signs(_with_patterns(fitted, dermoscopy), dermoscopy)
    scaling = {
        modality: probabilities.diagnosis_scaling(scored, modality, fitted)
        for modality in fitted.diagnosis_scaling
    }
    fitted = _having(fitted, diagnosis_scaling=scaling)
    fusion = {
        form: probabilities.fusion(forms.get(form, []), fitted, start)
        for form, start in fitted.fusion.items()
    }
    fitted = _having(fitted, fusion=fusion)
    fitted = _with_risk_thresholds(fitted, previous, scored, changed, sensitivities)
    return _with_usual_values(_with_limits(fitted, scored), scored)


def _having(calibration: Calibration, **changes: Any) -> Calibration:
    return calibration.model_copy(update=changes)


def _with_patterns(calibration: Calibration, dermoscopy: Sequence[ScoredImage]) -> Calibration:
    patterns = calibration.labels.patterns
    logits = np.array([image.logits.patterns for image in dermoscopy], float)
    present = np.array([image.label.shows(patterns) for image in dermoscopy])
    scaling = probabilities.criterion_scaling(logits, present, calibration.pattern_scaling)
    calibration = _having(calibration, pattern_scaling=scaling)

    present[:, (present == 1).sum(0) < MIN_EXAMPLES] = np.nan
    thresholds = rule_thresholds(
        calibration.pattern_probabilities(logits),
        present,
        np.array([image.label.diagnosis is Diagnosis.BCC for image in dermoscopy]),
        {pattern: calibration.pattern_thresholds[pattern] for pattern in patterns},
    )
    return _having(calibration, pattern_thresholds=thresholds)


def _with_signs(calibration: Calibration, dermoscopy: Sequence[ScoredImage]) -> Calibration:
    signs = calibration.labels.signs
    if not signs:
        return calibration
    logits = np.array([image.logits.signs for image in dermoscopy], float)
    present = np.array([image.label.shows(signs) for image in dermoscopy])
    scaling = probabilities.criterion_scaling(logits, present, calibration.sign_scaling)
    calibration = _having(calibration, sign_scaling=scaling)

    probability = calibration.sign_probabilities(logits)
    thresholds = dict(calibration.sign_thresholds)
    for column, sign in enumerate(signs):
        if (present[:, column] == 1).sum() >= MIN_EXAMPLES:
            thresholds[sign] = sign_threshold(probability[:, column], present[:, column])
    return _having(calibration, sign_thresholds=thresholds)


def _with_risk_thresholds(
    fitted: Calibration,
    previous: Calibration,
    scored: Sequence[ScoredImage],
    changed: Sequence[ScoredImage],
    sensitivities: Mapping[Risk, float],
) -> Calibration:
    forms, changed_forms = arrivals(scored), arrivals(changed)
    was_fitted = previous.risk_thresholds != uncalibrated(previous.labels).risk_thresholds
    by_risk, near = {}, {}
    for form in Form:
        cases = forms.get(form, [])
        start = thresholds_in(previous, form)
        if was_fitted and cases:
            start = carried_over(start, risks_of(cases, previous), risks_of(cases, fitted))
        chosen = fit_thresholds(cases, changed_forms.get(form, []), fitted, sensitivities, start)
        by_risk[form], near[form] = chosen.by_risk, chosen.near_melanoma
    # A paired case is also read from its dermoscopy alone, which has more melanomas to go by.
    by_risk[Form.BOTH][Risk.MELANOMA] = by_risk[Form.DERMOSCOPY][Risk.MELANOMA]
    near[Form.BOTH] = near[Form.DERMOSCOPY]
    return _having(fitted, risk_thresholds=by_risk, near_melanoma_thresholds=near)


def _with_limits(calibration: Calibration, scored: Sequence[ScoredImage]) -> Calibration:
    """They only widen, since a hospital's sample may lack a kind of image that is still skin."""
    not_skin = [float(i.logits.not_skin) for i in scored if i.logits.not_skin is not None]
    scores = _out_of_distribution_scores(scored)
    return _having(
        calibration,
        doubtful_skin_limit=_widened(
            calibration.doubtful_skin_limit, not_skin, _DOUBTFUL_SKIN_MARGIN
        ),
        unfamiliar_limit=_widened(calibration.unfamiliar_limit, scores),
    )


def _widened(limit: float | None, scores: Sequence[float], margin: float = 0) -> float | None:
    if not scores:
        return limit
    needed = round(float(np.quantile(scores, _FAMILIAR_SHARE)) + margin, 3)
    return needed if limit is None else max(limit, needed)


def _with_usual_values(calibration: Calibration, scored: Sequence[ScoredImage]) -> Calibration:
    """What a hospital's images and risks are later compared with, to notice drift."""
    usual_scores = dict(calibration.usual_scores)
    for modality in calibration.labels.modalities:
        scores = _out_of_distribution_scores(of_modality(scored, modality))
        if len(scores) >= MIN_EXAMPLES:
            usual_scores[modality] = tuple(np.quantile(scores, _QUANTILES).round(3).tolist())
    usual_risks = dict(calibration.usual_risks)
    for form, cases in arrivals(scored).items():
        if len(cases) >= MIN_EXAMPLES:
            risks = risks_of(cases, calibration)[Risk.MALIGNANT]
            usual_risks[form] = tuple(np.quantile(risks, _QUANTILES).round(6).tolist())
    return _having(calibration, usual_scores=usual_scores, usual_risks=usual_risks)


def _out_of_distribution_scores(images: Sequence[ScoredImage]) -> list[float]:
    scores = [image.logits.out_of_distribution for image in images]
    return [float(score) for score in scores if score is not None]
