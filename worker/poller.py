"""A worker with no broker. A child process does the work, and is replaced if it dies or hangs."""

import faulthandler
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from triage.errors import TriageError
from worker.logs import log_as_a_service
from worker.maintenance.nightly import start_schedule
from worker.queue.worker import TIME_SLICE_SECONDS, Worker
from worker.service import Service
from worker.settings import Settings

_IDLE_SECONDS = 0.1
_AFTER_A_FAULT_SECONDS = 3
_log = logging.getLogger(__name__)


@contextmanager
def polling(settings: Settings) -> Iterator[None]:
    """Works through the queue, and keeps the nightly schedule. On exit, the batch finishes."""
    done = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=(settings, done), name="supervisor")
    supervisor.start()
    start_schedule(settings, done)
    try:
        yield
    finally:
        done.set()
        supervisor.join()


def _supervise(settings: Settings, done: threading.Event) -> None:
    while not done.is_set():
        child = multiprocessing.get_context("spawn").Process(
            target=_poll, args=(settings, os.getpid())
        )
        child.start()
        while child.is_alive() and not done.is_set():
            done.wait(0.2)
        child.terminate()
        child.join()
        if not done.is_set():
            _log.error("worker_lost", extra={"exit_status": child.exitcode})
            done.wait(1)


def _poll(settings: Settings, parent: int) -> None:
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    log_as_a_service()
    worker = None
    while not stop.is_set() and os.getppid() == parent:
        # This needs no interpreter lock, so it also ends a decoder that hangs while holding it.
        faulthandler.dump_traceback_later(settings.batch_seconds + TIME_SLICE_SECONDS, exit=True)
        try:
            if worker is None:
                worker = Worker(Service(settings))
                worker.start_heartbeat()
                worker.warm_up()
                _log.info("worker_ready")
            pause = 0 if worker.work_if_needed() else _IDLE_SECONDS
        except TriageError as error:
            _log.error("batch_postponed", extra={"cause": str(error)})
            pause = _AFTER_A_FAULT_SECONDS
        faulthandler.cancel_dump_traceback_later()
        time.sleep(pause)
