"""Which reader has which case. A claim lapses unless the reader's page keeps renewing it."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, delete, insert, or_, select, true, update

from worker.db.database import now
from worker.db.tables import cases, skips, worklist

_SKIPPED_FOR = timedelta(hours=8)
_CANDIDATES = 20


def claim_next(connection: Connection, reader: str, length: timedelta) -> str | None:
    """The top case that nobody else has, and that this reader has not passed over."""
    at = now(connection)
    skipped = select(skips.c.case_id).where(skips.c.reader == reader, skips.c.until > at)
    not_for_them = select(cases.c.case_id).where(
        cases.c.closed_at.is_(None), or_(~_free_for(reader, at), cases.c.opinion_for == reader)
    )
    query = select(worklist.c.case_id).where(
        worklist.c.case_id.not_in(skipped),
        worklist.c.case_id.not_in(not_for_them),
        or_(worklist.c.retake_due_at.is_(None), worklist.c.retake_due_at <= at),
    )
    while top := connection.scalars(query.order_by(worklist.c.rank).limit(_CANDIDATES)).all():
        for case_id in top:
            if claim(connection, case_id, reader, length):
                return str(case_id)
    return None


def claim(
    connection: Connection, case_id: str, reader: str, length: timedelta, *, force: bool = False
) -> bool:
    """Takes an open case that is free, or renews the reader's own claim."""
    at = now(connection)
    return bool(
        connection.execute(
            update(cases)
            .where(cases.c.case_id == case_id, cases.c.closed_at.is_(None))
            .where(true() if force else _free_for(reader, at))
            .values(claimed_by=reader, claimed_until=at + length)
        ).rowcount
    )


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
    at = now(connection)
    again = (skips.c.case_id == case_id) & (skips.c.reader == reader)
    connection.execute(delete(skips).where(again | (skips.c.until < at)))
    connection.execute(
        insert(skips).values(case_id=case_id, reader=reader, until=at + _SKIPPED_FOR)
    )


def _free_for(reader: str, at: datetime) -> ColumnElement[bool]:
    return or_(
        cases.c.claimed_by.is_(None), cases.c.claimed_by == reader, cases.c.claimed_until <= at
    )
