"""The audit trail, which records who saw, decided and changed what.

It outlives the cases, so it holds none of their details.
"""

import getpass
import os
from contextlib import suppress
from datetime import datetime
from typing import TypedDict

from sqlalchemy import Connection, insert, select

from worker.db.database import fetch_all, now
from worker.db.tables import audit


class AuditRow(TypedDict):
    id: int
    at: datetime
    actor: str
    action: str
    case_id: str | None


def record(connection: Connection, actor: str, action: str, case_id: str | None = None) -> None:
    row = {"at": now(connection), "actor": actor, "action": action, "case_id": case_id}
    connection.execute(insert(audit), row)


def read(
    connection: Connection,
    limit: int,
    before: int | None = None,
    actor: str = "",
    case_id: str = "",
) -> list[AuditRow]:
    """Reads a page of the trail, newest first. `before` is the last id of the previous page."""
    query = select(audit).order_by(audit.c.id.desc()).limit(limit)
    if before:
        query = query.where(audit.c.id < before)
    if actor:
        query = query.where(audit.c.actor == actor)
    if case_id:
        query = query.where(audit.c.case_id == case_id)
    return fetch_all(connection, query, AuditRow)


def local_user() -> str:
    """Names the operating system's user as an actor. No account's name can contain the colon."""
    # A container's user often has no name.
    with suppress(KeyError, OSError):
        return f"local:{getpass.getuser()}"
    return f"local:{os.getuid()}"
