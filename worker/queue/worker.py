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

TIME_SLICE_SECONDS = 3
"""How long `work` goes on by default, so that its caller can show progress or stop promptly."""
_SHADOW_RETRY_SECONDS = 300

_log = logging.getLogger(__name__)


class Worker:
    def __init__(self, service: Service) -> None:
        self.service = service
        self.models = ModelCache(service)
        self._failed_at: dict[str, float] = {}

    def warm_up(self) -> None:
        active, *_ = self.models.serving()
        self.models.assessor(active)

    def work_if_needed(self) -> bool:
        """If there is nothing to do, it loads no model and takes no lock."""
        with self.service.database.reading() as connection:
            queues = {jobs.ACTIVE, *models.serving(connection)}
            jobs_wait = any(jobs.any_available(connection, queue) for queue in queues)
            needed = jobs_wait or reprocessing.any_unfinished(connection)
        return needed and self.work()

    def work(self, seconds: float = TIME_SLICE_SECONDS) -> bool:
        """Takes batches for this long, or until none is left. Returns whether it did anything."""
        self.models.serving()  # a new database gets its model here, and not in both threads
        deadline = time.monotonic() + seconds
        worked = False
        while time.monotonic() < deadline:
            progressed = self._work_in_two_threads(deadline) or self.step()
            if not progressed:
                break
            worked = True
        return worked

    def step(self, *, alone: bool = True) -> bool:
        """Assesses one batch, or queues one page of reprocessing. Returns whether it did.

        `alone` says that no other thread of this process is working. Only then may it take a case
        that has been tried before, or queue a page.
        """
        database = self.service.database
        active, *shadows = self.models.serving()
        if self._batch(active, alone):
            return True
        if not alone and database.read(jobs.any_available):
            return False  # a retried case is next, and it goes before any shadow's work
        for shadow in shadows:
            # A shadow that cannot run must not keep the worker from its real work.
            failed_lately = time.time() - self._failed_at.get(shadow, 0) <= _SHADOW_RETRY_SECONDS
            if not failed_lately and database.read(partial(jobs.any_available, shadow=shadow)):
                return self._batch(shadow, alone)
        if alone and database.read(reprocessing.any_unfinished):
            return database.write(reprocessing.queue_next_page)
        return False

    def start_heartbeat(self) -> None:
        """Tells the database, for as long as the process lives, that this worker is alive."""
        name = f"{socket.gethostname()}:{os.getpid()}"

        def beat() -> None:
            while True:
                report = partial(workers.report_alive, name=name, cannot_run=list(self._failed_at))
                try:
                    self.service.database.write(report)
                except DatabaseError as error:
                    _log.warning("heartbeat_missed", extra={"cause": str(error)})
                time.sleep(workers.HEARTBEAT.total_seconds())

        threading.Thread(target=beat, name="heartbeat", daemon=True).start()

    def _work_in_two_threads(self, deadline: float) -> bool:
        """While the network has one thread's batch, the other thread commits, leases and decodes.

        It ends when either thread finds nothing that it may take. Returns whether either worked.
        """
        stop = threading.Event()

        def keep_stepping() -> bool:
            worked = False
            try:
                while not stop.is_set() and time.monotonic() < deadline:
                    if not self.step(alone=False):
                        break
                    if not worked and not stop.is_set():
                        self.service.wake_worker()  # another worker can share the backlog
                    worked = True
            finally:
                stop.set()
            return worked

        with ThreadPoolExecutor(1, "batches") as pool:
            other_thread = pool.submit(keep_stepping)
            this_worked = keep_stepping()
            other_worked = other_thread.result()
        return this_worked or other_worked

    def _batch(self, version: str, alone: bool) -> bool:
        from worker.queue.batches import assess_batch  # slow to import

        try:
            assessor = self.models.assessor(version)
            leased = assess_batch(self.service, assessor, alone=alone)
        except (BundleError, DeviceError, StorageError):
            self.models.unload(version)
            self._failed_at[version] = time.time()
            raise
        if leased:
            self._failed_at.pop(version, None)
        return leased > 0
