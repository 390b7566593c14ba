"""A labelled folder: `images.csv`, the images that it names, and optionally `patterns.csv`."""

import math
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from statistics import fmean
from typing import TypeVar

from triage.context import MAX_AGE, Context, read_sex
from triage.csv_tables import Row, is_given, keyword, read_table
from triage.diagnoses import Diagnosis
from triage.errors import TableError
from triage.modality import Modality
from triage.patterns import Pattern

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
    graded_by: str = ""
    age: float | None = None
    sex: str | None = None
    site: str | None = None
    skin_tone: str | None = None
    mask: Path | None = None

    @property
    def context(self) -> Context:
        return Context(
            age=None if self.age is None else int(self.age), sex=self.sex, site=self.site
        )

    @property
    def fully_graded(self) -> bool:
        return not any(map(math.isnan, self.grades))

    @property
    def patterns(self) -> tuple[float, ...]:
        """For each Pattern, 1 if present, 0 if absent, or NaN."""
        return tuple(g if math.isnan(g) else float(g >= PRESENT_FROM_GRADE) for g in self.grades)


def read_labelled_folder(folder: Path) -> list[LabelledImage]:
    """Every image in the folder's table. Refuses a lesion that is in two splits."""
    grades, graders = _read_grades(folder / "patterns.csv")
    table = folder / "images.csv"
    images: dict[str, LabelledImage] = {}
    splits: dict[str, Split] = {}
    cases: dict[str, tuple[str, Diagnosis]] = {}
    for row in read_table(table, ("image_id", "image", "split", "modality", "diagnosis")):
        where = f"{table}, line {row.line}"
        image_id = row.cells["image_id"]
        _require_whole(row, where)
        if not image_id or image_id in images:
            raise TableError(f"{where}: the image_id is empty or repeated")
        case_id = row.cells.get("case_id") or image_id
        image = images[image_id] = LabelledImage(
            image_id=image_id,
            path=_file(folder, row.cells["image"]),
            case_id=case_id,
            group_id=row.cells.get("group_id") or case_id,
            split=_choice(Split, row, "split", where),
            source=row.cells.get("source") or "all",
            modality=_choice(Modality, row, "modality", where),
            diagnosis=_choice(Diagnosis, row, "diagnosis", where),
            grades=grades.get(image_id, (math.nan,) * len(Pattern)),
            graded_by=" and ".join(sorted(graders[image_id])),
            age=_number(row, "age", MAX_AGE, where),
            sex=read_sex(row.cells.get("sex", "")),
            mask=_file(folder, mask) if is_given(mask := row.cells.get("mask", "")) else None,
            site=_word(row.cells.get("site", "")),
            skin_tone=_word(row.cells.get("skin_tone", "").removesuffix(".0")),
        )
        if cases.setdefault(case_id, (image.group_id, image.diagnosis)) != (
            image.group_id,
            image.diagnosis,
        ):
            raise TableError(f"{where}: the rows of case {case_id} differ in group_id or diagnosis")
        if splits.setdefault(image.group_id, image.split) is not image.split:
            raise TableError(f"{where}: lesion {image.group_id} is in two splits")
    if unknown := grades.keys() - images.keys():
        raise TableError(f"patterns.csv grades {min(unknown)}, which is not in {table}")
    return list(images.values())


def in_split(images: list[LabelledImage], split: Split | None) -> list[LabelledImage]:
    """None is every split."""
    chosen = [image for image in images if split in (None, image.split)]
    if not chosen:
        raise TableError(f"images.csv has no usable image whose split is {split or 'set'}")
    return chosen


def _word(cell: str) -> str | None:
    return keyword(cell) if is_given(cell) else None


def _file(folder: Path, cell: str) -> Path:
    return folder / PureWindowsPath(cell).as_posix()


def _require_whole(row: Row, where: str) -> None:
    if row.spill or row.swallowed:
        raise TableError(f"{where}: the cells do not fit the columns; check commas and quotes")


def _choice(kind: type[_Choice], row: Row, column: str, where: str) -> _Choice:
    try:
        return kind(keyword(row.cells[column]))
    except ValueError:
        raise TableError(
            f"{where}: {column} is {row.cells[column]!r}, not one of {', '.join(kind)}"
        ) from None


def _read_grades(table: Path) -> tuple[dict[str, tuple[float, ...]], dict[str, set[str]]]:
    """Each image's mean grades, and who gave them."""
    readings: dict[str, dict[Pattern, list[float]]] = defaultdict(lambda: defaultdict(list))
    graders: dict[str, set[str]] = defaultdict(set)
    for row in read_table(table, ("image_id", *Pattern)) if table.exists() else ():
        image_id, where = row.cells["image_id"], f"{table}, line {row.line}"
        _require_whole(row, where)
        for pattern in Pattern:
            if (grade := _number(row, pattern, 3, where)) is not None:
                readings[image_id][pattern].append(grade)
                graders[image_id].add(keyword(row.cells.get("labelled_by", "")) or "unnamed")
    grades = {
        image_id: tuple(fmean(read[pattern] or [math.nan]) for pattern in Pattern)
        for image_id, read in readings.items()
    }
    return grades, graders


def _number(row: Row, column: str, most: int, where: str) -> float | None:
    if not is_given(cell := row.cells.get(column, "")):
        return None
    with suppress(ValueError):
        if 0 <= (number := float(cell.replace(",", "."))) <= most:
            return number
    raise TableError(f"{where}: {column} is {cell!r}, not a number from 0 to {most}")
