"""Key-value pairs, which every process that uses the database shares."""

from sqlalchemy import Connection, select, update

from worker.db.database import insert_or_ignore
from worker.db.tables import key_values


def get(connection: Connection, name: str) -> str | None:
    query = select(key_values.c.value).where(key_values.c.name == name)
    value: str | None = connection.scalar(query)
    return value


def get_or_set(connection: Connection, name: str, value: str) -> str:
    """Stores `value` unless the name has one already, and returns whichever is now stored."""
    connection.execute(insert_or_ignore(connection, key_values).values(name=name, value=value))
    return get(connection, name) or value


def set_if_greater(connection: Connection, name: str, value: str) -> bool:
    """Stores `value` if it sorts after the stored one, and returns whether it did.

    If several callers offer the same value at once, exactly one of them gets True.
    """
    get_or_set(connection, name, "")
    later = (
        update(key_values)
        .where(key_values.c.name == name, key_values.c.value < value)
        .values(value=value)
    )
    return bool(connection.execute(later).rowcount)
