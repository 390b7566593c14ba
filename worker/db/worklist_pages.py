"""What the pages list: the worklist filtered and paged, and a patient's other lesions."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, func, null, or_, select, true

from triage.priority import Priority
from worker.db.database import Entry, entries, now
from worker.db.tables import cases, latest_review, next_due, reviews, worklist

PAGE = 50

_OPEN = cases.c.closed_at.is_(None)
_SEARCHED = ("case_id", "patient_id", "site", "note", "reason", "referrer", "suspected_diagnosis")
_ROW = [
    cases.c[name]
    for name in (
        *("case_id", "priority", "due_at", "reason", "status", "image_notes", "patient_id"),
        *("age", "sex", "site", "claimed_by", "claimed_until", "opinion_for", "retake_due_at"),
        *("second_look", "closed_at", "referred_at"),
    )
]


class View(StrEnum):
    OPEN = "open"
    OVERDUE = "overdue"
    RETAKE = "retake"
    SECOND_OPINION = "second_opinion"
    SECOND_LOOK = "second_look"
    CLOSED = "closed"


@dataclass(frozen=True)
class Filters:
    view: View = View.OPEN
    priority: Priority | None = None
    search: str = ""
    page: int = 1


def counts(connection: Connection) -> dict[str, int]:
    """For each priority among open cases, and each view but the closed ones."""
    views = _open_views(connection)
    tests = {str(p): cases.c.priority == p for p in Priority} | {
        str(v): t for v, t in views.items()
    }
    row = connection.execute(select(*map(func.count().filter, tests.values())).where(_OPEN)).one()
    flagged = connection.scalar(select(func.count()).where(cases.c.second_look.is_not(None)))
    return dict(zip(tests, row, strict=True)) | {View.SECOND_LOOK: flagged or 0}


def read_page(connection: Connection, filters: Filters) -> tuple[list[Entry], bool]:
    """Its rows, and whether there is a further page."""
    ranked = _matching(connection, filters).limit(PAGE + 1).offset((filters.page - 1) * PAGE)
    ranks = dict(connection.execute(ranked).all())
    rows = {row["case_id"]: row for row in _rows(connection, cases.c.case_id.in_(ranks))}
    page = [rows[case_id] | {"rank": rank} for case_id, rank in ranks.items() if case_id in rows]
    return page[:PAGE], len(ranks) > PAGE


def read_rows(connection: Connection, case_id: str, patient_id: str | None) -> list[Entry]:
    """This case, and then its patient's latest others."""
    others = (cases.c.patient_id == patient_id) & (cases.c.case_id != case_id)
    own = _rows(connection, cases.c.case_id == case_id)
    return own + (_rows(connection, others) if patient_id else [])


def closed_matches(connection: Connection, search: str) -> int:
    return connection.scalar(select(func.count()).where(~_OPEN, _has_id(search))) or 0


def _matching(connection: Connection, filters: Filters) -> Select[Any, Any]:
    wanted = [cases.c.priority == filters.priority] if filters.priority else []
    if filters.view is View.CLOSED:
        # The archive is searched by whole ids, which an index can find.
        wanted += [_has_id(filters.search)] if filters.search else []
        query = select(cases.c.case_id, null()).where(cases.c.closed_at.is_not(None), *wanted)
        return query.order_by(cases.c.closed_at.desc())
    for word in filters.search.split():
        texts = (cases.c[name] for name in _SEARCHED)
        wanted.append(or_(*(text.icontains(word, autoescape=True) for text in texts)))
    if filters.view is View.SECOND_LOOK:
        query = select(cases.c.case_id, null()).where(cases.c.second_look.is_not(None), *wanted)
        return query.order_by(cases.c.priority_order, cases.c.danger.desc(), cases.c.arrival)
    query = select(worklist.c.case_id, worklist.c.rank).order_by(worklist.c.rank)
    if not wanted and filters.view is View.OPEN:
        return query
    chosen = select(cases.c.case_id).where(_OPEN, _open_views(connection)[filters.view], *wanted)
    return query.where(worklist.c.case_id.in_(chosen))


def _open_views(connection: Connection) -> dict[View, ColumnElement[bool]]:
    return {
        View.OPEN: true(),
        View.OVERDUE: next_due < now(connection),
        View.RETAKE: cases.c.retake_due_at.is_not(None),
        View.SECOND_OPINION: cases.c.opinion_for.is_not(None),
    }


def _has_id(search: str) -> ColumnElement[bool]:
    typed = {search, search.upper(), search.lower()}
    return cases.c.case_id.in_(typed) | cases.c.patient_id.in_(typed)


def _rows(connection: Connection, condition: ColumnElement[bool]) -> list[Entry]:
    query = (
        select(*_ROW, cases.c.histology, reviews.c.diagnosis, reviews.c.action)
        .select_from(cases.outerjoin(reviews, latest_review))
        .where(condition)
    )
    return entries(connection, query.order_by(cases.c.referred_at.desc()).limit(PAGE + 1))
