"""The pixels of labelled images, decoded as the worker decodes a referral."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
from tqdm import tqdm

from triage.arrays import Flags, Pixels
from triage.errors import UnreadableImageError
from triage.images.decoding import Picture, decode, decode_mask
from triage.training.dataset import LabelledImage

_Decoded = TypeVar("_Decoded")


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


def cache_pixels(images: Sequence[LabelledImage], side: int, file: Path) -> Pixels:
    """Shape (images, side, side, 3), mapped from `file` so that it need not fit in memory."""
    if not file.exists():
        unfinished = file.with_suffix(".part")
        shape = (len(images), side, side, 3)
        cache = np.lib.format.open_memmap(unfinished, "w+", np.uint8, shape)

        def fill(index: int) -> None:
            cache[index] = read_pixels(images[index], side)

        with ThreadPoolExecutor() as pool:
            filled = pool.map(fill, range(len(images)))
            list(tqdm(filled, "Reading images", len(images), unit="image", mininterval=1))
        cache.flush()
        unfinished.rename(file)
    pixels: Pixels = np.load(file, mmap_mode="r")
    return pixels


def _read(path: Path, decoder: Callable[[bytes], _Decoded]) -> _Decoded:
    try:
        return decoder(path.read_bytes())
    except OSError as error:
        raise UnreadableImageError(f"cannot read {path}: {error.strerror}") from error
    except UnreadableImageError as error:
        raise UnreadableImageError(f"cannot use {path}: {error}") from error
