"""A network's answers for labelled images, and for the cases that they make up."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from tqdm import tqdm

from triage.bundle import Bundle
from triage.calibration import Calibration, Form
from triage.cores import CORES
from triage.findings import WHOLE, Box, Findings, ImageFindings
from triage.fusion import fuse
from triage.images.quality import Flaw, flaw_in
from triage.inference.image_findings import left_out, read_image, refusal
from triage.inference.logits import ImageLogits
from triage.inference.runner import Runner, load_runner
from triage.inference.views import Examination, examine
from triage.labels import Labels
from triage.modality import Modality
from triage.training.augmentation.cameras import Change
from triage.training.dataset import LabelledImage
from triage.training.pixels import read_labelled_original

_Item = TypeVar("_Item")

_IMAGES_IN_MEMORY = 64


@dataclass(frozen=True)
class ScoredImage:
    label: LabelledImage
    logits: ImageLogits
    flaw: Flaw | None = None
    """What the pixels alone show to be wrong with it."""
    field: Box = WHOLE
    """The part of the image that the maps in `logits` cover."""
    views: int = 1
    """How often the network ran on it."""

    def refused(self, calibration: Calibration) -> Flaw | None:
        return refusal(self.flaw, self.logits, calibration)

    def findings(self, calibration: Calibration) -> ImageFindings:
        """Even if a worker would leave it out."""
        return read_image(self.logits, self.flaw, self.label.modality, calibration)


ScoredCase = Sequence[ScoredImage]


@dataclass(frozen=True)
class Scorer:
    """Runs a network on labelled images as a worker would."""

    run: Runner
    labels: Labels
    side: int

    def score(
        self, images: Sequence[LabelledImage], change: Change | None = None, title: str = "Scoring"
    ) -> list[ScoredImage]:
        scored = []
        with tqdm(desc=title, total=len(images), unit="image", mininterval=1) as bar:
            for start in range(0, len(images), _IMAGES_IN_MEMORY):
                batch = images[start : start + _IMAGES_IN_MEMORY]
                scored += list(map(_scored, batch, self.examine(batch, change)))
                bar.update(len(batch))
        return scored

    def examine(
        self, images: Sequence[LabelledImage], change: Change | None = None
    ) -> list[Examination]:
        read = partial(read_labelled_original, side=self.side, change=change)
        with ThreadPoolExecutor(CORES) as pool:
            originals = list(pool.map(read, images))
        return examine(self.run, self.labels, originals, [image.modality for image in images])


def scorer_for(bundle: Bundle, device: str = "auto") -> Scorer:
    model = bundle.description
    return Scorer(load_runner(bundle, device), model.labels, model.side)


def _scored(image: LabelledImage, seen: Examination) -> ScoredImage:
    views = 1 + (seen.field.box != WHOLE) + (seen.closer is not None)
    return ScoredImage(image, seen.logits, flaw_in(seen.field.picture), seen.field.box, views)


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
    return fuse(images, case[0].label.context, calibration)


def findings_as_served(case: ScoredCase, calibration: Calibration) -> Findings:
    """The same, with unusable images left out."""
    images = []
    for image in case:
        flaw = image.refused(calibration)
        images.append(left_out(flaw, image.label.modality) if flaw else image.findings(calibration))
    return fuse(images, case[0].label.context, calibration)
