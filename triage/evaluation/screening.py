"""How well a model knows what came in: the kind of image, whether it is usable, and the lesion."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np
from PIL import Image, ImageEnhance, ImageFilter

from triage.arrays import Pixels
from triage.bundle import Description
from triage.evaluation.results import ALL
from triage.images.segmentation import lesion_mask
from triage.inference.runner import Runner
from triage.training.pixels import read_mask, read_picture
from triage.training.predictions import ScoredImage, grouped, score_images

_MOST_SPOILED = 100
_Spoiler = Callable[[Image.Image], Image.Image]

SPOILERS: dict[str, _Spoiler] = {
    "blurred by 1% of the width": lambda i: i.filter(ImageFilter.GaussianBlur(i.width / 100)),
    "shaken by 6% of the width": lambda i: i.filter(ImageFilter.BoxBlur((i.width * 0.03, 0))),
    "a fifth as bright": lambda i: ImageEnhance.Brightness(i).enhance(0.2),
    "three times as bright": lambda i: ImageEnhance.Brightness(i).enhance(3),
    "greyscale": lambda i: i.convert("L").convert("RGB"),
}


@dataclass(frozen=True)
class Mean:
    count: int
    value: float


@dataclass(frozen=True)
class Screening:
    kind_recognised: dict[str, Mean]
    refused: dict[str, Mean]
    """Every labelled image counts as a good one."""
    spoiled_refused: dict[str, Mean]
    dice: dict[str, Mean]
    """By source, where there are masks."""


def screening_results(
    run: Runner, scored: Sequence[ScoredImage], model: Description, stress: int
) -> Screening:
    def refused(images: Sequence[ScoredImage]) -> Mean:
        return _mean(bool(image.refused(model.calibration)) for image in images)

    def by(trait: Callable[[ScoredImage], str]) -> dict[str, Sequence[ScoredImage]]:
        return {ALL: scored, **grouped(scored, trait)}

    spoiled = random.Random(0).sample(scored, min(stress, _MOST_SPOILED, len(scored)))
    labels = [image.label for image in spoiled]
    masked = [image for image in scored if image.label.mask and image.logits.outline.size]
    return Screening(
        kind_recognised={
            name: _mean(i.logits.likeliest_modality is i.label.modality for i in own)
            for name, own in by(lambda image: image.label.modality).items()
        },
        refused={
            name: refused(own)
            for name, own in by(lambda i: f"skin tone {i.label.skin_tone or 'not given'}").items()
        },
        spoiled_refused={
            name: refused(score_images(run, labels, model.side, partial(_spoil, how), name))
            for name, how in SPOILERS.items()
            if labels
        },
        dice={
            source: _mean(_dice(image, model.side) for image in own)
            for source, own in grouped(masked, lambda image: image.label.source).items()
        },
    )


def _spoil(how: _Spoiler, pixels: Pixels) -> Pixels:
    return np.asarray(how(Image.fromarray(pixels)))


def _dice(image: ScoredImage, side: int) -> float:
    picture = read_picture(image.label, side)
    truth = read_mask(image.label, picture)
    assert truth is not None
    found = lesion_mask(image.logits.outline, picture.proportions)
    return float(2 * (found & truth).sum() / (found.sum() + truth.sum()))


def _mean(values: Iterable[float]) -> Mean:
    listed = list(values)
    return Mean(len(listed), round(fmean(listed), 4))
