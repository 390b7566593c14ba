"""Writing calibrated weights as a bundle that says where it came from."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from sklearn.metrics import roc_auc_score

from triage.bundle import DESCRIPTION, Bundle, Description, write_bundle
from triage.calibration import Calibration
from triage.diagnoses import Risk
from triage.errors import BundleError, TableError
from triage.training.dataset import LabelledImage
from triage.training.predictions import ScoredImage, by_case
from triage.training.risk_thresholds import SENSITIVITIES, risks_of


def check_can_publish(out: Path, validation: Sequence[LabelledImage]) -> None:
    """What would otherwise fail only after hours of work."""
    if (out / DESCRIPTION).exists():
        raise BundleError(f"{out} holds a model already; name another folder, or remove it")
    if len({image.diagnosis.malignant for image in validation}) < 2:
        raise TableError("calibration needs both cancers and benign lesions")


def publish(
    out: Path,
    weights: bytes,
    validation: Sequence[ScoredImage],
    calibration: Calibration,
    sensitivities: Mapping[Risk, float] = SENSITIVITIES,
    **described: Any,
) -> Bundle:
    """`described` is the rest of the Description."""
    labels = [image.label for image in validation]
    check_can_publish(out, labels)
    cases = by_case(validation)
    is_cancer = [case[0].label.diagnosis.malignant for case in cases]
    auc = roc_auc_score(is_cancer, risks_of(cases, calibration)[Risk.MALIGNANT])
    calibrated = {"calibrated_on": count_by_source(labels), "sensitivities": dict(sensitivities)}
    described |= {
        "weights_sha256": hashlib.sha256(weights).hexdigest(),
        "calibration": calibration,
        "validation_auc": round(auc, 4),
        "provenance": described["provenance"] | calibrated,
    }
    return write_bundle(out, Description(**described), weights)


def count_by_source(images: Iterable[LabelledImage]) -> dict[str, int]:
    return dict(Counter(image.source for image in images))


def sources_seen(provenance: Mapping[str, Any]) -> set[str]:
    """Those that the model was trained on, or any model that it started from."""
    earlier = provenance.get("started_from")
    return set(provenance.get("trained_on", ())) | (sources_seen(earlier) if earlier else set())
