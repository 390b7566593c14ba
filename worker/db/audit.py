"""Who saw, decided and changed what. It outlives the cases, so it holds none of their details."""

import getpass
import os
from contextlib import suppress

from sqlalchemy import Connection, insert, select

from worker.db.database import Entry, entries, now
from worker.db.tables import audit


def record(connection: Connection, actor: str, action: str, case_id: str | None = None) -> None:
    row = {"at": now(connection), "actor": actor, "action": action, "case_id": case_id}
    connection.execute(insert(audit), row)


def read(
    connection: Connection,
    limit: int,
    before: int | None = None,
    actor: str = "",
    case_id: str = "",
) -> list[Entry]:
    """The newest first."""
    query = select(audit).order_by(audit.c.id.desc()).limit(limit)
    if before:
        query = query.where(audit.c.id < before)
    if actor:
        query = query.where(audit.c.actor == actor)
    if case_id:
        query = query.where(audit.c.case_id == case_id)
    return entries(connection, query)


def local_user() -> str:
    """For the audit trail. The colon sets it apart from any account's name."""
    # A container's user often has no name.
    with suppress(KeyError, OSError):
        return f"local:{getpass.getuser()}"
    return f"local:{os.getuid()}"
