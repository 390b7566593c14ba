"""A labelled folder: `images.csv`, the images that it names, and optionally `patterns.csv`."""

import math
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from statistics import fmean
from typing import TypeVar

from triage.dermoscopy.patterns import Pattern
from triage.diagnoses import Diagnosis
from triage.errors import TableError
from triage.images.modality import Modality
from triage.tables import Row, keyword, read_table

PRESENT_FROM_GRADE = 1.0

_Choice = TypeVar("_Choice", bound=StrEnum)


class Split(StrEnum):
    TRAIN = "train"
    VAL = "val"
    TEST = "test"


@dataclass(frozen=True)
class LabelledImage:
    image_id: str
    path: Path
    case_id: str
    group_id: str
    split: Split
    source: str
    modality: Modality
    diagnosis: Diagnosis
    grades: tuple[float, ...]
    """For each Pattern, the mean of its readings from 0 (absent) to 3 (clear), or NaN."""

    @property
    def patterns(self) -> tuple[float, ...]:
        """For each Pattern, 1 if present, 0 if absent, or NaN."""
        return tuple(g if math.isnan(g) else float(g >= PRESENT_FROM_GRADE) for g in self.grades)


def read_labelled_folder(folder: Path) -> list[LabelledImage]:
    """Every image in the folder's table. Refuses a lesion that is in two splits."""
    grades = _read_grades(folder / "patterns.csv")
    table = folder / "images.csv"
    images: dict[str, LabelledImage] = {}
    splits: dict[str, Split] = {}
    for row in read_table(table, ("image_id", "image", "split", "modality", "diagnosis")):
        where = f"{table}, line {row.line}"
        image_id = row.cells["image_id"]
        if row.overflow:
            raise TableError(f"{where}: there are more cells than columns")
        if not image_id or image_id in images:
            raise TableError(f"{where}: the image_id is empty or repeated")
        case_id = row.cells.get("case_id") or image_id
        image = images[image_id] = LabelledImage(
            image_id=image_id,
            path=folder / PureWindowsPath(row.cells["image"]).as_posix(),
            case_id=case_id,
            group_id=row.cells.get("group_id") or case_id,
            split=_choice(Split, row, "split", where),
            source=row.cells.get("source") or "all",
            modality=_choice(Modality, row, "modality", where),
            diagnosis=_choice(Diagnosis, row, "diagnosis", where),
            grades=grades.get(image_id, (math.nan,) * len(Pattern)),
        )
        if splits.setdefault(image.group_id, image.split) is not image.split:
            raise TableError(f"{where}: lesion {image.group_id} is in two splits")
    if unknown := grades.keys() - images.keys():
        raise TableError(f"patterns.csv grades {min(unknown)}, which is not in {table}")
    return list(images.values())


def in_split(images: list[LabelledImage], split: Split) -> list[LabelledImage]:
    chosen = [image for image in images if image.split is split]
    if not chosen:
        raise TableError(f"images.csv has no image whose split is {split}")
    return chosen


def _choice(kind: type[_Choice], row: Row, column: str, where: str) -> _Choice:
    try:
        return kind(keyword(row.cells[column]))
    except ValueError:
        raise TableError(
            f"{where}: {column} is {row.cells[column]!r}, not one of {', '.join(kind)}"
        ) from None


def _read_grades(table: Path) -> dict[str, tuple[float, ...]]:
    if not table.exists():
        return {}
    readings: dict[str, dict[Pattern, list[float]]] = defaultdict(lambda: defaultdict(list))
    for row in read_table(table, ("image_id", *Pattern)):
        for pattern in Pattern:
            if cell := row.cells[pattern]:
                grade = _grade(cell, f"{table}, line {row.line}: {pattern}")
                readings[row.cells["image_id"]][pattern].append(grade)
    return {
        image_id: tuple(fmean(read[pattern] or [math.nan]) for pattern in Pattern)
        for image_id, read in readings.items()
    }


def _grade(cell: str, where: str) -> float:
    try:
        if 0 <= (grade := float(cell.replace(",", "."))) <= 3:
            return grade
    except ValueError:
        pass
    raise TableError(f"{where} is {cell!r}, not a grade from 0 to 3")
