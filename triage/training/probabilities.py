"""Fitting what turns logits into probabilities: for an image, for its context, and for a case."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax
from sklearn.linear_model import LogisticRegression

from triage.arrays import Flags, Floats
from triage.calibration import Calibration, Fusion, Scaling, log_probabilities
from triage.context_effects import TRAITS, ContextEffects, traits_of
from triage.diagnoses import Diagnosis
from triage.modality import CLOSE_UPS
from triage.training.dataset import LabelledImage
from triage.training.predictions import ScoredCase, ScoredImage

MIN_EXAMPLES = 10
"""With fewer cases than this, a value stays as it was."""


def diagnosis_scaling(images: Sequence[ScoredImage], start: Scaling) -> Scaling:
    if len(images) < MIN_EXAMPLES:
        return start
    logits = np.array([[image.logits.diagnoses for image in images]], float)
    (slope,), offset = _fit(logits, _surprise_at(images), [start.slope], start.offset)
    return Scaling(slope=slope, offset=offset)


def pattern_scaling(images: Sequence[ScoredImage], start: Scaling) -> Scaling:
    signs = 2 * np.array([image.label.patterns for image in images]) - 1
    if (known := ~np.isnan(signs)).reshape(-1, len(start.offset)).any(1).sum() < MIN_EXAMPLES:
        return start
    (slope,), offset = _fit(
        np.array([[image.logits.patterns for image in images]], float),
        lambda scaled: -log_expit((signs * scaled)[known]).sum(),
        [start.slope],
        start.offset,
    )
    return Scaling(slope=slope, offset=offset)


def fusion(cases: Sequence[ScoredCase], fitted: Calibration, start: Fusion) -> Fusion:
    """The network already sees some of the patient's age in the skin, so context is weighed too."""
    if len(cases) < MIN_EXAMPLES:
        return start
    sources = []
    for case in cases:
        images = [image.findings(fitted) for image in case]
        seen = [log_probabilities(images, modality).mean(0) for modality in CLOSE_UPS]
        sources.append([*seen, fitted.context_effects.of(case[0].label.context)])
    (dermoscopy, photograph, context), offset = _fit(
        np.swapaxes(sources, 0, 1),
        _surprise_at([case[0] for case in cases]),
        [start.dermoscopy, start.photograph, start.context],
        start.offset,
    )
    return Fusion(dermoscopy=dermoscopy, photograph=photograph, context=context, offset=offset)


def context_effects(images: Sequence[LabelledImage]) -> ContextEffects:
    """Within each source, since a source has its own patients as well as its own diagnoses."""
    cases = list({image.case_id: image for image in images}.values())
    traits = np.array([traits_of(case.context) for case in cases])
    typical = np.nansum(traits, 0) / (~np.isnan(traits)).sum(0).clip(1)
    sources = np.array([case.source for case in cases])
    # Scaled up, so that the penalty leaves the sources' own offsets free.
    columns = np.hstack(
        [np.nan_to_num(traits - typical), 30.0 * (sources[:, None] == np.unique(sources))]
    )
    truth = [list(Diagnosis).index(case.diagnosis) for case in cases]
    slopes = np.zeros((len(TRAITS), len(Diagnosis)))
    if len(set(truth)) > 1:
        model = LogisticRegression(C=0.1, solver="newton-cg").fit(columns, truth)
        # With two diagnoses there is one row of coefficients, which is the second's.
        slopes[:, model.classes_[-len(model.coef_) :]] = model.coef_[:, : len(TRAITS)].T
        slopes -= slopes[:, truth].mean(1, keepdims=True)
    return ContextEffects(
        typical=tuple(typical.round(4)), slopes=tuple(map(tuple, slopes.round(4)))
    )


def _surprise_at(images: Sequence[ScoredImage]) -> Callable[[Floats], float]:
    truth: Flags = np.array([[image.label.diagnosis is d for d in Diagnosis] for image in images])
    return lambda logits: float(-log_softmax(logits, axis=1)[truth].sum())


def _fit(
    sources: Floats,
    surprise: Callable[[Floats], float],
    weights: Sequence[float],
    offset: Sequence[float],
) -> tuple[list[float], tuple[float, ...]]:
    """Weights for `sources` (sources, cases, outputs) and an offset for each output.

    By maximum likelihood, with a prior that holds what has few examples near where it started.
    """
    origin, count = np.array([*weights, *offset]), len(weights)

    def cost(values: Floats) -> float:
        prior = 2 * float(np.square(values - origin).sum())
        return surprise(np.tensordot(values[:count], sources, 1) + values[count:]) + prior

    # No kind of image may be silenced altogether.
    bounds = [(min(weight, 0.2), None) for weight in weights] + [(None, None)] * len(offset)
    best = minimize(cost, origin, method="L-BFGS-B", bounds=bounds).x.round(4).tolist()
    return best[:count], tuple(best[count:])
