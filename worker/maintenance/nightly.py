"""The scheduler's timetable: reprocessing and retention each night, and a watch on the queue."""

import logging
import threading
from datetime import UTC, datetime, timedelta
from functools import partial

from sqlalchemy import Connection

from triage.errors import TriageError
from worker.db import key_values, reprocessing, workers
from worker.maintenance.erasure import erase_expired
from worker.maintenance.reprioritisation import reprioritise_open_cases
from worker.service import Service
from worker.settings import Settings

LAST_NIGHT = "last nightly upkeep"
_LAST_STARTED = "last nightly reprocessing"
_MAY_START_LATE_BY = timedelta(hours=6)
_TICK_SECONDS = 15
_log = logging.getLogger(__name__)


def keep_time(settings: Settings, done: threading.Event) -> None:
    """In a thread of its own. It begins by applying the settings that it was started with."""

    def tick_until_done() -> None:
        service, relisted = None, False
        while not done.wait(_TICK_SECONDS if service else 1):
            try:
                service = service or Service(settings)
                if not relisted:
                    _log.info(
                        "cases_relisted", extra={"moved": len(reprioritise_open_cases(service))}
                    )
                elif unserved := service.database.read(workers.unserved_jobs):
                    _log.error("jobs_unserved", extra={"jobs": unserved})
                relisted = True
                run_if_due(service, datetime.now())
            except TriageError as error:
                _log.error("timetable_postponed", extra={"cause": str(error)})
                done.wait(_TICK_SECONDS)
            except Exception:
                _log.exception("timetable_failed")

    threading.Thread(target=tick_until_done, name="timetable", daemon=True).start()


def run_if_due(service: Service, local_time: datetime) -> bool:
    """Once a night, however many schedulers ask. One that was down at the time makes it up."""
    at = service.settings.reprocess_at
    if at is None:
        return False
    due = datetime.combine(local_time.date(), at)
    due -= timedelta(days=due > local_time)

    stamp = due.astimezone(UTC).isoformat()

    def begin(connection: Connection) -> bool:
        if first := key_values.advance(connection, _LAST_STARTED, stamp):
            reprocessing.start(connection, reprocessing.Selection())
        return first

    if local_time - due > _MAY_START_LATE_BY:
        return False
    if started := service.database.write(begin):
        service.wake_worker()
        _log.info("nightly_run_started")
    # This part is safe to repeat, so it is tried until it has gone through.
    if (service.database.read(partial(key_values.get, name=LAST_NIGHT)) or "") < stamp:
        moved, erased = len(reprioritise_open_cases(service)), erase_expired(service, "retention")
        service.database.write(partial(key_values.advance, name=LAST_NIGHT, value=stamp))
        _log.info("nightly_upkeep_done", extra={"moved": moved, "erased": erased})
    return started
