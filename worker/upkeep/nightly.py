"""The scheduler's timetable: reprocessing and retention each night, and a watch on the queue."""

import logging
import threading
from datetime import UTC, datetime, timedelta
from functools import partial

from sqlalchemy import Connection

from triage.errors import TriageError
from worker.client import Client
from worker.settings import Settings
from worker.store import facts, passes, workers
from worker.upkeep.erasing import erase_expired
from worker.upkeep.relisting import relist_open_cases

LAST_NIGHT = "last nightly upkeep"
_LAST_STARTED = "last nightly reprocessing"
_MAY_START_LATE_BY = timedelta(hours=6)
_TICK_SECONDS = 15
_log = logging.getLogger(__name__)


def keep_time(settings: Settings, done: threading.Event) -> None:
    """In a thread of its own. It begins by applying the settings that it was started with."""

    def tick_until_done() -> None:
        client, relisted = None, False
        while not done.wait(_TICK_SECONDS if client else 1):
            try:
                client = client or Client(**dict(settings))
                if not relisted:
                    _log.info("cases_relisted", extra={"moved": len(relist_open_cases(client))})
                elif unserved := client.database.read(workers.unserved_jobs):
                    _log.error("jobs_unserved", extra={"jobs": unserved})
                relisted = True
                run_if_due(client, datetime.now())
            except TriageError as error:
                _log.error("timetable_postponed", extra={"cause": str(error)})
                done.wait(_TICK_SECONDS)
            except Exception:
                _log.exception("timetable_failed")

    threading.Thread(target=tick_until_done, name="timetable", daemon=True).start()


def run_if_due(client: Client, local_time: datetime) -> bool:
    """Once a night, however many schedulers ask. One that was down at the time makes it up."""
    at = client.settings.reprocess_at
    if at is None:
        return False
    due = datetime.combine(local_time.date(), at)
    due -= timedelta(days=due > local_time)

    stamp = due.astimezone(UTC).isoformat()

    def begin(connection: Connection) -> bool:
        if first := facts.advance(connection, _LAST_STARTED, stamp):
            passes.start(connection, passes.Selection())
        return first

    if local_time - due > _MAY_START_LATE_BY:
        return False
    if started := client.database.write(begin):
        client.ring()
        _log.info("nightly_run_started")
    # This part is safe to repeat, so it is tried until it has gone through.
    if (client.database.read(partial(facts.get, name=LAST_NIGHT)) or "") < stamp:
        moved, erased = len(relist_open_cases(client)), erase_expired(client, "retention")
        client.database.write(partial(facts.advance, name=LAST_NIGHT, value=stamp))
        _log.info("nightly_upkeep_done", extra={"moved": moved, "erased": erased})
    return started
