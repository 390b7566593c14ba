"""Commands for who may use the pages and the API: account and token."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from worker.cli.terminal import tell
from worker.errors import AccountError

if TYPE_CHECKING:
    from sqlalchemy import Connection

_Result = TypeVar("_Result")
_ROLES = click.Choice(["intake", "reader", "admin"], case_sensitive=False)


def _name(context: click.Context, _: click.Parameter, typed: str) -> str:
    from worker.accounts import account_name

    return account_name(typed)


_name_argument = click.argument("name", callback=_name)


@click.group()
def account() -> None:
    """Add, list and change accounts.

    An intake account submits cases and reads its own. A reader works through the list. An admin
    does both, and reads the audit trail.
    """


@account.command()
@_name_argument
@click.option("--role", type=_ROLES, required=True)
def add(name: str, role: str) -> None:
    """Add an account. It asks for a password, or reads one from standard input.

    An intake account has no password. Its first token is printed instead.
    """
    from worker.db import accounts

    hashed = None if role == "intake" else _new_password()
    _change(lambda c: accounts.add(c, name, role, hashed), f"added {name} as {role}")
    tell(f"Added {name} as {role}.")
    if hashed is None:
        _print_new_token(name)


@account.command()
@_name_argument
@click.option("--role", type=_ROLES)
@click.option("--password", is_flag=True, help="Ask for a new one.")
@click.option("--enable/--disable", "enabled", default=None, help="Its tokens go with it.")
def change(name: str, role: str | None, password: bool, enabled: bool | None) -> None:
    """Change an account's role or password, or disable it. It is logged out everywhere."""
    from worker.db import accounts

    wanted = {
        "role": role,
        "password_hash": _new_password() if password else None,
        "enabled": enabled,
    }
    values = {key: value for key, value in wanted.items() if value is not None}
    if not values:
        raise click.UsageError("give --role, --password, --enable or --disable")
    summary = ", ".join(
        "password" if key == "password_hash" else f"{key} {value}" for key, value in values.items()
    )
    _change(lambda c: accounts.change(c, name, **values), f"changed {name}: {summary}")
    tell(f"Changed {name}.")


@account.command("list")
def list_accounts() -> None:
    """Print each account and its role."""
    from worker.db.accounts import all_accounts
    from worker.service import Service

    with Service() as service:
        for row in service.database.read(all_accounts):
            suffix = "" if row["enabled"] else "\tdisabled"
            click.echo(f"{row['name']}\t{row['role']}{suffix}")


@click.group()
def token() -> None:
    """Add, list and revoke API tokens."""


@token.command("add")
@_name_argument
def add_token(name: str) -> None:
    """Print a new token for an account. It cannot be shown again."""
    _print_new_token(name)


@token.command("list")
def list_tokens() -> None:
    """Print each token's id, account and date."""
    from worker.db.accounts import api_tokens
    from worker.service import Service

    with Service() as service:
        for row in service.database.read(api_tokens):
            click.echo(f"{row['id']}\t{row['account']}\t{row['created_at']:%Y-%m-%d}")


@token.command()
@click.argument("token_id", metavar="ID")
def revoke(token_id: str) -> None:
    """Revoke a token at once, by the id that `token list` shows."""
    from worker.db import accounts

    def work(connection: "Connection") -> None:
        if not (token_id.isalnum() and accounts.revoke(connection, token_id)):
            raise AccountError("there is no token with that id; `bcc-triage token list` has them")

    _change(work, f"revoked token {token_id}")
    tell("Revoked.")


def _print_new_token(name: str) -> None:
    from worker.accounts import issue_token, token_id

    secret = _change(lambda c: issue_token(c, name), f"made a token for {name}")
    tell(f"Token {token_id(secret)}, shown only now. Send it as `Authorization: Bearer TOKEN`:")
    click.echo(secret)


def _new_password() -> str:
    """Never from an argument, which other users of the machine could see."""
    from worker.accounts import hash_password

    if sys.stdin.isatty():
        return hash_password(click.prompt("Password", hide_input=True, confirmation_prompt=True))
    return hash_password(sys.stdin.readline().rstrip("\r\n"))


def _change(work: "Callable[[Connection], _Result]", action: str) -> _Result:
    from worker.db import audit
    from worker.db.audit import local_user
    from worker.service import Service

    def work_and_audit(connection: "Connection") -> _Result:
        result = work(connection)
        audit.record(connection, local_user(), action)
        return result

    with Service() as service:
        return service.database.write(work_and_audit)


COMMANDS = (account, token)
