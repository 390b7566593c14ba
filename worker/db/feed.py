"""The feed of assessments and decisions, which an intake system follows with a cursor.

A row's id is drawn before its commit, so a slow transaction's row could appear behind a cursor
that has already passed that id. The cursor therefore counts positions instead. They are given
only to committed rows, by one request at a time.
"""

from datetime import datetime
from typing import TypedDict

from sqlalchemy import Connection, bindparam, select, update

from worker.db import key_values
from worker.db.database import Lock, fetch_all, lock
from worker.db.entries import EventDetail
from worker.db.tables import cases, feed

_NUMBERED_AT_ONCE = 2000
# It is kept apart from the rows, so that erasing the last row cannot free its position for reuse.
_LAST_POSITION = "feed position"


class FeedEvent(TypedDict):
    cursor: int
    case_id: str
    at: datetime
    event: str
    detail: EventDetail


class FeedPage(TypedDict):
    events: list[FeedEvent]
    cursor: int
    """Where the next page starts."""
    more: bool
    """Whether another page may be ready now."""


def read_feed(connection: Connection, after: int, limit: int, sender: str | None) -> FeedPage:
    """Reads the events after a cursor. It numbers new rows first, so it needs a transaction."""
    lock(connection, Lock.FEED)
    last_position, more_to_number = _number_new_rows(connection)

    query = (
        select(feed.c.position.label("cursor"), feed.c.case_id, feed.c.at)
        .add_columns(feed.c.event, feed.c.detail)
        .where(feed.c.position > after)
    )
    if sender:
        query = query.join(cases).where(cases.c.sender == sender)
    events = fetch_all(connection, query.order_by(feed.c.position).limit(limit), FeedEvent)
    if len(events) == limit:
        return FeedPage(events=events, cursor=events[-1]["cursor"], more=True)
    return FeedPage(events=events, cursor=last_position, more=more_to_number)


def _number_new_rows(connection: Connection) -> tuple[int, bool]:
    """Returns the last position that has been given, and whether rows may still lack one."""
    last_position = int(key_values.get(connection, _LAST_POSITION) or 0)
    unnumbered = select(feed.c.id).where(feed.c.position.is_(None)).order_by(feed.c.id)
    row_ids = connection.scalars(unnumbered.limit(_NUMBERED_AT_ONCE)).all()
    if row_ids:
        numbered = enumerate(row_ids, start=last_position + 1)
        connection.execute(
            update(feed).where(feed.c.id == bindparam("row_id")),
            [{"row_id": row_id, "position": position} for position, row_id in numbered],
        )
        last_position += len(row_ids)
        # Values are compared as text, hence the leading zeros.
        key_values.set_if_greater(connection, _LAST_POSITION, f"{last_position:020}")
    return last_position, len(row_ids) == _NUMBERED_AT_ONCE
