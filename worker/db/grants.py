"""Postgres roles for a hospital's own tools."""

from typing import Any

from psycopg import sql
from sqlalchemy import Connection, text


def grant_worklist(connection: Connection, role: str, password: str) -> bool:
    """Lets a Postgres role read the `worklist` view. Returns True if the role had to be created."""
    driver: Any = connection.connection.driver_connection

    def execute(statement: sql.Composed) -> None:
        connection.exec_driver_sql(statement.as_string(driver).replace("%", "%%"))

    name = sql.Identifier(role)
    exists = connection.scalar(text("SELECT 1 FROM pg_roles WHERE rolname = :role"), {"role": role})
    if not exists:
        # The password is hashed here, so that the server's log never sees it.
        verifier = driver.pgconn.encrypt_password(password.encode(), role.encode()).decode()
        execute(sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}").format(name, verifier))
    execute(sql.SQL("GRANT SELECT ON worklist TO {}").format(name))
    return not exists
