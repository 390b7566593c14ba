"""Fitting a model's probabilities and thresholds to images that it was not trained on."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax

from triage.calibration import Calibration, Floats, Scaling
from triage.dermoscopy.patterns import Pattern
from triage.diagnoses import Diagnosis, Risk
from triage.images.modality import Modality
from triage.learning.scoring import ScoredImage, by_case, of_modality, paired_cases, risks_of
from triage.learning.thresholds import rule_thresholds, threshold_for

SENSITIVITIES = {
    Risk.BCC: 0.95,
    Risk.MELANOMA: 0.88,
    Risk.SCC: 0.80,
    Risk.SCC_IN_SITU: 0.60,
    Risk.OTHER_MALIGNANT: 0.80,
    Risk.MALIGNANT: 0.97,
}
"""The last holds for each cancer by itself, and keeps out of `routine` what its own one misses."""

MIN_EXAMPLES = 10
"""With fewer cases than this, a value stays as it was."""

UNCALIBRATED = Calibration(
    diagnosis_scaling=dict.fromkeys(Modality, Scaling(slope=1, offset=(0,) * len(Diagnosis))),
    pattern_scaling=Scaling(slope=1, offset=(0,) * len(Pattern)),
    dermoscopy_weight=0.5,
    pattern_thresholds=dict.fromkeys(Pattern, 0.5),
    risk_thresholds={modality: dict.fromkeys(Risk, 0.1) for modality in Modality},
)


def fit_calibration(
    scored: Sequence[ScoredImage],
    previous: Calibration = UNCALIBRATED,
    sensitivities: Mapping[Risk, float] = SENSITIVITIES,
) -> Calibration:
    """Probabilities first, then the weight of dermoscopy, then the thresholds that rest on both."""
    of_kind = {m: of_modality(scored, m) for m in Modality}
    pairs = paired_cases(scored)
    dermoscopy = of_kind[Modality.DERMOSCOPIC]
    fitted = previous.model_copy(
        update={
            "diagnosis_scaling": {
                m: _diagnosis_scaling(of_kind[m], previous.diagnosis_scaling[m]) for m in Modality
            },
            "pattern_scaling": _pattern_scaling(dermoscopy, previous.pattern_scaling),
        }
    )
    fitted = _with_dermoscopy_weight(fitted, pairs)
    # A case with both kinds of image shows how each would do had it come alone.
    arrivals = {m: by_case(of_kind[m]) for m in Modality}
    arrivals[Modality.DERMOSCOPIC] += pairs
    return fitted.model_copy(
        update={
            "pattern_thresholds": _pattern_thresholds(dermoscopy, fitted),
            "risk_thresholds": {
                m: fitted.risk_thresholds[m] | _risk_thresholds(arrivals[m], fitted, sensitivities)
                for m in Modality
            },
        }
    )


def _fit_scaling(logits: Floats, surprise: Callable[[Floats], float], start: Scaling) -> Scaling:
    """Maximum likelihood, with a prior that holds what has few examples near its starting value."""
    origin = np.array([np.log(start.slope), *start.offset])

    def cost(values: Floats) -> float:
        prior = 2 * float(np.square(values - origin).sum())
        return surprise(logits * np.exp(values[0]) + values[1:]) + prior

    slope, *offset = minimize(cost, origin, method="L-BFGS-B").x
    return Scaling(slope=round(np.exp(slope), 4), offset=tuple(np.round(offset, 4)))


def _diagnosis_scaling(images: Sequence[ScoredImage], start: Scaling) -> Scaling:
    if len(images) < MIN_EXAMPLES:
        return start
    truth = np.array([[image.label.diagnosis is d for d in Diagnosis] for image in images])
    logits = np.array([image.logits.diagnoses for image in images], float)
    return _fit_scaling(logits, lambda scaled: -log_softmax(scaled, axis=1)[truth].sum(), start)


def _pattern_scaling(images: Sequence[ScoredImage], start: Scaling) -> Scaling:
    signs = 2 * np.array([image.label.patterns for image in images]) - 1
    if (known := ~np.isnan(signs)).sum() < MIN_EXAMPLES:
        return start
    logits = np.array([image.logits.patterns for image in images], float)
    return _fit_scaling(logits, lambda scaled: -log_expit((signs * scaled)[known]).sum(), start)


def _with_dermoscopy_weight(
    calibration: Calibration, pairs: Sequence[Sequence[ScoredImage]]
) -> Calibration:
    def brier_score(candidate: Calibration) -> float:
        probability, truth = risks_of(pairs, candidate)
        return float(np.square(probability - truth).mean())

    if len(pairs) < MIN_EXAMPLES:
        return calibration
    # Neither kind of image may be silenced altogether.
    weights = (tenths / 10 for tenths in range(2, 9))
    return min(
        (calibration.model_copy(update={"dermoscopy_weight": w}) for w in weights), key=brier_score
    )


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
    cases: Sequence[Sequence[ScoredImage]], fitted: Calibration, sensitivities: Mapping[Risk, float]
) -> dict[Risk, float]:
    probability, truth = risks_of(cases, fitted)
    of_risk = dict(zip(Risk, probability.T, strict=True))
    common = {r: has for r, has in zip(Risk, truth.T, strict=True) if has.sum() >= MIN_EXAMPLES}
    thresholds = {r: threshold_for(sensitivities[r], of_risk[r][has]) for r, has in common.items()}
    if common:
        # Over all cancers together, the many easy BCCs would hide that the misses are melanomas.
        overall, wanted = of_risk[Risk.MALIGNANT], sensitivities[Risk.MALIGNANT]
        thresholds[Risk.MALIGNANT] = min(
            threshold_for(wanted, overall[has]) for has in common.values()
        )
    return thresholds
