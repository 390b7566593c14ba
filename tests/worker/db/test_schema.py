from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect, text

from worker.client import Client
from worker.db import tables
from worker.db.schema import migrate, open_database
from worker.errors import DatabaseError, SchemaError


def test_the_migrations_build_the_declared_schema(client):
    with client.service.database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, tables.metadata) == []
        assert context.get_current_revision() == tables.SCHEMA_REVISION
        view = [column["name"] for column in inspect(connection).get_columns("worklist")]
    assert view == [column.name for column in tables.worklist.c]


def test_migrating_again_changes_nothing(client):
    client.submit("A", b"x")
    assert migrate(client.service.database) is False
    assert len(client.worklist()) == 1


def test_postgres_is_migrated_only_on_request(empty_postgres):
    with pytest.raises(SchemaError, match="bcc-triage migrate"):
        Client(database_url=empty_postgres)


def test_first_users_of_one_sqlite_file_do_not_trip_each_other():
    def first_use(number):
        with Client() as client:
            return client.submit(str(number), b"x").outcome

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(first_use, range(4))) == ["new"] * 4


def test_a_database_from_a_newer_release_is_left_alone(client):
    client.service.database.write(
        lambda c: c.execute(text("UPDATE alembic_version SET version_num='9999'"))
    )
    with pytest.raises(SchemaError, match="newer release"):
        open_database(client.service.settings.database)


def test_a_database_error_quotes_no_row(client):
    client.submit("SECRET", b"x")
    with pytest.raises(DatabaseError) as caught:
        client.service.database.write(
            lambda c: c.execute(text("INSERT INTO jobs SELECT * FROM jobs"))
        )
    assert "SECRET" not in str(caught.value)


def test_a_frozen_process_cannot_hold_its_locks_for_ever(postgres_url):
    with Client(database_url=postgres_url) as client:
        setting = text("SHOW idle_in_transaction_session_timeout")
        assert (
            client.service.database.write(lambda connection: connection.scalar(setting)) == "1min"
        )
