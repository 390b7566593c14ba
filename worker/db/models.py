"""Which model is the active one, and which run in shadow."""

from enum import StrEnum

from sqlalchemy import Connection, delete, insert, select, update

from triage.colour.palette import Palette
from worker.db import audit
from worker.db.database import Entry, Lock, entries, lock, now
from worker.db.tables import jobs, models
from worker.errors import ModelError


class Role(StrEnum):
    ACTIVE = "active"
    SHADOW = "shadow"
    RETIRED = "retired"


def serving(connection: Connection) -> dict[str, Role]:
    """The active model, and then the shadows."""
    query = select(models.c.version, models.c.role).where(models.c.role != Role.RETIRED)
    return {v: Role(role) for v, role in connection.execute(query.order_by(models.c.role))}


def active_version(connection: Connection) -> str | None:
    query = select(models.c.version).where(models.c.role == Role.ACTIVE)
    version: str | None = connection.scalar(query)
    return version


def all_models(connection: Connection) -> list[Entry]:
    columns = (models.c.version, models.c.role, models.c.since, models.c.replaced)
    return entries(connection, select(*columns).order_by(models.c.since))


def palette_of(connection: Connection, version: str) -> Palette:
    query = select(models.c.palette).where(models.c.version == version)
    return Palette.model_validate(connection.scalar(query))


def register(connection: Connection, version: str, palette: Palette) -> None:
    """Its bundle must be in the store already."""
    lock(connection, Lock.MODELS)
    if not connection.scalar(select(models.c.role).where(models.c.version == version)):
        row = {"version": version, "role": Role.RETIRED, "palette": palette.model_dump()}
        connection.execute(insert(models).values(**row, since=now(connection)))


def activate_if_first(connection: Connection, version: str, palette: Palette) -> None:
    register(connection, version, palette)
    if active_version(connection) is None:
        set_role(connection, version, Role.ACTIVE, "the first worker")


def set_role(connection: Connection, version: str, role: Role, actor: str) -> None:
    """Waiting jobs name no model, so they follow a promotion by themselves."""
    lock(connection, Lock.MODELS)
    before, at = active_version(connection), now(connection)
    if version == before:
        if role is Role.ACTIVE:
            return
        raise ModelError(f"model {version} is the active one; promote another first")
    values: dict[str, object] = {"role": role, "since": at}
    if role is Role.ACTIVE:
        retire = update(models).where(models.c.version == before)
        connection.execute(retire.values(role=Role.RETIRED, since=at))
        values["replaced"] = before
    if not connection.execute(update(models).where(models.c.version == version), values).rowcount:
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
    """Returns the version that is active again. It keeps its own predecessor."""
    lock(connection, Lock.MODELS)
    earlier = predecessor(connection)
    own = models.c.version == earlier
    before_that = connection.scalar(select(models.c.replaced).where(own))
    set_role(connection, earlier, Role.ACTIVE, actor)
    connection.execute(update(models).where(own).values(replaced=before_that))
    return earlier
