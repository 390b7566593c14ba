"""A CSV manifest, one row an image, as referrals."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from triage.csv_tables import Row, is_given, keyword, read_table
from worker.errors import ReferralError
from worker.intake.dates import order_shown_by
from worker.intake.fields import CONTEXT_FIELDS, means_yes, read_case_id
from worker.intake.referrals import Attachment, DateOrder, Referral, Remark

_REQUIRED = ("case_id", "image")
_COLUMNS = (*_REQUIRED, "modality", "mask", *CONTEXT_FIELDS)
_HEADINGS = {
    "case_id": r"case_?(id|no|number)?",
    "image": r"image_?(1|path|file|name|file_?name)?",
    "patient_id": r"patient_?(id|no|number)?|mrn",
    "age": r"(patient_)?age(_years)?",
    "sex": r"sex|gender",
    "site": r"(body|lesion|anatomic|anatomical)_?(site|location)",
    "note": r"(clinical_|referrer_)?notes?",
    "referrer_urgent": r"(referrer_?|is_)?urgen(t|cy)(_y_n|_yes_no)?",
    "referred_at": r"referred_?(at|on)|referral_?date|date_referred",
}
_ANOTHER_IMAGE = re.compile(r"image_?\d+")


def read_manifest(path: Path) -> Iterator[Referral | Remark]:
    """Raises TableError, before it yields anything, if the file as a whole cannot be read."""
    rows = read_table(path, _REQUIRED, column_for)
    if not rows:
        yield Remark(f"{path} has no rows")
    elif unknown := [c for c in rows[0].cells if c not in _COLUMNS and not _is_an_image(c)]:
        yield Remark(f"{path}: these columns were ignored: {', '.join(unknown)}")
    order = order_shown_by(row.cells.get("referred_at", "") for row in rows)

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


def column_for(heading: str) -> str:
    word = keyword(heading)
    return next((name for name, forms in _HEADINGS.items() if re.fullmatch(forms, word)), word)


def _is_an_image(column: str) -> bool:
    return column == "image" or bool(_ANOTHER_IMAGE.fullmatch(column))


def _swallows_rows(row: Row) -> bool:
    """Only a note may run over several lines, and then they must not look like rows."""
    broken = [name for name, cell in row.cells.items() if name in _COLUMNS and "\n" in cell]
    return bool(row.swallowed or set(broken) - {"note"})


def _refusal(path: Path, row: Row, message: str) -> Remark:
    return Remark(f"{path}, line {row.line}: {message}", refusal=True)


def _attachment(folder: Path, name: str, cells: Mapping[str, str]) -> Attachment:
    """A row's modality and mask are those of its first image."""
    mask = cells.get("mask", "").replace("\\", "/")
    return Attachment(
        folder / name, cells.get("modality"), name, folder / mask if is_given(mask) else None
    )


def _referral(path: Path, rows: Sequence[Row], order: DateOrder | None) -> Referral:
    attachments = [
        _attachment(path.parent, name, row.cells if column == "image" else {})
        for row in rows
        for column, cell in row.cells.items()
        if _is_an_image(column) and (name := cell.replace("\\", "/"))
    ]
    fields = [{name: row.cells.get(name, "") for name in CONTEXT_FIELDS} for row in rows]
    problems = {}
    if slipped := [row for row in rows if row.spill or _swallows_rows(row)]:
        problems["row"] = "Its row did not fit the columns, so its details may have slipped."
        cells = [cell for row in slipped for cell in (*row.cells.values(), *row.spill)[2:]]
        if "referrer_urgent" in rows[0].cells and any(map(means_yes, cells)):
            fields.append({"referrer_urgent": "yes"})
    origin = f"{path}, line {rows[0].line}"
    return Referral(
        rows[0].cells["case_id"], attachments, fields, origin, date_order=order, problems=problems
    )
