"""The rows that the pages list: the worklist, filtered and paged, and a patient's other lesions."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, NotRequired, TypedDict

from sqlalchemy import ColumnElement, Connection, Select, func, null, or_, select, true

from triage.priority import Priority
from worker.cases import ImageNote
from worker.db.database import fetch_all, now
from worker.db.tables import cases, latest_review, next_due, reviews, worklist

PAGE = 50

_OPEN = cases.c.closed_at.is_(None)
_SEARCHED = ("case_id", "patient_id", "site", "note", "reason", "referrer", "suspected_diagnosis")


class CaseRow(TypedDict):
    """What a list on a page shows of one case."""

    case_id: str
    priority: str
    due_at: datetime
    reason: str
    status: str
    image_notes: list[ImageNote]
    patient_id: str | None
    age: int | None
    sex: str | None
    site: str | None
    claimed_by: str | None
    claimed_until: datetime | None
    opinion_for: str | None
    retake_due_at: datetime | None
    second_look: str | None
    closed_at: datetime | None
    referred_at: datetime
    histology: str | None
    diagnosis: str | None
    """This and `action` are from the latest review."""
    action: str | None
    rank: NotRequired[int | None]
    """Only `read_page` gives it. It is None in the views of closed cases."""


_CASE_COLUMNS = [cases.c[name] for name in CaseRow.__annotations__ if name in cases.c]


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
    """Counts the open cases of each priority, and the cases in each view but `closed`."""
    conditions: dict[str, ColumnElement[bool]] = {}
    for priority in Priority:
        conditions[priority] = cases.c.priority == priority
    for view, condition in _open_views(connection).items():
        conditions[view] = condition
    columns = [func.count().filter(condition) for condition in conditions.values()]
    row = connection.execute(select(*columns).where(_OPEN)).one()

    totals = dict(zip(conditions, row, strict=True))
    second_looks = select(func.count()).where(cases.c.second_look.is_not(None))
    totals[View.SECOND_LOOK] = connection.scalar(second_looks) or 0
    return totals


def read_page(connection: Connection, filters: Filters) -> tuple[list[CaseRow], bool]:
    """Returns one page's rows, and whether there is a further page."""
    offset = (filters.page - 1) * PAGE
    ranked = _ids_and_ranks(connection, filters).limit(PAGE + 1).offset(offset)
    ranks = dict(connection.execute(ranked).all())
    rows = {row["case_id"]: row for row in _rows(connection, cases.c.case_id.in_(ranks))}
    page = []
    for case_id, rank in ranks.items():
        if case_id in rows:  # unless it has just been erased
            rows[case_id]["rank"] = rank
            page.append(rows[case_id])
    return page[:PAGE], len(ranks) > PAGE


def read_case_and_others(
    connection: Connection, case_id: str, patient_id: str | None
) -> list[CaseRow]:
    """Returns this case's row, followed by those of its patient's other cases, latest first."""
    rows = _rows(connection, cases.c.case_id == case_id)
    if patient_id:
        rows += _rows(connection, (cases.c.patient_id == patient_id) & (cases.c.case_id != case_id))
    return rows


def closed_matches(connection: Connection, search: str) -> int:
    return connection.scalar(select(func.count()).where(~_OPEN, _has_id(search))) or 0


def _ids_and_ranks(connection: Connection, filters: Filters) -> Select[Any, Any]:
    """Builds the query for the cases that pass the filters, in their view's order."""
    conditions = _conditions(filters)
    unranked = select(cases.c.case_id, null())
    if filters.view is View.CLOSED:
        closed = unranked.where(cases.c.closed_at.is_not(None), *conditions)
        return closed.order_by(cases.c.closed_at.desc())
    if filters.view is View.SECOND_LOOK:
        flagged = unranked.where(cases.c.second_look.is_not(None), *conditions)
        return flagged.order_by(cases.c.priority_order, cases.c.danger.desc(), cases.c.arrival)

    ranked = select(worklist.c.case_id, worklist.c.rank).order_by(worklist.c.rank)
    if filters.view is View.OPEN and not conditions:
        return ranked
    is_in_view = _open_views(connection)[filters.view]
    matching = select(cases.c.case_id).where(_OPEN, is_in_view, *conditions)
    return ranked.where(worklist.c.case_id.in_(matching))


def _conditions(filters: Filters) -> list[ColumnElement[bool]]:
    conditions = []
    if filters.priority:
        conditions.append(cases.c.priority == filters.priority)
    if filters.view is not View.CLOSED:
        for word in filters.search.split():
            matches = [cases.c[name].icontains(word, autoescape=True) for name in _SEARCHED]
            conditions.append(or_(*matches))
    elif filters.search:
        # Closed cases are too many to scan, so they are found by whole ids, through an index.
        conditions.append(_has_id(filters.search))
    return conditions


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


def _rows(connection: Connection, condition: ColumnElement[bool]) -> list[CaseRow]:
    query = (
        select(*_CASE_COLUMNS, reviews.c.diagnosis, reviews.c.action)
        .select_from(cases.outerjoin(reviews, latest_review))
        .where(condition)
        .order_by(cases.c.referred_at.desc())
        .limit(PAGE + 1)
    )
    return fetch_all(connection, query, CaseRow)
