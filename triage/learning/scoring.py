"""A network's answers for labelled images, and for the cases that they make up."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from torch import nn
from tqdm import tqdm

from triage.calibration import Calibration, Flags, Floats
from triage.diagnoses import Risk
from triage.findings import Findings
from triage.images.modality import Modality
from triage.inference import ImageLogits, infer
from triage.learning.dataset import LabelledImage
from triage.learning.pixels import read_pixels

Pixels = NDArray[np.uint8]

_IMAGES_IN_MEMORY = 64


@dataclass(frozen=True)
class ScoredImage:
    label: LabelledImage
    logits: ImageLogits


def score_images(
    network: nn.Module,
    images: Sequence[LabelledImage],
    side: int,
    change: Callable[[Pixels], Pixels] = np.asarray,
    title: str = "Scoring",
) -> list[ScoredImage]:
    scored: list[ScoredImage] = []
    with tqdm(desc=title, total=len(images), unit="image", mininterval=1) as bar:
        for start in range(0, len(images), _IMAGES_IN_MEMORY):
            batch = images[start : start + _IMAGES_IN_MEMORY]
            logits = infer(network, [change(read_pixels(image, side)) for image in batch])
            scored += map(ScoredImage, batch, logits)
            bar.update(len(batch))
    return scored


def by_case(scored: Sequence[ScoredImage]) -> list[list[ScoredImage]]:
    cases = defaultdict(list)
    for image in scored:
        cases[image.label.case_id].append(image)
    return list(cases.values())


def of_modality(scored: Sequence[ScoredImage], modality: Modality) -> list[ScoredImage]:
    return [image for image in scored if image.label.modality is modality]


def paired_cases(scored: Sequence[ScoredImage]) -> list[list[ScoredImage]]:
    """Those with both dermoscopy and a photograph."""
    return [case for case in by_case(scored) if len({i.label.modality for i in case}) > 1]


def findings_of(case: Sequence[ScoredImage], calibration: Calibration) -> Findings:
    """What a worker would find if these images came in one referral."""
    return calibration.read_case(
        [
            calibration.read_image(i.logits.diagnoses, i.logits.patterns, i.label.modality)
            for i in case
        ]
    )


def risks_of(
    cases: Sequence[Sequence[ScoredImage]], calibration: Calibration
) -> tuple[Floats, Flags]:
    """Each Risk's probability, and whether it was true. Both are (cases, 6)."""
    found = [findings_of(case, calibration).risk or {} for case in cases]
    probability = [[scores[risk].probability for risk in Risk] for scores in found]
    truth = [[case[0].label.diagnosis in risk.diagnoses for risk in Risk] for case in cases]
    shape = (len(cases), len(Risk))
    return np.array(probability, float).reshape(shape), np.array(truth, bool).reshape(shape)
