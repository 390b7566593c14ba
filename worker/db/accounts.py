"""Accounts, their tokens, and failed logins."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta
from typing import TypedDict

from sqlalchemy import Connection, delete, func, insert, or_, select, update

from worker.db.database import Lock, fetch_all, fetch_first, insert_or_ignore, lock, now
from worker.db.tables import accounts, login_attempts, tokens
from worker.errors import AccountError

TOKEN_ID_LENGTH = 12
_TOKEN_ID = func.substr(tokens.c.digest, 1, TOKEN_ID_LENGTH)


class Account(TypedDict):
    name: str
    role: str
    enabled: bool


class Credentials(TypedDict):
    name: str
    password_hash: str | None
    """None for an account that uses only API tokens."""


class ApiToken(TypedDict):
    id: str
    account: str
    created_at: datetime


_ALL_ACCOUNTS = select(accounts.c.name, accounts.c.role, accounts.c.enabled)


def add(connection: Connection, name: str, role: str, password_hash: str | None) -> None:
    row = {"name": name, "role": role, "password_hash": password_hash, "enabled": True}
    added = insert_or_ignore(connection, accounts).values(row).returning(accounts.c.name)
    if not connection.scalar(added):
        raise AccountError(f"there is an account called {name} already")


def change(connection: Connection, name: str, **values: object) -> None:
    """Updates an account and ends its browser sessions, which began under the old values."""
    result = connection.execute(update(accounts).where(accounts.c.name == name), values)
    if not result.rowcount:
        raise AccountError(f"there is no account called {name}")
    is_its_session = (tokens.c.account == name) & tokens.c.expires_at.is_not(None)
    connection.execute(delete(tokens).where(is_its_session))


def find_enabled(connection: Connection, name: str) -> Credentials | None:
    query = select(accounts.c.name, accounts.c.password_hash)
    query = query.where(accounts.c.name == name, accounts.c.enabled)
    return fetch_first(connection, query, Credentials)


def all_accounts(connection: Connection) -> list[Account]:
    return fetch_all(connection, _ALL_ACCOUNTS.order_by(accounts.c.name), Account)


def add_token(connection: Connection, digest: str, name: str, lifetime: timedelta | None) -> None:
    """Stores a token's digest, and clears out the tokens that have expired."""
    at = now(connection)
    connection.execute(delete(tokens).where(tokens.c.expires_at < at))
    expires_at = at + lifetime if lifetime else None
    row = {"digest": digest, "account": name, "created_at": at, "expires_at": expires_at}
    connection.execute(insert(tokens), row)


def holder_of(connection: Connection, digest: str) -> Account | None:
    """Finds the enabled account that holds this token, unless the token has expired."""
    unexpired = or_(tokens.c.expires_at.is_(None), tokens.c.expires_at > now(connection))
    query = _ALL_ACCOUNTS.join(tokens)
    query = query.where(tokens.c.digest == digest, unexpired, accounts.c.enabled)
    return fetch_first(connection, query, Account)


def api_tokens(connection: Connection) -> list[ApiToken]:
    query = (
        select(_TOKEN_ID.label("id"), tokens.c.account, tokens.c.created_at)
        .where(tokens.c.expires_at.is_(None))
        .order_by(tokens.c.created_at)
    )
    return fetch_all(connection, query, ApiToken)


def revoke(connection: Connection, token_id: str) -> bool:
    """Deletes a token, and returns whether there was one with this id."""
    result = connection.execute(delete(tokens).where(_TOKEN_ID.in_([token_id])))
    return bool(result.rowcount)


def count_attempt(connection: Connection, limits: Mapping[str, int], window: timedelta) -> bool:
    """Counts a login attempt under each key of `limits`, or returns False if any is at its limit.

    An attempt is counted before its password is checked, so guesses sent together all count.
    """
    lock(connection, Lock.LOGINS)
    at = now(connection)
    connection.execute(delete(login_attempts).where(login_attempts.c.at < at - window))
    counts = connection.execute(
        select(login_attempts.c.key, func.count())
        .where(login_attempts.c.key.in_(limits))
        .group_by(login_attempts.c.key)
    )
    if any(count >= limits[key] for key, count in counts):
        return False
    connection.execute(insert(login_attempts), [{"key": key, "at": at} for key in limits])
    return True


def clear_attempts(connection: Connection, key: str) -> None:
    connection.execute(delete(login_attempts).where(login_attempts.c.key == key))


def uncount_attempt(connection: Connection, keys: Collection[str]) -> None:
    """Takes back the latest attempt under each key, once that attempt has succeeded."""
    latest = (
        select(func.max(login_attempts.c.id))
        .where(login_attempts.c.key.in_(keys))
        .group_by(login_attempts.c.key)
    )
    connection.execute(delete(login_attempts).where(login_attempts.c.id.in_(latest)))
