"""From the findings in a case's images, and its context, to the findings for the case.

With d and p the probabilities of each diagnosis from dermoscopy and from a photograph, and c the
context's effects, the case's probabilities are

    softmax(w_d log d + w_p log p + w_c c + offset).

This is worked out for every pairing of one dermoscopic image with one photograph. Each risk is
that of its most worrying pairing, so that good views cannot dilute a worrying one.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
from scipy.special import softmax

from triage.arrays import Floats
from triage.calibration import Calibration, Form, rank_among
from triage.context import Context
from triage.diagnoses import Diagnosis, Risk
from triage.findings import Findings, ImageFindings, Score
from triage.labels import by_name
from triage.modality import Modality
from triage.patterns import Pattern
from triage.signs import Sign

_Criterion = TypeVar("_Criterion", Pattern, Sign)

_SMALLEST_PROBABILITY = 1e-6
_NO_CONTEXT = Context()
_KIND_IN = {Form.DERMOSCOPY: Modality.DERMOSCOPIC, Form.PHOTOGRAPH: Modality.CLINICAL}


def fuse(images: Sequence[ImageFindings], context: Context, calibration: Calibration) -> Findings:
    form = form_of(images)
    if form is None:
        return Findings(images=tuple(images), risk=None, patterns=None)

    pairings = _pairings(images, form, context, calibration)
    risk = _scores(pairings, form, calibration)

    def risks_from(own_form: Form, told: Context) -> dict[Risk, Score]:
        """As if only the images of this form had been sent."""
        return _scores(_pairings(images, own_form, told, calibration), own_form, calibration)

    without_context = risks_from(form, _NO_CONTEXT)
    if form is Form.BOTH:
        by_modality = {kind: risks_from(own, _NO_CONTEXT) for own, kind in _KIND_IN.items()}
        without_photographs = risks_from(Form.DERMOSCOPY, context)
    else:
        by_modality = {_KIND_IN[form]: without_context}
        without_photographs = None

    return Findings(
        images=tuple(images),
        risk=risk,
        risk_without_context=without_context,
        risk_without_photographs=without_photographs,
        risk_by_modality=by_modality,
        risk_rank=rank_among(risk[Risk.MALIGNANT].probability, calibration.usual_risks.get(form)),
        diagnoses=by_name(calibration.labels.diagnoses, _differential(pairings, calibration)),
        patterns=_clearest([i.patterns for i in images], calibration.pattern_thresholds),
        signs=_clearest([i.signs for i in images], calibration.sign_thresholds),
    )


def form_of(images: Iterable[ImageFindings]) -> Form | None:
    """None if no image is usable."""
    kinds = {image.modality for image in images if image.diagnoses}
    if len(kinds) != 1:
        return Form.BOTH if kinds else None
    return Form.DERMOSCOPY if Modality.DERMOSCOPIC in kinds else Form.PHOTOGRAPH


def log_probabilities(
    images: Iterable[ImageFindings], modality: Modality, diagnoses: Sequence[Diagnosis]
) -> Floats:
    """(images of that kind, diagnoses). With none, one row that favours no diagnosis."""
    found = [image.diagnoses for image in images if image.diagnoses and image.modality is modality]
    if not found:
        return np.zeros((1, len(diagnoses)))
    rows = [[each[diagnosis] for diagnosis in diagnoses] for each in found]
    return np.asarray(np.log(np.maximum(rows, _SMALLEST_PROBABILITY)))


def _pairings(
    images: Sequence[ImageFindings], form: Form, context: Context, calibration: Calibration
) -> Floats:
    """Probabilities of shape (pairings, diagnoses), from the images that belong to `form`."""
    if form is not Form.BOTH:
        images = [image for image in images if image.modality is _KIND_IN[form]]
    weights = calibration.fusion[form]
    diagnoses = calibration.labels.diagnoses
    dermoscopy = log_probabilities(images, Modality.DERMOSCOPIC, diagnoses)
    photographs = log_probabilities(images, Modality.CLINICAL, diagnoses)
    logits = weights.dermoscopy * dermoscopy[:, None] + weights.photograph * photographs
    logits = logits.reshape(-1, len(diagnoses)) + weights.offset
    without_context: Floats = softmax(logits, axis=1)
    if context is _NO_CONTEXT:
        return without_context

    effects = weights.context * calibration.context_effects.of(context)
    with_context = softmax(logits + effects, axis=1)
    # Context never lowers melanoma's share: it is rare at 25, and no less urgent for that.
    column = diagnoses.index(Diagnosis.MELANOMA)
    melanoma = np.maximum(with_context[:, column], without_context[:, column])
    with_context[:, column] = 0
    probabilities: Floats = with_context * ((1 - melanoma) / with_context.sum(1))[:, None]
    probabilities[:, column] = melanoma
    return probabilities


def _scores(pairings: Floats, form: Form, calibration: Calibration) -> dict[Risk, Score]:
    labels = calibration.labels
    highest = (pairings @ labels.diagnoses_in_risks).max(0)
    near = {Risk.MELANOMA: calibration.near_melanoma_thresholds.get(form)}
    return {
        risk: Score(
            probability=probability,
            threshold=calibration.risk_thresholds[form][risk],
            near_threshold=near.get(risk),
        )
        for risk, probability in by_name(labels.risks, highest).items()
    }


def _differential(pairings: Floats, calibration: Calibration) -> Floats:
    """Each cancer at its risk, and the benign diagnoses as in the most worrying pairing."""
    malignant = np.array([diagnosis.malignant for diagnosis in calibration.labels.diagnoses])
    most_worrying = pairings[(pairings @ malignant).argmax()]
    return np.asarray(np.where(malignant, pairings.max(0), most_worrying))


def _clearest(
    by_image: Sequence[Mapping[_Criterion, float] | None], thresholds: Mapping[_Criterion, float]
) -> dict[_Criterion, Score] | None:
    """Each pattern or sign, from the image that shows it best."""
    seen = [probabilities for probabilities in by_image if probabilities]
    if not seen:
        return None
    return {
        name: Score(probability=max(each[name] for each in seen), threshold=threshold)
        for name, threshold in thresholds.items()
    }
