"""Commands that show and change the clinical settings."""

from collections.abc import Mapping, Sequence
from functools import partial
from string import Formatter
from typing import TYPE_CHECKING

import click

from worker.cli.terminal import counted, printable, tell

if TYPE_CHECKING:
    from worker.maintenance.reprioritisation import Move

_dry_run = click.option("--dry-run", is_flag=True, help="Say which cases would move, and stop.")


@click.group(invoke_without_command=True)
@click.pass_context
def settings(context: click.Context) -> None:
    """Show or change the clinical settings: times, rules, sites and your own words.

    They are kept in the database, so every process uses the same ones.
    """
    if context.invoked_subcommand:
        return
    from worker.clinical_settings import as_text, load_policy
    from worker.service import Service

    with Service() as service:
        history = service.database.read(load_policy)
    for name in type(history.policy).model_fields:
        mark = "*" if name in history.values else " "
        click.echo(printable(f"{mark} {name:26}{as_text(getattr(history.policy, name))}").rstrip())
    tell("A * marks a setting that is not left to its default.")


@settings.command("set")
@click.argument("words", metavar="NAME VALUE [NAME VALUE]...", nargs=-1, required=True)
@_dry_run
def set_values(words: Sequence[str], dry_run: bool) -> None:
    """Change settings, and apply them to the open cases. This can lower a case.

    A list is one value with commas: `set working_days mon,tue,wed,thu,fri`.
    """
    if len(words) % 2:
        raise click.UsageError("give a VALUE after each NAME")
    _change(dict(zip(words[::2], words[1::2], strict=True)), dry_run)


@settings.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@_dry_run
def reset(names: Sequence[str], dry_run: bool) -> None:
    """Put settings back to their defaults, and apply them to the open cases."""
    _change(dict.fromkeys(names), dry_run)


@settings.command()
def rules() -> None:
    """Print the priority rules, and whether each is on. Switch them with `set rules_off`."""
    from triage.priority.rules import RULES
    from worker.clinical_settings import load_policy
    from worker.service import Service

    with Service() as service:
        rules_off = service.database.read(load_policy).policy.rules_off
    for rule in RULES.values():
        state = "off" if rule.name in rules_off else "on"
        parts = Formatter().parse(rule.wording)
        wording = "".join(text + (name or "").upper() for text, name, _, _ in parts)
        click.echo(
            f"{rule.name:33}{rule.priority:12}{state if rule.optional else 'always':8}{wording}"
        )


@settings.command()
def history() -> None:
    """Print every change to the settings, with who made it."""
    from worker.clinical_settings import as_text, load_policy
    from worker.service import Service

    with Service() as service:
        changes = service.database.read(load_policy).changes
    for change in changes:
        who = change.actor if change.by_hand else f"{change.actor} (environment)"
        for name, value in change.settings.items():
            shown = "(default)" if value is None else as_text(value)
            when = f"{change.at.astimezone():%Y-%m-%d %H:%M}"
            click.echo(printable(f"{when}  {who}  {name} = {shown}"))


def tell_moves(moves: Sequence["Move"], dry_run: bool) -> None:
    verb = "would move" if dry_run else "moved"
    tell(f"The priority settings {verb} {counted(len(moves), 'case')}.")
    for case_id, old, new in moves:
        if old.outranks(new):
            tell(f"{'Would lower' if dry_run else 'Lowered'}: {case_id}, from {old} to {new}.")


def _change(typed: Mapping[str, str | None], dry_run: bool) -> None:
    from worker.clinical_settings import change_by_hand, load_policy
    from worker.db.audit import local_user
    from worker.maintenance.reprioritisation import moves_under, reprioritise_open_cases
    from worker.service import Service

    values = {
        name.lower().replace("-", "_").removeprefix("triage_"): value
        for name, value in typed.items()
    }
    with Service(adopt=False) as service:
        if dry_run:
            moves = moves_under(service, service.database.read(load_policy).after(values))
        else:
            service.database.write(partial(change_by_hand, settings=values, actor=local_user()))
            moves = reprioritise_open_cases(service)
    tell_moves(moves, dry_run)


COMMANDS = (settings,)
