"""A public data set's metadata table, as the rows that a labelled folder's `images.csv` would have.

HAM10000, PAD-UFES-20 and the ISIC Archive's downloads are read as they come. None has splits, so
every image is in `test`.
"""

import logging
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from triage.csv_tables import Row, is_given, read_tables
from triage.diagnosis_names import BENIGN, MALIGNANT, diagnosis_named
from triage.errors import NoHeaderError, TableError
from triage.image_files import ImageFiles
from triage.modality import Modality
from triage.public_tables import case_id_of, modality_of_every_image
from triage.vocabulary import fold, meanings

_IMAGE_IDS = ("isic_id", "img_id", "image_id")
_DIAGNOSES = (
    *("dx", "diagnostic", "diagnosis"),
    *("diagnosis_5", "diagnosis_4", "diagnosis_3", "diagnosis_2", "diagnosis_1"),
    "benign_malignant",
)
"""The most exact first. The ISIC Archive's numbered columns run from general to particular."""
_SITES = ("localization", "region", "anatom_site_general", "anatom_site_1")
_TABLE_SUFFIXES = {"", ".csv", ".tab", ".tsv", ".xlsx"}

_log = logging.getLogger(__name__)


def read_metadata_table(folder: Path) -> tuple[Path, list[Row]]:
    """The folder's table and its rows, less overviews and lesions with no clear diagnosis."""
    table, rows = _find_table(folder)
    images = ImageFiles(folder)
    translated = [replace(row, cells=_cells(row.cells, folder, images)) for row in rows]
    usable = [row for row in translated if row.cells["diagnosis"] and row.cells["modality"]]
    if not usable:
        raise TableError(f"{table} has no row with a close-up of a known kind and a diagnosis")
    if len(usable) < len(rows):
        _log.warning(
            "%s: %d of %d rows are left out, for want of a clear diagnosis or a close-up",
            table,
            len(rows) - len(usable),
            len(rows),
        )
    return table, _with_one_diagnosis_a_case(usable)


def _find_table(folder: Path) -> tuple[Path, list[Row]]:
    found = {}
    for path in sorted(folder.glob("*")):
        is_a_table = path.suffix.lower() in _TABLE_SUFFIXES and path.is_file()
        if not is_a_table or path.name.startswith(".") or "metadata" not in path.name.lower():
            continue
        try:
            found[path] = read_tables(path, _is_a_header, "an image id and a diagnosis")[0].rows()
        except NoHeaderError:
            continue
    if not found:
        raise TableError(f"{folder} has no images.csv, and no metadata table with diagnoses")
    if len(found) > 1:
        raise TableError(
            f"{folder} has several metadata tables: {', '.join(p.name for p in found)}"
        )
    return found.popitem()


def _is_a_header(cells: Sequence[str]) -> bool:
    names = set(map(fold, cells))
    return not names.isdisjoint(_IMAGE_IDS) and not names.isdisjoint(_DIAGNOSES)


def _cells(cells: dict[str, str], folder: Path, images: ImageFiles) -> dict[str, str]:
    image_id = next(cells[name] for name in _IMAGE_IDS if name in cells)
    patient_id = cells.get("patient_id", "")
    case_id = case_id_of(cells.get("lesion_id", ""), patient_id) or image_id
    modality = modality_of_every_image(cells) or meanings("modality", *Modality).get(
        fold(cells.get("image_type", ""))
    )
    return {
        "image_id": image_id,
        "image": os.path.relpath(images.path_of(image_id), folder),
        "case_id": case_id,
        "group_id": patient_id if is_given(patient_id) else case_id,
        "split": "test",
        "modality": modality if modality and modality != Modality.OVERVIEW else "",
        "diagnosis": _diagnosis(cells) or "",
        "age": cells.get("age") or cells.get("age_approx", ""),
        "sex": cells.get("sex") or cells.get("gender", ""),
        "site": next((cells[name] for name in _SITES if is_given(cells.get(name))), ""),
    }


def _diagnosis(cells: dict[str, str]) -> str | None:
    named = [diagnosis_named(cells[name]) for name in _DIAGNOSES if is_given(cells.get(name))]
    exact = [each for each in named if each not in (None, BENIGN, MALIGNANT)]
    return next(iter(exact or filter(None, named)), None)


def _with_one_diagnosis_a_case(rows: list[Row]) -> list[Row]:
    """Where a lesion's images disagree, as after a second biopsy, each diagnosis is a case."""
    diagnoses: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        diagnoses[row.cells["case_id"]].add(row.cells["diagnosis"])

    def with_own_case(row: Row) -> Row:
        case_id = f"{row.cells['case_id']} ({row.cells['diagnosis']})"
        return replace(row, cells=row.cells | {"case_id": case_id})

    return [with_own_case(row) if len(diagnoses[row.cells["case_id"]]) > 1 else row for row in rows]
