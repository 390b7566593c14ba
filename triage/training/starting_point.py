"""The network that training starts from: a pretrained backbone, or an earlier bundle."""

import torch
from torch import Tensor

from triage.bundle import Bundle
from triage.errors import BundleError, cause_of
from triage.inference.torch_runner import load_network
from triage.labels import Labels
from triage.networks.lesion_network import LesionNetwork
from triage.training.recipe import Recipe

# The layers that have a row for each label, and the labels that name those rows.
_LABELLED_LAYERS = {
    "diagnoses": "diagnoses",
    "modality": "modalities",
    "fine_patterns.1": "patterns",
    "coarse_patterns.1": "patterns",
    "fine_signs.1": "signs",
    "coarse_signs.1": "signs",
}


def new_network(recipe: Recipe, device: torch.device, start: Bundle | None = None) -> LesionNetwork:
    """It has today's labels. Whatever `start` knows of them, it is given."""
    torch.manual_seed(recipe.seed)
    download = recipe.pretrained and start is None
    try:
        network = LesionNetwork(recipe.backbone, pretrained=download, drop_path=recipe.drop_path)
    except (RuntimeError, OSError) as error:
        message = f"cannot get the backbone {recipe.backbone}: {cause_of(error)}"
        raise BundleError(message) from error
    if start:
        _take_over(network, start, recipe)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    return network


def _take_over(network: LesionNetwork, start: Bundle, recipe: Recipe) -> None:
    earlier = start.description
    if earlier.paper_configuration or earlier.backbone != recipe.backbone:
        raise BundleError(f"the model in {start.folder} is not a {recipe.backbone} that we trained")
    weights = network.state_dict()
    for name, stored in load_network(start, torch.device("cpu")).state_dict().items():
        kind = _LABELLED_LAYERS.get(name.rpartition(".")[0])
        if kind:
            _copy_rows(stored, earlier.labels, weights[name], network.labels, kind)
        else:
            weights[name].copy_(stored)


def _copy_rows(source: Tensor, old: Labels, target: Tensor, new: Labels, kind: str) -> None:
    for name, row in zip(getattr(old, kind), source, strict=True):
        target[getattr(new, kind).index(name)] = row
