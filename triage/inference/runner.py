"""Running a bundle's network, whatever runs it."""

from collections.abc import Callable, Sequence

import safetensors.numpy

from triage.arrays import Pixels
from triage.bundle import WEIGHTS, Bundle
from triage.extras import require_extra
from triage.inference.device_choice import uses_gpu
from triage.inference.logits import ImageLogits

Runner = Callable[[Sequence[Pixels]], list[ImageLogits]]
"""Each image is (side, side, 3)."""


def load_runner(bundle: Bundle, device: str = "auto") -> Runner:
    """The fastest way to run it there. On the CPU that spares the seconds of importing torch."""
    if not (bundle.description.paper_configuration or uses_gpu(device)):
        from triage.inference.onnx_runner import OnnxRunner

        tensors = safetensors.numpy.load_file(bundle.folder / WEIGHTS)
        return OnnxRunner(tensors, bundle.description.side)
    require_extra("gpu", "running one of the paper's networks")
    from triage.inference.torch_runner import TorchRunner, load_network
    from triage.networks.devices import choose_device

    return TorchRunner(load_network(bundle, choose_device(device)))
