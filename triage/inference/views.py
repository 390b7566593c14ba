"""Looking at an image up to three times: the whole frame, the skin in it, and the lesion."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from triage.cores import CORES
from triage.findings import WHOLE, Box
from triage.images.decoding import Picture
from triage.images.framing import close_up, lesion_span, skin_field
from triage.images.originals import Original
from triage.inference.logits import ImageLogits, mean_logits
from triage.inference.runner import Runner
from triage.labels import Labels
from triage.modality import Modality

# A span is the lesion's extent, as a share of the picture's shorter side.
_SMALL_BELOW_SPAN = 0.2
_SPAN_IN_A_CLOSE_UP = {Modality.DERMOSCOPIC: 0.5, Modality.CLINICAL: 0.35}


@dataclass(frozen=True)
class View:
    box: Box
    picture: Picture
    logits: ImageLogits


@dataclass(frozen=True)
class Examination:
    """Everything that the network saw in one image."""

    modality: Modality
    field: View
    """The skin in the frame, which is usually all of it."""
    closer: View | None

    @property
    def closest(self) -> View:
        return self.closer or self.field

    @property
    def logits(self) -> ImageLogits:
        """Averaged over both views, since the closer one may be of the wrong spot."""
        if self.closer is None:
            return self.field.logits
        return mean_logits([self.field.logits, self.closer.logits])


def examine(
    run: Runner,
    labels: Labels,
    originals: Sequence[Original],
    modalities: Sequence[Modality | None],
) -> list[Examination]:
    """Each look is one batch over all the images that need it. A modality of None is recognised."""
    answers = run([original.whole.pixels for original in originals])
    wholes = [
        View(WHOLE, each.whole, logits) for each, logits in zip(originals, answers, strict=True)
    ]

    cropped = _look(run, originals, [_field_in(whole) for whole in wholes])
    fields = [crop or whole for crop, whole in zip(cropped, wholes, strict=True)]
    kinds = [
        Modality(given or labels.modalities[int(field.logits.modality.argmax())])
        for given, field in zip(modalities, fields, strict=True)
    ]

    closer = _look(run, originals, list(map(_closer_look_at, fields, kinds)))
    return list(map(Examination, kinds, fields, closer))


def _field_in(whole: View) -> Box | None:
    logits = whole.logits
    if logits.skin is None or logits.outline is None:
        return None
    field = skin_field(logits.skin, logits.outline, whole.picture.size)
    return None if field == WHOLE else field


def _closer_look_at(field: View, modality: Modality) -> Box | None:
    """A network that finds no skin is of format 1, and was calibrated on one view alone."""
    logits, size = field.logits, field.picture.size
    if logits.skin is None or logits.outline is None:
        return None
    if lesion_span(logits.outline, size) >= _SMALL_BELOW_SPAN:
        return None
    return field.box.part(close_up(logits.outline, size, _SPAN_IN_A_CLOSE_UP[modality]))


def _look(
    run: Runner, originals: Sequence[Original], boxes: Sequence[Box | None]
) -> list[View | None]:
    wanted = {index: box for index, box in enumerate(boxes) if box}
    if not wanted:
        return [None] * len(originals)
    with ThreadPoolExecutor(CORES) as pool:
        pictures = list(pool.map(lambda index: originals[index].part(wanted[index]), wanted))
    answers = run([picture.pixels for picture in pictures])
    views = dict(zip(wanted, map(View, wanted.values(), pictures, answers), strict=True))
    return [views.get(index) for index in range(len(originals))]
