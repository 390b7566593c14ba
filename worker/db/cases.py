"""Loading and saving cases, many at a time, with their images and history."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, RowMapping, Table, bindparam, delete, insert, select, update

from triage.context import FIELDS, Context
from triage.diagnoses import Diagnosis
from triage.findings import Findings
from triage.modality import Modality
from triage.priority import Priority, Reason
from worker.cases import (
    Action,
    Assessment,
    Case,
    CaseImage,
    Listing,
    Place,
    StandingReview,
    Status,
)
from worker.db.tables import (
    assessments,
    cases,
    current_assessment,
    events,
    feed,
    images,
    latest_review,
    reviews,
    submissions,
)
from worker.errors import UnknownCaseError

_PLAIN_FIELDS = (
    "revision",
    "referred_at",
    "referred_again_at",
    "seen_before",
    "other_fields",
    "problems",
    "sender",
    "checked_by",
    "closed_at",
    "danger_when_closed",
    "opinion_for",
    "retake_due_at",
    "second_look",
)
"""The fields of `Case` that are stored unchanged, each in the column of the same name."""


class ClosedLesion(NamedTuple):
    patient_id: str
    site: str


class Event(NamedTuple):
    case_id: str
    event: str
    detail: Mapping[str, object]


def lock_cases(connection: Connection, case_ids: Collection[str]) -> dict[str, Case]:
    """Locks and loads those of the cases that exist. A writer locks a case before its job."""
    # The lock is a query of its own. After waiting for a lock, Postgres reads the locked row
    # again but not the rows joined to it, so one query could give a stale assessment or review.
    known = connection.scalars(
        select(cases.c.case_id)
        .where(cases.c.case_id.in_(case_ids))
        .order_by(cases.c.case_id)
        .with_for_update()
    ).all()
    return load_cases(connection, known) if known else {}


def lock_case(connection: Connection, case_id: str) -> Case:
    case = lock_cases(connection, [case_id]).get(case_id)
    if case is None:
        raise UnknownCaseError(case_id)
    return case


def load_cases(connection: Connection, case_ids: Collection[str]) -> dict[str, Case]:
    images_by_case = load_images(connection, case_ids)
    rows = connection.execute(
        select(cases, assessments.c.findings, reviews.c.action, reviews.c.diagnosis)
        .select_from(cases)
        .outerjoin(assessments, current_assessment)
        .outerjoin(reviews, latest_review)
        .where(cases.c.case_id.in_(case_ids))
    )
    return {row["case_id"]: _case(row, images_by_case[row["case_id"]]) for row in rows.mappings()}


def load_images(connection: Connection, case_ids: Collection[str]) -> dict[str, list[CaseImage]]:
    found = defaultdict(list)
    query = select(images).where(images.c.case_id.in_(case_ids)).order_by(images.c.position)
    for row in connection.execute(query):
        image = CaseImage(
            name=row.name,
            modality=Modality(row.modality) if row.modality else None,
            digest=row.digest,
            problem=row.problem,
            mask=row.mask,
            site=row.site,
            revision=row.revision,
            sent_at=row.sent_at,
        )
        found[row.case_id].append(image)
    return found


def load_submissions(connection: Connection, case_ids: Collection[str]) -> dict[str, set[str]]:
    """Loads the fingerprints of all that was sent for each case. A new case gets an empty set."""
    found = defaultdict(set)
    for row in connection.execute(select(submissions).where(submissions.c.case_id.in_(case_ids))):
        found[row.case_id].add(row.fingerprint)
    return found


def append_submissions(connection: Connection, sent: Collection[tuple[str, str]]) -> None:
    rows = [{"case_id": case_id, "fingerprint": fingerprint} for case_id, fingerprint in sent]
    _insert(connection, submissions, rows)


def closed_lesions(connection: Connection, patient_ids: Collection[str]) -> list[ClosedLesion]:
    if not patient_ids:
        return []
    query = select(cases.c.patient_id, cases.c.site).where(
        cases.c.patient_id.in_(patient_ids), cases.c.closed_at.is_not(None), cases.c.site != ""
    )
    return [ClosedLesion(*row) for row in connection.execute(query)]


def write_listings(connection: Connection, listings: Sequence[Listing]) -> None:
    """Stores the cases. Only `placement.save_cases` may call this, so that each is prioritised."""
    new = [listing for listing in listings if listing.case.place is None]
    known = [listing for listing in listings if listing.case.place is not None]
    _insert(connection, cases, [{"case_id": each.case.case_id, **_row(each)} for each in new])
    if known:
        connection.execute(
            update(cases).where(cases.c.case_id == bindparam("id")),
            [{"id": listing.case.case_id, **_row(listing)} for listing in known],
        )


def save_images(connection: Connection, revised: Sequence[Case]) -> None:
    case_ids = [case.case_id for case in revised]
    connection.execute(delete(images).where(images.c.case_id.in_(case_ids)))
    rows = [
        {"case_id": case.case_id, "position": position, **vars(image)}
        for case in revised
        for position, image in enumerate(case.images)
    ]
    _insert(connection, images, rows)


def stored_files(connection: Connection) -> Iterator[tuple[str, str]]:
    """Yields the case id and the digest of every stored image."""
    query = select(images.c.case_id, images.c.digest).where(images.c.digest.is_not(None))
    return map(tuple, connection.execute(query.execution_options(yield_per=5000)))


def append_events(connection: Connection, happened: Sequence[Event], at: datetime) -> None:
    """Adds the events to their cases' histories, which readers see."""
    _insert(connection, events, [{"at": at, **event._asdict()} for event in happened])


def publish(connection: Connection, happened: Sequence[Event], at: datetime) -> None:
    """Adds the events to the feed, which intake systems follow."""
    _insert(connection, feed, [{"at": at, **event._asdict()} for event in happened])


def stale_case_ids(connection: Connection, policy_version: int) -> list[str]:
    """Lists the open cases that were last prioritised under other clinical settings."""
    stale = cases.c.policy_version.is_distinct_from(policy_version)
    query = select(cases.c.case_id).where(cases.c.closed_at.is_(None), stale)
    return list(connection.scalars(query))


def _insert(connection: Connection, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def _row(listing: Listing) -> dict[str, object]:
    case, place = listing.case, listing.place
    return {
        **vars(case.context),
        **{name: getattr(case, name) for name in _PLAIN_FIELDS},
        **vars(place),
        "lasting_reasons": [vars(reason) for reason in place.lasting_reasons],
        "priority_order": place.priority.order,
        "guessed": sorted(case.guessed),
        "status": case.status,
        "assessed_revision": case.assessment.revision if case.assessment else None,
        "model_version": case.assessment.model_version if case.assessment else None,
        "review_id": case.review.id if case.review else None,
        "histology": case.histology,
        "suspicion": case.suspicion,
        "explanation": listing.explanation,
        "image_notes": listing.images,
    }


def _case(row: RowMapping, case_images: Sequence[CaseImage]) -> Case:
    assessment = review = None
    if row["findings"]:
        findings = Findings.model_validate(row["findings"])
        assessment = Assessment(row["assessed_revision"], row["model_version"], findings)
    if row["action"]:
        diagnosis = _diagnosis(row["diagnosis"])
        review = StandingReview(row["review_id"], Action(row["action"]), diagnosis)
    return Case(
        case_id=row["case_id"],
        context=Context(**{name: row[name] for name in FIELDS}),
        guessed=frozenset(row["guessed"]),
        images=tuple(case_images),
        status=Status(row["status"]),
        assessment=assessment,
        place=_place(row),
        review=review,
        histology=_diagnosis(row["histology"]),
        suspicion=_diagnosis(row["suspicion"]),
        **{name: row[name] for name in _PLAIN_FIELDS},
    )


def _place(row: RowMapping) -> Place:
    reasons = tuple(
        Reason(**stored | {"priority": Priority(stored["priority"])})
        for stored in row["lasting_reasons"]
    )
    return Place(
        priority=Priority(row["priority"]),
        reason=row["reason"],
        danger=row["danger"],
        due_at=row["due_at"],
        overdue_key=row["overdue_key"],
        held=row["held"],
        lasting_reasons=reasons,
        policy_version=row["policy_version"],
    )


def _diagnosis(name: str | None) -> Diagnosis | None:
    return Diagnosis(name) if name else None
