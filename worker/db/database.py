"""Connections and transactions, which behave alike on Postgres and SQLite."""

import random
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from enum import IntEnum, auto
from pathlib import Path
from typing import Any, TypeVar, cast

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Executable,
    Insert,
    Table,
    create_engine,
    event,
    func,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, IntegrityError

from triage.errors import cause_of
from worker.errors import DatabaseError

_Result = TypeVar("_Result")
_Row = TypeVar("_Row", bound=Mapping[str, object])

_MAX_ATTEMPTS = 8
_DEADLOCK = "40P01"
_POSTGRES_DEFAULTS = {"connect_timeout": "5", "tcp_user_timeout": "30000", "keepalives_idle": "30"}


class Lock(IntEnum):
    """The keys of our Postgres advisory locks. The first three bytes spell "bcc"."""

    MIGRATION = 0x62_63_63_00
    IMAGES = auto()
    FEED = auto()
    MODELS = auto()
    LOGINS = auto()
    CLINICAL_SETTINGS = auto()


class Database:
    """A connection pool. Each process makes its own, because a pool must not cross a fork."""

    def __init__(self, url: URL) -> None:
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self._engine = _sqlite(url) if self.is_sqlite else _postgres(url)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._translating_errors(), self._engine.connect() as connection:
            yield connection

    def write(self, work: Callable[[Connection], _Result]) -> _Result:
        """Runs `work` in one transaction, which is retried from the start if it loses a race."""
        with self._translating_errors():
            for attempt in range(1, _MAX_ATTEMPTS):
                try:
                    return self._transact(work)
                except DBAPIError as error:
                    deadlock = getattr(error.orig, "sqlstate", None) == _DEADLOCK
                    if not (deadlock or isinstance(error, IntegrityError)):
                        raise
                time.sleep(random.uniform(0, 0.02 * attempt))
            return self._transact(work)

    def read(self, work: Callable[[Connection], _Result]) -> _Result:
        with self.reading() as connection:
            return work(connection)

    def close(self) -> None:
        self._engine.dispose()

    def _transact(self, work: Callable[[Connection], _Result]) -> _Result:
        with self._engine.connect() as connection, connection.begin():
            if self.is_sqlite:
                # SQLite ignores FOR UPDATE; taking its one write lock first does the same job.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                # A frozen process must not keep its row locks.
                connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '60s'")
            return work(connection)

    @contextmanager
    def _translating_errors(self) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            cause = cause_of(error.orig or error)
            raise DatabaseError(f"cannot use the database {self.name}: {cause}") from None


def now(connection: Connection) -> datetime:
    """Reads the database's clock, which is the only one that all the machines share."""
    if connection.dialect.name == "sqlite":
        return datetime.now(UTC)
    moment: datetime = connection.execute(select(func.clock_timestamp())).scalar_one()
    return moment.astimezone(UTC)


def fetch_all(connection: Connection, query: Executable, row_type: type[_Row]) -> list[_Row]:
    """Returns each row as a plain dict. `row_type` is the TypedDict that describes the columns."""
    return [cast(_Row, dict(row)) for row in connection.execute(query).mappings()]


def fetch_first(connection: Connection, query: Executable, row_type: type[_Row]) -> _Row | None:
    rows = fetch_all(connection, query, row_type)
    return rows[0] if rows else None


def insert_or_ignore(connection: Connection, table: Table) -> Insert:
    """Builds an insert that does nothing where a row with the same key exists."""
    dialect = sqlite if connection.dialect.name == "sqlite" else postgresql
    statement: Insert = dialect.insert(table).on_conflict_do_nothing()
    return statement


def lock(connection: Connection, which: Lock, *, shared: bool = False) -> None:
    """Takes an advisory lock, which is held until the transaction ends.

    SQLite needs none, because there each writer already excludes all the others.
    """
    if connection.dialect.name != "sqlite":
        take = func.pg_advisory_xact_lock_shared if shared else func.pg_advisory_xact_lock
        connection.execute(select(take(which.value)))


def _postgres(url: URL) -> Engine:
    url = url.set(query={**_POSTGRES_DEFAULTS, **url.query})
    return create_engine(url, pool_pre_ping=True, hide_parameters=True)


def _sqlite(url: URL) -> Engine:
    file = Path(url.database or "")
    try:
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not file.exists():
            file.touch(mode=0o600)
    except OSError as error:
        raise DatabaseError(f"cannot make the database {file}: {error.strerror}") from error
    engine = create_engine(
        url, connect_args={"timeout": 60, "isolation_level": None}, hide_parameters=True
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA secure_delete = ON")

    return engine
