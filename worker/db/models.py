"""Which model is the active one, and which run in shadow."""

from datetime import datetime
from enum import StrEnum
from typing import TypedDict

from sqlalchemy import Connection, delete, insert, select, update

from triage.colour.palette import Palette
from worker.db import audit
from worker.db.database import Lock, fetch_all, lock, now
from worker.db.tables import jobs, models
from worker.errors import ModelError


class Role(StrEnum):
    ACTIVE = "active"
    SHADOW = "shadow"
    RETIRED = "retired"


class ModelRow(TypedDict):
    version: str
    role: str
    since: datetime
    replaced: str | None
    """The version that was active before this one, which a rollback returns to."""


def serving(connection: Connection) -> dict[str, Role]:
    """Maps each version that is in use to its role, with the active one first."""
    query = select(models.c.version, models.c.role).where(models.c.role != Role.RETIRED)
    rows = connection.execute(query.order_by(models.c.role))
    return {version: Role(role) for version, role in rows}


def active_version(connection: Connection) -> str | None:
    query = select(models.c.version).where(models.c.role == Role.ACTIVE)
    version: str | None = connection.scalar(query)
    return version


def all_models(connection: Connection) -> list[ModelRow]:
    columns = (models.c.version, models.c.role, models.c.since, models.c.replaced)
    return fetch_all(connection, select(*columns).order_by(models.c.since), ModelRow)


def palette_of(connection: Connection, version: str) -> Palette:
    query = select(models.c.palette).where(models.c.version == version)
    return Palette.model_validate(connection.scalar(query))


def register(connection: Connection, version: str, palette: Palette) -> None:
    """Adds a new model as retired. Its bundle must be in the image store already."""
    lock(connection, Lock.MODELS)
    if not connection.scalar(select(models.c.role).where(models.c.version == version)):
        row = {"version": version, "role": Role.RETIRED, "palette": palette.model_dump()}
        connection.execute(insert(models).values(**row, since=now(connection)))


def activate_if_first(connection: Connection, version: str, palette: Palette) -> None:
    register(connection, version, palette)
    if active_version(connection) is None:
        set_role(connection, version, Role.ACTIVE, "the first worker")


def set_role(connection: Connection, version: str, role: Role, actor: str) -> None:
    """Changes a model's role. Making it active retires the model that was active.

    The active model's jobs name no version, so they follow a promotion without being changed.
    """
    lock(connection, Lock.MODELS)
    active = active_version(connection)
    at = now(connection)
    if version == active:
        if role is Role.ACTIVE:
            return
        raise ModelError(f"model {version} is the active one; promote another first")
    values: dict[str, object] = {"role": role, "since": at}
    if role is Role.ACTIVE:
        retire = update(models).where(models.c.version == active)
        connection.execute(retire.values(role=Role.RETIRED, since=at))
        values["replaced"] = active
    result = connection.execute(update(models).where(models.c.version == version), values)
    if not result.rowcount:
        raise ModelError(f"there is no model {version!r}; `bcc-triage models` lists them")
    if role is not Role.SHADOW:
        connection.execute(delete(jobs).where(jobs.c.shadow == version))
    audit.record(connection, actor, f"made model {version} {role}")


def predecessor(connection: Connection) -> str:
    query = select(models.c.replaced).where(models.c.role == Role.ACTIVE)
    earlier = connection.scalar(query)
    if not earlier:
        raise ModelError("the active model replaced no other, so there is none to go back to")
    return str(earlier)


def roll_back(connection: Connection, actor: str) -> str:
    """Makes the active model's predecessor active again, and returns its version."""
    lock(connection, Lock.MODELS)
    earlier = predecessor(connection)
    is_earlier = models.c.version == earlier
    its_predecessor = connection.scalar(select(models.c.replaced).where(is_earlier))
    set_role(connection, earlier, Role.ACTIVE, actor)
    # It keeps its own predecessor, so that a second rollback goes further back.
    connection.execute(update(models).where(is_earlier).values(replaced=its_predecessor))
    return earlier
