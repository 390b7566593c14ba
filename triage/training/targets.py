"""What the network should answer for each training image, and the loss for answering otherwise."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from triage.labels import Labels
from triage.modality import Modality
from triage.networks.lesion_network import Logits
from triage.training.dataset import Criterion, LabelledImage
from triage.training.recipe import Recipe
from triage.training.sampling import source_offsets

_TARGET_OF_GRADE = (0.0, 0.7, 0.95, 1.0)


class Targets(NamedTuple):
    criteria: Tensor
    """(images, patterns + signs), from 0 to 1"""
    criterion_weights: Tensor
    """The same shape: 1 for a grade, less for a pseudo-label, and 0 where nothing is known."""
    possible_diagnoses: Tensor
    """(images, diagnoses): true for the diagnosis, or for each one that `benign` could be."""
    source_offsets: Tensor
    """(images, diagnoses)"""
    modality: Tensor
    """(images,)"""

    def select(self, indices: Tensor, device: torch.device) -> "Targets":
        return Targets(*(column[indices].to(device) for column in self))

    def with_pseudo_labels(self, guesses: Tensor, labels: Labels, weight: float) -> "Targets":
        """`guesses` are probabilities, shaped like `criteria`. They fill the gaps in dermoscopy."""
        is_dermoscopy = self.modality == labels.modalities.index(Modality.DERMOSCOPIC)
        gaps = (self.criterion_weights == 0) & is_dermoscopy[:, None]
        return self._replace(
            criteria=torch.where(gaps, guesses, self.criteria),
            criterion_weights=torch.where(gaps, weight, self.criterion_weights),
        )


def targets_for(images: Sequence[LabelledImage], labels: Labels) -> Targets:
    names: tuple[Criterion, ...] = (*labels.patterns, *labels.signs)
    grades = [[image.grades.get(name, math.nan) for name in names] for image in images]
    criteria = torch.tensor(np.interp(grades, range(4), _TARGET_OF_GRADE)).float()
    possible = np.array([[image.could_be(d) for d in labels.diagnoses] for image in images])
    return Targets(
        criteria=criteria.nan_to_num(),
        criterion_weights=(~criteria.isnan()).float(),
        possible_diagnoses=torch.tensor(possible),
        source_offsets=torch.tensor(source_offsets(images, possible)).float(),
        modality=torch.tensor([labels.modalities.index(image.modality) for image in images]),
    )


def total_loss(logits: Logits, targets: Targets, regions: Tensor, recipe: Recipe) -> Tensor:
    """`regions` is (images, 4, side, side), as in `Example`."""
    assert logits.signs is not None
    assert logits.outline is not None
    assert logits.skin is not None
    counts = [logits.patterns.shape[1], logits.signs.shape[1]]
    patterns, signs = torch.split(targets.criteria, counts, 1)
    pattern_weights, sign_weights = torch.split(targets.criterion_weights, counts, 1)
    regions = functional.adaptive_avg_pool2d(regions, logits.outline.shape[1])
    region_loss = _region_loss(logits.outline, regions[:, 0], regions[:, 1])
    region_loss = region_loss + _region_loss(logits.skin, regions[:, 2], regions[:, 3])
    return (
        diagnosis_loss(logits.diagnoses + targets.source_offsets, targets.possible_diagnoses)
        + recipe.pattern_loss_weight * _graded_loss(logits.patterns, patterns, pattern_weights)
        + recipe.sign_loss_weight * _graded_loss(logits.signs, signs, sign_weights)
        + recipe.modality_loss_weight * functional.cross_entropy(logits.modality, targets.modality)
        + recipe.region_loss_weight * region_loss
    )


def diagnosis_loss(logits: Tensor, possible: Tensor) -> Tensor:
    """The negative logarithm of the summed probability of each image's possible diagnoses."""
    return -logits.log_softmax(1).masked_fill(~possible, -math.inf).logsumexp(1).mean()


def _graded_loss(logits: Tensor, targets: Tensor, weights: Tensor) -> Tensor:
    """The mean over what is graded. The floor keeps a batch's one grade from steering a step."""
    total = functional.binary_cross_entropy_with_logits(logits, targets, weights, reduction="sum")
    return total / weights.sum().clamp(min=weights.numel() / 4)


def _region_loss(logits: Tensor, inside: Tensor, outside: Tensor) -> Tensor:
    """Cross-entropy and Dice, each over what is known. Dice gives a small region its due."""
    cross_entropy = inside * functional.softplus(-logits) + outside * functional.softplus(logits)
    found = logits.sigmoid() * (inside + outside)
    overlap = (found * inside).sum((1, 2))
    dice = (2 * overlap + 1) / (found.sum((1, 2)) + inside.sum((1, 2)) + 1)
    return cross_entropy.mean() + 1 - dice.mean()
