"""The feed of assessments and decisions, which a reader follows by cursor.

Ids are drawn before a commit, so a slow transaction's row can appear behind a cursor that has
passed it. Positions are therefore given afterwards, to committed rows, by one reader at a time.
"""

from sqlalchemy import Connection, bindparam, select, update

from worker.db import key_values
from worker.db.database import Entry, Lock, entries, lock
from worker.db.tables import cases, feed

_NUMBERED_AT_ONCE = 2000
# Kept apart from the rows, so that erasing the last one cannot hand its position out again.
_LAST_POSITION = "feed position"


def read_feed(
    connection: Connection, after: int, limit: int, sender: str | None
) -> tuple[list[Entry], int, bool]:
    """In a writing transaction. The entries, the next cursor, and whether more is ready now."""
    lock(connection, Lock.FEED)
    last = int(key_values.get(connection, _LAST_POSITION) or 0)
    unnumbered = select(feed.c.id).where(feed.c.position.is_(None)).order_by(feed.c.id)
    new = connection.scalars(unnumbered.limit(_NUMBERED_AT_ONCE)).all()
    if new:
        connection.execute(
            update(feed).where(feed.c.id == bindparam("row")),
            [{"row": row, "position": last + n} for n, row in enumerate(new, start=1)],
        )
        last += len(new)
        key_values.advance(connection, _LAST_POSITION, f"{last:020}")

    columns = (feed.c.position.label("cursor"), feed.c.case_id, feed.c.at, feed.c.event)
    query = select(*columns, feed.c.detail).where(feed.c.position > after)
    if sender:
        query = query.join(cases).where(cases.c.sender == sender)
    found = entries(connection, query.order_by(feed.c.position).limit(limit))
    full = len(found) == limit
    return found, found[-1]["cursor"] if full else last, full or len(new) == _NUMBERED_AT_ONCE
