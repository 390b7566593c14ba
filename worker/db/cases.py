"""Loading and saving cases, many at a time, with their images and history."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping, Table, bindparam, delete, insert, select, update

from triage.context import Context
from triage.findings import Findings
from triage.modality import Modality
from triage.priority import Priority
from worker.cases import Assessment, Case, CaseImage, Listing, Place, Status
from worker.db.tables import (
    assessments,
    cases,
    current_assessment,
    events,
    feed,
    images,
    submissions,
)
from worker.errors import UnknownCaseError

_PLAIN = (
    *("revision", "referred_at", "problems", "closed_at", "sender", "checked_by"),
    *("retake_due_at", "second_look", "review_id", "histology", "suspicion"),
)
"""Fields of a Case that are columns as they stand."""


class Event(NamedTuple):
    case_id: str
    event: str
    detail: dict[str, Any]


def lock_cases(connection: Connection, case_ids: Collection[str]) -> dict[str, Case]:
    """The known ones among `case_ids`. Every writer locks a case before it touches its job."""
    # On its own, since a locking query that had to wait rereads the case but not what is joined.
    known = connection.scalars(
        select(cases.c.case_id)
        .where(cases.c.case_id.in_(case_ids))
        .order_by(cases.c.case_id)
        .with_for_update()
    ).all()
    return load_cases(connection, known) if known else {}


def lock_case(connection: Connection, case_id: str) -> Case:
    if not (case := lock_cases(connection, [case_id]).get(case_id)):
        raise UnknownCaseError(case_id)
    return case


def load_cases(connection: Connection, case_ids: Collection[str]) -> dict[str, Case]:
    pictures = load_images(connection, case_ids)
    rows = connection.execute(
        select(cases, assessments.c.findings)
        .outerjoin(assessments, current_assessment)
        .where(cases.c.case_id.in_(case_ids))
    )
    return {row["case_id"]: _case(row, pictures[row["case_id"]]) for row in rows.mappings()}


def load_images(connection: Connection, case_ids: Collection[str]) -> dict[str, list[CaseImage]]:
    found = defaultdict(list)
    query = select(images).where(images.c.case_id.in_(case_ids)).order_by(images.c.position)
    for row in connection.execute(query):
        modality = row.modality and Modality(row.modality)
        found[row.case_id].append(CaseImage(row.name, modality, row.digest, row.problem, row.mask))
    return found


def load_submissions(connection: Connection, case_ids: Collection[str]) -> set[tuple[str, str]]:
    """The case id and fingerprint of everything that was ever sent for these cases."""
    query = select(submissions).where(submissions.c.case_id.in_(case_ids))
    return {(row.case_id, row.fingerprint) for row in connection.execute(query)}


def append_submissions(connection: Connection, sent: Collection[tuple[str, str]]) -> None:
    _insert(connection, submissions, [{"case_id": c, "fingerprint": f} for c, f in sent])


def insert_cases(connection: Connection, listings: Sequence[Listing]) -> None:
    _insert(connection, cases, [{"case_id": x.case.case_id, **_row(x)} for x in listings])


def update_cases(connection: Connection, listings: Sequence[Listing]) -> None:
    if listings:
        connection.execute(
            update(cases).where(cases.c.case_id == bindparam("id")),
            [{"id": listing.case.case_id, **_row(listing)} for listing in listings],
        )


def save_images(connection: Connection, revised: Sequence[Case]) -> None:
    connection.execute(delete(images).where(images.c.case_id.in_([c.case_id for c in revised])))
    rows = [
        {"case_id": case.case_id, "position": position, **vars(image)}
        for case in revised
        for position, image in enumerate(case.images)
    ]
    _insert(connection, images, rows)


def stored_files(connection: Connection) -> Iterator[tuple[str, str]]:
    """Each case id, with the digest of each of its images."""
    query = select(images.c.case_id, images.c.digest).where(images.c.digest.is_not(None))
    return map(tuple, connection.execute(query.execution_options(yield_per=5000)))


def append_events(connection: Connection, happened: Sequence[Event], at: datetime) -> None:
    _insert(connection, events, [{"at": at, **event._asdict()} for event in happened])


def publish(connection: Connection, happened: Sequence[Event], at: datetime) -> None:
    """To the feed that intake systems follow."""
    _insert(connection, feed, [{"at": at, **event._asdict()} for event in happened])


def change_case(connection: Connection, case_id: str, **values: object) -> None:
    """For columns that do not bear on its place or its explanation."""
    connection.execute(update(cases).where(cases.c.case_id == case_id).values(values))


def open_case_ids(connection: Connection) -> list[str]:
    return list(connection.scalars(select(cases.c.case_id).where(cases.c.closed_at.is_(None))))


def _insert(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def _row(listing: Listing) -> dict[str, Any]:
    case = listing.case
    return {
        **vars(case.context),
        **vars(listing.place),
        "priority_order": listing.place.priority.order,
        "status": case.status,
        "assessed_revision": case.assessment and case.assessment.revision,
        "model_version": case.assessment and case.assessment.model_version,
        "explanation": listing.explanation,
        "image_notes": listing.images,
        **{name: getattr(case, name) for name in _PLAIN},
    }


def _case(row: RowMapping, pictures: Sequence[CaseImage]) -> Case:
    assessment = None
    if row["findings"]:
        findings = Findings.model_validate(row["findings"])
        assessment = Assessment(row["assessed_revision"], row["model_version"], findings)
    return Case(
        case_id=row["case_id"],
        context=Context(**{field.name: row[field.name] for field in fields(Context)}),
        images=tuple(pictures),
        status=Status(row["status"]),
        assessment=assessment,
        place=Place(
            Priority(row["priority"]), row["reason"], row["danger"], row["due_at"], row["held"]
        ),
        **{name: row[name] for name in _PLAIN},
    )
