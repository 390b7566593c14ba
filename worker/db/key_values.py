"""Single values that all of a database's processes share."""

from sqlalchemy import Connection, select, update

from worker.db.database import insert_or_ignore
from worker.db.tables import key_values


def get(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(
        select(key_values.c.value).where(key_values.c.name == name)
    )
    return value


def settle(connection: Connection, name: str, value: str) -> str:
    """Returns the value that the first caller gave."""
    connection.execute(insert_or_ignore(connection, key_values).values(name=name, value=value))
    return get(connection, name) or value


def advance(connection: Connection, name: str, value: str) -> bool:
    """Stores `value` if it sorts after the one that is there. Of callers at once, one gets True."""
    settle(connection, name, "")
    later = (
        update(key_values)
        .where(key_values.c.name == name, key_values.c.value < value)
        .values(value=value)
    )
    return bool(connection.execute(later).rowcount)
