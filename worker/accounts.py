"""Who may come in: passwords, sessions and API tokens."""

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
# A stranger's guesses lock out their own address long before they lock out the account's owner.
_FROM_ONE_ADDRESS, _FOR_ONE_NAME, _BY_ONE_ADDRESS = 5, 25, 50

_NAME = re.compile(r"[\w.@-]{1,64}")
_HASHER = PasswordHasher()
_HASHING = threading.Semaphore(2)  # each takes 64 MB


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
        """Set for an account that may see only the cases that it sent."""
        return self.name if self.role is Role.INTAKE else None


def account_name(typed: str) -> str:
    if not _NAME.fullmatch(name := typed.strip().casefold()):
        raise AccountError("a name is up to 64 letters, digits and any of . @ _ -")
    return name


def hash_password(password: str) -> str:
    if len(password) < MIN_PASSWORD or len(set(password)) < 4:
        raise AccountError(f"a password needs {MIN_PASSWORD} characters or more, and some variety")
    return _HASHER.hash(password)


def log_in(database: Database, typed: str, password: str, address: str) -> str:
    """Returns a session's token. An unknown name takes as long as a wrong password."""
    name = typed.strip().casefold()
    # Hashed, because people type their password into the name's box.
    keys = [_digest(key) for key in (f"{address} {name}", f"name {name}", f"address {address}")]
    limits = dict(zip(keys, (_FROM_ONE_ADDRESS, _FOR_ONE_NAME, _BY_ONE_ADDRESS), strict=True))
    if not database.write(partial(accounts.count_attempt, limits=limits, window=THROTTLE_WINDOW)):
        raise ThrottledError("Too many failed attempts. Try again in 15 minutes.")
    account = database.read(partial(accounts.find, name=name)) if _NAME.fullmatch(name) else None
    try:
        with _HASHING:
            _HASHER.verify((account and account["password_hash"]) or _nobodys_hash(), password)
    except VerificationError:
        if account:
            database.write(partial(audit.record, actor=name, action="failed to log in"))
        raise LoginError("The name or the password is wrong.") from None

    def begin_session(connection: Connection) -> str:
        accounts.uncount_attempt(connection, *keys)
        audit.record(connection, name, "logged in")
        return issue_token(connection, name, SESSION_LIFE)

    return database.write(begin_session)


def issue_token(connection: Connection, name: str, life: timedelta | None = None) -> str:
    """Only its hash is stored."""
    if not accounts.find(connection, name):
        raise AccountError(f"there is no enabled account called {name}")
    token = f"bcct_{secrets.token_urlsafe(32)}"
    accounts.add_token(connection, _digest(token), name, life)
    return token


def token_id(token: str) -> str:
    return _digest(token)[: accounts.TOKEN_ID_LENGTH]


def identify(connection: Connection, token: str) -> Caller | None:
    found = accounts.holder_of(connection, _digest(token))
    return Caller(found.name, Role(found.role)) if found else None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


@cache
def _nobodys_hash() -> str:
    return _HASHER.hash(secrets.token_hex())
