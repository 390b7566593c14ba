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
    """Each with the models that it has failed to run."""
    query = select(workers.c.name, workers.c.cannot_run)
    rows = connection.execute(query.where(workers.c.seen_at > now(connection) - _SILENT_FOR))
    return dict(rows.all())


def unserved_jobs(connection: Connection) -> int:
    failures, active = live_workers(connection).values(), models.active_version(connection)
    waiting = connection.execute(select(jobs.c.shadow, func.count()).group_by(jobs.c.shadow))
    return sum(
        count
        for shadow, count in waiting
        if all((active if shadow == ACTIVE else shadow) in failed for failed in failures)
    )
