"""How well a model knows what came in: the kind of image, whether it is usable, and the lesion."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

import numpy as np
from PIL import ImageEnhance, ImageFilter

from triage.calibration import Calibration
from triage.evaluation.results import ALL
from triage.images.segmentation import lesion_mask
from triage.training.augmentation.cameras import Change, darker_skin
from triage.training.pixels import read_mask, read_picture
from triage.training.predictions import ScoredImage, Scorer, grouped

_MOST_SPOILED = 100

SPOILERS: dict[str, Change] = {
    "blurred by 1% of the width": lambda i, _: i.filter(ImageFilter.GaussianBlur(i.width / 100)),
    "shaken by 6% of the width": lambda i, _: i.filter(ImageFilter.BoxBlur((i.width * 0.03, 0))),
    "a tenth as bright": lambda i, _: ImageEnhance.Brightness(i).enhance(0.1),
    "three times as bright": lambda i, _: ImageEnhance.Brightness(i).enhance(3),
    "greyscale": lambda i, _: i.convert("L").convert("RGB"),
}


@dataclass(frozen=True)
class Mean:
    count: int
    value: float


@dataclass(frozen=True)
class Doubted:
    """Counts of images. An unfamiliar one is assessed, and is kept out of `routine`."""

    images: int
    refused: int
    unfamiliar: int


@dataclass(frozen=True)
class Screening:
    kind_recognised: dict[str, Mean]
    views: dict[str, Mean]
    """How often the network runs on an image, by modality."""
    dice: dict[str, Mean]
    """By source, where there are masks."""
    good: dict[str, Doubted]
    """Every labelled image counts as a good one. By source, and by skin tone."""
    darkened: dict[str, Doubted]
    """The same, for some of them with their skin darkened."""
    spoiled: dict[str, Doubted]


def screening_results(
    scorer: Scorer, scored: Sequence[ScoredImage], calibration: Calibration, stress: int
) -> Screening:
    """`stress` images of each source and of each skin tone are also darkened."""
    by_modality = {ALL: scored, **grouped(scored, lambda image: image.label.modality)}
    masked = [image for image in scored if image.label.mask and image.logits.outline is not None]
    shuffled = Random(0).sample(scored, len(scored))
    chosen = {
        image.label.path: image.label
        for name, group in _by_source_and_tone(shuffled).items()
        for image in group[:stress]
        if name != ALL
    }
    darkened = scorer.score(list(chosen.values()), darker_skin, "Darkened") if chosen else []
    to_spoil = [image.label for image in shuffled[: min(stress, _MOST_SPOILED)]]

    def is_recognised(image: ScoredImage) -> bool:
        return scorer.labels.modalities[image.logits.modality.argmax()] is image.label.modality

    def doubted_by_group(images: Sequence[ScoredImage]) -> dict[str, Doubted]:
        groups = _by_source_and_tone(images)
        return {name: _doubted(group, calibration) for name, group in groups.items() if group}

    return Screening(
        kind_recognised={name: _mean(map(is_recognised, own)) for name, own in by_modality.items()},
        views={name: _mean(image.views for image in own) for name, own in by_modality.items()},
        dice={
            source: _mean(_dice(image, scorer.side) for image in own)
            for source, own in grouped(masked, lambda image: image.label.source).items()
        },
        good=doubted_by_group(scored),
        darkened=doubted_by_group(darkened),
        spoiled={
            name: _doubted(scorer.score(to_spoil, spoil, name), calibration)
            for name, spoil in SPOILERS.items()
            if to_spoil
        },
    )


def _by_source_and_tone(images: Sequence[ScoredImage]) -> dict[str, Sequence[ScoredImage]]:
    toned = [image for image in images if image.label.skin_tone]
    return {
        ALL: images,
        **grouped(images, lambda image: f"source {image.label.source}"),
        **grouped(toned, lambda image: f"skin tone {image.label.skin_tone}"),
    }


def _doubted(images: Sequence[ScoredImage], calibration: Calibration) -> Doubted:
    assessed = [image for image in images if not image.refused(calibration)]
    unfamiliar = sum(image.findings(calibration).unfamiliar for image in assessed)
    return Doubted(len(images), len(images) - len(assessed), unfamiliar)


def _dice(image: ScoredImage, side: int) -> float:
    truth = read_mask(image.label, read_picture(image.label, side))
    assert truth is not None
    assert image.logits.outline is not None
    left, top, right, bottom = image.field.in_pixels((truth.shape[1], truth.shape[0]))
    found = np.zeros_like(truth)
    found[top:bottom, left:right] = lesion_mask(image.logits.outline, (right - left, bottom - top))
    return float(2 * (found & truth).sum() / (found.sum() + truth.sum()))


def _mean(values: Iterable[float]) -> Mean:
    listed = list(values)
    return Mean(len(listed), round(fmean(listed), 4))
