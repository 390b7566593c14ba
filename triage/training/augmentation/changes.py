"""Named changes to a whole picture, which should not move its case. Thresholds allow for them."""

import io
from functools import partial
from random import Random
from typing import NamedTuple

from PIL import Image, ImageEnhance

from triage.modality import CLOSE_UPS, Modality
from triage.training.augmentation import artefacts, cameras, surroundings
from triage.training.augmentation.cameras import Change

_DERMOSCOPY, _PHOTOGRAPHS = (Modality.DERMOSCOPIC,), (Modality.CLINICAL,)


class NamedChange(NamedTuple):
    apply: Change
    modalities: tuple[Modality, ...] = CLOSE_UPS


def _within(surround: surroundings.Surround, image: Image.Image, chance: Random) -> Image.Image:
    return surround(image, chance).around(image)


def _upright_phone(image: Image.Image, chance: Random) -> Image.Image:
    frame = (image.width, image.width * 16 // 9)
    return surroundings.wider_skin(image, chance, frame).around(image)


def _hair_and_bubbles(image: Image.Image, chance: Random) -> Image.Image:
    return artefacts.bubbles(artefacts.hair(image, chance), chance)


def _quarter_turn(image: Image.Image, _: Random) -> Image.Image:
    return image.transpose(Image.Transpose.ROTATE_90)


def _messenger(image: Image.Image, _: Random) -> Image.Image:
    """Shrunk to about the network's size, which is harsher than an app is on a full-size file."""
    small = image.copy()
    small.thumbnail((400, 400))
    file = io.BytesIO()
    small.save(file, "JPEG", quality=50)
    return Image.open(file).convert("RGB")


def _exposure(factor: float, image: Image.Image, _: Random) -> Image.Image:
    return ImageEnhance.Brightness(image).enhance(factor)


CHANGES = {
    "a round field on black": NamedChange(partial(_within, surroundings.round_field), _DERMOSCOPY),
    "a border": NamedChange(partial(_within, surroundings.border)),
    "a screenshot": NamedChange(partial(_within, surroundings.screenshot)),
    "a drape": NamedChange(partial(_within, surroundings.drape), _PHOTOGRAPHS),
    "small and off-centre": NamedChange(partial(_within, surroundings.wider_skin)),
    "a 9:16 frame": NamedChange(_upright_phone),
    "a quarter turn": NamedChange(_quarter_turn),
    "a pen ring": NamedChange(artefacts.pen_ring),
    "ink dots": NamedChange(artefacts.ink_dots),
    "hair and bubbles": NamedChange(_hair_and_bubbles),
    "warm light": NamedChange(cameras.warm_light),
    "cool light": NamedChange(cameras.cool_light),
    "a quarter darker": NamedChange(partial(_exposure, 0.75)),
    "a fifth brighter": NamedChange(partial(_exposure, 1.2)),
    "darkened skin": NamedChange(cameras.darker_skin),
    "a messenger's recompression": NamedChange(_messenger),
    "256 colours": NamedChange(cameras.few_colours),
}


def any_change(modality: Modality, image: Image.Image, chance: Random) -> Image.Image:
    fitting = [change for change in CHANGES.values() if modality in change.modalities]
    return chance.choice(fitting).apply(image, chance)
