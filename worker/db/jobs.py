"""The queue: for each case, at most one job for the active model and one for each shadow.

A lease is a token and an `available_at` in the future. So an expired lease needs no freeing: its
job is simply available again, and the next claim replaces the token.
"""

import uuid
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from itertools import accumulate, takewhile

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select, update

from triage.findings import Findings
from triage.priority import Priority
from worker.cases import Case, Listing
from worker.db import models
from worker.db.assessments import load_findings
from worker.db.cases import load_cases
from worker.db.database import now
from worker.db.tables import images, jobs, reprocessing_runs

ACTIVE = ""
"""In the `shadow` column: the job is for whichever model is active when it is leased."""


class Lane(IntEnum):
    """Lower lanes are leased first."""

    URGENT = 0
    LIVE = 1
    REPROCESSING = 2


is_live = (jobs.c.shadow == ACTIVE) & (jobs.c.lane <= Lane.LIVE.value)
_IMAGES_OF_A_JOB = select(func.count()).where(images.c.case_id == jobs.c.case_id).label("images")


@dataclass(frozen=True)
class Job:
    case: Case
    """As it was at the claim. A revision replaces the job, so its lease is then gone."""
    model_version: str
    shadow: str
    attempts: int
    """Counting this one."""
    delays: int
    """How often a fault that was not the case's has put it back."""
    token: str
    known: Findings | None
    """What this model found in this revision before: in shadow, or ahead of a rollback."""


def enqueue(connection: Connection, revised: Sequence[Listing], at: datetime) -> None:
    """Replaces each case's jobs. A case that is urgent already is assessed first."""
    lanes = {
        each.case.case_id: Lane.URGENT if each.place.priority is Priority.URGENT else Lane.LIVE
        for each in revised
    }
    connection.execute(delete(jobs).where(jobs.c.case_id.in_(lanes)))
    connection.execute(
        insert(jobs), [new_job(case_id, lane, at) for case_id, lane in lanes.items()]
    )


def new_job(case_id: str, lane: Lane, at: datetime, shadow: str = ACTIVE) -> dict[str, object]:
    untried = {"queued_at": at, "available_at": at, "attempts": 0, "delays": 0}
    return {"case_id": case_id, "shadow": shadow, "lane": lane.value, **untried}


def lease_batch(
    connection: Connection, version: str, most: int, lease: timedelta, *, alone: bool = True
) -> list[Job]:
    """The next jobs, of `most` images in all, under one token; none unless this model serves.

    The attempt is counted here, so that an image which kills its worker is counted too. A job that
    has been tried before goes by itself, to a claimant that is `alone` in its process, so that it
    cannot take others down a second time. A batch is all live or all reprocessing, so that a
    referral does not wait for the archive.
    """
    role = models.serving(connection).get(version)
    if role is None:
        return []
    at = now(connection)
    shadow = ACTIVE if role is models.Role.ACTIVE else version
    rows = connection.execute(
        select(jobs.c.case_id, jobs.c.lane, jobs.c.attempts, jobs.c.delays, _IMAGES_OF_A_JOB)
        .where(jobs.c.shadow == shadow, jobs.c.available_at <= at)
        .order_by(jobs.c.lane, jobs.c.queued_at)
        .limit(most)
        .with_for_update(skip_locked=True)
    ).all()
    if not rows or (rows[0].attempts and not alone):
        return []
    last_lane = max(rows[0].lane, Lane.LIVE)
    fitting = rows[: bisect_right([*accumulate(row.images for row in rows)], most)]
    chosen = list(takewhile(lambda r: not r.attempts and r.lane <= last_lane, fitting)) or rows[:1]
    case_ids, token = [row.case_id for row in chosen], uuid.uuid4().hex
    connection.execute(
        update(jobs)
        .where(jobs.c.case_id.in_(case_ids), jobs.c.shadow == shadow)
        .values(lease_token=token, available_at=at + lease, attempts=jobs.c.attempts + 1)
    )
    cases = load_cases(connection, case_ids)
    known = load_findings(connection, {i: case.revision for i, case in cases.items()}, version)
    return [
        Job(cases[i], version, shadow, attempts + 1, delays, token, known.get(i))
        for i, _, attempts, delays, _ in chosen
    ]


def renew(connection: Connection, held: Sequence[Job], lease: timedelta) -> None:
    connection.execute(update(jobs).where(_held(held)).values(available_at=now(connection) + lease))


def put_back(connection: Connection, held: Sequence[Job], delay: timedelta, *, blame: bool) -> None:
    """Without `blame` the attempt is not counted: the fault was not the case's."""
    counts = {} if blame else {"attempts": jobs.c.attempts - 1, "delays": jobs.c.delays + 1}
    connection.execute(
        update(jobs)
        .where(_held(held))
        .values(lease_token=None, available_at=now(connection) + delay, **counts)
    )


def finish(connection: Connection, held: Sequence[Job]) -> set[str]:
    """Removes the jobs whose lease still holds, and returns their case ids."""
    return set(connection.scalars(delete(jobs).where(_held(held)).returning(jobs.c.case_id)))


def any_available(connection: Connection, shadow: str = ACTIVE) -> bool:
    waiting = (jobs.c.shadow == shadow) & (jobs.c.available_at <= now(connection))
    first = select(jobs.c.lane).where(waiting).order_by(jobs.c.lane, jobs.c.queued_at).limit(1)
    return connection.scalar(first) is not None


def live_cases(connection: Connection) -> set[str]:
    """Those whose latest revision waits for its first assessment."""
    return set(connection.scalars(select(jobs.c.case_id).where(is_live)))


def reprocessing_left(connection: Connection) -> tuple[int, int]:
    """The jobs that are queued, and the runs that have more to queue."""
    queued = select(func.count()).where(jobs.c.lane == Lane.REPROCESSING.value)
    unfinished = select(func.count()).select_from(reprocessing_runs)
    return connection.scalar(queued) or 0, connection.scalar(unfinished) or 0


def _held(leased: Sequence[Job]) -> ColumnElement[bool]:
    """Jobs of one claim, less those that have since gone to another."""
    case_ids = [job.case.case_id for job in leased]
    return jobs.c.case_id.in_(case_ids) & (jobs.c.lease_token == leased[0].token)
