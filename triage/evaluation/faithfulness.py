"""Whether evidence maps tell the truth: hide the marked region, and see if the finding goes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from tqdm import tqdm

from triage.arrays import Flags, Pixels
from triage.calibration import Calibration
from triage.diagnoses import Risk
from triage.findings import EvidenceFor, EvidenceMap, ImageFindings
from triage.images.evidence import marked_region
from triage.images.segmentation import lesion_mask
from triage.inference.image_findings import read_image
from triage.inference.lesion_description import criterion_maps, risk_maps
from triage.inference.views import Examination
from triage.modality import Modality
from triage.patterns import Pattern
from triage.priority.risks import SUSPECTED_FROM
from triage.signs import Sign
from triage.training.dataset import LabelledImage
from triage.training.predictions import Scorer

_MAPPED_RISKS = (Risk.BCC, Risk.MELANOMA, Risk.SCC)


@dataclass(frozen=True)
class Faithfulness:
    """Means over the images in which it was found. Each control hides the same shape."""

    count: int
    area: float
    """The marked region's share of the view."""
    in_lesion: float
    """The share of the evidence that lies within the outline, and so is shown."""
    probability: float
    marked_hidden: float
    random_hidden: float
    """Moved anywhere."""
    turned_hidden: float
    """Turned about the centre, which is harder to beat: it tends to stay on the lesion."""


def faithfulness_results(
    scorer: Scorer, images: Sequence[LabelledImage], calibration: Calibration
) -> dict[str, Faithfulness]:
    """For patterns and signs on dermoscopy, and for suspected cancers on photographs."""
    chance = np.random.default_rng(0)
    trials = defaultdict(list)
    for image in tqdm(images, "Hiding evidence", unit="image", mininterval=1):
        (seen,) = scorer.examine([image])
        for name, trial in _trials(scorer, seen, calibration, chance):
            trials[name].append(trial)
    return {
        name: Faithfulness(len(trials[name]), *np.mean(trials[name], axis=0).round(3).tolist())
        for name in (*Pattern, *Sign, *Risk)
        if trials[name]
    }


def _trials(
    scorer: Scorer, seen: Examination, calibration: Calibration, chance: np.random.Generator
) -> Iterator[tuple[EvidenceFor, list[float]]]:
    view = seen.closest
    if view.logits.outline is None:
        return
    size = (scorer.side, scorer.side)
    lesion = lesion_mask(view.logits.outline, size)
    before = read_image(view.logits, None, seen.modality, calibration)
    maps: dict[EvidenceFor, EvidenceMap] = dict(criterion_maps(before, view.logits, calibration))
    if seen.modality is Modality.CLINICAL:
        suspected = [risk for risk in _MAPPED_RISKS if before.risk(risk) >= SUSPECTED_FROM]
        maps = risk_maps(suspected, view.logits, calibration)

    for name, evidence in maps.items():
        marked = marked_region(evidence, Image.fromarray(lesion))
        moved = np.roll(marked, chance.integers(scorer.side, size=2), (0, 1))
        turned = np.rot90(marked, int(chance.integers(1, 4)))
        hidden = [_hide(view.picture.pixels, region) for region in (marked, moved, turned)]
        after = [read_image(row, None, seen.modality, calibration) for row in scorer.run(hidden)]
        weights = np.asarray(Image.fromarray(np.array(evidence, np.uint8)).resize(size), float)
        in_lesion = weights[lesion].sum() / max(1, weights.sum())
        probabilities = [_probability(findings, name) for findings in (before, *after)]
        yield name, [marked.mean(), in_lesion, *probabilities]


def _probability(findings: ImageFindings, name: EvidenceFor) -> float:
    if isinstance(name, Risk):
        return findings.risk(name)
    if isinstance(name, Sign):
        return (findings.signs or {})[name]
    return (findings.patterns or {})[name]


def _hide(pixels: Pixels, region: Flags) -> Pixels:
    """With the picture's median colour, which is usually skin."""
    return np.where(region[..., None], np.median(pixels, axis=(0, 1)).astype(np.uint8), pixels)
