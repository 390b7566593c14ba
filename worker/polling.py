"""Working through the queue with no broker, in this process."""

import logging
import signal
import threading

from worker.active_model import ActiveModel
from worker.client import Client
from worker.errors import DatabaseError
from worker.store import jobs

_IDLE_SECONDS = 0.25
_AFTER_A_FAULT_SECONDS = 5
_log = logging.getLogger(__name__)


def poll_once(client: Client, model: ActiveModel) -> bool:
    """Assesses one batch if there is one. With nothing to do, torch is never imported."""
    with client.database.reading() as connection:
        if not jobs.any_available(connection):
            return False
    from worker.batches import assess_batch

    return assess_batch(client, model.assessor()) > 0


def poll_until_stopped(client: Client, model: ActiveModel) -> None:
    """SIGTERM and Ctrl-C let the batch in hand finish."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    model.assessor()
    _log.info("worker_ready broker=none")
    while not stop.is_set():
        try:
            if not poll_once(client, model):
                stop.wait(_IDLE_SECONDS)
        except DatabaseError as error:
            _log.error("batch_postponed cause=%s", error)
            stop.wait(_AFTER_A_FAULT_SECONDS)
