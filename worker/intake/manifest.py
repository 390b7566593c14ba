"""A CSV manifest, one row an image, as referrals."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from triage.csv_tables import Row, is_given, keyword, read_table
from worker.errors import ReferralError
from worker.intake.dates import order_shown_by
from worker.intake.fields import REFERRAL_FIELDS, field_for, read_case_id
from worker.intake.referrals import Attachment, DateOrder, Referral, Remark
from worker.intake.values import means_urgent

_REQUIRED = ("case_id", "image")
_OF_AN_IMAGE = ("modality", "mask")
_ONE_COLUMN_ONE_LINE = (
    *_REQUIRED,
    *_OF_AN_IMAGE,
    "patient_id",
    "age",
    "sex",
    "site",
    "referred_at",
)
"""Any other field may have several columns, such as `Urgent` and `Priority`, or several lines."""
_ANOTHER_IMAGE = re.compile(r"image_?\d+")


def read_manifest(path: Path) -> Iterator[Referral | Remark]:
    """Raises TableError, before it yields anything, if the file as a whole cannot be read."""
    rows = read_table(path, _REQUIRED, _column_for)
    if not rows:
        yield Remark(f"{path} has no rows")
        return
    unknown = ", ".join(filter(_is_unknown, rows[0].cells))
    if unknown:
        yield Remark(f"{path}: these columns are not known, and are shown on each case: {unknown}")
    order = _date_order(rows, "referred_at") or _date_order(rows, "date_of_birth")

    by_case: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if _swallows_rows(row):
            message = "a quotation mark joins it to later lines, whose referrals were not read"
            yield _refusal(path, row, message)
        try:
            by_case[read_case_id(row.cells["case_id"])].append(row)
        except ReferralError as error:
            yield _refusal(path, row, str(error))

    for case_id, own in by_case.items():
        by_patient: dict[str | None, list[Row]] = defaultdict(list)
        for row in own:
            patient = row.cells.get("patient_id")
            by_patient[patient if is_given(patient) else None].append(row)
        if len(by_patient.keys() - {None}) <= 1:
            yield _referral(path, own, order)
            continue
        # Sent one patient at a time, the first is taken and the others are conflicts.
        for row in by_patient.pop(None, []):
            message = f"case {case_id!r} has several patient ids here, and this row gives none"
            yield _refusal(path, row, message)
        yield from (_referral(path, theirs, order) for theirs in by_patient.values())


def _column_for(heading: str) -> str:
    name = field_for(heading)
    return name if name in _ONE_COLUMN_ONE_LINE else keyword(heading)


def _is_an_image(column: str) -> bool:
    return column == "image" or bool(_ANOTHER_IMAGE.fullmatch(column))


def _is_unknown(column: str) -> bool:
    is_known = field_for(column) in (*_REQUIRED, *_OF_AN_IMAGE, *REFERRAL_FIELDS)
    return not is_known and not _is_an_image(column)


def _date_order(rows: Sequence[Row], field: str) -> DateOrder | None:
    columns = [column for column in rows[0].cells if field_for(column) == field]
    return order_shown_by(row.cells[column] for row in rows for column in columns)


def _swallows_rows(row: Row) -> bool:
    """Free text may run over several lines, but then they must not look like rows."""
    is_broken = any("\n" in row.cells.get(name, "") for name in _ONE_COLUMN_ONE_LINE)
    return bool(row.swallowed) or is_broken


def _refusal(path: Path, row: Row, message: str) -> Remark:
    return Remark(f"{path}, line {row.line}: {message}", refusal=True)


def _attachments(folder: Path, row: Row) -> Iterator[Attachment]:
    """A row's modality and mask are those of its first image."""
    site = row.cells["site"] if is_given(row.cells.get("site")) else None
    mask_name = row.cells.get("mask", "").replace("\\", "/")
    mask = folder / mask_name if is_given(mask_name) else None
    for column, cell in row.cells.items():
        name = cell.replace("\\", "/")
        if name and column == "image":
            yield Attachment(folder / name, row.cells.get("modality"), name, mask, site)
        elif name and _is_an_image(column):
            yield Attachment(folder / name, name=name, site=site)


def _referral(path: Path, rows: Sequence[Row], order: DateOrder | None) -> Referral:
    fields: list[dict[str, str]] = []
    other_fields = {}
    for column in rows[0].cells:
        cells = [cell for cell in dict.fromkeys(row.cells[column] for row in rows) if cell]
        if field_for(column) in REFERRAL_FIELDS:
            fields += [{field_for(column): cell} for cell in cells]
        elif _is_unknown(column):
            other_fields[column] = "; ".join(cells)

    problems = {}
    slipped = [row for row in rows if row.spill or _swallows_rows(row)]
    if slipped:
        problems["row"] = "Its row did not fit the columns, so its details may have slipped."
        cells = [cell for row in slipped for cell in (*row.cells.values(), *row.spill)[2:]]
        has_urgency = "referrer_urgent" in map(field_for, rows[0].cells)
        if has_urgency and any(map(means_urgent, cells)):
            fields.append({"referrer_urgent": "yes"})
    return Referral(
        case_id=rows[0].cells["case_id"],
        attachments=[each for row in rows for each in _attachments(path.parent, row)],
        rows=fields,
        origin=f"{path}, line {rows[0].line}",
        date_order=order,
        problems=problems,
        other_fields=other_fields,
    )
