"""Fitting the outline head, with the backbone left as it is.

Only dermoscopy comes with masks. It is shown from afar as well, where a lesion is as small in the
frame as in a photograph. A photograph teaches what its framing implies: the middle is lesion, and
the rim is not.
"""

import math
import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from triage.modality import Modality
from triage.networks.devices import fast_precision
from triage.networks.lesion_network import LesionNetwork
from triage.training.augmentation import augment
from triage.training.dataset import LabelledImage
from triage.training.pixels import read_mask, read_picture

_MASKED, _FRAMED = 6, 2
_VIEWS_OF_EACH_MASK = 2
_FEWEST_BATCHES = 40
# The backbone is nearly all the cost, so its output is kept, and learned from more than once.
_BATCHES_KEPT, _STEPS_FOR_EACH_BATCH = 150, 3
_FARTHEST = -1.1


def fit_outline(network: LesionNetwork, images: Sequence[LabelledImage], side: int) -> None:
    """With no masks at all, every image teaches by its framing, and the outline is a rough one."""
    masked = [image for image in images if image.mask]
    framed = [i for i in images if not i.mask and (i.modality is Modality.CLINICAL or not masked)]
    batches = max(_FEWEST_BATCHES, math.ceil(len(masked) * _VIEWS_OF_EACH_MASK / _MASKED))
    optimiser = torch.optim.AdamW(network.outline.requires_grad_().parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, 4e-3, batches * _STEPS_FOR_EACH_BATCH, pct_start=0.1
    )
    chance, device = random.Random(0), network.mean.device
    torch.manual_seed(0)
    kept: list[tuple[list[Tensor], Tensor]] = []
    for _ in tqdm(range(batches), "Outlines", unit="batch", mininterval=1):
        drawn = chance.choices(masked or framed, k=_MASKED)
        drawn += chance.choices(framed or masked, k=_FRAMED)
        zoom = [[chance.choice([0, chance.uniform(_FARTHEST, 0)]) * bool(i.mask)] for i in drawn]
        layers = torch.stack([_layers(image, side) for image in drawn]).to(device)
        layers = augment(layers, side, torch.tensor(zoom, device=device))
        with torch.no_grad(), fast_precision(device):
            stages = [stage.half() for stage in network.stages(layers[:, :3])]
        kept = [*kept[1 - _BATCHES_KEPT :], (stages, layers[:, 3:].half())]
        for stages, targets in (kept[-1], *chance.choices(kept, k=_STEPS_FOR_EACH_BATCH - 1)):
            optimiser.zero_grad()
            logits = network.outline([stage.float() for stage in stages])
            _loss(logits, targets.float()).backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            schedule.step()


def _layers(image: LabelledImage, side: int) -> Tensor:
    """(5, side, side): the picture, where it is known to be lesion, and where known not to be."""
    picture = read_picture(image, side)
    if (mask := read_mask(image, picture)) is None:
        axis = torch.linspace(-1, 1, side)
        radius = torch.hypot(axis[:, None], axis)
        known = torch.stack([radius < 0.06, radius > 0.8]).float()
    else:
        known = functional.interpolate(torch.tensor(np.array([[mask, ~mask]])).float(), side)[0]
    return torch.cat([torch.tensor(picture.pixels).permute(2, 0, 1), known])


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy and Dice, each over what is known. Dice gives a small lesion its due."""
    lesion, skin = functional.adaptive_avg_pool2d(targets, logits.shape[1]).flatten(2).unbind(1)
    logits = logits.flatten(1)
    surprise = lesion * functional.softplus(-logits) + skin * functional.softplus(logits)
    found = logits.sigmoid() * (lesion + skin)
    dice = (2 * (found * lesion).sum(1) + 1) / (found.sum(1) + lesion.sum(1) + 1)
    return surprise.mean() + 1 - dice.mean()
