"""The paper's augmentation, and its networks' frozen work done once for all configurations."""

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
    image: LabelledImage
    quarter_turns: int = 0
    flips: tuple[int, ...] = ()

    def pixels(self, side: int) -> NDArray[np.uint8]:
        return np.flip(np.rot90(read_pixels(self.image, side), self.quarter_turns), self.flips)


def augmented(images: Sequence[LabelledImage]) -> list[View]:
    """Section 2.2: each image, and its three rotations flipped at random. Colour is left alone."""
    chance = random.Random(0)
    return [
        View(image, turns, tuple(axis for axis in (0, 1) if turns and chance.random() < 0.5))
        for image in images
        for turns in range(4)
    ]


@torch.inference_mode()
def encoded(
    network: PaperNetwork, name: str, views: Sequence[View], side: int, work: Path
) -> Floats:
    """`network.encode(name)` for each view, mapped from a file that is kept in `work`."""
    palette = network.palette if "-" in name else None
    key = [side, palette, *((view.image.path.absolute(), *view[1:]) for view in views)]
    file = work / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}.npy"
    if not file.exists():
        device, cache = network.mean.device, None
        for start in tqdm(
            range(0, len(views), _BATCH), f"Caching {name}", unit="batch", mininterval=1
        ):
            batch = np.stack([view.pixels(side) for view in views[start : start + _BATCH]])
            with fast_precision(device):
                output = network.encode(
                    name, torch.from_numpy(batch).to(device).permute(0, 3, 1, 2)
                )
            # Feature maps are large, so they are kept in half precision with channels last.
            rows = (output.half().movedim(1, -1) if output.ndim > 2 else output).cpu().numpy()
            if cache is None:
                shape = (len(views), *rows.shape[1:])
                cache = np.lib.format.open_memmap(
                    file.with_suffix(".part"), "w+", rows.dtype, shape
                )
            cache[start : start + _BATCH] = rows
        del cache
        file.with_suffix(".part").rename(file)
    features: Floats = np.moveaxis(np.load(file, mmap_mode="r"), -1, 1)
    return features
