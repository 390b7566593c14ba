"""Postgres roles for a hospital's own tools."""

from typing import Any

from psycopg import sql
from sqlalchemy import Connection, text


def grant_worklist(connection: Connection, role: str, password: str) -> bool:
    """Lets a Postgres role read the `worklist` view and nothing else. True if it had to be made."""
    driver: Any = connection.connection.driver_connection
    name = sql.Identifier(role)
    known = connection.scalar(text("SELECT 1 FROM pg_roles WHERE rolname = :role"), {"role": role})
    statements = [sql.SQL("GRANT SELECT ON worklist TO {}").format(name)]
    if not known:
        # Hashed here, so that the server's log never sees the password.
        verifier = driver.pgconn.encrypt_password(password.encode(), role.encode()).decode()
        statements.insert(0, sql.SQL("CREATE ROLE {} LOGIN PASSWORD {}").format(name, verifier))
    for statement in statements:
        connection.exec_driver_sql(statement.as_string(driver).replace("%", "%%"))
    return not known
