"""What a worker does next: live referrals, then reprocessing, then its models in shadow."""

import logging
import os
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from triage.errors import BundleError, DeviceError
from worker.db import jobs, models, reprocessing, workers
from worker.errors import DatabaseError, StorageError
from worker.queue.model_cache import ModelCache
from worker.service import Service

SPELL_SECONDS = 3
"""For a caller that shows progress, or must stop promptly."""
_REST_FOR_A_SHADOW_SECONDS = 300
_log = logging.getLogger(__name__)


class Worker:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.models = ModelCache(service)
        self._failed_at: dict[str, float] = {}

    def warm_up(self) -> None:
        self.models.assessor(next(iter(self.models.serving())))

    def work_if_needed(self) -> bool:
        """With nothing to do it loads no model, and takes no lock."""
        with self.service.database.reading() as connection:
            queues = {jobs.ACTIVE, *models.serving(connection)}
            waiting = any(jobs.any_available(connection, queue) for queue in queues)
            needed = waiting or reprocessing.any_unfinished(connection)
        return needed and self.work()

    def work(self, seconds: float = SPELL_SECONDS) -> bool:
        """Takes batches for this long, or until none is left. False if there was nothing to do."""
        self.models.serving()  # a new database gets its model here, and not in both threads
        until, worked = time.monotonic() + seconds, False
        while time.monotonic() < until and (self._two_at_a_time(until) or self.step()):
            worked = True
        return worked

    def step(self, *, alone: bool = True) -> bool:
        """One batch; or, `alone`, a case tried before or a page of reprocessing. False if none."""
        active, *shadows = self.models.serving()
        if self._batch(active, alone):
            return True
        database = self.service.database
        if not alone and database.read(jobs.any_available):
            return False
        for shadow in shadows:
            # A shadow that cannot run must not keep the worker from its real work.
            rested = time.time() - self._failed_at.get(shadow, 0) > _REST_FOR_A_SHADOW_SECONDS
            if rested and database.read(partial(jobs.any_available, shadow=shadow)):
                return self._batch(shadow, alone)
        return (
            alone
            and database.read(reprocessing.any_unfinished)
            and database.write(reprocessing.queue_next_page)
        )

    def report_alive_from_now_on(self) -> None:
        name = f"{socket.gethostname()}:{os.getpid()}"

        def beat() -> None:
            while True:
                report = partial(workers.report_alive, name=name, cannot_run=[*self._failed_at])
                try:
                    self.service.database.write(report)
                except DatabaseError as error:
                    _log.warning("heartbeat_missed", extra={"cause": str(error)})
                time.sleep(workers.HEARTBEAT.total_seconds())

        threading.Thread(target=beat, name="heartbeat", daemon=True).start()

    def _two_at_a_time(self, until: float) -> bool:
        """While the network has one batch, the other is committed, claimed and decoded.

        It ends when either thread finds nothing that it may take, and says if any step was made.
        """
        stop = threading.Event()

        def keep_stepping() -> bool:
            steps = 0
            try:
                while not stop.is_set() and time.monotonic() < until and self.step(alone=False):
                    if (steps := steps + 1) == 1 and not stop.is_set():
                        self.service.wake_worker()  # another worker can share the backlog
            finally:
                stop.set()
            return steps > 0

        with ThreadPoolExecutor(1, "batches") as pool:
            other = pool.submit(keep_stepping)
            return keep_stepping() | other.result()

    def _batch(self, version: str, alone: bool) -> bool:
        from worker.queue.batches import assess_batch

        try:
            claimed = assess_batch(self.service, self.models.assessor(version), alone=alone)
        except (BundleError, DeviceError, StorageError):
            self.models.unload(version)
            self._failed_at[version] = time.time()
            raise
        if claimed:
            self._failed_at.pop(version, None)
        return bool(claimed)
