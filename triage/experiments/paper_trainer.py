"""Training one configuration on cached features, as the paper does (section 3)."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from triage.arrays import Floats
from triage.inference.logits import ImageLogits
from triage.inference.torch_runner import rows_of
from triage.networks.devices import fast_precision
from triage.networks.lesion_network import Logits
from triage.networks.paper_network import PaperNetwork
from triage.training.dataset import LabelledImage
from triage.training.targets import diagnosis_loss

BATCH_SIZE = 32
LEARNING_RATE = 1e-4
_DIAGNOSIS_RATE = 3e-3


def fit(
    network: PaperNetwork,
    features: Mapping[str, Floats],
    labels: Sequence[LabelledImage],
    epochs: int,
) -> None:
    """Adam on the binary cross-entropy of the seven patterns."""
    device = network.mean.device
    names = network.labels
    patterns = torch.tensor([image.shows(names.patterns) for image in labels], device=device)
    possible = [[image.could_be(diagnosis) for diagnosis in names.diagnoses] for image in labels]
    diagnoses = torch.tensor(possible, device=device)
    network.train()
    if network.texture_input:
        _fit_texture_alone(
            network, torch.tensor(features[network.texture_input], device=device), patterns
        )

    ours = {*network.diagnoses.parameters()}
    papers = [p for p in network.parameters() if p.requires_grad and p not in ours]
    groups: list[dict[str, Any]] = [
        {"params": papers},
        {"params": network.diagnoses.parameters(), "lr": _DIAGNOSIS_RATE},
    ]
    optimiser = torch.optim.Adam(groups, LEARNING_RATE, fused=True)
    steps = math.ceil(len(labels) / BATCH_SIZE)
    batches = [b for _ in range(epochs) for b in torch.randperm(len(labels)).tensor_split(steps)]
    for batch in tqdm(batches, f"Training {network.configuration}", unit="batch", mininterval=1):
        logits = _classify(network, features, batch)
        loss = functional.binary_cross_entropy_with_logits(logits.patterns, patterns[batch])
        loss += diagnosis_loss(logits.diagnoses, diagnoses[batch])
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
    network.eval()


@torch.inference_mode()
def predict(network: PaperNetwork, features: Mapping[str, Floats]) -> list[ImageLogits]:
    batches = torch.split(torch.arange(len(features["original"])), BATCH_SIZE)
    return [row for batch in batches for row in rows_of(_classify(network, features, batch))]


def _classify(network: PaperNetwork, features: Mapping[str, Floats], batch: Tensor) -> Logits:
    device = network.mean.device
    inputs = {n: torch.from_numpy(f[batch.numpy()]).to(device).float() for n, f in features.items()}
    with fast_precision(device):
        return network.classify(inputs)


def _fit_texture_alone(network: PaperNetwork, features: Tensor, patterns: Tensor) -> None:
    """The paper tunes this branch on texture alone. From random, it would barely move at 1e-4."""
    optimiser = torch.optim.Adam(network.texture.parameters(), 3e-3)
    for _ in range(300):
        optimiser.zero_grad()
        loss = functional.binary_cross_entropy_with_logits(network.texture(features), patterns)
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
