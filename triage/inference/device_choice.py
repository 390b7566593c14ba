"""Whether to run on a GPU. On a machine with no NVIDIA driver, this never imports torch."""

import ctypes
import logging

from triage.extras import MissingExtraError, require_extra

_log = logging.getLogger(__name__)


def uses_gpu(device: str) -> bool:
    """Whether `device` stands for a GPU here. If `auto` must leave one idle, it logs the reason."""
    if device == "cpu":
        return False
    if device != "auto":
        require_extra("gpu", f"the device {device}")
        return True
    if not _has_nvidia_driver():
        return False
    obstacle = _obstacle_to_cuda()
    if obstacle:
        cause = f"{obstacle}. The CPU is used instead; TRIAGE_DEVICE=cpu silences this warning."
        _log.warning("gpu_not_used", extra={"cause": cause})
    return obstacle is None


def _has_nvidia_driver() -> bool:
    try:
        ctypes.CDLL("libcuda.so.1")
    except OSError:
        return False
    return True


def _obstacle_to_cuda() -> str | None:
    try:
        require_extra("gpu", "this machine's NVIDIA GPU")
    except MissingExtraError as error:
        return str(error)
    import torch

    if torch.cuda.is_available():
        return None
    if torch.version.cuda is None:
        return f"this machine has an NVIDIA driver, but torch {torch.__version__} has no CUDA"
    return f"torch finds no GPU that it can use; it needs a driver for CUDA {torch.version.cuda}"
