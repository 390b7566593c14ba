"""A trained model as two files, `weights.safetensors` and `bundle.json`. Needs no torch."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, ValidationError, model_validator

from triage.calibration import Calibration
from triage.colour.palette import Palette
from triage.errors import BundleError
from triage.features.svm import Svm
from triage.labels import FORMAT_1_LABELS, Labels
from triage.modality import Modality
from triage.networks.paper_configurations import Configuration
from triage.records import Record

SHIPPED = Path(__file__).parent / "model"
WEIGHTS = "weights.safetensors"
DESCRIPTION = "bundle.json"
GRAPH = "onnx_graph"
"""Among the weights: the bytes of the network as an ONNX graph. The paper's networks have none."""
FILES = (WEIGHTS, DESCRIPTION)
MIN_VALIDATION_AUC = 0.7


class Description(Record):
    """The contents of `bundle.json`."""

    format: Literal[2] = 2
    backbone: Annotated[str, Field(pattern=r"^[\w.]+$")]
    """A plain timm name. A hub address would need the network to load."""
    paper_configuration: Configuration | None = None
    """Set for one of Serrano et al.'s networks, and None for our own."""
    side: Annotated[int, Field(ge=32, le=1024)]
    weights_sha256: str
    calibration: Calibration
    palette: Palette
    svm: Svm | None = None
    """None if the training folder had too few photographs."""
    validation_auc: float
    """Malignant against benign on `val`: the proof that the weights have learned something."""
    provenance: dict[str, JsonValue]

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, fields: Any) -> Any:
        """Format 1 left its labels unsaid. The stored file, and so the version, stay the same."""
        is_format_1 = isinstance(fields, dict) and fields.get("format") == 1
        if not (is_format_1 and isinstance(fields.get("calibration"), dict)):
            return fields
        calibration = {current_name(name): value for name, value in fields["calibration"].items()}
        return fields | {"format": 2, "calibration": calibration | {"labels": FORMAT_1_LABELS}}

    @property
    def labels(self) -> Labels:
        return self.calibration.labels

    def reads(self, modality: Modality | None) -> bool:
        """The paper's networks have seen only dermoscopy, and cannot tell it from a photograph."""
        return self.paper_configuration is None or modality == Modality.DERMOSCOPIC


@dataclass(frozen=True)
class Bundle:
    folder: Path
    description: Description
    version: str
    """A hash of the description, which holds the hash of the weights."""


def read_bundle(folder: Path | None = None) -> Bundle:
    """By default the shipped one. Raises BundleError unless it is whole, unaltered and trained."""
    folder = folder or SHIPPED
    try:
        text = (folder / DESCRIPTION).read_bytes()
        description = Description.model_validate_json(text)
        with (folder / WEIGHTS).open("rb") as weights:
            digest = hashlib.file_digest(weights, "sha256").hexdigest()
    except OSError as error:
        raise BundleError(f"no model bundle at {error.filename}: {error.strerror}") from error
    except ValidationError as error:
        first = error.errors()[0]
        where = " ".join([str(folder / DESCRIPTION), ".".join(map(str, first["loc"]))]).strip()
        raise BundleError(f"{where}: {first['msg']}") from error
    if digest != description.weights_sha256:
        raise BundleError(f"{folder / WEIGHTS} is damaged, or is not the one that was calibrated")
    _require_trained(description)
    canonical = json.dumps(json.loads(text), sort_keys=True).encode()
    return Bundle(folder, description, hashlib.sha256(canonical).hexdigest()[:12])


def write_bundle(folder: Path, description: Description, weights: bytes) -> Bundle:
    _require_trained(description)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(weights)
    (folder / DESCRIPTION).write_text(description.model_dump_json(indent=2) + "\n", "utf-8")
    return read_bundle(folder)


def current_name(stored: str) -> str:
    """Today's name for a weight, an output or a limit that format 1 called otherwise."""
    return stored.replace("strangeness", "not_skin")


def _require_trained(description: Description) -> None:
    if not description.validation_auc >= MIN_VALIDATION_AUC:
        raise BundleError(
            f"the model is untrained: it tells cancer from benign lesions with an AUC of "
            f"{description.validation_auc:.2f} on val, and at least {MIN_VALIDATION_AUC} is needed"
        )
