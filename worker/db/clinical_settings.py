"""Every change that was ever made to the clinical settings. Rows are only added."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, insert, select

from worker.db.database import now
from worker.db.tables import clinical_settings


class Change(NamedTuple):
    version: int
    at: datetime
    actor: str
    by_hand: bool
    """False if it was taken from a process's environment."""
    settings: Mapping[str, object]
    """The new values, as JSON holds them. None is a return to the default."""


def load_changes(connection: Connection) -> list[Change]:
    """The oldest first."""
    rows = connection.execute(select(clinical_settings).order_by(clinical_settings.c.version))
    return [Change(**row) for row in rows.mappings()]


def add_change(
    connection: Connection, settings: Mapping[str, object], actor: str, *, by_hand: bool
) -> None:
    row = {"at": now(connection), "actor": actor, "by_hand": by_hand, "settings": settings}
    connection.execute(insert(clinical_settings), row)
