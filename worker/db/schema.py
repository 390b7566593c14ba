"""Opening a database whose schema is up to date, and migrating one whose schema is not."""

import fcntl
from pathlib import Path

from sqlalchemy import URL, Connection, inspect, text

from worker.db.database import Database, Lock, lock
from worker.db.tables import SCHEMA_REVISION
from worker.errors import SchemaError


def open_database(url: URL) -> Database:
    """Opens the database. SQLite is migrated as needed, but Postgres only by `migrate`."""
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
    """Brings the schema up to date, and returns whether it changed. Several may run at once."""
    # Importing Alembic takes a third of a second, which most commands can do without.
    from alembic import command, config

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
    """Finds the migrations, which are inside `worker` in the wheel and beside it in a clone."""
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
