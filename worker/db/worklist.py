"""Reading the worklist, and one case with its history."""

from sqlalchemy import Connection, select

from worker.db.database import Entry, entries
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

_BEYOND_THE_LIST = [
    cases.c[name]
    for name in ("assessed_revision", "closed_at", "second_look", "histology", "sender")
]
_REVIEW = [
    reviews.c[name]
    for name in (
        "id",
        "at",
        "reader",
        "revision",
        "diagnosis",
        "action",
        "reply",
        "patterns",
        "corrects",
    )
]


def read_worklist(
    connection: Connection, limit: int | None = None, offset: int = 0, sender: str | None = None
) -> list[Entry]:
    query = select(worklist.c.rank, worklist.c.case_id).order_by(worklist.c.rank)
    if sender:
        theirs = select(cases.c.case_id).where(
            cases.c.sender == sender, cases.c.closed_at.is_(None)
        )
        query = query.where(worklist.c.case_id.in_(theirs))
    # Ranked first and filled in afterwards, so that a page does not sort every case's findings.
    page = query.limit(limit).offset(offset or None).subquery()
    return entries(
        connection,
        select(page.c.rank, *listed_columns)
        .join_from(page, cases, cases.c.case_id == page.c.case_id)
        .outerjoin(assessments, current_assessment)
        .order_by(page.c.rank),
    )


def read_second_looks(connection: Connection) -> list[Entry]:
    """Cases that were dealt with, and that a newer model or histology has put in doubt."""
    query = select(cases.c.case_id, cases.c.second_look).where(cases.c.second_look.is_not(None))
    return entries(connection, query.order_by(cases.c.priority_order, cases.c.danger.desc()))


def read_case(connection: Connection, case_id: str) -> Entry:
    """Its worklist entry, whose rank is None once it is closed, and all that has happened to it."""
    rank = select(worklist.c.rank).where(worklist.c.case_id == case_id).scalar_subquery()
    found = entries(
        connection,
        select(rank.label("rank"), *listed_columns, *_BEYOND_THE_LIST)
        .select_from(cases.outerjoin(assessments, current_assessment))
        .where(cases.c.case_id == case_id),
    )
    if not found:
        raise UnknownCaseError(case_id)
    past = (
        select(*(column for column in assessments.c if column.name != "case_id"))
        .where(assessments.c.case_id == case_id)
        .order_by(assessments.c.assessed_at)
    )
    history = (
        select(events.c.at, events.c.event, events.c.detail)
        .where(events.c.case_id == case_id)
        .order_by(events.c.id)
    )
    return found[0] | {
        "assessments": entries(connection, past),
        "history": entries(connection, history),
        "reviews": entries(
            connection, select(*_REVIEW).where(reviews.c.case_id == case_id).order_by(reviews.c.id)
        ),
    }
