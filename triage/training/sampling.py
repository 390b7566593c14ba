"""How often each image is trained on, and what that does to the mix of diagnoses."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from triage.arrays import Flags, Floats
from triage.diagnoses import Diagnosis
from triage.training.dataset import LabelledImage

_SOURCE_EXPONENT = -0.4
_MELANOMA_WEIGHT = 1.4
_POOLED_SHARE = 0.2


def draws_per_epoch(images: Sequence[LabelledImage]) -> Floats:
    """(images,), with a mean of 1. Small sources and melanomas are drawn more often."""
    source_sizes = Counter(image.source for image in images)
    weights = np.array([source_sizes[image.source] ** _SOURCE_EXPONENT for image in images])
    weights[[image.diagnosis is Diagnosis.MELANOMA for image in images]] *= _MELANOMA_WEIGHT
    return np.asarray(weights / weights.mean())


def epoch_order(draws: Floats, seed: Sequence[int]) -> NDArray[np.intp]:
    """As many indices as images. Systematic sampling gives each its draws to within one."""
    generator = np.random.default_rng(seed)
    pointers = np.arange(len(draws)) + generator.random()
    chosen = draws.cumsum().searchsorted(pointers).clip(max=len(draws) - 1)
    return generator.permutation(chosen)


def source_offsets(images: Sequence[LabelledImage], possible: Flags) -> Floats:
    """(images, diagnoses): log P(diagnosis | the image's source) - log P(diagnosis).

    Training adds these to the logits. The network then gains nothing from recognising a source's
    camera, and gives a lesion the same risk at every clinic. `possible` is (images, diagnoses).
    """
    shares = possible * (possible[possible.sum(1) == 1].sum(0) + 1.0)
    shares *= draws_per_epoch(images)[:, None] / shares.sum(1, keepdims=True)
    pooled = (shares.sum(0) + 1) / (shares.sum(0) + 1).sum()

    sources = np.array([image.source for image in images])
    offsets = np.zeros(possible.shape)
    for source in np.unique(sources):
        own = shares[sources == source].sum(0)
        # Mixing in the pool keeps a diagnosis that a source lacks from going unpunished there.
        mix = (1 - _POOLED_SHARE) * own / own.sum() + _POOLED_SHARE * pooled
        offsets[sources == source] = np.log(mix / pooled)
    return offsets
