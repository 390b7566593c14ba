"""Fitting a model's probabilities and thresholds to images that it was not trained on."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any

import numpy as np
from scipy.special import expit, logit

from triage.arrays import Floats
from triage.calibration import Calibration, Form, Fusion, Scaling
from triage.context_effects import ContextEffects
from triage.diagnoses import Diagnosis, Risk
from triage.modality import CLOSE_UPS, Modality
from triage.patterns import Pattern
from triage.training import probabilities
from triage.training.predictions import ScoredCase, ScoredImage, arrivals, findings_of, of_modality
from triage.training.probabilities import MIN_EXAMPLES
from triage.training.thresholds import rule_thresholds, threshold_for

SENSITIVITIES = {
    Risk.BCC: 0.95,
    Risk.MELANOMA: 0.92,
    Risk.SCC: 0.80,
    Risk.SCC_IN_SITU: 0.60,
    Risk.OTHER_MALIGNANT: 0.80,
    Risk.MALIGNANT: 0.97,
}
"""For each risk's own threshold."""
ABOVE_ROUTINE = {Risk.BCC: 0.99, Risk.SCC: 0.99, Risk.MELANOMA: 0.98}
"""The threshold for any cancer is lowered until it alone catches these shares."""

_MELANOMA_IS_URGENT_FROM = 0.1
"""Even if the melanomas at hand happen to be so plain that a higher threshold would catch them."""
_STRANGENESS_MARGIN = 0.2
_NO_OFFSET = (0,) * len(Diagnosis)

UNCALIBRATED = Calibration(
    diagnosis_scaling=dict.fromkeys(CLOSE_UPS, Scaling(slope=1, offset=_NO_OFFSET)),
    pattern_scaling=Scaling(slope=1, offset=(0,) * len(Pattern)),
    context_effects=ContextEffects(),
    fusion={
        Form.DERMOSCOPY: Fusion(dermoscopy=1, photograph=0, context=0.5, offset=_NO_OFFSET),
        Form.PHOTOGRAPH: Fusion(dermoscopy=0, photograph=1, context=0.5, offset=_NO_OFFSET),
        Form.BOTH: Fusion(dermoscopy=0.5, photograph=0.5, context=0.5, offset=_NO_OFFSET),
    },
    pattern_thresholds=dict.fromkeys(Pattern, 0.5),
    risk_thresholds={form: dict.fromkeys(Risk, 0.1) for form in Form},
    strangeness_limit=-1000,
)


def fit_calibration(
    scored: Sequence[ScoredImage],
    previous: Calibration = UNCALIBRATED,
    sensitivities: Mapping[Risk, float] = SENSITIVITIES,
) -> Calibration:
    """Each image's probabilities, then each case's, then the thresholds that rest on both."""
    fitted, forms = previous, arrivals(scored)
    was_fitted = previous.risk_thresholds != UNCALIBRATED.risk_thresholds
    dermoscopy = of_modality(scored, Modality.DERMOSCOPIC)

    def having(**changes: Any) -> Calibration:
        return fitted.model_copy(update=changes)

    usual = float(np.quantile([image.logits.strangeness for image in scored], 0.998))
    fitted = having(
        diagnosis_scaling={
            modality: probabilities.diagnosis_scaling(of_modality(scored, modality), start)
            for modality, start in previous.diagnosis_scaling.items()
        },
        pattern_scaling=probabilities.pattern_scaling(dermoscopy, previous.pattern_scaling),
        # Only ever widened: a hospital's sample may lack a kind of image that is still skin.
        strangeness_limit=max(previous.strangeness_limit, round(usual + _STRANGENESS_MARGIN, 3)),
    )
    fitted = having(
        fusion={
            form: probabilities.fusion(forms.get(form, []), fitted, start)
            for form, start in previous.fusion.items()
        },
        pattern_thresholds=_pattern_thresholds(dermoscopy, fitted),
    )
    thresholds = {}
    for form, start in previous.risk_thresholds.items():
        cases = forms.get(form, [])
        if was_fitted and cases:
            start = _carried_over(start, _risks(cases, previous), _risks(cases, fitted))
        thresholds[form] = _risk_thresholds(cases, fitted, sensitivities, start)
    if Form.BOTH in forms:
        # Paired melanomas are too few to place so low a threshold; dermoscopy has more to go by.
        lowest = min(thresholds[form][Risk.MALIGNANT] for form in (Form.BOTH, Form.DERMOSCOPY))
        thresholds[Form.BOTH][Risk.MALIGNANT] = lowest
    return having(risk_thresholds=thresholds)


def _pattern_thresholds(images: Sequence[ScoredImage], fitted: Calibration) -> dict[Pattern, float]:
    if len(images) < MIN_EXAMPLES:
        return fitted.pattern_thresholds
    labels = np.array([image.label.patterns for image in images])
    labels[:, (labels == 1).sum(0) < MIN_EXAMPLES] = np.nan
    thresholds = rule_thresholds(
        fitted.pattern_probability(np.array([image.logits.patterns for image in images])),
        labels,
        np.array([image.label.diagnosis is Diagnosis.BCC for image in images]),
        np.array([fitted.pattern_thresholds[pattern] for pattern in Pattern]),
    )
    return dict(zip(Pattern, thresholds.tolist(), strict=True))


def _risks(cases: Sequence[ScoredCase], calibration: Calibration) -> dict[Risk, Floats]:
    found = [findings_of(case, calibration).risk or {} for case in cases]
    return {risk: np.array([scores[risk].probability for scores in found]) for risk in Risk}


def _carried_over(
    thresholds: Mapping[Risk, float], before: Mapping[Risk, Floats], after: Mapping[Risk, Floats]
) -> dict[Risk, float]:
    """Where a risk now reads lower, as when its cancer is rare here, its threshold follows it."""

    def fall(risk: Risk, threshold: float) -> float:
        """In log-odds, among the cases that were nearest the threshold."""
        old, new = (logit(risks[risk].clip(1e-6, 1 - 1e-6)) for risks in (before, after))
        nearest = np.abs(old - logit(threshold)).argsort()[: max(3, len(old) // 10)]
        return min(0.0, float(np.quantile((new - old)[nearest], 0.25)))

    falls = {risk: fall(risk, threshold) for risk, threshold in thresholds.items()}
    # A melanoma near the threshold for any cancer has little other risk to hold it up.
    overall = Risk.MALIGNANT
    falls[overall] = min(falls[overall], fall(Risk.MELANOMA, thresholds[overall]))
    return {risk: round(float(expit(logit(t) + falls[risk])), 6) for risk, t in thresholds.items()}


def _risk_thresholds(
    cases: Sequence[ScoredCase],
    fitted: Calibration,
    sensitivities: Mapping[Risk, float],
    start: Mapping[Risk, float],
) -> dict[Risk, float]:
    of_risk = _risks(cases, fitted)

    def for_catching(share: float, cancer: Risk, by: Risk) -> float:
        """With too few lesions to show that it catches this share, a threshold can only fall."""
        has = np.array([case[0].label.diagnosis in cancer.diagnoses for case in cases], bool)
        lesions = len({case[0].label.group_id for case in compress(cases, has)})
        if lesions < MIN_EXAMPLES:
            return start[by]
        threshold = threshold_for(share, of_risk[by][has])
        return threshold if (1 - share) * (lesions + 1) >= 1 else min(threshold, start[by])

    thresholds = {risk: for_catching(sensitivities[risk], risk, risk) for risk in Risk}
    thresholds[Risk.MELANOMA] = min(thresholds[Risk.MELANOMA], _MELANOMA_IS_URGENT_FROM)
    # Over all cancers together, the many easy BCCs would hide that the misses are melanomas.
    each = [for_catching(share, risk, Risk.MALIGNANT) for risk, share in ABOVE_ROUTINE.items()]
    thresholds[Risk.MALIGNANT] = min(thresholds[Risk.MALIGNANT], *each)
    return thresholds
