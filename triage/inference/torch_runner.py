"""Saving, loading and running a network in torch."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext

import numpy as np
import safetensors.torch
import torch
from torch import nn

from triage.arrays import Pixels
from triage.bundle import GRAPH, WEIGHTS, Bundle, Description, current_name
from triage.errors import BundleError
from triage.inference.logits import ImageLogits
from triage.networks.devices import fast_precision
from triage.networks.lesion_network import LesionNetwork, Logits
from triage.networks.paper_network import PaperNetwork

_IMAGES_AT_ONCE = {"cpu": 1, "cuda": 32}


def save_weights(network: nn.Module, graph: bytes = b"") -> bytes:
    """In half precision, which halves the file."""
    tensors = {
        name: (tensor.half() if tensor.is_floating_point() else tensor).contiguous().cpu()
        for name, tensor in network.state_dict().items()
    }
    return safetensors.torch.save(tensors | {GRAPH: torch.tensor([*graph], dtype=torch.uint8)})


def load_network(bundle: Bundle, device: torch.device) -> nn.Module:
    try:
        # On the meta device no time goes into random weights, and none can be left behind.
        with torch.device("meta"):
            network = _untrained(bundle.description)
        tensors = safetensors.torch.load_file(bundle.folder / WEIGHTS)
        weights = {current_name(name): tensors[name] for name in tensors if name != GRAPH}
        network.load_state_dict(weights, assign=True)
    except (RuntimeError, safetensors.SafetensorError) as error:
        raise BundleError(f"the weights in {bundle.folder} do not fit its backbone") from error
    network.to(device, torch.float32, memory_format=torch.channels_last)  # type: ignore[call-overload]
    return network.eval()


class TorchRunner:
    """A `Runner`. When the GPU's memory runs out it halves its batch, and keeps it so.

    Every batch is padded to one size. Kernels are chosen by size and round differently, so a result
    would otherwise depend on how many cases happened to be waiting.
    """

    def __init__(self, network: nn.Module, *, float32: bool = False) -> None:
        self.float32 = float32
        self.network = network
        self.device = next(network.parameters()).device
        self.images_at_once = _IMAGES_AT_ONCE[self.device.type]
        self._in_use = threading.Lock()

    def __str__(self) -> str:
        return f"torch on {self.device}"

    def __call__(self, images: Sequence[Pixels]) -> list[ImageLogits]:
        rows: list[ImageLogits] = []
        with self._in_use:
            while batch := images[len(rows) : len(rows) + self.images_at_once]:
                try:
                    rows += self._run(batch)
                except torch.OutOfMemoryError:
                    if self.images_at_once == 1:
                        raise MemoryError("the GPU has no room for one image") from None
                    self.images_at_once //= 2
        return rows

    @torch.inference_mode()
    def _run(self, images: Sequence[Pixels]) -> list[ImageLogits]:
        padded = [*images, *[images[0]] * (self.images_at_once - len(images))]
        batch = torch.from_numpy(np.stack(padded)).to(self.device).permute(0, 3, 1, 2)
        with nullcontext() if self.float32 else fast_precision(self.device):
            return rows_of(self.network(batch))[: len(images)]


def rows_of(logits: Logits) -> list[ImageLogits]:
    outputs = {
        name: output.cpu().numpy()
        for name, output in logits._asdict().items()
        if output is not None
    }
    return [
        ImageLogits(**{name: rows[index] for name, rows in outputs.items()})
        for index in range(len(logits.diagnoses))
    ]


def _untrained(model: Description) -> nn.Module:
    if model.paper_configuration:
        return PaperNetwork(model.paper_configuration, model.palette, model.labels)
    return LesionNetwork(model.backbone, model.labels)
