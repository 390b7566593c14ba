"""Running saved weights on batches of pixels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import nn

from triage.bundle import WEIGHTS, Bundle, Description
from triage.calibration import Floats
from triage.errors import BundleError
from triage.network import LesionNetwork, Logits
from triage.paper.network import PaperNetwork

_IMAGES_AT_ONCE = {"cpu": 8, "cuda": 128}


class ImageLogits(NamedTuple):
    """One image's row of `triage.network.Logits`."""

    patterns: Floats
    pattern_maps: Floats
    diagnoses: Floats
    modality: Floats


def save_weights(network: nn.Module) -> bytes:
    """In half precision, which halves the file."""
    return safetensors.torch.save(
        {
            name: (tensor.half() if tensor.is_floating_point() else tensor).contiguous().cpu()
            for name, tensor in network.state_dict().items()
        }
    )


def load_network(bundle: Bundle, device: torch.device) -> nn.Module:
    try:
        # On the meta device no time goes into random weights, and none can be left behind.
        with torch.device("meta"):
            network = _untrained(bundle.description)
        network.load_state_dict(safetensors.torch.load_file(bundle.folder / WEIGHTS), assign=True)
    except (RuntimeError, safetensors.SafetensorError) as error:
        raise BundleError(f"the weights in {bundle.folder} do not fit its backbone") from error
    network.to(device, torch.float32, memory_format=torch.channels_last)  # type: ignore[call-overload]
    return network.eval()


@torch.inference_mode()
def infer(network: nn.Module, images: Sequence[NDArray[np.uint8]]) -> list[ImageLogits]:
    """Each image is (side, side, 3). Memory does not grow with their number."""
    device = next(network.parameters()).device
    step = _IMAGES_AT_ONCE[device.type]
    rows: list[ImageLogits] = []
    for start in range(0, len(images), step):
        batch = torch.from_numpy(np.stack(images[start : start + step])).to(device)
        rows += rows_of(network(batch.permute(0, 3, 1, 2)))
    return rows


def rows_of(logits: Logits) -> list[ImageLogits]:
    outputs = (output.cpu().numpy() for output in logits)
    return [ImageLogits(*row) for row in zip(*outputs, strict=True)]


def _untrained(model: Description) -> nn.Module:
    if model.paper_configuration:
        return PaperNetwork(model.paper_configuration, model.palette)
    return LesionNetwork(model.backbone)
