"""The pixels of labelled images, decoded as the worker decodes a referral."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from triage.errors import UnreadableImageError
from triage.images.decoding import decode
from triage.learning.dataset import LabelledImage


def require_files(images: Sequence[LabelledImage]) -> None:
    """Finds a missing file now, and not an hour into the work."""
    for image in images:
        if not image.path.is_file():
            raise UnreadableImageError(f"{image.path} is in images.csv but does not exist")


def read_pixels(image: LabelledImage, side: int) -> NDArray[np.uint8]:
    try:
        return decode(image.path.read_bytes(), side).pixels
    except OSError as error:
        raise UnreadableImageError(f"cannot read {image.path}: {error.strerror}") from error
    except UnreadableImageError as error:
        raise UnreadableImageError(f"cannot use {image.path}: {error}") from error


def cache_pixels(images: Sequence[LabelledImage], side: int, file: Path) -> NDArray[np.uint8]:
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
    pixels: NDArray[np.uint8] = np.load(file, mmap_mode="r")
    return pixels
