"""Which workers are alive, and whether any of them can serve the jobs that wait."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import Connection, delete, func, insert, select

from worker.db import models
from worker.db.database import now
from worker.db.jobs import ACTIVE
from worker.db.tables import jobs, workers

HEARTBEAT = timedelta(seconds=15)
_SILENT_FOR = 4 * HEARTBEAT


def report_alive(connection: Connection, name: str, cannot_run: Collection[str]) -> None:
    at = now(connection)
    gone = (workers.c.name == name) | (workers.c.seen_at < at - timedelta(days=1))
    connection.execute(delete(workers).where(gone))
    connection.execute(insert(workers).values(name=name, seen_at=at, cannot_run=list(cannot_run)))


def live_workers(connection: Connection) -> dict[str, list[str]]:
    """Maps each live worker's name to the versions of the models that it has failed to run."""
    query = select(workers.c.name, workers.c.cannot_run)
    rows = connection.execute(query.where(workers.c.seen_at > now(connection) - _SILENT_FOR))
    return dict(rows.all())


def unserved_jobs(connection: Connection) -> int:
    """Counts the jobs whose model no live worker can run."""
    failed_by_worker = live_workers(connection).values()
    active_version = models.active_version(connection)
    job_counts = connection.execute(select(jobs.c.shadow, func.count()).group_by(jobs.c.shadow))
    unserved = 0
    for shadow, count in job_counts:
        version = active_version if shadow == ACTIVE else shadow
        if all(version in failed for failed in failed_by_worker):
            unserved += count
    return unserved
