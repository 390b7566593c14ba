"""Fitting the two heads that judge a picture's appearance, with the backbone left as it is.

One tells skin from other things, and one scores how unlike the training images a picture is. Both
are shown every skin tone, darkened skin and other cameras, so that none of those counts against it.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from PIL import Image
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from triage.arrays import Floats, Pixels
from triage.images.drawings import KINDS, draw_lesion
from triage.networks.devices import fast_precision
from triage.networks.heads import NotSkinHead, OutOfDistributionHead
from triage.networks.lesion_network import LesionNetwork, cell_features, patch_means
from triage.training.augmentation.cameras import darker_skin
from triage.training.augmentation.policy import augment
from triage.training.dataset import LabelledImage
from triage.training.examples import read_example
from triage.training.photographed_negatives import photographed_negative
from triage.training.pixels import read_pixels
from triage.training.synthetic_negatives import draw_gradient, draw_negative, draw_spot

_OF_EACH_SOURCE, _OF_EACH_SKIN_TONE = 120, 50
_BATCH = 8
_LEAST_SPREAD = 1e-2
_LEAST_VARIANCE = 1e-3


class _Features(NamedTuple):
    whole: Floats
    """(images, channels)"""
    patches: Floats
    """(images, patches, channels)"""


def fit_appearance(network: LesionNetwork, images: Sequence[LabelledImage], side: int) -> None:
    chance = Random(0)
    chosen = _some_of_each([image.source for image in images], _OF_EACH_SOURCE, chance)
    chosen += _some_of_each([image.skin_tone for image in images], _OF_EACH_SKIN_TONE, chance)
    count = len(chosen)
    skin, surrounded = _varied([images[index] for index in chosen], side, chance)
    # A first try of the product is on drawn lesions, and they lie nearest the negatives.
    skin += [_drawing(kind, seed, side) for kind in KINDS for seed in range(count // 80 + 1)]
    skin += [draw_spot(chance, side) for _ in range(count // 30 + 1)]
    negatives = [draw_negative(chance, side) for _ in range(count // 8 + 1)]
    negatives += [draw_gradient(chance, side) for _ in range(count // 30 + 1)]
    negatives += [photographed_negative(chance, side) for _ in range(count // 4 + 1)]

    familiar = _features(network, skin + surrounded, "Skin")
    others = _features(network, negatives, "Not skin")
    _fit_not_skin(network.not_skin, familiar.patches[: len(skin)], others.patches)
    _fit_out_of_distribution(network.out_of_distribution, familiar.whole)


def _some_of_each(groups: Sequence[str | None], most: int, chance: Random) -> list[int]:
    chosen = []
    for name in sorted({group for group in groups if group}):
        members = [index for index, group in enumerate(groups) if group == name]
        chosen += chance.sample(members, min(most, len(members)))
    return chosen


def _varied(
    images: Sequence[LabelledImage], side: int, chance: Random
) -> tuple[list[Pixels], list[Pixels]]:
    """Those that are all skin, and those that have been given surroundings.

    A third are augmented as in training, and a third of the rest have their skin darkened.
    """
    all_skin: list[Pixels] = []
    surrounded: list[Pixels] = []
    for image in images:
        if chance.random() < 1 / 3:
            example = augment(read_example(image, side * 3 // 2), image.modality, side, chance)
            *_, not_skin = example.regions
            (surrounded if not_skin.any() else all_skin).append(np.asarray(example.picture))
        elif chance.random() < 1 / 3:
            picture = Image.fromarray(read_pixels(image, side))
            all_skin.append(np.asarray(darker_skin(picture, chance)))
        else:
            all_skin.append(read_pixels(image, side))
    return all_skin, surrounded


def _drawing(kind: str, seed: int, side: int) -> Pixels:
    return np.asarray(draw_lesion(kind, seed).resize((side, side)))


@torch.no_grad()
def _features(network: LesionNetwork, pictures: Sequence[Pixels], title: str) -> _Features:
    device = network.mean.device
    whole, patches = [], []
    for start in tqdm(range(0, len(pictures), _BATCH), title, unit="batch", mininterval=1):
        batch = np.stack(pictures[start : start + _BATCH])
        with fast_precision(device):
            stages = network.stages(torch.from_numpy(batch).to(device).permute(0, 3, 1, 2))
        cells = cell_features(stages).permute(0, 3, 1, 2)
        whole.append(cells.mean((2, 3)).cpu())
        patches.append(patch_means(cells, stride=2).flatten(2).transpose(1, 2).cpu())
    return _Features(torch.cat(whole).numpy(), torch.cat(patches).numpy())


@torch.no_grad()
def _fit_not_skin(head: NotSkinHead, skin: Floats, negatives: Floats) -> None:
    """A logistic regression on patches, each of the two being (images, patches, channels)."""
    _, patches_each, channels = skin.shape
    rows = np.concatenate([skin, negatives]).reshape(-1, channels)
    is_negative = np.arange(len(rows)) >= len(skin) * patches_each
    centre = rows[~is_negative].mean(0)
    spread = rows[~is_negative].std(0) + _LEAST_SPREAD
    model = LogisticRegression(C=0.01 / patches_each, max_iter=1000)
    model.fit((rows - centre) / spread, is_negative)
    weight = model.coef_ / spread
    head.linear.weight.copy_(torch.tensor(weight))
    head.linear.bias.copy_(torch.tensor(model.intercept_ - weight @ centre))


def _fit_out_of_distribution(head: OutOfDistributionHead, features: Floats) -> None:
    centre = features.mean(0)
    spread = features.std(0) + _LEAST_SPREAD
    kept = min(len(head.components), len(features) // 2)
    model = PCA(kept, svd_solver="full").fit((features - centre) / spread)
    head.centre.copy_(torch.tensor(centre))
    head.spread.copy_(torch.tensor(spread))
    head.components.zero_()[:kept] = torch.tensor(model.components_)
    head.variances[:kept] = torch.tensor(model.explained_variance_).clamp(min=_LEAST_VARIANCE)
    head.residual_variance.fill_(max(float(model.noise_variance_), _LEAST_VARIANCE))
