"""The package's optional parts, and the message that names one that is not installed."""

from importlib.util import find_spec
from typing import Literal

from triage.errors import TriageError

Extra = Literal["gpu", "train", "s3"]

_GPU_MODULES = ("torch", "torchvision", "timm")
_MODULES: dict[Extra, tuple[str, ...]] = {
    "gpu": _GPU_MODULES,
    "train": (*_GPU_MODULES, "colour", "matplotlib", "onnxscript", "skimage", "sklearn"),
    "s3": ("s3fs",),
}


class MissingExtraError(TriageError):
    """The work needs an optional part of the package."""


def require_extra(extra: Extra, needed_for: str) -> None:
    """Imports nothing, so it is quick, and safe before a fork."""
    if not all(find_spec(module) for module in _MODULES[extra]):
        raise MissingExtraError(
            f"{needed_for} needs the [{extra}] extra; "
            f'run `pip install ".[{extra}]"` in the bcc-triage folder'
        )
