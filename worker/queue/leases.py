"""Renewing a batch's lease for as long as the batch takes."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta

from worker.db import jobs
from worker.db.database import Database
from worker.errors import DatabaseError

_log = logging.getLogger(__name__)


@contextmanager
def renewing(database: Database, held: Sequence[jobs.Job], lease: timedelta) -> Iterator[None]:
    done = threading.Event()

    def renew_until_done() -> None:
        while not done.wait(lease.total_seconds() / 3):
            try:
                database.write(lambda connection: jobs.renew(connection, held, lease))
            except DatabaseError as error:
                # At worst the lease lapses, and the token keeps the result from counting twice.
                _log.warning("lease_not_renewed", extra={"cause": str(error)})

    thread = threading.Thread(target=renew_until_done, name="lease", daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
