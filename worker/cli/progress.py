"""Waiting for submitted cases, with a progress bar."""

import sys
import time
from collections.abc import Callable
from functools import partial

from tqdm import tqdm

from triage.errors import TriageError
from worker.cli.terminal import counted, tell
from worker.db import jobs, reprocessing
from worker.service import Service

_POLL_SECONDS = 0.1
_HINT_AFTER_SECONDS = 20
# Counting reads the whole queue, so on a long one it must not run after every batch.
_WORK_FOR_EACH_COUNT = 20


def wait_for(
    service: Service, case_ids: set[str], work: Callable[[], bool] | None, patience: float
) -> None:
    """`work` assesses some here and says whether there were any; None leaves it to workers."""
    queue, pause = _queued(service)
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
            queue, pause = _queued(service)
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
                service.wake_worker()
    if left:
        tell(f"{counted(left, 'case')} not assessed yet, and listed as waiting.")


def wait_for_reprocessing(service: Service, total: int, work: Callable[[], bool] | None) -> None:
    """It outwaits the lease of an interrupted run, but not a fault that lasts."""
    patience, last_progress, before = service.settings.lease_seconds + 30, time.monotonic(), None
    unseen = partial(reprocessing.count_unseen, selection=reprocessing.Selection())
    at_first = sum(service.database.read(unseen).values())
    with tqdm(desc="Reprocessing", total=total, unit="case", leave=False, disable=None) as bar:
        while any(left := service.database.read(jobs.reprocessing_left)):
            started = time.monotonic()
            bar.update(max(0, at_first - sum(service.database.read(unseen).values()) - bar.n))
            if before != (before := (left, bar.n)):
                last_progress = started
            if started - last_progress > patience:
                raise TriageError("reprocessing has stalled, and stays queued; try `doctor`")
            next_count = started + _WORK_FOR_EACH_COUNT * (time.monotonic() - started)
            while (busy := bool(work and work())) and time.monotonic() < next_count:
                pass
            time.sleep(0 if busy else max(_POLL_SECONDS, next_count - time.monotonic()))
    tell("Done.")


def _queued(service: Service) -> tuple[set[str], float]:
    """The cases in the queue, and how long to leave before asking again."""
    started = time.monotonic()
    with service.database.reading() as connection:
        return jobs.live_cases(connection), _WORK_FOR_EACH_COUNT * (time.monotonic() - started)
