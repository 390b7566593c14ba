"""The paper's augmentation, and a disk cache of what its networks' frozen layers compute.

Those layers are the same in every epoch and configuration, so each view goes through them once.
"""

import hashlib
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tqdm import tqdm

from triage.arrays import Floats
from triage.networks.devices import fast_precision
from triage.networks.paper_network import PaperNetwork
from triage.training.dataset import LabelledImage
from triage.training.pixels import read_pixels

_BATCH = 8


class View(NamedTuple):
    """An image as it is after one augmentation."""

    image: LabelledImage
    quarter_turns: int = 0
    flips: tuple[int, ...] = ()
    """The axes along which it is flipped, after it has been turned."""

    def pixels(self, side: int) -> NDArray[np.uint8]:
        turned = np.rot90(read_pixels(self.image, side), self.quarter_turns)
        return np.flip(turned, self.flips)


def augmented(images: Sequence[LabelledImage]) -> list[View]:
    """Gives each image, and its three rotations flipped at random (section 2.2 of the paper).

    Colours are never changed, because they are what tells the patterns apart.
    """
    rng = random.Random(0)
    views = []
    for image in images:
        views.append(View(image))
        for quarter_turns in (1, 2, 3):
            flips = tuple(axis for axis in (0, 1) if rng.random() < 0.5)
            views.append(View(image, quarter_turns, flips))
    return views


@torch.inference_mode()
def encoded(
    network: PaperNetwork, name: str, views: Sequence[View], side: int, work: Path
) -> Floats:
    """Gives `network.encode(name)` for each view, memory-mapped from a file in `work`.

    The shape is (views, channels, rows, columns) for a picture, and (views, features) for texture.
    """
    # The inputs that depend on the palette are named after its space, as in "quantised-cam16".
    palette = network.palette if "-" in name else None
    view_keys = [(view.image.path.absolute(), view.quarter_turns, view.flips) for view in views]
    key = repr([side, palette, *view_keys])
    file = work / f"{name}-{hashlib.sha256(key.encode()).hexdigest()[:12]}.npy"
    if not file.exists():
        # The file gets its name only when it is whole, so an interrupted run leaves no bad cache.
        unfinished = file.with_suffix(".part")
        _write_cache(network, name, views, side, unfinished)
        unfinished.rename(file)
    features: Floats = np.moveaxis(np.load(file, mmap_mode="r"), -1, 1)
    return features


def _write_cache(
    network: PaperNetwork, name: str, views: Sequence[View], side: int, file: Path
) -> None:
    device = network.mean.device
    cache = None
    starts = range(0, len(views), _BATCH)
    for start in tqdm(starts, f"Caching {name}", unit="batch", mininterval=1):
        batch = np.stack([view.pixels(side) for view in views[start : start + _BATCH]])
        pixels = torch.from_numpy(batch).to(device).permute(0, 3, 1, 2)
        with fast_precision(device):
            output = network.encode(name, pixels)
        if output.ndim > 2:
            # Feature maps are large, so they are kept in half precision, with channels last.
            output = output.half().movedim(1, -1)
        rows = output.cpu().numpy()
        if cache is None:
            shape = (len(views), *rows.shape[1:])
            cache = np.lib.format.open_memmap(file, "w+", rows.dtype, shape)
        cache[start : start + _BATCH] = rows
