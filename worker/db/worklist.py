"""Reading the worklist, and one case with its history."""

from sqlalchemy import Connection, select

from worker.db.database import fetch_all, fetch_first
from worker.db.entries import (
    AssessmentEntry,
    CaseDetails,
    EventEntry,
    ReviewEntry,
    SecondLook,
    WorklistEntry,
)
from worker.db.tables import (
    assessments,
    cases,
    current_assessment,
    events,
    listed_columns,
    reviews,
    worklist,
)
from worker.errors import UnknownCaseError

_DETAIL_COLUMNS = [
    cases.c[name]
    for name in ("assessed_revision", "closed_at", "second_look", "histology", "sender")
]
_ASSESSMENT_COLUMNS = [column for column in assessments.c if column.name != "case_id"]
_REVIEW_COLUMNS = [reviews.c[name] for name in ReviewEntry.__annotations__]


def read_worklist(
    connection: Connection, limit: int | None = None, offset: int = 0, sender: str | None = None
) -> list[WorklistEntry]:
    """Reads the open cases in order. With a `sender`, it reads only those that it sent."""
    ranked = select(worklist.c.rank, worklist.c.case_id).order_by(worklist.c.rank)
    if sender:
        theirs = select(cases.c.case_id).where(
            cases.c.sender == sender, cases.c.closed_at.is_(None)
        )
        ranked = ranked.where(worklist.c.case_id.in_(theirs))
    # The other columns are joined after the paging, so that the sort does not carry the findings.
    page = ranked.limit(limit).offset(offset or None).subquery()
    query = (
        select(page.c.rank, *listed_columns)
        .join_from(page, cases, cases.c.case_id == page.c.case_id)
        .outerjoin(assessments, current_assessment)
        .order_by(page.c.rank)
    )
    return fetch_all(connection, query, WorklistEntry)


def read_second_looks(connection: Connection) -> list[SecondLook]:
    """Lists the cases that were dealt with, and that a newer model or histology puts in doubt."""
    query = (
        select(cases.c.case_id, cases.c.second_look)
        .where(cases.c.second_look.is_not(None))
        .order_by(cases.c.priority_order, cases.c.danger.desc())
    )
    return fetch_all(connection, query, SecondLook)


def read_case(connection: Connection, case_id: str) -> CaseDetails:
    """Reads one case, open or closed, with its assessments, history and reviews."""
    rank = select(worklist.c.rank).where(worklist.c.case_id == case_id).scalar_subquery()
    query = (
        select(rank.label("rank"), *listed_columns, *_DETAIL_COLUMNS)
        .select_from(cases.outerjoin(assessments, current_assessment))
        .where(cases.c.case_id == case_id)
    )
    case = fetch_first(connection, query, CaseDetails)
    if case is None:
        raise UnknownCaseError(case_id)

    its_assessments = (
        select(*_ASSESSMENT_COLUMNS)
        .where(assessments.c.case_id == case_id)
        .order_by(assessments.c.assessed_at)
    )
    its_events = (
        select(events.c.at, events.c.event, events.c.detail)
        .where(events.c.case_id == case_id)
        .order_by(events.c.id)
    )
    its_reviews = (
        select(*_REVIEW_COLUMNS).where(reviews.c.case_id == case_id).order_by(reviews.c.id)
    )
    case["assessments"] = fetch_all(connection, its_assessments, AssessmentEntry)
    case["history"] = fetch_all(connection, its_events, EventEntry)
    case["reviews"] = fetch_all(connection, its_reviews, ReviewEntry)
    return case
