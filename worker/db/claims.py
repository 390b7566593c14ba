"""Claims, which say who is reading a case. One lapses unless the reader's page renews it."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, delete, insert, or_, select, true, update

from worker.db.database import now
from worker.db.tables import cases, skips, worklist

_SKIPPED_FOR = timedelta(hours=8)
_CANDIDATES = 20


def claim_next(connection: Connection, reader: str, length: timedelta) -> str | None:
    """Claims the top case that this reader may take, and returns its id.

    It passes over cases that a colleague has claimed, that this reader has skipped or asked a
    second opinion on, and that wait for a retake which is not yet overdue.
    """
    at = now(connection)
    skipped = select(skips.c.case_id).where(skips.c.reader == reader, skips.c.until > at)
    for_others = select(cases.c.case_id).where(
        cases.c.closed_at.is_(None), or_(~_free_for(reader, at), cases.c.opinion_for == reader)
    )
    top_cases = (
        select(worklist.c.case_id)
        .where(worklist.c.case_id.not_in(skipped), worklist.c.case_id.not_in(for_others))
        .where(or_(worklist.c.retake_due_at.is_(None), worklist.c.retake_due_at <= at))
        .order_by(worklist.c.rank)
        .limit(_CANDIDATES)
    )
    # A colleague may claim a candidate between the query and our update, so each is tried in turn.
    while True:
        candidates = connection.scalars(top_cases).all()
        if not candidates:
            return None
        for case_id in candidates:
            if claim(connection, case_id, reader, length):
                return str(case_id)


def claim(
    connection: Connection, case_id: str, reader: str, length: timedelta, *, force: bool = False
) -> bool:
    """Claims an open case or renews the claim, and returns whether that succeeded.

    With `force`, it takes the case over from a colleague.
    """
    at = now(connection)
    result = connection.execute(
        update(cases)
        .where(cases.c.case_id == case_id, cases.c.closed_at.is_(None))
        .where(true() if force else _free_for(reader, at))
        .values(claimed_by=reader, claimed_until=at + length)
    )
    return bool(result.rowcount)


def holder(connection: Connection, case_id: str) -> str | None:
    held = (cases.c.case_id == case_id) & (cases.c.claimed_until > now(connection))
    name: str | None = connection.scalar(select(cases.c.claimed_by).where(held))
    return name


def release(connection: Connection, case_id: str, reader: str) -> None:
    theirs = (cases.c.case_id == case_id) & (cases.c.claimed_by == reader)
    connection.execute(update(cases).where(theirs).values(claimed_by=None, claimed_until=None))


def release_from_anyone(connection: Connection, case_id: str) -> None:
    this_case = cases.c.case_id == case_id
    connection.execute(update(cases).where(this_case).values(claimed_by=None, claimed_until=None))


def skip(connection: Connection, case_id: str, reader: str) -> None:
    """Keeps `claim_next` from offering the case to this reader for a while."""
    at = now(connection)
    is_replaced = (skips.c.case_id == case_id) & (skips.c.reader == reader)
    has_expired = skips.c.until < at
    connection.execute(delete(skips).where(is_replaced | has_expired))
    row = {"case_id": case_id, "reader": reader, "until": at + _SKIPPED_FOR}
    connection.execute(insert(skips), row)


def _free_for(reader: str, at: datetime) -> ColumnElement[bool]:
    return or_(
        cases.c.claimed_by.is_(None), cases.c.claimed_by == reader, cases.c.claimed_until <= at
    )
