"""Reading the worklist, and one case with its history."""

from typing import Any

from sqlalchemy import Connection, Executable, select

from worker.errors import UnknownCaseError
from worker.store.tables import (
    assessments,
    cases,
    current_assessment,
    events,
    listed_columns,
    worklist,
)

Entry = dict[str, Any]


def read_worklist(connection: Connection, limit: int | None = None) -> list[Entry]:
    return _entries(connection, select(worklist).order_by(worklist.c.rank).limit(limit))


def read_case(connection: Connection, case_id: str) -> Entry:
    """Its worklist entry, whose rank is None once it is closed, its assessments and its events."""
    rank = select(worklist.c.rank).where(worklist.c.case_id == case_id).scalar_subquery()
    found = _entries(
        connection,
        select(rank.label("rank"), *listed_columns, cases.c.closed_at)
        .select_from(cases.outerjoin(assessments, current_assessment))
        .where(cases.c.case_id == case_id),
    )
    if not found:
        raise UnknownCaseError(f"there is no case {case_id!r}")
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
        "assessments": _entries(connection, past),
        "history": _entries(connection, history),
    }


def _entries(connection: Connection, query: Executable) -> list[Entry]:
    return [dict(row) for row in connection.execute(query).mappings()]
