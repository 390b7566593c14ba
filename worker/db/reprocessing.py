"""Reprocessing: walking the stored cases a page at a time, and queueing what a model has not seen.

A page's jobs and the run's progress are committed together, so a crash repeats and skips nothing.
"""

from datetime import datetime

from sqlalchemy import ColumnElement, Connection, and_, delete, func, insert, select, true, update

from triage.records import Record
from worker.cases import Status
from worker.db import models
from worker.db.database import insert_or_ignore, now
from worker.db.jobs import ACTIVE, Lane, new_job
from worker.db.tables import assessments, cases, jobs, reprocessing_runs

PAGE = 500
_CASES_LOOKED_AT = 20_000
# While the store is away no job finishes, and the whole archive must not pile up behind them.
_MOST_QUEUED = 20 * PAGE


class Selection(Record):
    """By default, every case."""

    open_only: bool = False
    since: datetime | None = None
    before: datetime | None = None
    case_ids: tuple[str, ...] = ()


def count_unseen(connection: Connection, selection: Selection) -> dict[str, int]:
    """For each model that serves."""
    return {
        version: connection.scalar(select(func.count()).where(unseen, _chosen(selection))) or 0
        for version, (_, unseen) in _needs(connection).items()
    }


def start(connection: Connection, selection: Selection) -> None:
    """Open cases go first, since only their place can still change."""
    last = connection.scalar(select(func.max(cases.c.arrival))) or 0
    running = connection.scalars(
        select(reprocessing_runs.c.selection).where(reprocessing_runs.c.reached == 0)
    ).all()
    for part in dict.fromkeys([selection.model_copy(update={"open_only": True}), selection]):
        stored = part.model_dump(mode="json")
        if stored not in running:
            connection.execute(
                insert(reprocessing_runs).values(selection=stored, reached=0, last=last)
            )


def any_unfinished(connection: Connection) -> bool:
    return connection.scalar(select(reprocessing_runs.c.id).limit(1)) is not None


def queue_next_page(connection: Connection) -> bool:
    """False if there is nothing to queue, or if enough is queued already."""
    open_first = reprocessing_runs.c.selection["open_only"].as_boolean().desc()
    waiting = select(reprocessing_runs).order_by(open_first, reprocessing_runs.c.id).limit(1)
    own = connection.execute(waiting.with_for_update(skip_locked=True)).first()
    if own is None or _is_full(connection, ACTIVE):
        return False
    selection, at = Selection.model_validate(own.selection), now(connection)
    few = selection.open_only or selection.case_ids
    reached = end = own.last if few else min(own.last, own.reached + _CASES_LOOKED_AT)
    for shadow, unseen in _needs(connection).values():
        # A shadow that cannot run must not hold the run up. The next run finds what it missed.
        if shadow != ACTIVE and _is_full(connection, shadow):
            continue
        page = connection.execute(
            select(cases.c.arrival, cases.c.case_id)
            .where(
                cases.c.arrival > own.reached, cases.c.arrival <= end, _chosen(selection), unseen
            )
            .where(~select(jobs).filter_by(case_id=cases.c.case_id, shadow=shadow).exists())
            .order_by(cases.c.arrival)
            .limit(PAGE)
        ).all()
        if page:
            rows = [new_job(case_id, Lane.REPROCESSING, at, shadow) for _, case_id in page]
            connection.execute(insert_or_ignore(connection, jobs), rows)
        if len(page) == PAGE:
            reached = min(reached, page[-1].arrival)
    step = (
        delete(reprocessing_runs)
        if reached == own.last
        else update(reprocessing_runs).values(reached=reached)
    )
    connection.execute(step.where(reprocessing_runs.c.id == own.id))
    return True


def _is_full(connection: Connection, shadow: str) -> bool:
    queued = (jobs.c.shadow == shadow) & (jobs.c.lane == Lane.REPROCESSING.value)
    return (connection.scalar(select(func.count()).where(queued)) or 0) >= _MOST_QUEUED


def _needs(connection: Connection) -> dict[str, tuple[str, ColumnElement[bool]]]:
    """For each model that serves: its jobs' `shadow`, and which cases it has not seen."""
    needs: dict[str, tuple[str, ColumnElement[bool]]] = {}
    for version, role in models.serving(connection).items():
        if role is models.Role.ACTIVE:
            needs[version] = ACTIVE, cases.c.checked_by.is_distinct_from(version)
            continue
        seen = select(assessments).filter_by(
            case_id=cases.c.case_id, revision=cases.c.revision, model_version=version
        )
        needs[version] = version, (cases.c.status == Status.ASSESSED) & ~seen.exists()
    return needs


def _chosen(selection: Selection) -> ColumnElement[bool]:
    return and_(
        cases.c.arrival > 0,
        cases.c.closed_at.is_(None) if selection.open_only else true(),
        cases.c.referred_at >= selection.since if selection.since else true(),
        cases.c.referred_at < selection.before if selection.before else true(),
        cases.c.case_id.in_(selection.case_ids) if selection.case_ids else true(),
    )
