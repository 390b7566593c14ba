"""Commands that take referrals in: run and submit."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from worker.cli.cases import format_option, print_worklist
from worker.cli.terminal import counted, tell

if TYPE_CHECKING:
    from worker.client import Client, Receipt

_PATHS = """A PATH is an image (a case of its own, named after the file), a folder, a ZIP file,
or a manifest in CSV or Excel. DICOM files are grouped by study and lesion. A manifest has one row
an image. It needs only the first two of these columns, and may have other headings for them:

\b
  case_id,image,modality,patient_id,age,sex,site,note,referrer_urgent,referred_at

The referrer's history (suspected_diagnosis, size_mm, growing and so on) can raise a case.
Any other column is kept, and shown on the case.

The exit status is 0 when every referral is on the list, with problems or without."""


@click.command(epilog=_PATHS)
@click.argument("paths", metavar="PATH...", nargs=-1, type=Path)
@format_option("table", "json", "csv")
@click.option("--examples", is_flag=True, help="Use drawn examples, on a list of their own.")
@click.option(
    "--patience",
    type=click.FloatRange(0),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="Print the list as it stands if no case is finished for this long.",
)
def run(paths: Sequence[Path], form: str, examples: bool, patience: float) -> None:
    """Submit referrals, wait for them, and print the worklist.

    With a broker configured, workers assess them. Without one, this process does.
    """
    if bool(paths) == examples:
        raise click.UsageError("give a PATH, or --examples to try it on drawn images")
    from worker.cli.progress import wait_for
    from worker.client import Client
    from worker.maintenance.reprioritisation import reprioritise_open_cases
    from worker.queue.worker import Worker

    with ExitStack() as stack:
        if examples:
            from worker.intake.examples import write_examples

            tell("These examples are drawn. They are not patients, and are not kept.")
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            paths = [write_examples(scratch)]
            client = Client(
                data_dir=scratch, image_store=scratch, database_url=None, broker_url=None
            )
        else:
            client = Client()
        stack.enter_context(client)
        work = None
        if not client.service.settings.broker_url:
            here = Worker(client.service)
            here.models.warn_unless_active()
            work = here.work_if_needed
        reprioritise_open_cases(client.service)
        case_ids, refused = _submit(client, paths)
        try:
            wait_for(client.service, case_ids, work, patience)
        except KeyboardInterrupt:
            if not examples:
                tell("The cases are on the list. The same command goes on with those that wait.")
            raise
        print_worklist(client.worklist(), form)
    if refused:
        raise SystemExit(1)


@click.command(epilog=_PATHS)
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=Path)
@click.option("--dry-run", is_flag=True, help="Show how each column and row is read, and stop.")
def submit(paths: Sequence[Path], dry_run: bool) -> None:
    """Put referrals on the list and return. A worker assesses them.

    It is safe to repeat, and succeeds while the broker is down.
    """
    from worker.client import Client

    if dry_run:
        refused = _show_reading(paths)
    else:
        with Client() as client:
            _, refused = _submit(client, paths)
    if refused:
        raise SystemExit(1)


def _show_reading(paths: Sequence[Path]) -> int:
    """Returns the number of refusals."""
    from worker.cli.dry_run import show_reading
    from worker.clinical_settings import load_policy
    from worker.intake.paths import read_paths
    from worker.service import Service

    with Service(adopt=False) as service:
        terms = service.database.read(load_policy).policy.terms
    with tempfile.TemporaryDirectory(prefix="bcc-triage-") as scratch:
        items = read_paths(paths, Path(scratch), terms)
        return show_reading(items, terms, service.settings.date_order)


def _submit(client: "Client", paths: Sequence[Path]) -> tuple[set[str], int]:
    """The ids of the cases that are on the list, and the number of refusals."""
    with tempfile.TemporaryDirectory(prefix="bcc-triage-") as scratch:
        return _submit_using(client, paths, Path(scratch))


def _submit_using(client: "Client", paths: Sequence[Path], scratch: Path) -> tuple[set[str], int]:
    from tqdm import tqdm

    from worker.client import Receipt, Referral
    from worker.clinical_settings import load_policy
    from worker.intake.paths import read_paths

    referrals, remarks, refused = [], [], 0
    terms = client.service.database.read(load_policy).policy.terms
    for item in read_paths(paths, scratch, terms):
        if isinstance(item, Referral):
            referrals.append(item)
        elif item.message:
            tell(f"{'Not taken' if item.refusal else 'Note'}: {item.message}")
            refused += item.refusal

    receipts = []
    answers = tqdm(
        client.submit_many(referrals),
        "Submitting",
        len(referrals),
        unit="case",
        disable=None,
        leave=False,
    )
    for answer, referral in zip(answers, referrals, strict=True):
        if not isinstance(answer, Receipt):
            remarks.append(f"Not taken: {referral.origin}: {answer}")
            refused += 1
            continue
        receipts.append(answer)
        remarks += [f"Problem: {referral.origin}: {problem}" for problem in answer.problems]
        if referral.named_after_file and answer.case_id != referral.case_id:
            remarks.append(
                f"Note: {referral.origin}: its name is taken, so it is case {answer.case_id}"
            )
    for remark in remarks:
        tell(remark)

    tell(_summary(receipts, refused))
    return {receipt.case_id for receipt in receipts}, refused


def _summary(receipts: Sequence["Receipt"], refused: int) -> str:
    from worker.client import Outcome

    tally = Counter(receipt.outcome for receipt in receipts)
    outcomes = ", ".join(f"{tally[each]:,} {each}" for each in Outcome if tally[each])
    total = counted(len(receipts), "referral")
    sentences = [f"{total}: {outcomes}." if outcomes else f"{total}."]
    closed = sum(receipt.closed for receipt in receipts)
    if closed:
        sentences.append(f"{closed:,} closed earlier and left closed.")
    if refused:
        sentences.append("Some input was not taken; see above.")
    return " ".join(sentences)


COMMANDS = (run, submit)
