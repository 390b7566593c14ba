"""Accounts, their tokens, and failed logins."""

from collections.abc import Mapping
from datetime import timedelta

from sqlalchemy import Connection, Row, delete, func, insert, or_, select, update

from worker.db.database import Entry, Lock, entries, insert_or_ignore, lock, now
from worker.db.tables import accounts, login_attempts, tokens
from worker.errors import AccountError

TOKEN_ID_LENGTH = 12
_TOKEN_ID = func.substr(tokens.c.digest, 1, TOKEN_ID_LENGTH)


def add(connection: Connection, name: str, role: str, password_hash: str | None) -> None:
    row = {"name": name, "role": role, "password_hash": password_hash, "enabled": True}
    added = insert_or_ignore(connection, accounts).values(row).returning(accounts.c.name)
    if not connection.scalar(added):
        raise AccountError(f"there is an account called {name} already")


def change(connection: Connection, name: str, **values: object) -> None:
    """Ends its browser sessions, which began under the old password or role."""
    if not connection.execute(update(accounts).where(accounts.c.name == name), values).rowcount:
        raise AccountError(f"there is no account called {name}")
    theirs = (tokens.c.account == name) & tokens.c.expires_at.is_not(None)
    connection.execute(delete(tokens).where(theirs))


def find(connection: Connection, name: str) -> Entry | None:
    query = select(accounts).where(accounts.c.name == name, accounts.c.enabled)
    return next(iter(entries(connection, query)), None)


def all_accounts(connection: Connection) -> list[Entry]:
    query = select(accounts.c.name, accounts.c.role, accounts.c.enabled).order_by(accounts.c.name)
    return entries(connection, query)


def add_token(connection: Connection, digest: str, name: str, life: timedelta | None) -> None:
    at = now(connection)
    connection.execute(delete(tokens).where(tokens.c.expires_at < at))
    row = {"digest": digest, "account": name, "created_at": at, "expires_at": life and at + life}
    connection.execute(insert(tokens), row)


def holder_of(connection: Connection, digest: str) -> Row[str, str] | None:
    """The name and role of the enabled account that holds this token."""
    unexpired = or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > now(connection))
    query = select(accounts.c.name, accounts.c.role).join(tokens)
    return connection.execute(
        query.where(tokens.c.digest == digest, unexpired, accounts.c.enabled)
    ).first()


def api_tokens(connection: Connection) -> list[Entry]:
    query = select(_TOKEN_ID.label("id"), tokens.c.account, tokens.c.created_at)
    return entries(connection, query.where(tokens.c.expires_at.is_(None)).order_by("created_at"))


def revoke(connection: Connection, token_id: str) -> bool:
    return bool(connection.execute(delete(tokens).where(_TOKEN_ID.in_([token_id]))).rowcount)


def count_attempt(connection: Connection, limits: Mapping[str, int], window: timedelta) -> bool:
    """Counts one under each key, unless a key is at its limit.

    It is counted before the password is checked, so that guesses sent together are all counted.
    """
    lock(connection, Lock.LOGINS)
    at = now(connection)
    connection.execute(delete(login_attempts).where(login_attempts.c.at < at - window))
    query = select(login_attempts.c.key, func.count()).where(login_attempts.c.key.in_(limits))
    if any(n >= limits[key] for key, n in connection.execute(query.group_by(login_attempts.c.key))):
        return False
    connection.execute(insert(login_attempts), [{"key": key, "at": at} for key in limits])
    return True


def uncount_attempt(connection: Connection, cleared: str, *lessened: str) -> None:
    latest = select(func.max(login_attempts.c.id)).where(login_attempts.c.key.in_(lessened))
    own = login_attempts.c.id.in_(latest.group_by(login_attempts.c.key))
    connection.execute(delete(login_attempts).where(own | (login_attempts.c.key == cleared)))
