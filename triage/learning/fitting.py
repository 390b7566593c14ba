"""Fine-tuning the network, with a checkpoint after every epoch."""

import hashlib
import math
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from triage.devices import training_precision
from triage.diagnoses import Diagnosis
from triage.errors import BundleError
from triage.images.modality import Modality
from triage.learning.augmentation import augment
from triage.learning.dataset import LabelledImage
from triage.learning.pixels import cache_pixels
from triage.learning.recipe import Recipe
from triage.network import LesionNetwork, Logits

_TARGET_OF_GRADE = (0.0, 0.7, 0.95, 1.0)
_WARM_UP_SHARE = 0.06


def fit_network(
    images: Sequence[LabelledImage], recipe: Recipe, device: torch.device, work: Path
) -> LesionNetwork:
    """Resumes from `work` if it holds a checkpoint of the same images, labels and recipe."""
    work.mkdir(parents=True, exist_ok=True)
    run = _fingerprint(images, recipe)
    torch.manual_seed(recipe.seed)
    try:
        network = LesionNetwork(
            recipe.backbone, pretrained=recipe.pretrained, drop_path=recipe.drop_path
        )
    except (RuntimeError, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise BundleError(f"cannot get the backbone {recipe.backbone}: {cause}") from error
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser = _optimiser(network, recipe)
    steps = math.ceil(len(images) / recipe.batch_size)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: _rate_factor((step + 1) / (steps * recipe.epochs + 1))
    )
    parts: tuple[Any, ...] = (network, optimiser, schedule)

    checkpoint = work / f"{run}.checkpoint"
    if checkpoint.exists():
        states = torch.load(checkpoint, map_location=device, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    pixels = cache_pixels(images, recipe.side * 5 // 4, work / f"{run}.npy")
    labels = [label.to(device) for label in _labels(images)]
    done = schedule.last_epoch
    network.train()
    with tqdm(total=steps * recipe.epochs, initial=done, unit="batch", mininterval=1) as bar:
        for epoch in range(done // steps, recipe.epochs):
            bar.set_description(f"Epoch {epoch + 1} of {recipe.epochs}")
            torch.manual_seed(recipe.seed * 1000 + epoch + 1)
            total = 0.0
            for step, batch in enumerate(torch.randperm(len(images)).tensor_split(steps), start=1):
                originals = torch.from_numpy(pixels[batch.numpy()]).to(device).permute(0, 3, 1, 2)
                inputs = augment(originals, recipe.side_in(epoch))
                with training_precision(device):
                    logits = network(inputs)
                loss = _loss(logits, recipe, *(label[batch] for label in labels))
                optimiser.zero_grad()
                loss.backward()  # type: ignore[no-untyped-call]
                torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0, error_if_nonfinite=True)
                optimiser.step()
                schedule.step()
                total += loss.item()
                bar.set_postfix(loss=f"{total / step:.3f}", refresh=False)
                bar.update()
            unfinished = checkpoint.with_suffix(".part")
            torch.save([part.state_dict() for part in parts], unfinished)
            unfinished.replace(checkpoint)
    return network.eval()


def _fingerprint(images: Sequence[LabelledImage], recipe: Recipe) -> str:
    digest = hashlib.sha256(recipe.model_dump_json().encode())
    for image in images:
        size = image.path.stat().st_size if image.path.exists() else None
        digest.update(
            f"{image.image_id}{size}{image.modality}{image.diagnosis}{image.grades}".encode()
        )
    return digest.hexdigest()[:16]


def _optimiser(network: LesionNetwork, recipe: Recipe) -> torch.optim.AdamW:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        if any(fnmatch(name, f"backbone.{pattern}") for pattern in recipe.frozen):
            parameter.requires_grad_(False)
            continue
        factor = 1.0 if name.startswith("backbone.") else recipe.head_rate_factor
        decay = recipe.weight_decay if parameter.ndim > 1 else 0.0
        groups.setdefault((recipe.learning_rate * factor, decay), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": group, "lr": lr, "weight_decay": wd} for (lr, wd), group in groups.items()],
        fused=True,
    )


def _rate_factor(progress: float) -> float:
    """One cycle: a straight climb, then half a cosine down to nothing."""
    if progress < _WARM_UP_SHARE:
        return progress / _WARM_UP_SHARE
    return (1 + math.cos(math.pi * (progress - _WARM_UP_SHARE) / (1 - _WARM_UP_SHARE))) / 2


def _labels(images: Sequence[LabelledImage]) -> tuple[Tensor, Tensor, Tensor]:
    targets = np.interp([image.grades for image in images], range(4), _TARGET_OF_GRADE)
    return (
        torch.tensor(targets, dtype=torch.float32),
        torch.tensor([list(Diagnosis).index(image.diagnosis) for image in images]),
        torch.tensor([list(Modality).index(image.modality) for image in images]),
    )


def _loss(
    logits: Logits, recipe: Recipe, patterns: Tensor, diagnoses: Tensor, modality: Tensor
) -> Tensor:
    """Most images have no pattern labels; NaN marks those, and they add nothing to that term."""
    known = ~patterns.isnan()
    pattern_loss = functional.binary_cross_entropy_with_logits(
        logits.patterns, patterns.nan_to_num(), weight=known.float(), reduction="sum"
    ) / known.sum().clamp(min=1)
    return (
        functional.cross_entropy(logits.diagnoses, diagnoses)
        + recipe.pattern_loss_weight * pattern_loss
        + recipe.modality_loss_weight * functional.cross_entropy(logits.modality, modality)
    )
