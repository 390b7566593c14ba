"""From the network's answer for one image to its findings, or to the reason for leaving it out."""

from triage.calibration import Calibration, rank_among
from triage.findings import ImageFindings
from triage.images.quality import NOT_SKIN, Flaw
from triage.inference.logits import ImageLogits
from triage.labels import by_name
from triage.modality import Modality


def refusal(flaw: Flaw | None, logits: ImageLogits, calibration: Calibration) -> Flaw | None:
    """Why an image is left out, if it is. Doubt is not enough."""
    if flaw and not flaw.readable:
        return flaw
    return NOT_SKIN if _exceeds(logits.not_skin, calibration.not_skin_limit) else None


def left_out(flaw: Flaw, modality: Modality | None) -> ImageFindings:
    return ImageFindings(modality=modality, problem=flaw.cause, advice=flaw.advice)


def read_image(
    logits: ImageLogits, flaw: Flaw | None, modality: Modality, calibration: Calibration
) -> ImageFindings:
    """For an image that is assessed. `flaw` is what its pixels alone show to be wrong with it."""
    labels = calibration.labels
    raised = calibration.with_signs(logits.diagnoses, logits.signs, modality)
    diagnoses = by_name(labels.diagnoses, calibration.diagnosis_probabilities(raised, modality))
    patterns = signs = None
    if modality is Modality.DERMOSCOPIC:
        patterns = by_name(labels.patterns, calibration.pattern_probabilities(logits.patterns))
        if logits.signs is not None:
            signs = by_name(labels.signs, calibration.sign_probabilities(logits.signs))
    usual_scores = calibration.usual_scores.get(modality)
    return ImageFindings(
        modality=modality,
        diagnoses=diagnoses,
        patterns=patterns,
        signs=signs,
        unfamiliar=flaw is not None or _is_unfamiliar(logits, calibration),
        out_of_distribution_rank=rank_among(logits.out_of_distribution, usual_scores),
    )


def _is_unfamiliar(logits: ImageLogits, calibration: Calibration) -> bool:
    may_not_be_skin = _exceeds(logits.not_skin, calibration.doubtful_skin_limit)
    return may_not_be_skin or _exceeds(logits.out_of_distribution, calibration.unfamiliar_limit)


def _exceeds(score: float | None, limit: float | None) -> bool:
    return score is not None and limit is not None and bool(score > limit)
