"""What each of a network's outputs means."""

from collections.abc import Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from triage.arrays import Floats
from triage.diagnoses import Diagnosis, Risk
from triage.modality import CLOSE_UPS, Modality
from triage.patterns import Pattern
from triage.records import Record
from triage.signs import Sign

_Name = TypeVar("_Name")


class Labels(Record):
    """The names of a network's outputs, in their order.

    A bundle keeps its own, so reordering or extending an enumeration cannot relabel an old model.
    """

    diagnoses: tuple[Diagnosis, ...]
    patterns: tuple[Pattern, ...]
    signs: tuple[Sign, ...]
    modalities: tuple[Modality, ...]

    @property
    def risks(self) -> tuple[Risk, ...]:
        """Those that these diagnoses add up to."""
        return _risks_among(self.diagnoses)

    @property
    def diagnoses_in_risks(self) -> Floats:
        """(diagnoses, risks): 1 where the diagnosis counts towards the risk."""
        return _diagnoses_in_risks(self.diagnoses)


def by_name(names: Sequence[_Name], values: Floats) -> dict[_Name, float]:
    return dict(zip(names, values.round(6).tolist(), strict=True))


@cache
def _risks_among(diagnoses: tuple[Diagnosis, ...]) -> tuple[Risk, ...]:
    return tuple(risk for risk in Risk if set(risk.diagnoses) & set(diagnoses))


@cache
def _diagnoses_in_risks(diagnoses: tuple[Diagnosis, ...]) -> Floats:
    risks = _risks_among(diagnoses)
    return np.array([[each in risk.diagnoses for risk in risks] for each in diagnoses], float)


ALL_LABELS = Labels(
    diagnoses=tuple(Diagnosis), patterns=tuple(Pattern), signs=tuple(Sign), modalities=CLOSE_UPS
)
"""What a new network is trained to tell."""

FORMAT_1_LABELS = Labels.model_validate(
    {
        "diagnoses": [
            "bcc",
            "melanoma",
            "scc",
            "scc_in_situ",
            "other_malignant",
            "actinic_keratosis",
            "benign_keratosis",
            "dermatofibroma",
            "inflammatory",
            "nevus",
            "vascular",
            "other_benign",
        ],
        "patterns": [
            "pigment_network",
            "ulceration",
            "ovoid_nests",
            "blue_gray_globules",
            "maple_leaf",
            "spoke_wheel",
            "arborizing_telangiectasia",
        ],
        "signs": [],
        "modalities": ["dermoscopic", "clinical"],
    }
)
"""Bundles of format 1 do not name their labels. They all have these."""
