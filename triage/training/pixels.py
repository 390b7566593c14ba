"""The pixels of labelled images, decoded as the worker decodes a referral."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from typing import TypeVar

from triage.arrays import Flags, Pixels
from triage.errors import UnreadableImageError
from triage.images.decoding import Picture, decode, decode_mask, decode_to_fit
from triage.images.originals import Original, original_of, read_original
from triage.training.augmentation.cameras import Change
from triage.training.dataset import LabelledImage

_Decoded = TypeVar("_Decoded")

_LONGEST_SIDE_CHANGED = 800


def require_files(images: Sequence[LabelledImage]) -> None:
    """Finds a missing file now, and not an hour into the work."""
    for path in (path for image in images for path in (image.path, image.mask) if path):
        if not path.is_file():
            raise UnreadableImageError(f"{path} is in images.csv but does not exist")


def read_picture(image: LabelledImage, side: int) -> Picture:
    return _read(image.path, lambda data: decode(data, side))


def read_pixels(image: LabelledImage, side: int) -> Pixels:
    return read_picture(image, side).pixels


def read_mask(image: LabelledImage, picture: Picture) -> Flags | None:
    """For `picture.unsqueezed`."""
    return _read(image.mask, lambda data: decode_mask(data, picture)) if image.mask else None


def read_labelled_original(
    image: LabelledImage, side: int, change: Change | None = None
) -> Original:
    """A random `change` comes out the same each time for the same image."""
    if change is None:
        return _read(image.path, lambda data: read_original(data, side))
    picture = _read(image.path, lambda data: decode_to_fit(data, _LONGEST_SIDE_CHANGED))
    return original_of(change(picture, Random(image.image_id)), side)


def _read(path: Path, decoder: Callable[[bytes], _Decoded]) -> _Decoded:
    try:
        return decoder(path.read_bytes())
    except OSError as error:
        raise UnreadableImageError(f"cannot read {path}: {error.strerror}") from error
    except UnreadableImageError as error:
        raise UnreadableImageError(f"cannot use {path}: {error}") from error
