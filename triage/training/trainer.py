"""Fine-tuning the network, with a checkpoint after every epoch."""

import hashlib
import math
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import tqdm

from triage.errors import BundleError, cause_of
from triage.networks.devices import fast_precision
from triage.networks.lesion_network import LesionNetwork
from triage.training.augmentation import augment
from triage.training.dataset import LabelledImage
from triage.training.pixels import cache_pixels
from triage.training.recipe import Recipe, Round
from triage.training.targets import Targets, targets_for

_WARM_UP_SHARE = 0.06


def fit_network(
    images: Sequence[LabelledImage], recipe: Recipe, device: torch.device, work: Path
) -> LesionNetwork:
    """Resumes from `work` if it holds checkpoints of the same images, labels and recipe."""
    work.mkdir(parents=True, exist_ok=True)
    run = _fingerprint(images, recipe)
    torch.manual_seed(recipe.seed)
    try:
        network = LesionNetwork(
            recipe.backbone, pretrained=recipe.pretrained, drop_path=recipe.drop_path
        )
    except (RuntimeError, OSError) as error:
        raise BundleError(
            f"cannot get the backbone {recipe.backbone}: {cause_of(error)}"
        ) from error
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    pixels = cache_pixels(images, recipe.side * 5 // 4, work / f"{run}.npy")
    for number, cycle in enumerate(recipe.rounds):
        targets = targets_for(images, network, recipe.side, cycle)
        fit_round(network, pixels, targets, recipe, number, work / f"{run}-{number}.checkpoint")
    return network


def fit_round(
    network: LesionNetwork,
    pixels: NDArray[np.uint8],
    targets: Targets,
    recipe: Recipe,
    number: int,
    checkpoint: Path,
) -> None:
    cycle, device = recipe.rounds[number], network.mean.device
    optimiser = _optimiser(network, recipe, cycle)
    steps = math.ceil(len(pixels) / recipe.batch_size)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: _rate_factor((step + 1) / (steps * cycle.epochs + 1))
    )
    parts: tuple[Any, ...] = (network, optimiser, schedule)
    if checkpoint.exists():
        states = torch.load(checkpoint, map_location=device, weights_only=True)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    done = schedule.last_epoch
    network.train()
    with tqdm(total=steps * cycle.epochs, initial=done, unit="batch", mininterval=1) as bar:
        for epoch in range(done // steps, cycle.epochs):
            bar.set_description(f"Round {number + 1}, epoch {epoch + 1} of {cycle.epochs}")
            torch.manual_seed(recipe.seed * 10**6 + number * 1000 + epoch + 1)
            total = 0.0
            for step, batch in enumerate(torch.randperm(len(pixels)).tensor_split(steps), start=1):
                originals = torch.from_numpy(pixels[batch.numpy()]).to(device).permute(0, 3, 1, 2)
                inputs = augment(originals, recipe.side_in(cycle, epoch), cycle.zoom)
                with fast_precision(device):
                    logits = network(inputs)
                loss = targets.loss(logits, batch, recipe)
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
    network.eval()


def _fingerprint(images: Sequence[LabelledImage], recipe: Recipe) -> str:
    digest = hashlib.sha256(recipe.model_dump_json().encode())
    for image in images:
        size = image.path.stat().st_size if image.path.exists() else None
        digest.update(
            f"{image.image_id}{size}{image.modality}{image.diagnosis}{image.grades}".encode()
        )
    return digest.hexdigest()[:16]


def _optimiser(network: LesionNetwork, recipe: Recipe, cycle: Round) -> torch.optim.AdamW:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        frozen = recipe.pretrained and any(fnmatch(name, pattern) for pattern in cycle.frozen)
        if parameter.requires_grad_(not frozen).requires_grad:
            factor = 1.0 if name.startswith("backbone.") else recipe.head_rate_factor
            decay = recipe.weight_decay if parameter.ndim > 1 else 0.0
            groups.setdefault((cycle.learning_rate * factor, decay), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": group, "lr": lr, "weight_decay": wd} for (lr, wd), group in groups.items()],
        fused=True,
    )


def _rate_factor(progress: float) -> float:
    """One cycle: a straight climb, then half a cosine down to nothing."""
    if progress < _WARM_UP_SHARE:
        return progress / _WARM_UP_SHARE
    return (1 + math.cos(math.pi * (progress - _WARM_UP_SHARE) / (1 - _WARM_UP_SHARE))) / 2
