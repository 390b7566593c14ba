"""What is particular to the metadata tables of HAM10000, PAD-UFES-20 and the ISIC Archive."""

import re
from collections.abc import Collection

from triage.csv_tables import is_given
from triage.modality import Modality

_MARKS_OF_LABELS = {"split", "dx", "dx_type", "biopsed", "img_id", "isic_id", "benign_malignant"}
_UNIQUE_LESION_ID = re.compile(r"(HAM|IL|BCN|MSK\d?)_\d+")


def is_a_data_set(columns: Collection[str]) -> bool:
    """Its diagnoses are then what the lesions proved to be, and not what a referrer suspects."""
    return not _MARKS_OF_LABELS.isdisjoint(columns)


def modality_of_every_image(columns: Collection[str]) -> Modality | None:
    """HAM10000 is all dermoscopy and PAD-UFES-20 all photographs, so neither table says so."""
    if {"lesion_id", "image_id", "dx"} <= set(columns):
        return Modality.DERMOSCOPIC
    if {"patient_id", "lesion_id", "img_id"} <= set(columns):
        return Modality.CLINICAL
    return None


def case_id_of(lesion_id: str, patient_id: str) -> str | None:
    """None if they do not single out a lesion. PAD-UFES-20 gives two patients one lesion number."""
    if _UNIQUE_LESION_ID.fullmatch(lesion_id):
        return lesion_id
    if not is_given(lesion_id):
        return None
    lesion_id = lesion_id.removesuffix(".0")
    if is_given(patient_id):
        return f"{patient_id}_{lesion_id}"
    return None if lesion_id.isdigit() else lesion_id
