"""Who saw, decided and changed what. It outlives the cases, so it holds none of their details."""

from sqlalchemy import Connection, insert, select

from worker.store.database import now
from worker.store.tables import audit
from worker.store.worklist import Entry, entries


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
