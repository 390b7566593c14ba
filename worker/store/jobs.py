"""The queue: one job for each case whose latest revision has not been assessed.

A lease is a token and an `available_at` in the future. So an expired lease needs no freeing: its
job is simply available again, and the next claim replaces the token.
"""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from worker.cases import Case, CaseImage
from worker.store.cases import load_images
from worker.store.database import now
from worker.store.tables import jobs


@dataclass(frozen=True)
class Job:
    case_id: str
    revision: int
    attempts: int
    """Counting this one."""
    token: str
    images: Sequence[CaseImage]


def enqueue(connection: Connection, revised: Sequence[Case], at: datetime) -> None:
    """Replaces any job for an older revision, whose worker then finds its lease gone."""
    connection.execute(delete(jobs).where(jobs.c.case_id.in_([c.case_id for c in revised])))
    rows = [
        {"case_id": case.case_id, "revision": case.revision, "lane": _lane(case)}
        for case in revised
    ]
    connection.execute(insert(jobs).values(queued_at=at, available_at=at, attempts=0), rows)


def claim(connection: Connection, most: int, lease: timedelta) -> list[Job]:
    """The next jobs, under one fresh token.

    The attempt is counted here, so that an image which kills its worker is counted too. A job that
    has been tried before goes alone, so that it cannot take batch-mates down a second time.
    """
    at = now(connection)
    rows = connection.execute(
        select(jobs.c.case_id, jobs.c.revision, jobs.c.attempts)
        .where(jobs.c.available_at <= at)
        .order_by(jobs.c.lane, jobs.c.queued_at)
        .limit(most)
        .with_for_update(skip_locked=True)
    ).all()
    chosen = list(takewhile(lambda row: row.attempts == 0, rows)) or rows[:1]
    if not chosen:
        return []
    case_ids, token = [row.case_id for row in chosen], uuid.uuid4().hex
    connection.execute(
        update(jobs)
        .where(jobs.c.case_id.in_(case_ids))
        .values(lease_token=token, available_at=at + lease, attempts=jobs.c.attempts + 1)
    )
    images = load_images(connection, case_ids)
    return [Job(r.case_id, r.revision, r.attempts + 1, token, images[r.case_id]) for r in chosen]


def renew(connection: Connection, held: Sequence[Job], lease: timedelta) -> None:
    connection.execute(update(jobs).where(_held(held)).values(available_at=now(connection) + lease))


def put_back(connection: Connection, held: Sequence[Job], delay: timedelta, *, blame: bool) -> None:
    """Without `blame` the attempt is not counted: the fault was not the case's."""
    connection.execute(
        update(jobs)
        .where(_held(held))
        .values(
            lease_token=None,
            available_at=now(connection) + delay,
            attempts=jobs.c.attempts - (0 if blame else 1),
        )
    )


def finish(connection: Connection, held: Sequence[Job]) -> set[str]:
    """Removes the jobs whose lease still holds, and returns their case ids."""
    return set(connection.scalars(delete(jobs).where(_held(held)).returning(jobs.c.case_id)))


def any_available(connection: Connection) -> bool:
    query = select(jobs.c.case_id).where(jobs.c.available_at <= now(connection)).limit(1)
    return connection.scalar(query) is not None


def queued_cases(connection: Connection) -> set[str]:
    return set(connection.scalars(select(jobs.c.case_id)))


def _lane(case: Case) -> int:
    """Lower lanes are claimed first."""
    return 0 if case.context.referrer_urgent else 1


def _held(claimed: Sequence[Job]) -> ColumnElement[bool]:
    """Jobs of one claim, less those that have since gone to another."""
    return jobs.c.case_id.in_([job.case_id for job in claimed]) & (
        jobs.c.lease_token == claimed[0].token
    )
