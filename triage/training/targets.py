"""What the network should answer for each training image, and the loss for answering otherwise."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from triage.diagnoses import Diagnosis
from triage.inference.torch_runner import TorchRunner
from triage.modality import CLOSE_UPS, Modality
from triage.networks.lesion_network import LesionNetwork, Logits
from triage.training.dataset import LabelledImage
from triage.training.predictions import score_images
from triage.training.recipe import Recipe, Round

_TARGET_OF_GRADE = (0.0, 0.7, 0.95, 1.0)


class Targets(NamedTuple):
    patterns: Tensor
    """(images, 7), from 0 to 1"""
    pattern_weights: Tensor
    """(images, 7): 1 for a grade, less for a pseudo-label, and 0 where nothing is known."""
    diagnoses: Tensor
    modality: Tensor

    def loss(self, logits: Logits, batch: Tensor, recipe: Recipe) -> Tensor:
        device = logits.patterns.device
        patterns, weights, diagnoses, modality = (each[batch].to(device) for each in self)
        pattern_loss = functional.binary_cross_entropy_with_logits(
            logits.patterns, patterns, weight=weights, reduction="sum"
        ) / weights.sum().clamp(min=1)
        return (
            functional.cross_entropy(logits.diagnoses, diagnoses)
            + recipe.pattern_loss_weight * pattern_loss
            + recipe.modality_loss_weight * functional.cross_entropy(logits.modality, modality)
        )


def targets_for(
    images: Sequence[LabelledImage], network: LesionNetwork, side: int, cycle: Round
) -> Targets:
    """`network` is as the round finds it, and gives the pseudo-labels."""
    graded = np.interp([image.grades for image in images], range(4), _TARGET_OF_GRADE)
    patterns = torch.tensor(graded, dtype=torch.float32)
    weights = (~patterns.isnan()).float()
    guessed = [
        index
        for index, image in enumerate(images)
        if image.modality is Modality.DERMOSCOPIC and not image.fully_graded
    ]
    if cycle.pseudo_label_weight and guessed:
        scored = score_images(TorchRunner(network.eval()), [images[i] for i in guessed], side)
        guesses = torch.tensor(np.array([image.logits.patterns for image in scored])).sigmoid()
        patterns[guessed] = torch.where(weights[guessed] > 0, patterns[guessed], guesses)
        weights[guessed] = weights[guessed].clamp(min=cycle.pseudo_label_weight)
    diagnoses = torch.tensor([list(Diagnosis).index(image.diagnosis) for image in images])
    modality = torch.tensor([CLOSE_UPS.index(image.modality) for image in images])
    return Targets(patterns.nan_to_num(), weights, diagnoses, modality)
