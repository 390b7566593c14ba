"""What a worker does next: live referrals, then reprocessing, then its models in shadow."""

import logging
import os
import socket
import threading
import time
from collections.abc import Callable
from functools import partial

from triage.errors import BundleError, DeviceError
from worker.assessing.loaded_models import LoadedModels
from worker.client import Client
from worker.errors import DatabaseError, StorageError
from worker.store import jobs, models, passes, workers

_REST_FOR_A_SHADOW_SECONDS = 300
_log = logging.getLogger(__name__)


class Worker:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.models = LoadedModels(client)
        self._failed_at: dict[str, float] = {}

    def warm_up(self) -> None:
        self.models.assessor(next(iter(self.models.serving())))

    def step_if_needed(self) -> bool:
        """With nothing to do it loads no model, and takes no lock."""
        with self.client.database.reading() as connection:
            queues = {jobs.ACTIVE, *models.serving(connection)}
            waiting = any(jobs.any_available(connection, queue) for queue in queues)
            needed = waiting or passes.any_unfinished(connection)
        return needed and self.step()

    def step(self, more_waiting: Callable[[], object] = lambda: None) -> bool:
        """One batch, or one page of reprocessing. False if there was nothing to do."""
        active, *shadows = self.models.serving()
        if self._batch(active, more_waiting):
            return True
        database = self.client.database
        for shadow in shadows:
            # A shadow that cannot run must not keep the worker from its real work.
            rested = time.time() - self._failed_at.get(shadow, 0) > _REST_FOR_A_SHADOW_SECONDS
            if rested and database.read(partial(jobs.any_available, shadow=shadow)):
                return self._batch(shadow, more_waiting)
        return database.read(passes.any_unfinished) and database.write(passes.queue_next_page)

    def report_alive_from_now_on(self) -> None:
        name = f"{socket.gethostname()}:{os.getpid()}"

        def beat() -> None:
            while True:
                report = partial(workers.report_alive, name=name, cannot_run=[*self._failed_at])
                try:
                    self.client.database.write(report)
                except DatabaseError as error:
                    _log.warning("heartbeat_missed", extra={"cause": str(error)})
                time.sleep(workers.HEARTBEAT.total_seconds())

        threading.Thread(target=beat, name="heartbeat", daemon=True).start()

    def _batch(self, version: str, more_waiting: Callable[[], object]) -> bool:
        from worker.assessing.batches import assess_batch

        try:
            claimed = assess_batch(self.client, self.models.assessor(version), more_waiting)
        except (BundleError, DeviceError, StorageError):
            self.models.unload(version)
            self._failed_at[version] = time.time()
            raise
        if claimed:
            self._failed_at.pop(version, None)
        return bool(claimed)
