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
# Counting reads the whole queue, so it waits until this many times its own duration has passed.
_WORK_PER_COUNT = 20

Work = Callable[[], bool]
"""Assesses some cases in this process, and returns whether there were any."""


def wait_for(service: Service, case_ids: set[str], work: Work | None, patience: float) -> None:
    """Gives up when no case has finished for `patience` seconds. Without `work`, workers do it."""
    queued, next_count = _count_queue(service)
    left = len(queued & case_ids)
    if left == 0:
        return
    last_progress = time.monotonic()
    may_hint = work is None
    with tqdm(desc="Assessing", total=left, unit="case", leave=False, disable=None) as bar:
        while left:
            _work_or_sleep(work, until=next_count)
            queued_before = queued
            queued, next_count = _count_queue(service)
            still_left = len(queued & case_ids)
            bar.update(left - still_left)
            left = still_left

            # Other people's cases count as progress too, because ours may be behind them.
            if queued_before - queued:
                last_progress = time.monotonic()
            idle_seconds = time.monotonic() - last_progress
            if idle_seconds > patience:
                break
            if may_hint and idle_seconds > _HINT_AFTER_SECONDS:
                may_hint = False
                bar.write("Still waiting. Is `bcc-triage worker` running?", sys.stderr)
                service.wake_worker()
    if left:
        tell(f"{counted(left, 'case')} not assessed yet, and listed as waiting.")


def wait_for_reprocessing(service: Service, total: int, work: Work | None) -> None:
    """Waits long enough for an interrupted run's lease to end, and raises if it stalls longer."""
    patience = service.settings.lease_seconds + 30
    unseen_at_first = _count_unseen(service)
    last_progress = time.monotonic()
    last_state = None
    with tqdm(desc="Reprocessing", total=total, unit="case", leave=False, disable=None) as bar:
        while True:
            queued_jobs, unfinished_runs = service.database.read(jobs.reprocessing_left)
            if not (queued_jobs or unfinished_runs):
                break
            started = time.monotonic()
            done = unseen_at_first - _count_unseen(service)
            next_count = _time_of_next_count(started)
            bar.update(max(0, done - bar.n))

            state = (queued_jobs, unfinished_runs, done)
            if state != last_state:
                last_state = state
                last_progress = started
            if started - last_progress > patience:
                raise TriageError("reprocessing has stalled, and stays queued; try `doctor`")
            _work_or_sleep(work, until=next_count)
    tell("Done.")


def _work_or_sleep(work: Work | None, until: float) -> None:
    while work and work():
        if time.monotonic() >= until:
            return
    time.sleep(max(_POLL_SECONDS, until - time.monotonic()))


def _count_queue(service: Service) -> tuple[set[str], float]:
    """The ids of the cases in the queue, and when to ask again."""
    started = time.monotonic()
    case_ids = service.database.read(jobs.live_cases)
    return case_ids, _time_of_next_count(started)


def _count_unseen(service: Service) -> int:
    count = partial(reprocessing.count_unseen, selection=reprocessing.Selection())
    return sum(service.database.read(count).values())


def _time_of_next_count(count_started: float) -> float:
    finished = time.monotonic()
    return finished + _WORK_PER_COUNT * (finished - count_started)
