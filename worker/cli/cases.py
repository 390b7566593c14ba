"""Commands for those who read the list: worklist, show, close, reopen."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worker.cli.terminal import counted, tell

if TYPE_CHECKING:
    from worker.db.entries import WorklistEntry


def format_option(*formats: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "--format",
        "form",
        type=click.Choice(formats, case_sensitive=False),
        default=formats[0],
        show_default=True,
        help="How to write it to standard output.",
    )


def print_worklist(entries: Sequence["WorklistEntry"], form: str) -> None:
    from worker.cli.formats import as_csv, as_json
    from worker.cli.views import worklist_table

    layouts = {"table": worklist_table, "json": as_json, "csv": as_csv}
    click.echo(layouts[form](entries), nl=False)


@click.command()
@format_option("table", "json", "csv")
@click.option("--limit", type=click.IntRange(1, 10**9), metavar="N", help="Only the first N cases.")
def worklist(form: str, limit: int | None) -> None:
    """Print the open cases in reading order.

    Closed cases that need a second look are named on standard error.
    """
    from worker.client import Client

    with Client() as client:
        print_worklist(client.worklist(limit), form)
        for case in client.second_looks():
            tell(f"Second look: {case['case_id']}: {case['second_look']}")


@click.command()
@click.argument("case_id", metavar="CASE")
@format_option("table", "json")
@click.option(
    "--evidence",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Also write pictures with a line round the lesion, and round each finding's evidence.",
)
def show(case_id: str, form: str, evidence: Path | None) -> None:
    """Print one case, open or closed, with its history."""
    from worker.cli.formats import as_json
    from worker.cli.views import case_sheet
    from worker.client import Client

    with Client() as client:
        case = client.case(case_id)
        if evidence:
            from worker.review.evidence import write_evidence

            pictures = write_evidence(client.service, case["case_id"], evidence)
            tell(f"Wrote {counted(len(pictures), 'picture')} of evidence to {evidence}.")
    click.echo(as_json(case) if form == "json" else case_sheet(case), nl=False)


@click.command()
@click.argument("case_id", metavar="CASE")
@click.option("--reason", help="Kept in the case's history.")
def close(case_id: str, reason: str | None) -> None:
    """Take a case off the list: read elsewhere, or withdrawn.

    Nothing is deleted. A new image or changed details put it back.
    """
    from worker.client import Client

    with Client() as client:
        changed = client.close_case(case_id, reason)
    tell(f"Closed {case_id}." if changed else f"{case_id} was closed already.")


@click.command()
@click.argument("case_id", metavar="CASE")
@click.option("--reason", help="Kept in the case's history.")
def reopen(case_id: str, reason: str | None) -> None:
    """Put a case that was closed by mistake back on the list."""
    from worker.client import Client

    with Client() as client:
        changed = client.reopen_case(case_id, reason)
    tell(f"Reopened {case_id}." if changed else f"{case_id} was open already.")


COMMANDS = (worklist, show, close, reopen)
