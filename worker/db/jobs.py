"""The job queue. A case has at most one job for the active model, and one for each shadow model.

A lease is a token, with an `available_at` in the future. An expired lease therefore needs no
freeing: its job is simply available again, and the next lease replaces the token.
"""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import IntEnum
from typing import NamedTuple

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
    """The case as it was when it was leased. A revision replaces the job, and so ends the lease."""
    model_version: str
    shadow: str
    attempts: int
    """How many times it has been tried, counting this time."""
    delays: int
    """How many times it was put back because of a fault that was not the case's."""
    token: str
    known: Findings | None
    """What this model has already found in this revision, as a shadow or before a rollback."""


class _Candidate(NamedTuple):
    case_id: str
    lane: int
    attempts: int
    delays: int
    images: int


def enqueue(connection: Connection, revised: Sequence[Listing], at: datetime) -> None:
    """Replaces each case's jobs. A case that is urgent already is assessed first."""
    lanes = {
        each.case.case_id: Lane.URGENT if each.place.priority is Priority.URGENT else Lane.LIVE
        for each in revised
    }
    connection.execute(delete(jobs).where(jobs.c.case_id.in_(lanes)))
    rows = [new_job(case_id, lane, at) for case_id, lane in lanes.items()]
    connection.execute(insert(jobs), rows)


def new_job(case_id: str, lane: Lane, at: datetime, shadow: str = ACTIVE) -> dict[str, object]:
    untried = {"queued_at": at, "available_at": at, "attempts": 0, "delays": 0}
    return {"case_id": case_id, "shadow": shadow, "lane": lane.value, **untried}


def lease_batch(
    connection: Connection, version: str, most: int, lease: timedelta, *, alone: bool = True
) -> list[Job]:
    """Leases the next jobs under one token, with at most `most` images between them.

    It leases none unless this model is active or a shadow. The attempt is counted here, so that an
    image which kills its worker is counted too. `alone` says that the caller's process has no other
    batch in hand. Only such a caller is given a job that has been tried before.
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
    )
    candidates = [_Candidate(*row) for row in rows]
    if not candidates or (candidates[0].attempts and not alone):
        return []

    batch = _choose_batch(candidates, most)
    case_ids = [job.case_id for job in batch]
    token = uuid.uuid4().hex
    connection.execute(
        update(jobs)
        .where(jobs.c.case_id.in_(case_ids), jobs.c.shadow == shadow)
        .values(lease_token=token, available_at=at + lease, attempts=jobs.c.attempts + 1)
    )

    cases = load_cases(connection, case_ids)
    revisions = {case_id: case.revision for case_id, case in cases.items()}
    known = load_findings(connection, revisions, version)
    return [
        Job(
            case=cases[job.case_id],
            model_version=version,
            shadow=shadow,
            attempts=job.attempts + 1,
            delays=job.delays,
            token=token,
            known=known.get(job.case_id),
        )
        for job in batch
    ]


def _choose_batch(candidates: Sequence[_Candidate], most_images: int) -> list[_Candidate]:
    """Takes jobs from the front of the queue. The first is always taken, however large it is.

    A job that has been tried before goes by itself, so that it cannot take others down a second
    time. A batch is all live or all reprocessing, so that no referral waits for the archive.
    """
    first = candidates[0]
    last_lane = max(first.lane, Lane.LIVE)
    batch = []
    image_count = 0
    for job in candidates:
        image_count += job.images
        if job.attempts or job.lane > last_lane or image_count > most_images:
            break
        batch.append(job)
    return batch or [first]


def renew(connection: Connection, held: Sequence[Job], lease: timedelta) -> None:
    expires_at = now(connection) + lease
    connection.execute(update(jobs).where(_still_leased(held)).values(available_at=expires_at))


def put_back(connection: Connection, held: Sequence[Job], delay: timedelta, *, blame: bool) -> None:
    """Ends the lease. Without `blame` the fault was not the case's, so the attempt is uncounted."""
    counts = {} if blame else {"attempts": jobs.c.attempts - 1, "delays": jobs.c.delays + 1}
    connection.execute(
        update(jobs)
        .where(_still_leased(held))
        .values(lease_token=None, available_at=now(connection) + delay, **counts)
    )


def finish(connection: Connection, held: Sequence[Job]) -> set[str]:
    """Removes the jobs whose lease still holds, and returns their case ids."""
    removal = delete(jobs).where(_still_leased(held)).returning(jobs.c.case_id)
    return set(connection.scalars(removal))


def any_available(connection: Connection, shadow: str = ACTIVE) -> bool:
    waiting = (jobs.c.shadow == shadow) & (jobs.c.available_at <= now(connection))
    first = select(jobs.c.lane).where(waiting).order_by(jobs.c.lane, jobs.c.queued_at).limit(1)
    return connection.scalar(first) is not None


def live_cases(connection: Connection) -> set[str]:
    """Returns the ids of the cases whose latest revision waits for its first assessment."""
    return set(connection.scalars(select(jobs.c.case_id).where(is_live)))


def reprocessing_left(connection: Connection) -> tuple[int, int]:
    """Counts the reprocessing jobs that are queued, and the runs that have more to queue."""
    queued = select(func.count()).where(jobs.c.lane == Lane.REPROCESSING.value)
    unfinished = select(func.count()).select_from(reprocessing_runs)
    return connection.scalar(queued) or 0, connection.scalar(unfinished) or 0


def _still_leased(leased: Sequence[Job]) -> ColumnElement[bool]:
    """Matches the jobs of one lease, except any that have since been leased again or replaced."""
    case_ids = [job.case.case_id for job in leased]
    return jobs.c.case_id.in_(case_ids) & (jobs.c.lease_token == leased[0].token)
