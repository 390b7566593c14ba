"""Where the network runs, and in what precision."""

import torch

from triage.errors import DeviceError


def choose_device(name: str = "auto") -> torch.device:
    """`auto` is CUDA where there is one. A device named outright must exist."""
    if name == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        raise DeviceError(f"there is no CUDA device {name}; set TRIAGE_DEVICE to cpu or auto")
    return device


def fast_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has instructions for it; emulated, it is slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return torch.autocast(device.type, torch.bfloat16, enabled=native)
