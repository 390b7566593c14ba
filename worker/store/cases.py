"""Loading and saving cases, many at a time, with their images, assessments and history."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import fields
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, RowMapping, Table, bindparam, delete, insert, select, update

from triage.context import Context
from triage.findings import Findings
from triage.images.modality import Modality
from triage.priority import Priority
from worker.cases import Assessment, Case, CaseImage, Place, Status
from worker.placing import Listing
from worker.store.tables import assessments, cases, current_assessment, events, images, submissions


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
    if not known:
        return {}
    pictures = load_images(connection, known)
    rows = connection.execute(
        select(cases, assessments.c.findings)
        .outerjoin(assessments, current_assessment)
        .where(cases.c.case_id.in_(known))
    )
    return {row["case_id"]: _case(row, pictures[row["case_id"]]) for row in rows.mappings()}


def load_images(connection: Connection, case_ids: Collection[str]) -> dict[str, list[CaseImage]]:
    found = defaultdict(list)
    query = select(images).where(images.c.case_id.in_(case_ids)).order_by(images.c.position)
    for row in connection.execute(query):
        modality = row.modality and Modality(row.modality)
        found[row.case_id].append(CaseImage(row.name, modality, row.digest, row.problem))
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


def append_assessments(
    connection: Connection, made: Sequence[tuple[Assessment, Listing]], at: datetime
) -> None:
    """Each with the priority and the words that the list gave its case as a result."""
    rows = [
        {
            "case_id": listing.case.case_id,
            "revision": assessment.revision,
            "model_version": assessment.model_version,
            "assessed_at": at,
            "priority": listing.place.priority,
            "explanation": listing.explanation,
            **_findings_columns(assessment.findings),
        }
        for assessment, listing in made
    ]
    _insert(connection, assessments, rows)


def append_events(connection: Connection, happened: Sequence[Event], at: datetime) -> None:
    _insert(connection, events, [{"at": at, **event._asdict()} for event in happened])


def set_closed_at(connection: Connection, case_id: str, at: datetime | None) -> None:
    connection.execute(update(cases).where(cases.c.case_id == case_id).values(closed_at=at))


def _insert(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def _findings_columns(findings: Findings) -> dict[str, Any]:
    """The whole findings, and the parts that the worklist shows, in its shape."""
    return {
        "findings": findings.model_dump(mode="json"),
        "bcc_rule": findings.bcc_rule,
        "risk": findings.risk and {risk: s.probability for risk, s in findings.risk.items()},
        "patterns": findings.patterns
        and {
            pattern: {"probability": score.probability, "present": score.reached}
            for pattern, score in findings.patterns.items()
        },
    }


def _row(listing: Listing) -> dict[str, Any]:
    case = listing.case
    return {
        **vars(case.context),
        **vars(listing.place),
        "priority_order": listing.place.priority.order,
        "revision": case.revision,
        "referred_at": case.referred_at,
        "problems": case.problems,
        "status": case.status,
        "assessed_revision": case.assessment and case.assessment.revision,
        "model_version": case.assessment and case.assessment.model_version,
        "explanation": listing.explanation,
        "image_notes": listing.images,
        "closed_at": case.closed_at,
    }


def _case(row: RowMapping, pictures: Sequence[CaseImage]) -> Case:
    assessment = None
    if row["findings"]:
        findings = Findings.model_validate(row["findings"])
        assessment = Assessment(row["assessed_revision"], row["model_version"], findings)
    return Case(
        case_id=row["case_id"],
        referred_at=row["referred_at"],
        revision=row["revision"],
        context=Context(**{field.name: row[field.name] for field in fields(Context)}),
        images=tuple(pictures),
        problems=row["problems"],
        status=Status(row["status"]),
        assessment=assessment,
        place=Place(
            Priority(row["priority"]), row["reason"], row["danger"], row["due_at"], row["held"]
        ),
        closed_at=row["closed_at"],
    )
