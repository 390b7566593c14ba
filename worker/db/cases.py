"""Loading and saving cases, many at a time, with their images and history."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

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

_PLAIN = (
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
"""Fields of a Case that are columns as they stand."""


class ClosedLesion(NamedTuple):
    patient_id: str
    site: str


class Event(NamedTuple):
    case_id: str
    event: str
    detail: Mapping[str, object]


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
    case = lock_cases(connection, [case_id]).get(case_id)
    if case is None:
        raise UnknownCaseError(case_id)
    return case


def load_cases(connection: Connection, case_ids: Collection[str]) -> dict[str, Case]:
    pictures = load_images(connection, case_ids)
    rows = connection.execute(
        select(cases, assessments.c.findings, reviews.c.action, reviews.c.diagnosis)
        .select_from(cases)
        .outerjoin(assessments, current_assessment)
        .outerjoin(reviews, latest_review)
        .where(cases.c.case_id.in_(case_ids))
    )
    return {row["case_id"]: _case(row, pictures[row["case_id"]]) for row in rows.mappings()}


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
    """The fingerprint of everything that was ever sent, by case. Other cases have an empty set."""
    found = defaultdict(set)
    for row in connection.execute(select(submissions).where(submissions.c.case_id.in_(case_ids))):
        found[row.case_id].add(row.fingerprint)
    return found


def append_submissions(connection: Connection, sent: Collection[tuple[str, str]]) -> None:
    _insert(connection, submissions, [{"case_id": c, "fingerprint": f} for c, f in sent])


def closed_lesions(connection: Connection, patient_ids: Collection[str]) -> list[ClosedLesion]:
    query = select(cases.c.patient_id, cases.c.site).where(
        cases.c.patient_id.in_(patient_ids), cases.c.closed_at.is_not(None), cases.c.site != ""
    )
    return [ClosedLesion(*row) for row in connection.execute(query)] if patient_ids else []


def write_listings(connection: Connection, listings: Sequence[Listing]) -> None:
    """For `worker.placement.save_cases` alone, so that no case is stored unprioritised."""
    new = [listing for listing in listings if listing.case.place is None]
    known = [listing for listing in listings if listing.case.place is not None]
    _insert(connection, cases, [{"case_id": each.case.case_id, **_row(each)} for each in new])
    if known:
        connection.execute(
            update(cases).where(cases.c.case_id == bindparam("id")),
            [{"id": listing.case.case_id, **_row(listing)} for listing in known],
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


def stale_case_ids(connection: Connection, policy_version: int) -> list[str]:
    """The open cases that were last prioritised under other clinical settings than these."""
    stale = cases.c.policy_version.is_distinct_from(policy_version)
    query = select(cases.c.case_id).where(cases.c.closed_at.is_(None), stale)
    return list(connection.scalars(query))


def _insert(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def _row(listing: Listing) -> dict[str, object]:
    case, place = listing.case, listing.place
    return {
        **vars(case.context),
        **{name: getattr(case, name) for name in _PLAIN},
        **vars(place),
        "lasting_reasons": [vars(reason) for reason in place.lasting_reasons],
        "priority_order": place.priority.order,
        "guessed": sorted(case.guessed),
        "status": case.status,
        "assessed_revision": case.assessment and case.assessment.revision,
        "model_version": case.assessment and case.assessment.model_version,
        "review_id": case.review and case.review.id,
        "histology": case.histology,
        "suspicion": case.suspicion,
        "explanation": listing.explanation,
        "image_notes": listing.images,
    }


def _case(row: RowMapping, pictures: Sequence[CaseImage]) -> Case:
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
        images=tuple(pictures),
        status=Status(row["status"]),
        assessment=assessment,
        place=_place(row),
        review=review,
        histology=_diagnosis(row["histology"]),
        suspicion=_diagnosis(row["suspicion"]),
        **{name: row[name] for name in _PLAIN},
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
