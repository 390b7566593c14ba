"""Authentication: passwords, browser sessions and API tokens."""

import hashlib
import re
import secrets
import threading
from dataclasses import dataclass
from datetime import timedelta
from enum import StrEnum
from functools import cache, partial

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import Connection

from worker.db import accounts, audit
from worker.db.database import Database
from worker.errors import AccountError, LoginError, ThrottledError

MIN_PASSWORD = 12
SESSION_LIFE = timedelta(hours=12)
THROTTLE_WINDOW = timedelta(minutes=15)
# The failed logins that one window allows. The first is the lowest, so a stranger's guesses lock
# out their own address long before they lock out the account's owner.
_FAILURES_PER_NAME_AND_ADDRESS = 5
_FAILURES_PER_NAME = 25
_FAILURES_PER_ADDRESS = 50

_NAME = re.compile(r"[\w.@-]{1,64}")
_HASHER = PasswordHasher()
_HASHING = threading.Semaphore(2)  # Each hash takes 64 MB of memory.


class Role(StrEnum):
    INTAKE = "intake"
    READER = "reader"
    ADMIN = "admin"


@dataclass(frozen=True)
class Caller:
    name: str
    role: Role

    @property
    def sender(self) -> str | None:
        """The account's name if it may see only the cases that it sent, and otherwise None."""
        return self.name if self.role is Role.INTAKE else None


def account_name(typed: str) -> str:
    name = typed.strip().casefold()
    if not _NAME.fullmatch(name):
        raise AccountError("a name is up to 64 letters, digits and any of . @ _ -")
    return name


def hash_password(password: str) -> str:
    if len(password) < MIN_PASSWORD or len(set(password)) < 4:
        raise AccountError(f"a password needs {MIN_PASSWORD} characters or more, and some variety")
    return _HASHER.hash(password)


def log_in(database: Database, typed_name: str, password: str, address: str) -> str:
    """Checks a name and a password, and returns the token of a new session."""
    name = typed_name.strip().casefold()
    # The keys are hashed, because people sometimes type their password as their name.
    pair_key = _digest(f"{address} {name}")
    name_key = _digest(f"name {name}")
    address_key = _digest(f"address {address}")
    limits = {
        pair_key: _FAILURES_PER_NAME_AND_ADDRESS,
        name_key: _FAILURES_PER_NAME,
        address_key: _FAILURES_PER_ADDRESS,
    }
    allowed = database.write(partial(accounts.count_attempt, limits=limits, window=THROTTLE_WINDOW))
    if not allowed:
        raise ThrottledError("Too many failed attempts. Try again in 15 minutes.")
    _check_password(database, name, password)

    def begin_session(connection: Connection) -> str:
        accounts.clear_attempts(connection, pair_key)
        accounts.uncount_attempt(connection, [name_key, address_key])
        audit.record(connection, name, "logged in")
        return issue_token(connection, name, SESSION_LIFE)

    return database.write(begin_session)


def _check_password(database: Database, name: str, password: str) -> None:
    account = None
    if _NAME.fullmatch(name):
        account = database.read(partial(accounts.find_enabled, name=name))
    stored_hash = account["password_hash"] if account else None
    try:
        with _HASHING:
            # An unknown name is checked against a dummy, so it takes as long as a wrong password.
            _HASHER.verify(stored_hash or _dummy_hash(), password)
    except VerificationError:
        if account:
            database.write(partial(audit.record, actor=name, action="failed to log in"))
        raise LoginError("The name or the password is wrong.") from None


def issue_token(connection: Connection, name: str, life: timedelta | None = None) -> str:
    """Makes a token and stores only its hash. Without a `life`, it lasts until it is revoked."""
    if not accounts.find_enabled(connection, name):
        raise AccountError(f"there is no enabled account called {name}")
    token = f"bcct_{secrets.token_urlsafe(32)}"
    accounts.add_token(connection, _digest(token), name, life)
    return token


def token_id(token: str) -> str:
    return _digest(token)[: accounts.TOKEN_ID_LENGTH]


def identify(connection: Connection, token: str) -> Caller | None:
    account = accounts.holder_of(connection, _digest(token))
    return Caller(account["name"], Role(account["role"])) if account else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def _dummy_hash() -> str:
    return _HASHER.hash(secrets.token_hex())
