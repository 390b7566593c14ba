"""Deciding what each column of a manifest holds, from its heading and its cells."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from triage.csv_tables import Row
from triage.headings import BARE_ID, LOOSE, OWN_NAME, Meaning, meaning_of
from triage.image_files import ImageFiles, has_an_image_suffix
from triage.local_terms import OTHER, LocalTerms
from triage.priority.phrases import names_a_cancer_pathway
from triage.public_tables import is_a_data_set
from triage.vocabulary import fold, meanings

ONE_COLUMN = ("case_id", "lesion_id", "modality", "mask", "patient_id", "sex", "referred_at")
"""Any other field may have several columns, such as `Urgent` and `Priority`."""

_BY_SETTING = OWN_NAME - 1
_ROWS_SAMPLED = 50
_CERTAIN = 100
_DATE_OR_CODE = re.compile(r"\d{1,4}([./-])\d\d?\1\d{1,4}.*|[A-Z]\d\d\.\d+")


@dataclass(frozen=True)
class Columns:
    fields: Mapping[str, str]
    """From each column's name to the field that it holds, or `OTHER` or `IGNORE`."""
    by_field: Mapping[str, Sequence[str]]
    """The other way round."""
    units: Mapping[str, str]
    """For each column whose heading names another unit than its field's."""

    def of(self, field: str) -> Sequence[str]:
        return self.by_field.get(field, ())

    def cell(self, row: Row, field: str) -> str:
        """For a field that has one column at most."""
        columns = self.by_field.get(field)
        return row.cells[columns[0]] if columns else ""

    def with_unit(self, row: Row, name: str) -> str:
        """A bare number is in its heading's unit."""
        text = row.cells[name]
        return f"{text} {self.units[name]}" if name in self.units and text[-1:].isdigit() else text


def header_score(cells: Sequence[str], terms: LocalTerms) -> int:
    """How many fields they name. A title can name one by chance, so the best line is taken."""
    if any(map(has_an_image_suffix, cells)):
        return 0
    known = [meaning for cell in cells if (meaning := _meaning(cell, terms))]
    if {"case_id", "image"} <= {meaning.column for meaning in known if meaning.rank < LOOSE}:
        return _CERTAIN
    fields = {meaning.column for meaning in known}
    return len(fields) if len(fields) > 1 or "image" in fields else 0


def read_columns(
    names: Sequence[str], rows: Sequence[Row], terms: LocalTerms, images: ImageFiles
) -> Columns:
    sample = rows[:: max(1, len(rows) // _ROWS_SAMPLED)]
    cells = {name: [row.cells[name] for row in sample if row.cells[name]] for name in names}
    candidates: dict[str, dict[str, int]] = defaultdict(dict)
    for name in names:
        meaning = _meaning(name, terms)
        if meaning and not _is_a_false_lead(name, meaning, names, cells[name]):
            candidates[meaning.column][name] = meaning.rank

    image_ranks = candidates.pop("image", {})
    fields = dict.fromkeys(names, OTHER)
    for field, ranks in candidates.items():
        fields |= dict.fromkeys(_chosen(field, ranks), field)
    # Failing a heading, the images are in a column that we do not know, or are named by the ids.
    unknown = {name: cells[name] for name in names if not _meaning(name, terms)}
    ids = {name: cells[name] for name in candidates["case_id"]}
    image_columns = (
        _image_columns(image_ranks, cells, images)
        or _naming_images(unknown, images)
        or _naming_images(ids, images)
        or [name for name in image_ranks if not cells[name] and (ids or not rows)]
    )
    fields |= dict.fromkeys(image_columns, "image")

    by_field = defaultdict(list)
    for name, field in fields.items():
        by_field[field].append(name)
    units = {name: unit for name, field in fields.items() if (unit := _unit_in(name, field))}
    return Columns(fields, dict(by_field), units)


def _meaning(heading: str, terms: LocalTerms) -> Meaning | None:
    own = terms.headings.get(fold(heading)) if terms.headings else None
    if own:
        return Meaning(own, _BY_SETTING)
    return meaning_of(heading) or _meaning_before_a_unit(heading)


def _meaning_before_a_unit(heading: str) -> Meaning | None:
    meaning = meaning_of(fold(heading).rpartition("_")[0])
    return meaning if meaning and _unit_in(heading, meaning.column) else None


def _unit_in(heading: str, field: str) -> str | None:
    """That of "Size (cm)" or "Edad (meses)"."""
    last_word = fold(heading).rpartition("_")[2]
    if field == "size_mm" and last_word == "cm":
        return "cm"
    # "M" ends "Age/Sex (F/M)" too.
    if field == "age" and len(last_word) > 1:
        return meanings("age_units", "month", "week", "day").get(last_word)
    return None


def _is_a_false_lead(
    name: str, meaning: Meaning, names: Sequence[str], cells: Sequence[str]
) -> bool:
    if meaning.rank < LOOSE:
        return False
    if meaning.column == "suspected_diagnosis":
        return is_a_data_set(names)
    if meaning.column != "case_id" or not cells:
        return False
    # Taken for case ids, row numbers or clinical codes would join two patients in one case.
    are_row_numbers = cells[0].lstrip("0") in ("", "1")
    if meaning.rank == BARE_ID and (are_row_numbers or fold(name).startswith("cod")):
        return True
    return not any(map(_could_be_an_id, cells))


def _could_be_an_id(cell: str) -> bool:
    has_a_digit = any(map(str.isdigit, cell))
    return has_a_digit and not _DATE_OR_CODE.fullmatch(cell) and not names_a_cancer_pathway(cell)


def _chosen(field: str, ranks: Mapping[str, int]) -> list[str]:
    """A loose heading counts only where the field has no better one."""
    best = min(ranks, key=lambda name: ranks[name])
    if field in ONE_COLUMN or ranks[best] >= LOOSE:
        return [best]
    return [name for name, rank in ranks.items() if rank < LOOSE]


def _image_columns(
    ranks: Mapping[str, int], cells: Mapping[str, Sequence[str]], images: ImageFiles
) -> list[str]:
    """Under a loose heading such as "Photo" there may be files, or only "yes" and "no"."""
    sure = [name for name, rank in ranks.items() if rank < LOOSE]
    loose = {name: cells[name] for name in ranks if name not in sure}
    # Beside a column of paths, one of ids names the same images again.
    if sure:
        loose = {name: [each for each in texts if "." in each] for name, texts in loose.items()}
    found = sure + _naming_images(loose, images)
    paths = [name for name in loose if any("/" in c or "\\" in c for c in cells[name])]
    return found or paths


def _naming_images(cells: Mapping[str, Sequence[str]], images: ImageFiles) -> list[str]:
    return [name for name, texts in cells.items() if any(map(images.is_named_by, texts))]
