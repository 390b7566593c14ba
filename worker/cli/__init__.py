"""The `bcc-triage` command. Each command imports what it needs, so that `--help` is instant."""

import os
from functools import wraps
from typing import Any

import click

from triage.errors import TriageError
from triage.extras import require_extra
from worker.cli import (
    accounts,
    cases,
    clinical_settings,
    dicom,
    intake,
    maintenance,
    models,
    servers,
    training,
)
from worker.cli.terminal import printable
from worker.logs import log_as_a_command


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TriageError as error:
            raise click.ClickException(printable(str(error))) from None
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(printable(f"{error.filename}: {error.strerror}")) from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def _needs_train_extra(command: click.Command) -> click.Command:
    """Checks before the command starts, so that no import can fail after hours of training."""
    callback = command.callback
    assert callback is not None

    @wraps(callback)
    def checked(**options: Any) -> Any:
        require_extra("train", f"`bcc-triage {command.name}`")
        return callback(**options)

    command.callback = checked
    return command


@click.group(
    cls=_Commands,
    commands=[
        *intake.COMMANDS,
        *cases.COMMANDS,
        *clinical_settings.COMMANDS,
        *servers.COMMANDS,
        *dicom.COMMANDS,
        *accounts.COMMANDS,
        *maintenance.COMMANDS,
        *models.COMMANDS,
        *map(_needs_train_extra, training.COMMANDS),
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="""\b
A process's settings are environment variables. With none, it runs on SQLite, with no server.
  TRIAGE_DATABASE_URL   postgresql://user:password@host/name
  TRIAGE_BROKER_URL     redis://:password@host:6379/0
  TRIAGE_DATA_DIR       the SQLite file and, by default, the images
  TRIAGE_IMAGE_STORE    the folder or s3://bucket/prefix that all processes share
  TRIAGE_MODEL          a model bundle other than the shipped one
  TRIAGE_DEVICE         auto, cpu, cuda or cuda:N""",
)
@click.version_option(package_name="bcc-triage")
def main() -> None:
    """Orders teledermatology referrals for reading, and says why. It does not diagnose."""
    log_as_a_command()
    # torch reads this once. Huge pages spare it a page fault for every 4 kB of every activation.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
