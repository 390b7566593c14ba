"""The nightly schedule: reprocessing and retention, and between nights a watch on the queue."""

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


def start_schedule(settings: Settings, done: threading.Event) -> None:
    """Runs in a thread of its own. It also keeps open cases up with the clinical settings."""

    def tick_until_done() -> None:
        service = None
        is_first_tick = True
        while not done.wait(_TICK_SECONDS if service else 1):
            try:
                service = service or Service(settings)
                moves = reprioritise_open_cases(service)
                if moves or is_first_tick:
                    _log.info("cases_reprioritised", extra={"moved": len(moves)})
                if not is_first_tick:
                    _report_unserved_jobs(service)
                is_first_tick = False
                run_if_due(service, datetime.now())
            except TriageError as error:
                _log.error("schedule_postponed", extra={"cause": str(error)})
                done.wait(_TICK_SECONDS)
            except Exception:
                _log.exception("schedule_failed")

    threading.Thread(target=tick_until_done, name="schedule", daemon=True).start()


def run_if_due(service: Service, local_time: datetime) -> bool:
    """Returns whether this call started tonight's run.

    The run starts once, however many schedulers ask. One that was down at the time starts it late.
    """
    if service.settings.reprocess_at is None:
        return False
    due = datetime.combine(local_time.date(), service.settings.reprocess_at)
    if due > local_time:
        due -= timedelta(days=1)
    if local_time - due > _MAY_START_LATE_BY:
        return False

    night = due.astimezone(UTC).isoformat()
    started = service.database.write(partial(_start_reprocessing_once, night=night))
    if started:
        service.wake_worker()
        _log.info("nightly_run_started")
    _maintain_unless_done(service, night)
    return started


def _start_reprocessing_once(connection: Connection, night: str) -> bool:
    is_first = key_values.set_if_greater(connection, _LAST_STARTED, night)
    if is_first:
        reprocessing.start(connection, reprocessing.Selection())
    return is_first


def _maintain_unless_done(service: Service, night: str) -> None:
    """This is safe to repeat, so every tick tries it until it has gone through."""
    last_night = service.database.read(partial(key_values.get, name=LAST_NIGHT))
    if last_night and last_night >= night:
        return
    erased = erase_expired(service, "retention")
    service.database.write(partial(key_values.set_if_greater, name=LAST_NIGHT, value=night))
    _log.info("nightly_maintenance_done", extra={"erased": erased})


def _report_unserved_jobs(service: Service) -> None:
    unserved = service.database.read(workers.unserved_jobs)
    if unserved:
        _log.error("jobs_unserved", extra={"jobs": unserved})
