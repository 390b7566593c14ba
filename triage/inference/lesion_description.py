"""What a reader is shown of a lesion: its outline, colours, measurements and evidence maps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image

from triage.arrays import Flags
from triage.bundle import Description
from triage.calibration import Calibration
from triage.colour.palette import Palette
from triage.colour.quantisation import main_colours
from triage.diagnoses import Risk
from triage.features.photograph import NAMES, photograph_features
from triage.findings import Box, EvidenceFor, EvidenceMap, ImageFindings
from triage.images.decoding import Picture
from triage.images.evidence import criterion_evidence, risk_evidence
from triage.images.segmentation import lesion_mask, outline_of
from triage.inference.logits import ImageLogits
from triage.inference.views import Examination
from triage.modality import Modality

_SIDE_FOR_COLOURS = 64


@dataclass(frozen=True)
class Lesion:
    """A mask, and the picture and part of the image that it belongs to."""

    mask: Flags
    picture: Picture
    box: Box


def described(
    findings: ImageFindings, seen: Examination, supplied: Lesion | None, model: Description
) -> ImageFindings:
    """Adds what depends on where the lesion is. `supplied` is the sender's own mask, if any."""
    lesion = supplied or _found_lesion(seen)
    if lesion is None:
        return findings
    added: dict[str, object] = {
        "outline": outline_of(lesion.mask, lesion.box),
        "outline_supplied": supplied is not None,
        "view": seen.closest.box,
        "evidence": dict(criterion_maps(findings, seen.closest.logits, model.calibration)),
    }
    if seen.modality is Modality.DERMOSCOPIC:
        added["colours"] = _colours(lesion, model.palette)
    elif model.svm:
        features = photograph_features(lesion.picture.unsqueezed(), lesion.mask)
        added["measurements"] = model.svm.read(dict(zip(NAMES, features, strict=True)))
    return findings.model_copy(update=added)


def risk_maps(
    risks: Sequence[Risk], logits: ImageLogits, calibration: Calibration
) -> dict[EvidenceFor, EvidenceMap]:
    """For each risk, the cells that favour its likeliest cancer over the mean benign diagnosis."""
    maps = logits.diagnosis_maps
    if maps is None:
        return {}
    diagnoses = calibration.labels.diagnoses
    benign = maps[[not each.malignant for each in diagnoses]].mean(0)
    evidence: dict[EvidenceFor, EvidenceMap] = {}
    for risk in risks:
        cancers = np.array([each in risk.diagnoses for each in diagnoses])
        likeliest = np.where(cancers, logits.diagnoses, -np.inf).argmax()
        evidence[risk] = risk_evidence(maps[likeliest], benign)
    return evidence


def _found_lesion(seen: Examination) -> Lesion | None:
    field = seen.field
    if field.logits.outline is None:
        return None
    is_dermoscopy = seen.modality is Modality.DERMOSCOPIC
    size = (2 * _SIDE_FOR_COLOURS,) * 2 if is_dermoscopy else field.picture.proportions
    return Lesion(lesion_mask(field.logits.outline, size), field.picture, field.box)


def criterion_maps(
    findings: ImageFindings, logits: ImageLogits, calibration: Calibration
) -> Iterator[tuple[EvidenceFor, EvidenceMap]]:
    """For each pattern and each reliable sign that was found."""
    labels = calibration.labels
    if findings.patterns and logits.pattern_maps is not None:
        for pattern, cells in zip(labels.patterns, logits.pattern_maps, strict=True):
            if findings.patterns[pattern] >= calibration.pattern_thresholds[pattern]:
                yield pattern, criterion_evidence(cells)
    if findings.signs and logits.sign_maps is not None:
        for sign, cells in zip(labels.signs, logits.sign_maps, strict=True):
            if sign.reliable and findings.signs[sign] >= calibration.sign_thresholds[sign]:
                yield sign, criterion_evidence(cells)


def _colours(lesion: Lesion, palette: Palette) -> dict[str, float]:
    size = (_SIDE_FOR_COLOURS, _SIDE_FOR_COLOURS)
    pixels, inside = (
        np.asarray(Image.fromarray(layer).resize(size, Image.Resampling.NEAREST))
        for layer in (lesion.picture.pixels, lesion.mask)
    )
    return main_colours(pixels[inside], palette)
