"""Fitting what turns logits into probabilities: for an image, for its context, and for a case."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_expit, log_softmax, logsumexp
from sklearn.linear_model import LogisticRegression

from triage.arrays import Floats
from triage.calibration import Calibration, Fusion, Scaling
from triage.context import Context
from triage.context_effects import ContextEffects, traits_of
from triage.diagnoses import Diagnosis
from triage.fusion import log_probabilities
from triage.labels import Labels
from triage.modality import CLOSE_UPS, Modality
from triage.training.dataset import LabelledImage
from triage.training.predictions import ScoredCase, ScoredImage, of_modality

MIN_EXAMPLES = 10
"""With fewer cases than this, a value stays as it was."""

_LEAST_WEIGHT = 0.2
"""No kind of image may be silenced altogether."""
_PRIOR_STRENGTH = 2.0
_FREE_OF_THE_PENALTY = 30.0

_NegativeLogLikelihood = Callable[[Floats], float]


def diagnosis_scaling(
    scored: Sequence[ScoredImage], modality: Modality, calibration: Calibration
) -> Scaling:
    images = of_modality(scored, modality)
    start = calibration.diagnosis_scaling[modality]
    if len(images) < MIN_EXAMPLES:
        return start
    logits = [calibration.with_signs(i.logits.diagnoses, i.logits.signs, modality) for i in images]
    loss = _diagnosis_loss([image.label for image in images], calibration.labels)
    (slope,), offset = _fit(np.array([logits], float), loss, [start.slope], start.offset)
    return Scaling(slope=slope, offset=offset)


def criterion_scaling(logits: Floats, present: Floats, start: Scaling) -> Scaling:
    """For the patterns or the signs. Both are (images, criteria), and NaN is not graded."""
    graded = ~np.isnan(present)
    if graded.any(1).sum() < MIN_EXAMPLES:
        return start
    direction = 2 * present - 1

    def loss(scaled: Floats) -> float:
        return float(-log_expit((direction * scaled)[graded]).sum())

    (slope,), offset = _fit(logits[None], loss, [start.slope], start.offset)
    return Scaling(slope=slope, offset=offset)


def fusion(cases: Sequence[ScoredCase], calibration: Calibration, start: Fusion) -> Fusion:
    """The network already sees some of the patient's age in the skin, so context is weighed too."""
    if len(cases) < MIN_EXAMPLES:
        return start
    diagnoses = calibration.labels.diagnoses
    sources = []
    for case in cases:
        images = [image.findings(calibration) for image in case]
        seen = [log_probabilities(images, modality, diagnoses).mean(0) for modality in CLOSE_UPS]
        sources.append([*seen, calibration.context_effects.of(case[0].label.context)])
    (dermoscopy, photograph, context), offset = _fit(
        np.swapaxes(sources, 0, 1),
        _diagnosis_loss([case[0].label for case in cases], calibration.labels),
        [start.dermoscopy, start.photograph, start.context],
        start.offset,
    )
    return Fusion(dermoscopy=dermoscopy, photograph=photograph, context=context, offset=offset)


def context_effects(images: Sequence[LabelledImage], labels: Labels) -> ContextEffects:
    """Within each source, since a source has its own patients as well as its own diagnoses."""
    names = tuple(traits_of(Context()))
    cases = list({i.case_id: i for i in images if isinstance(i.diagnosis, Diagnosis)}.values())
    traits = np.reshape([[*traits_of(case.context).values()] for case in cases], (-1, len(names)))
    typical = np.nansum(traits, 0) / (~np.isnan(traits)).sum(0).clip(1)
    truth = [labels.diagnoses.index(case.diagnosis) for case in cases]
    slopes = np.zeros((len(names), len(labels.diagnoses)))
    if len(set(truth)) > 1:
        sources = np.array([case.source for case in cases])
        in_source = _FREE_OF_THE_PENALTY * (sources[:, None] == np.unique(sources))
        columns = np.hstack([np.nan_to_num(traits - typical), in_source])
        model = LogisticRegression(C=0.1, solver="newton-cg").fit(columns, truth)
        # With two diagnoses there is one row of coefficients, which is the second's.
        slopes[:, model.classes_[-len(model.coef_) :]] = model.coef_[:, : len(names)].T
        slopes -= slopes[:, truth].mean(1, keepdims=True)
    return ContextEffects(
        traits=names, typical=tuple(typical.round(4)), slopes=tuple(map(tuple, slopes.round(4)))
    )


def _diagnosis_loss(images: Sequence[LabelledImage], labels: Labels) -> _NegativeLogLikelihood:
    """A lesion known only as benign counts the sum of the benign diagnoses' probabilities."""
    possible = np.array([_right_answers(image, labels) for image in images])
    return lambda logits: float(-logsumexp(log_softmax(logits, 1), 1, b=possible).sum())


def _right_answers(image: LabelledImage, labels: Labels) -> list[bool]:
    """A diagnosis that is newer than the model counts only as benign or as malignant."""
    possible = [image.could_be(each) for each in labels.diagnoses]
    if any(possible):
        return possible
    return [each.malignant == image.diagnosis.malignant for each in labels.diagnoses]


def _fit(
    sources: Floats,
    loss: _NegativeLogLikelihood,
    weights: Sequence[float],
    offset: Sequence[float],
) -> tuple[list[float], tuple[float, ...]]:
    """Weights for `sources` (sources, cases, outputs) and an offset for each output.

    By maximum likelihood, with a prior that holds what has few examples near where it started.
    """
    origin = np.array([*weights, *offset])
    count = len(weights)

    def cost(values: Floats) -> float:
        logits = np.tensordot(values[:count], sources, 1) + values[count:]
        return loss(logits) + _PRIOR_STRENGTH * float(np.square(values - origin).sum())

    bounds = [(min(weight, _LEAST_WEIGHT), np.inf) for weight in weights]
    bounds += [(-np.inf, np.inf)] * len(offset)
    best = minimize(cost, origin, method="L-BFGS-B", bounds=bounds).x.round(4).tolist()
    return best[:count], tuple(best[count:])
