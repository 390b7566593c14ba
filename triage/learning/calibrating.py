"""Fitting a model's probabilities and thresholds to images that it was not trained on."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from triage.calibration import Calibration, Form, Fusion, Scaling
from triage.context_effects import ContextEffects
from triage.dermoscopy.patterns import Pattern
from triage.diagnoses import Diagnosis, Risk
from triage.images.modality import Modality
from triage.learning import probabilities
from triage.learning.probabilities import MIN_EXAMPLES
from triage.learning.scoring import ScoredCase, ScoredImage, arrivals, findings_of, of_modality
from triage.learning.thresholds import rule_thresholds, threshold_for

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
    diagnosis_scaling=dict.fromkeys(Modality, Scaling(slope=1, offset=_NO_OFFSET)),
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
    thresholds = {
        form: start | _risk_thresholds(forms.get(form, []), fitted, sensitivities)
        for form, start in previous.risk_thresholds.items()
    }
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


def _risk_thresholds(
    cases: Sequence[ScoredCase], fitted: Calibration, sensitivities: Mapping[Risk, float]
) -> dict[Risk, float]:
    found = [findings_of(case, fitted).risk or {} for case in cases]
    of_risk = {r: np.array([scores[r].probability for scores in found]) for r in Risk}
    truth = {r: np.array([c[0].label.diagnosis in r.diagnoses for c in cases], bool) for r in Risk}
    common = [risk for risk in Risk if truth[risk].sum() >= MIN_EXAMPLES]
    thresholds = {r: threshold_for(sensitivities[r], of_risk[r][truth[r]]) for r in common}
    if Risk.MELANOMA in thresholds:
        thresholds[Risk.MELANOMA] = min(thresholds[Risk.MELANOMA], _MELANOMA_IS_URGENT_FROM)
    # Over all cancers together, the many easy BCCs would hide that the misses are melanomas.
    for risk in set(common) & ABOVE_ROUTINE.keys():
        enough = threshold_for(ABOVE_ROUTINE[risk], of_risk[Risk.MALIGNANT][truth[risk]])
        thresholds[Risk.MALIGNANT] = min(thresholds[Risk.MALIGNANT], enough)
    return thresholds
