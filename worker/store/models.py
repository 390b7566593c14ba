"""Which model is the active one."""

from sqlalchemy import Connection, insert, select, update

from worker.store.database import now
from worker.store.tables import models


def active_version(connection: Connection) -> str | None:
    version: str | None = connection.scalar(select(models.c.version).where(models.c.active))
    return version


def activate_if_first(connection: Connection, version: str) -> str:
    """Returns the active version. Of two first workers, the unique index makes one try again."""
    if active := active_version(connection):
        return active
    connection.execute(
        insert(models).values(version=version, active=True, activated_at=now(connection))
    )
    return version


def activate(connection: Connection, version: str) -> None:
    connection.execute(update(models).where(models.c.active).values(active=False))
    values = {"active": True, "activated_at": now(connection)}
    if not connection.execute(update(models).where(models.c.version == version), values).rowcount:
        connection.execute(insert(models).values(version=version, **values))
