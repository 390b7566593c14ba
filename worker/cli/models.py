"""Commands that change which model serves, and bring stored cases up to date with it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worker.cli.clinical_settings import tell_moves
from worker.cli.terminal import counted, tell
from worker.errors import ModelError

if TYPE_CHECKING:
    from worker.service import Service

_DAY = click.DateTime(["%Y-%m-%d"])
_NEXT_STEP = "Stored cases follow tonight, or now with `bcc-triage reprocess`."


@click.command()
@click.option("--open", "open_only", is_flag=True, help="Only cases that are on the list.")
@click.option("--since", type=_DAY, help="Only those referred on this day or later.")
@click.option("--until", type=_DAY, help="Only those referred on this day or earlier.")
@click.option(
    "--case", "case_ids", multiple=True, metavar="CASE", help="Only this; can be repeated."
)
@click.option("--dry-run", is_flag=True, help="Count, and change nothing.")
@click.option("--wait", is_flag=True, help="With a broker, return only when workers have finished.")
def reprocess(
    open_only: bool,
    since: datetime | None,
    until: datetime | None,
    case_ids: Sequence[str],
    dry_run: bool,
    wait: bool,
) -> None:
    """Reassess stored cases that the active model, or a shadow, has not seen.

    It first applies the current priority settings to the open cases, which needs no model. Live
    referrals always go first. It is safe to repeat, and goes on from where it was interrupted.
    """
    from worker.cli.progress import wait_for_reprocessing
    from worker.clinical_settings import load_policy
    from worker.db import reprocessing
    from worker.maintenance.reprioritisation import moves_under, reprioritise_open_cases
    from worker.queue.worker import Worker
    from worker.service import Service

    with Service(adopt=not dry_run) as service:
        selection = reprocessing.Selection(
            open_only=open_only,
            since=since and since.astimezone(),
            before=until and (until + timedelta(days=1)).astimezone(),
            case_ids=tuple(_known_case_id(service, case_id) for case_id in case_ids),
        )
        local_worker = Worker(service)
        local_worker.models.warn_unless_active()
        if dry_run:
            moves = moves_under(service, service.database.read(load_policy), selection.case_ids)
        else:
            moves = reprioritise_open_cases(service, selection.case_ids)
        tell_moves(moves, dry_run)
        will = "would" if dry_run else "will"
        unseen = service.database.read(partial(reprocessing.count_unseen, selection=selection))
        for version, count in unseen.items():
            click.echo(f"Model {version} {will} assess {counted(count, 'case')}.")
        if dry_run or not any(unseen.values()):
            return
        service.database.write(partial(reprocessing.start, selection=selection))
        if service.settings.broker_url is None:
            wait_for_reprocessing(service, sum(unseen.values()), local_worker.work_if_needed)
        elif service.wake_worker() and wait:
            wait_for_reprocessing(service, sum(unseen.values()), None)
        else:
            tell("Queued for the workers. `bcc-triage models` shows how much is left.")


@click.command("models")
def list_models() -> None:
    """Print each model's role, and how many stored cases it has yet to see."""
    from worker.db import models, reprocessing
    from worker.service import Service

    with Service() as service, service.database.reading() as connection:
        unseen = reprocessing.count_unseen(connection, reprocessing.Selection())
        for model in models.all_models(connection):
            version = model["version"]
            since = model["since"].astimezone()
            left = f"  {counted(unseen[version], 'case')} to see" if version in unseen else ""
            click.echo(f"{version}  {model['role']:7}  since {since:%Y-%m-%d %H:%M}{left}")


@click.command()
@click.argument("model", required=False)
def promote(model: str | None) -> None:
    """Make a model the active one, for every worker.

    MODEL is a bundle's folder, or a version that `models` lists; by default TRIAGE_MODEL, or else
    the shipped model. Waiting cases follow at once.
    """
    version = _give_role(model, "active")
    tell(f"Model {version} is active. {_NEXT_STEP}")


@click.command()
@click.argument("model", required=False)
@click.option("--stop", is_flag=True, help="End its time in shadow.")
def shadow(model: str | None, stop: bool) -> None:
    """Run a model beside the active one, with no effect on the list.

    MODEL is as for `promote`. Once it has seen the stored cases, `compare` it.
    """
    version = _give_role(model, "retired" if stop else "shadow")
    tell(f"Model {version} is retired." if stop else f"Model {version} is in shadow. {_NEXT_STEP}")


@click.command()
@click.argument("version", required=False)
def compare(version: str | None) -> None:
    """Compare a model with the current one: priorities changed, and accuracy on reviewed cases.

    VERSION is by default the model in shadow.
    """
    from triage.priority import Priority
    from worker.db import models
    from worker.maintenance import comparison
    from worker.service import Service

    with Service() as service, service.database.reading() as connection:
        roles = models.serving(connection)
        shadows = [name for name, role in roles.items() if role is models.Role.SHADOW]
        if version is None and len(shadows) == 1:
            version = shadows[0]
        known = [model["version"] for model in models.all_models(connection)]
        if version is None or version not in known:
            raise ModelError("name a version to compare; `bcc-triage models` lists them")
        found = comparison.compare(connection, version)
    total = found.moves.total()
    if total == 0:
        raise ModelError(f"model {version} has seen no case beside another; run `reprocess`")
    changed = sum(count for (old, new), count in found.moves.items() if old != new)
    click.echo(f"{changed:,} of {counted(total, 'case')} would get another priority.\n")
    click.echo(f"{'Now':12}" + "".join(f"{f'to {p}':>15}" for p in Priority))
    for old in Priority:
        click.echo(f"{old:12}" + "".join(f"{found.moves[old, new]:15,}" for new in Priority))
    click.echo(f"\n{'On cases with a diagnosis':30}{'current':>15}{version:>15}")
    for measure, current in found.current_accuracy.items():
        click.echo(f"{measure:30}{current:>15}{found.other_accuracy[measure]:>15}")


@click.command()
def rollback() -> None:
    """Go back to the model that the active one replaced."""
    from worker.db import models
    from worker.db.audit import local_user
    from worker.service import Service

    with Service() as service:
        _ensure_stored(service, service.database.read(models.predecessor))
        version = service.database.write(partial(models.roll_back, actor=local_user()))
        service.wake_worker()
    tell(f"Model {version} is active again. {_NEXT_STEP}")


def _give_role(model: str | None, role: str) -> str:
    from worker.db import models
    from worker.db.audit import local_user
    from worker.service import Service

    with Service() as service:
        version = _ensure_stored(service, model, check=role != models.Role.RETIRED)
        if role == models.Role.SHADOW and not service.database.read(models.active_version):
            raise ModelError("no model is active yet; `bcc-triage promote` one first")
        service.database.write(
            lambda c: models.set_role(c, version, models.Role(role), local_user())
        )
        service.wake_worker()
    return version


def _known_case_id(service: "Service", typed: str) -> str:
    from worker.db.worklist import read_case
    from worker.intake.fields import storable

    case = service.database.read(partial(read_case, case_id=storable(typed.strip())))
    return str(case["case_id"])


def _ensure_stored(service: "Service", model: str | None, check: bool = True) -> str:
    """Returns its version. A new bundle is stored for the workers once it has loaded here."""
    from triage.bundle import read_bundle
    from worker.db import models
    from worker.queue.model_cache import load
    from worker.storage.bundles import check_stored, put_bundle

    known_versions = {known["version"] for known in service.database.read(models.all_models)}
    if model and model in known_versions:
        if check:
            check_stored(service.store, model)
        return model
    bundle = read_bundle(Path(model) if model else service.settings.model)
    load(bundle, "cpu")
    put_bundle(service.store, bundle)
    service.database.write(lambda c: models.register(c, bundle.version, bundle.description.palette))
    return bundle.version


COMMANDS = (reprocess, list_models, shadow, compare, promote, rollback)
