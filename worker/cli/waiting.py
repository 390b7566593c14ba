"""Waiting for submitted cases, with a progress bar."""

import sys
import time
from collections.abc import Callable

from tqdm import tqdm

from worker.cli.terminal import counted, tell
from worker.client import Client
from worker.store import jobs

_POLL_SECONDS = 0.1
_HINT_AFTER_SECONDS = 20
# Counting reads the whole queue, so on a long one it must not run after every batch.
_WORK_FOR_EACH_COUNT = 20


def wait_for(
    client: Client, case_ids: set[str], work: Callable[[], bool] | None, patience: float
) -> None:
    """`work` assesses one batch here and says whether there was one; None leaves it to workers."""
    queue, pause = _queued(client)
    if not (left := len(queue & case_ids)):
        return
    last_progress, hinted = time.monotonic(), work is not None
    with tqdm(desc="Assessing", total=left, unit="case", leave=False, disable=None) as bar:
        while left:
            next_count = time.monotonic() + pause
            while (busy := bool(work and work())) and time.monotonic() < next_count:
                pass
            if not busy:
                time.sleep(max(_POLL_SECONDS, next_count - time.monotonic()))
            before = queue
            queue, pause = _queued(client)
            bar.update(left - (left := len(queue & case_ids)))
            # Other people's cases count too: ours may be behind them.
            if before - queue:
                last_progress = time.monotonic()
            idle = time.monotonic() - last_progress
            if idle > patience:
                break
            if idle > _HINT_AFTER_SECONDS and not hinted:
                hinted = True
                bar.write("Still waiting. Is `bcc-triage worker` running?", sys.stderr)
                client.ring()
    if left:
        tell(f"{counted(left, 'case')} not assessed yet, and listed as waiting.")


def _queued(client: Client) -> tuple[set[str], float]:
    """The cases in the queue, and how long to leave before asking again."""
    started = time.monotonic()
    with client.database.reading() as connection:
        return jobs.queued_cases(connection), _WORK_FOR_EACH_COUNT * (time.monotonic() - started)
