"""Commands for those who keep the service running: worker, scheduler, migrate, promote."""

import logging
from pathlib import Path

import click

from worker.cli.terminal import tell
from worker.errors import SettingsError


@click.command()
def worker() -> None:
    """Assess waiting cases until stopped, on the GPU if there is one.

    With TRIAGE_BROKER_URL it is a Celery worker; without, it polls the database.
    SIGTERM lets the batch in hand finish.
    """
    from worker.active_model import ActiveModel
    from worker.client import Client

    _log_as_a_service()
    with Client() as client:
        model, settings = ActiveModel(client), client.settings
        if settings.broker_url is None:
            from worker.polling import poll_until_stopped

            poll_until_stopped(client, model)
            return
    from worker.celery_app import run_worker

    raise SystemExit(run_worker(settings.broker_url, settings.device))


@click.command()
def scheduler() -> None:
    """Run Celery beat, whose sweep wakes a worker every 15 seconds.

    That picks up cases submitted while the broker was down, and those of a worker that died.
    """
    from worker.celery_app import run_scheduler
    from worker.settings import load_settings

    if (broker_url := load_settings().broker_url) is None:
        raise SettingsError(
            "TRIAGE_BROKER_URL is not set; without one, `worker` needs no scheduler"
        )
    _log_as_a_service()
    run_scheduler(broker_url)


@click.command()
def migrate() -> None:
    """Bring the database to the current schema. It is safe to repeat."""
    from worker.settings import load_settings
    from worker.store import schema
    from worker.store.database import Database

    database = Database(load_settings().database)
    changed = schema.migrate(database)
    database.close()
    tell(f"{database.name} {'is now' if changed else 'was already'} at the current schema.")


@click.command()
@click.argument("folder", metavar="[BUNDLE]", required=False, type=Path)
def promote(folder: Path | None) -> None:
    """Make a model the active one, for every worker.

    BUNDLE is a folder made by `train`; by default TRIAGE_MODEL, or else the shipped model.
    It assesses waiting and future cases. Assessments already made stay as they are.
    """
    from triage.bundle import read_bundle
    from worker import active_model
    from worker.client import Client

    with Client() as client:
        bundle = read_bundle(folder or client.settings.model)
        active_model.promote(client, bundle)
    tell(f"Model {bundle.version} is active.")


def _log_as_a_service() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", force=True)
    for name in ("worker", "celery.apps.worker"):
        logging.getLogger(name).setLevel(logging.INFO)


COMMANDS = (worker, scheduler, migrate, promote)
