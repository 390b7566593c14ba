"""A CSV manifest, one row an image, as referrals."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from triage.tables import Row, read_table
from worker.intake.dates import order_shown_by
from worker.intake.fields import CONTEXT_FIELDS, is_given
from worker.intake.referrals import Attachment, DateOrder, Referral, Remark

_REQUIRED = ("case_id", "image")
_COLUMNS = (*_REQUIRED, "modality", *CONTEXT_FIELDS)
_OTHER_NAMES = {
    "urgent": "referrer_urgent",
    "urgency": "referrer_urgent",
    "patient": "patient_id",
    "gender": "sex",
    "body_site": "site",
    "notes": "note",
    "referral_date": "referred_at",
} | {column.replace("_", ""): column for column in _COLUMNS}


def read_manifest(path: Path) -> Iterator[Referral | Remark]:
    """Raises TableError, before it yields anything, if the file as a whole cannot be read."""
    rows = list(read_table(path, _REQUIRED, _OTHER_NAMES))
    if not rows:
        yield Remark(f"{path} has no rows")
    elif unknown := [column for column in rows[0].cells if column not in _COLUMNS]:
        yield Remark(f"{path}: these columns were ignored: {', '.join(unknown)}")
    order = order_shown_by(row.cells.get("referred_at", "") for row in rows)

    by_case: dict[str, list[Row]] = defaultdict(list)
    for row in rows:
        if row.cells["case_id"]:
            by_case[row.cells["case_id"]].append(row)
        else:
            yield Remark(f"{path}, line {row.line}: it names no case", refusal=True)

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
            yield Remark(f"{path}, line {row.line}: {message}", refusal=True)
        yield from (_referral(path, theirs, order) for theirs in by_patient.values())


def _referral(path: Path, rows: Sequence[Row], order: DateOrder | None) -> Referral:
    named = [(row.cells["image"].replace("\\", "/"), row.cells.get("modality")) for row in rows]
    problems = {}
    if any(row.overflow for row in rows):
        problems["row"] = "Its row has more cells than columns, so its details may have slipped."
    return Referral(
        case_id=rows[0].cells["case_id"],
        attachments=[Attachment(path.parent / name, kind, name) for name, kind in named if name],
        rows=[row.cells for row in rows],
        origin=f"{path}, line {rows[0].line}",
        date_order=order,
        problems=problems,
    )
