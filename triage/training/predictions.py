"""A network's answers for labelled images, and for the cases that they make up."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from triage.arrays import Pixels
from triage.calibration import Calibration, Form
from triage.cores import CORES
from triage.findings import Findings, ImageFindings
from triage.images.decoding import Picture
from triage.images.quality import Flaw, flaw_in, refusal
from triage.inference.runner import ImageLogits, Runner
from triage.modality import Modality
from triage.training.dataset import LabelledImage
from triage.training.pixels import read_picture

_Item = TypeVar("_Item")

_IMAGES_IN_MEMORY = 64


@dataclass(frozen=True)
class ScoredImage:
    label: LabelledImage
    logits: ImageLogits
    flaw: Flaw | None = None
    """What the pixels alone show to be wrong with it."""

    def refused(self, calibration: Calibration) -> Flaw | None:
        return refusal(self.flaw, self.logits.strangeness, calibration.strangeness_limit)

    def findings(self, calibration: Calibration) -> ImageFindings:
        logits = self.logits
        return calibration.read_image(logits.diagnoses, logits.patterns, self.label.modality)


ScoredCase = Sequence[ScoredImage]


def score_images(
    run: Runner,
    images: Sequence[LabelledImage],
    side: int,
    change: Callable[[Pixels], Pixels] = np.asarray,
    title: str = "Scoring",
) -> list[ScoredImage]:
    def read(image: LabelledImage) -> Picture:
        picture = read_picture(image, side)
        return replace(picture, pixels=change(picture.pixels))

    scored: list[ScoredImage] = []
    bar = tqdm(desc=title, total=len(images), unit="image", mininterval=1)
    with bar, ThreadPoolExecutor(CORES) as pool:
        for start in range(0, len(images), _IMAGES_IN_MEMORY):
            batch = images[start : start + _IMAGES_IN_MEMORY]
            pictures = list(pool.map(read, batch))
            logits = run([picture.pixels for picture in pictures])
            scored += map(ScoredImage, batch, logits, map(flaw_in, pictures))
            bar.update(len(batch))
    return scored


def grouped(items: Iterable[_Item], key: Callable[[_Item], str]) -> dict[str, list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(sorted(groups.items()))


def by_case(scored: Sequence[ScoredImage]) -> list[list[ScoredImage]]:
    return list(grouped(scored, lambda image: image.label.case_id).values())


def of_modality(scored: Sequence[ScoredImage], modality: Modality) -> list[ScoredImage]:
    return [image for image in scored if image.label.modality is modality]


def arrivals(scored: Sequence[ScoredImage]) -> dict[Form, list[list[ScoredImage]]]:
    """The cases in each form in which they could have been referred."""
    forms = {
        Form.DERMOSCOPY: by_case(of_modality(scored, Modality.DERMOSCOPIC)),
        Form.PHOTOGRAPH: by_case(of_modality(scored, Modality.CLINICAL)),
        Form.BOTH: [case for case in by_case(scored) if len({i.label.modality for i in case}) > 1],
    }
    return {form: cases for form, cases in forms.items() if cases}


def findings_of(case: ScoredCase, calibration: Calibration) -> Findings:
    """What a worker would find if these images came in one referral, and none was refused."""
    images = [image.findings(calibration) for image in case]
    return calibration.read_case(images, case[0].label.context)
