"""Fitting the head that tells skin from other pictures, with the backbone left as it is."""

import random
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from triage.arrays import Pixels
from triage.images.drawings import KINDS, draw_lesion
from triage.networks.devices import fast_precision
from triage.networks.lesion_network import LesionNetwork
from triage.training.augmentation import augment
from triage.training.dataset import LabelledImage
from triage.training.pixels import read_pixels
from triage.training.synthetic_negatives import draw_decoy, draw_spot

_IMAGES, _BATCH = 900, 16
_FOR_EACH_SKIN_TONE = 80


@torch.no_grad()
def fit_appearance(network: LesionNetwork, images: Sequence[LabelledImage], side: int) -> None:
    """Every skin tone is well represented, so that a scarce one is not taken for something else.

    Half of all pictures are augmented, so that another camera is not either.
    """
    chance, device = random.Random(0), network.mean.device
    torch.manual_seed(0)
    real = chance.sample(images, min(len(images), _IMAGES))
    for tone in sorted({image.skin_tone for image in images if image.skin_tone}):
        alike = [image for image in images if image.skin_tone == tone]
        real += chance.sample(alike, min(len(alike), _FOR_EACH_SKIN_TONE))
    skin: list[Callable[[], Pixels]] = [partial(read_pixels, image, side) for image in real]
    skin += [partial(draw_spot, chance, side)] * (len(real) // 12)
    skin += [partial(_drawing, kind, n, side) for kind in KINDS for n in range(len(real) // 80)]
    pictures = skin + [partial(draw_decoy, chance, side)] * (len(real) // 3 + 1)

    rows = []
    for start in tqdm(range(0, len(pictures), _BATCH), "Appearance", unit="batch", mininterval=1):
        batch = np.stack([picture() for picture in pictures[start : start + _BATCH]])
        pixels = torch.from_numpy(batch).to(device).permute(0, 3, 1, 2).float()
        pixels[::2] = augment(pixels[::2], side)
        with fast_precision(device):
            rows.append(network.strangeness.appearance(network.stages(pixels)).cpu())
    features = torch.cat(rows).numpy()
    mean, spread = features[: len(real)].mean(0), features[: len(real)].std(0) + 1e-2
    is_decoy = np.arange(len(pictures)) >= len(skin)
    # Drawn lesions lie nearest the decoys, and a first try of the product depends on them.
    weights = np.where(is_decoy | (np.arange(len(pictures)) < len(real)), 1, 5)
    model = LogisticRegression(C=0.01, max_iter=1000)
    model.fit((features - mean) / spread, is_decoy, sample_weight=weights)
    weight = model.coef_ / spread
    network.strangeness.linear.weight.copy_(torch.tensor(weight))
    network.strangeness.linear.bias.copy_(torch.tensor(model.intercept_ - weight @ mean))


def _drawing(kind: str, seed: int, side: int) -> Pixels:
    return np.asarray(draw_lesion(kind, seed).resize((side, side)))
