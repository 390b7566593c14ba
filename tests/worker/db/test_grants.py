import psycopg
import pytest
from sqlalchemy import make_url

from tests.builders import invoke
from worker.client import Client


def test_a_granted_role_reads_the_worklist_and_nothing_else(postgres_url):
    with Client(database_url=postgres_url) as client:
        client.submit("A", b"x")
    role = 'ward "7" 100%'
    password = invoke("grant", role, TRIAGE_DATABASE_URL=postgres_url).stdout.strip()
    url = make_url(postgres_url)
    login = {"host": url.host, "port": url.port, "dbname": url.database}
    with psycopg.connect(**login, user=role, password=password, autocommit=True) as connection:
        assert connection.execute("SELECT case_id FROM worklist").fetchall() == [("A",)]
        for statement in ("SELECT * FROM accounts", "SELECT * FROM cases", "DELETE FROM jobs"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                connection.execute(statement)
