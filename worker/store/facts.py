"""Single values that all of a database's processes share."""

from sqlalchemy import Connection, select, update

from worker.store.database import insert_or_ignore
from worker.store.tables import facts


def get(connection: Connection, name: str) -> str | None:
    value: str | None = connection.scalar(select(facts.c.value).where(facts.c.name == name))
    return value


def settle(connection: Connection, name: str, value: str) -> str:
    """Returns the value that the first caller gave."""
    connection.execute(insert_or_ignore(connection, facts).values(name=name, value=value))
    return get(connection, name) or value


def advance(connection: Connection, name: str, value: str) -> bool:
    """Stores `value` if it sorts after the one that is there. Of callers at once, one gets True."""
    settle(connection, name, "")
    later = update(facts).where(facts.c.name == name, facts.c.value < value).values(value=value)
    return bool(connection.execute(later).rowcount)
