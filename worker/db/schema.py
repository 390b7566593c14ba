"""Opening a database at the right schema, and bringing one to it."""

import fcntl
from pathlib import Path

from sqlalchemy import URL, Connection, inspect, text

from worker.db.database import Database, Lock, lock
from worker.db.tables import SCHEMA_REVISION
from worker.errors import SchemaError


def open_database(url: URL) -> Database:
    """SQLite is migrated as needed. A shared database changes only when its keeper says so."""
    database = Database(url)
    with database.reading() as connection:
        current = _revision(connection) == SCHEMA_REVISION
    if not current:
        if not database.is_sqlite:
            database.close()
            raise SchemaError(f"{database.name} is not up to date; run `bcc-triage migrate`")
        migrate(database)
    return database


def migrate(database: Database) -> bool:
    """Whether anything had to change. Several may run at once."""
    from alembic import command, config  # a third of a second that most commands can do without

    def upgrade(connection: Connection) -> bool:
        lock(connection, Lock.MIGRATION)
        before = _revision(connection)
        settings = config.Config(attributes={"connection": connection})
        scripts = str(_migrations_folder()).replace("%", "%%")
        settings.set_main_option("script_location", scripts)
        command.upgrade(settings, "head")
        return before != SCHEMA_REVISION

    if not database.is_sqlite:
        return database.write(upgrade)
    # The switch to WAL fails at once, without waiting, if another process is making it too.
    with (
        database.reading() as connection,
        open(f"{connection.engine.url.database}.lock", "a") as file,
    ):
        fcntl.flock(file, fcntl.LOCK_EX)  # until the file is closed
        connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        return database.write(upgrade)


def _migrations_folder() -> Path:
    """The wheel keeps it inside `worker`, where no other package's `migrations` can replace it."""
    package = Path(__file__).parents[1]
    in_the_wheel = package / "migrations"
    return in_the_wheel if in_the_wheel.is_dir() else package.parent / "migrations"


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision and revision > SCHEMA_REVISION:
        raise SchemaError("the database is from a newer release; upgrade bcc-triage")
    return revision
