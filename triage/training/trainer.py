"""The training loop, with checkpoints from which an interrupted run resumes."""

import hashlib
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.utils.data import DataLoader
from tqdm import tqdm

from triage.cores import CORES
from triage.inference.torch_runner import TorchRunner
from triage.networks.devices import fast_precision
from triage.networks.lesion_network import LesionNetwork
from triage.training.dataset import LabelledImage
from triage.training.examples import Batch, Batches
from triage.training.pixels import read_pixels
from triage.training.recipe import Recipe
from triage.training.targets import Targets, targets_for, total_loss

STEPS_BETWEEN_CHECKPOINTS = 100
_WARM_UP_SHARE = 0.05
_LARGEST_GRADIENT_NORM = 5.0


def fit_network(
    network: LesionNetwork, images: Sequence[LabelledImage], recipe: Recipe, work: Path
) -> None:
    """Resumes from `work` if it has a checkpoint of the same start, images, labels and recipe."""
    work.mkdir(parents=True, exist_ok=True)
    checkpoint = work / f"{_fingerprint(network, images, recipe)}.checkpoint"
    batches = Batches(images, recipe)
    trainer = Trainer(network, targets_for(images, network.labels), recipe, len(batches))
    if checkpoint.exists():
        trainer.load(checkpoint)

    steps = range(trainer.steps_done, len(batches))
    # On a CPU one reader keeps up with the network. A GPU needs every core to feed it.
    readers = CORES if network.mean.is_cuda else 1
    loader = DataLoader(batches, batch_size=None, sampler=steps, num_workers=readers)
    losses = []
    with tqdm(total=len(batches), initial=steps.start, unit="batch", mininterval=1) as bar:
        for step, batch in zip(steps, loader, strict=True):
            if recipe.pseudo_label_weight and step == len(batches) // 2:
                trainer.add_pseudo_labels(images)
            losses.append(trainer.step(batch))
            if trainer.steps_done % STEPS_BETWEEN_CHECKPOINTS == 0 or step == steps[-1]:
                trainer.save(checkpoint)
            epoch = step // batches.steps_per_epoch + 1
            bar.set_description(f"Epoch {epoch} of {recipe.epochs}", refresh=False)
            bar.set_postfix(loss=f"{np.mean(losses[-100:]):.3f}", refresh=False)
            bar.update()
    network.eval()


class Trainer:
    """Everything that changes while a network trains."""

    def __init__(
        self, network: LesionNetwork, targets: Targets, recipe: Recipe, steps: int
    ) -> None:
        self.network = network
        self.targets = targets
        self.recipe = recipe
        self.optimiser = _optimiser(network, recipe)
        self.schedule = torch.optim.lr_scheduler.OneCycleLR(
            self.optimiser,
            max_lr=[group["lr"] for group in self.optimiser.param_groups],
            total_steps=steps,
            # torch divides by zero if the warm-up is exactly one step.
            pct_start=_WARM_UP_SHARE if _WARM_UP_SHARE * steps > 1 else 0.0,
            cycle_momentum=False,
        )

    @property
    def steps_done(self) -> int:
        return self.schedule.last_epoch

    def step(self, batch: Batch) -> float:
        """Returns the batch's loss."""
        device = self.network.mean.device
        torch.manual_seed(self.recipe.seed * 10**7 + self.steps_done)
        self.network.train()
        with fast_precision(device):
            logits = self.network(batch.pixels.to(device))
        targets = self.targets.select(batch.indices, device)
        loss = total_loss(logits, targets, batch.regions.to(device), self.recipe)
        self.optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        torch.nn.utils.clip_grad_norm_(
            self.network.parameters(), _LARGEST_GRADIENT_NORM, error_if_nonfinite=True
        )
        self.optimiser.step()
        self.schedule.step()
        return loss.item()

    def add_pseudo_labels(self, images: Sequence[LabelledImage]) -> None:
        run = TorchRunner(self.network.eval())
        rows = []
        for image in tqdm(images, "Pseudo-labels", unit="image", mininterval=1):
            (logits,) = run([read_pixels(image, self.recipe.side)])
            rows.append(np.concatenate([logits.patterns, logits.signs]))
        guesses = torch.tensor(np.array(rows)).sigmoid()
        weight = self.recipe.pseudo_label_weight
        self.targets = self.targets.with_pseudo_labels(guesses, self.network.labels, weight)

    def save(self, checkpoint: Path) -> None:
        states = [part.state_dict() for part in self._parts()]
        unfinished = checkpoint.with_suffix(".part")
        torch.save({"states": states, "targets": list(self.targets)}, unfinished)
        unfinished.replace(checkpoint)

    def load(self, checkpoint: Path) -> None:
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
        self.targets = Targets(*saved["targets"])
        for part, state in zip(self._parts(), saved["states"], strict=True):
            part.load_state_dict(state)

    def _parts(self) -> tuple[Any, ...]:
        return self.network, self.optimiser, self.schedule


def _fingerprint(network: LesionNetwork, images: Sequence[LabelledImage], recipe: Recipe) -> str:
    digest = hashlib.sha256(recipe.model_dump_json().encode())
    digest.update(network.diagnoses.weight.detach().cpu().numpy().tobytes())
    for image in images:
        labels = (image.source, image.modality, image.diagnosis, dict(image.grades))
        digest.update(f"{image.image_id} {image.path.stat().st_size} {labels}".encode())
    return digest.hexdigest()[:16]


def _optimiser(network: LesionNetwork, recipe: Recipe) -> torch.optim.AdamW:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, parameter in network.named_parameters():
        frozen = recipe.pretrained and any(fnmatch(name, pattern) for pattern in recipe.frozen)
        parameter.requires_grad_(not frozen)
        if not frozen:
            factor = 1.0 if name.startswith("backbone.") else recipe.head_rate_factor
            decay = recipe.weight_decay if parameter.ndim > 1 else 0.0
            groups.setdefault((recipe.learning_rate * factor, decay), []).append(parameter)
    return torch.optim.AdamW(
        [{"params": group, "lr": lr, "weight_decay": wd} for (lr, wd), group in groups.items()],
        fused=True,
    )
