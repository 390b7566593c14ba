"""Commands that maintain the service and its data: migrate, doctor, erase, export, grant."""

import secrets
from collections.abc import Sequence
from pathlib import Path

import click

from worker.cli.terminal import counted, printable, tell
from worker.errors import SettingsError, UnknownCaseError

_USUAL_CHECKS = ("database", "schema", "broker", "storage", "model", "device", "workers")


@click.command()
def migrate() -> None:
    """Bring the database to the current schema. It is safe to repeat."""
    from worker.db import schema
    from worker.db.database import Database
    from worker.settings import load_settings

    database = Database(load_settings().database)
    changed = schema.migrate(database)
    database.close()
    tell(f"{database.name} {'is now' if changed else 'was already'} at the current schema.")


@click.command()
@click.option(
    "--only",
    type=click.Choice([*_USUAL_CHECKS, "images", "this-worker"]),
    multiple=True,
    help="Just this check; can be repeated. The last two run only when named.",
)
def doctor(only: Sequence[str]) -> None:
    """Check the database, schema, broker, storage, model, device and workers.

    The exit status is 1 if any of them fails.
    """
    from worker.maintenance.doctor import examine
    from worker.settings import load_settings

    healthy = True
    for check in examine(load_settings(), only):
        verdict = "ok" if check.passed else "FAILED"
        click.echo(printable(f"{verdict:7}{check.name:9} {check.message}"))
        healthy = healthy and check.passed
    raise SystemExit(0 if healthy else 1)


@click.command()
@click.argument("case_ids", metavar="CASE...", nargs=-1, required=True)
@click.confirmation_option(prompt="This cannot be undone. Erase?")
def erase(case_ids: Sequence[str]) -> None:
    """Delete cases for good, with their images, assessments and reviews."""
    from worker.db.audit import local_user
    from worker.intake.fields import storable
    from worker.maintenance import erasure
    from worker.service import Service

    wanted = {storable(case_id.strip()) for case_id in case_ids}
    with Service() as service:
        erased = erasure.erase(service, wanted, local_user())
    tell(f"Erased {counted(len(erased), 'case')}.")
    unknown = wanted.difference(erased)
    if unknown:
        raise UnknownCaseError(", ".join(sorted(unknown)))


@click.command()
@click.argument("out", metavar="FOLDER", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--split",
    type=click.Choice(["train", "val", "test"], case_sensitive=False),
    help="Put every case in one split. By default patients are divided 60, 20, 20.",
)
def export(out: Path, split: str | None) -> None:
    """Write diagnosed cases as a labelled folder, for train, calibrate and evaluate.

    Histology overrides the reader's diagnosis. A pattern that no reader touched is left empty.
    """
    from worker.maintenance.export import export
    from worker.service import Service

    with Service() as service:
        cases, images = export(service, out, split)
    tell(f"Wrote {counted(cases, 'case')} with {counted(images, 'image')} to {out}.")


@click.command()
@click.argument("role")
def grant(role: str) -> None:
    """Let a Postgres role read the worklist view.

    A role that does not exist is made, with no other right, and its password is printed once.
    """
    from worker.db import audit
    from worker.db.audit import local_user
    from worker.db.grants import grant_worklist
    from worker.service import Service

    password = secrets.token_urlsafe(24)
    with Service() as service:
        if service.database.is_sqlite:
            raise SettingsError("SQLite has no roles; set TRIAGE_DATABASE_URL")
        if role.startswith("pg_") or role.lower() == "public":
            raise SettingsError(f"{role} stands for many users; name a role of your own")
        made = service.database.write(lambda c: grant_worklist(c, role, password))
        action = f"let the database role {role} read the worklist"
        service.database.write(lambda c: audit.record(c, local_user(), action))
    if made:
        tell(f"{role} can read the worklist view. Its password:")
        click.echo(password)
    else:
        tell(f"{role} can read the worklist view.")


COMMANDS = (migrate, doctor, erase, export, grant)
