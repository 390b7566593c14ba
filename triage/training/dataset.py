"""Labelled folders: `images.csv`, the images that it names, and tables of patterns and signs."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path, PureWindowsPath
from statistics import fmean
from typing import TypeVar

from triage.context import MAX_AGE, Context, read_sex
from triage.csv_tables import Row, is_given, keyword, read_table
from triage.diagnoses import BroadDiagnosis, Diagnosis, Risk
from triage.diagnosis_names import diagnosis_named
from triage.errors import TableError
from triage.modality import CLOSE_UPS, Modality
from triage.patterns import Pattern
from triage.signs import Sign
from triage.training.metadata_tables import read_metadata_table

PRESENT_FROM_GRADE = 1.0
HIGHEST_GRADE = 3

Criterion = Pattern | Sign
"""Anything that is graded on dermoscopy."""

_Choice = TypeVar("_Choice", bound=StrEnum)
_CRITERIA: tuple[Criterion, ...] = (*Pattern, *Sign)
_DIAGNOSES: tuple[Diagnosis | BroadDiagnosis, ...] = (*Diagnosis, *BroadDiagnosis)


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
    diagnosis: Diagnosis | BroadDiagnosis
    grades: Mapping[Criterion, float] = field(default_factory=dict)
    """For each criterion that was graded, the mean of its readings from 0 (absent) to 3 (clear)."""
    graded_by: str = ""
    age: float | None = None
    sex: str | None = None
    site: str | None = None
    skin_tone: str | None = None
    mask: Path | None = None

    @property
    def context(self) -> Context:
        age = None if self.age is None else int(self.age)
        return Context(age=age, sex=self.sex, site=self.site)

    @property
    def has_every_pattern_graded(self) -> bool:
        return all(pattern in self.grades for pattern in Pattern)

    def shows(self, criteria: Iterable[Criterion]) -> list[float]:
        """For each criterion, 1 if it is present, 0 if absent, and NaN if it was not graded."""
        return [
            float(self.grades[each] >= PRESENT_FROM_GRADE) if each in self.grades else math.nan
            for each in criteria
        ]

    def could_be(self, diagnosis: Diagnosis) -> bool:
        if isinstance(self.diagnosis, BroadDiagnosis):
            return diagnosis.malignant == self.diagnosis.malignant
        return diagnosis is self.diagnosis

    def has(self, risk: Risk) -> bool | None:
        """Whether the lesion is that cancer. None for a cancer whose kind is not known."""
        if self.diagnosis is BroadDiagnosis.MALIGNANT:
            return True if risk is Risk.MALIGNANT else None
        return self.diagnosis in risk.diagnoses


def read_labelled_folders(folders: Sequence[Path]) -> list[LabelledImage]:
    """Ids belong to their folder, so two hospitals can each have a case 1."""
    distinct = list({folder.resolve(): folder for folder in folders}.values())
    if len(distinct) == 1:
        return read_labelled_folder(distinct[0])
    return [
        replace(image, case_id=f"{number}/{image.case_id}", group_id=f"{number}/{image.group_id}")
        for number, folder in enumerate(distinct)
        for image in read_labelled_folder(folder, default_source=folder.resolve().name)
    ]


def read_labelled_folder(folder: Path, default_source: str = "all") -> list[LabelledImage]:
    """Every image in the folder's table. Refuses a lesion that is in two splits."""
    table = folder / "images.csv"
    if table.exists():
        rows = read_table(table, ("image_id", "image", "split", "modality", "diagnosis"))
    else:
        table, rows = read_metadata_table(folder)
    images: dict[str, LabelledImage] = {}
    first_of_case: dict[str, LabelledImage] = {}
    first_of_group: dict[str, LabelledImage] = {}
    for row in rows:
        where = f"{table}, line {row.line}"
        image = _read_image(row, folder, default_source, where)
        if not image.image_id or image.image_id in images:
            raise TableError(f"{where}: the image_id is empty or repeated")
        first = first_of_case.setdefault(image.case_id, image)
        if (first.group_id, first.diagnosis) != (image.group_id, image.diagnosis):
            raise TableError(
                f"{where}: the rows of case {image.case_id} differ in group_id or diagnosis"
            )
        if first_of_group.setdefault(image.group_id, image).split is not image.split:
            raise TableError(f"{where}: lesion {image.group_id} is in two splits")
        images[image.image_id] = image
    return _with_grades(images, folder)


def in_split(images: Sequence[LabelledImage], split: Split | None) -> list[LabelledImage]:
    """None is every split."""
    chosen = [image for image in images if split in (None, image.split)]
    if not chosen:
        raise TableError(f"images.csv has no usable image whose split is {split or 'set'}")
    return chosen


def _read_image(row: Row, folder: Path, default_source: str, where: str) -> LabelledImage:
    _require_whole(row, where)
    cells = row.cells
    diagnosis = diagnosis_named(cells["diagnosis"])
    if diagnosis:
        row = replace(row, cells=cells | {"diagnosis": diagnosis})
    case_id = cells.get("case_id") or cells["image_id"]
    return LabelledImage(
        image_id=cells["image_id"],
        path=_file(folder, cells["image"]),
        case_id=case_id,
        group_id=cells.get("group_id") or case_id,
        split=_choice(tuple(Split), row, "split", where),
        source=cells.get("source") or default_source,
        modality=_choice(CLOSE_UPS, row, "modality", where),
        diagnosis=_choice(_DIAGNOSES, row, "diagnosis", where),
        age=_number(row, "age", MAX_AGE, where),
        sex=read_sex(cells.get("sex", "")),
        mask=_file(folder, cells["mask"]) if is_given(cells.get("mask")) else None,
        site=_word(cells.get("site", "")),
        skin_tone=_word(cells.get("skin_tone", "").removesuffix(".0")),
    )


def _with_grades(images: Mapping[str, LabelledImage], folder: Path) -> list[LabelledImage]:
    """An image's readings are averaged, whichever of the two tables they are in."""
    readings: dict[str, dict[Criterion, list[float]]] = defaultdict(lambda: defaultdict(list))
    graders: dict[str, set[str]] = defaultdict(set)
    for table, columns in ((folder / "patterns.csv", Pattern), (folder / "signs.csv", Sign)):
        if not table.exists():
            continue
        for row in read_table(table, ("image_id", *columns)):
            image_id = row.cells["image_id"]
            where = f"{table}, line {row.line}"
            _require_whole(row, where)
            if image_id not in images:
                raise TableError(f"{where}: it grades {image_id}, which is not in images.csv")
            for criterion in _CRITERIA:
                grade = _number(row, criterion, HIGHEST_GRADE, where)
                if grade is not None:
                    readings[image_id][criterion].append(grade)
                    graders[image_id].add(keyword(row.cells.get("labelled_by", "")) or "unnamed")
    return [
        replace(
            image,
            grades={criterion: fmean(grades) for criterion, grades in readings[image_id].items()},
            graded_by=" and ".join(sorted(graders[image_id])),
        )
        for image_id, image in images.items()
    ]


def _word(cell: str) -> str | None:
    return keyword(cell) if is_given(cell) else None


def _file(folder: Path, cell: str) -> Path:
    return folder / PureWindowsPath(cell).as_posix()


def _require_whole(row: Row, where: str) -> None:
    if row.spill or row.swallowed:
        raise TableError(f"{where}: the cells do not fit the columns; check commas and quotes")


def _choice(choices: Sequence[_Choice], row: Row, column: str, where: str) -> _Choice:
    for choice in choices:
        if choice == keyword(row.cells[column]):
            return choice
    raise TableError(f"{where}: {column} is {row.cells[column]!r}, not one of {', '.join(choices)}")


def _number(row: Row, column: str, most: int, where: str) -> float | None:
    cell = row.cells.get(column, "")
    if not is_given(cell):
        return None
    with suppress(ValueError):
        number = float(cell.replace(",", "."))
        if 0 <= number <= most:
            return number
    raise TableError(f"{where}: {column} is {cell!r}, not a number from 0 to {most}")
