"""Reprocessing runs, which walk the stored cases and queue those that a model has not seen.

A run goes a page at a time. A page's jobs and the run's progress are committed together, so a
crash neither repeats nor skips a case.
"""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, and_, delete, func, insert, select, true, update

from triage.records import Record
from worker.cases import Status
from worker.db import models
from worker.db.database import insert_or_ignore, now
from worker.db.jobs import ACTIVE, Lane, new_job
from worker.db.tables import assessments, cases, jobs, reprocessing_runs

PAGE = 500
_CASES_LOOKED_AT = 20_000
# No job can finish while the image store is down. This keeps the whole archive from piling up.
_MOST_QUEUED = 20 * PAGE


class Selection(Record):
    """The cases that a run covers. By default it covers them all."""

    open_only: bool = False
    since: datetime | None = None
    before: datetime | None = None
    case_ids: tuple[str, ...] = ()


class _Backlog(NamedTuple):
    """What one model, active or shadow, still has to assess."""

    version: str
    shadow: str
    """The value of the `shadow` column in its jobs."""
    is_unseen: ColumnElement[bool]


def count_unseen(connection: Connection, selection: Selection) -> dict[str, int]:
    """Counts the selected cases that each model in use has not seen, by version."""
    counts = {}
    for backlog in _backlogs(connection):
        query = select(func.count()).where(backlog.is_unseen, _is_selected(selection))
        counts[backlog.version] = connection.scalar(query) or 0
    return counts


def start(connection: Connection, selection: Selection) -> None:
    """Starts a run over the selection's open cases, and another over the whole selection.

    Open cases go first, because only their place on the list can still change. A run is not added
    if an equal one is waiting to begin.
    """
    last_arrival = connection.scalar(select(func.max(cases.c.arrival))) or 0
    not_begun = connection.scalars(
        select(reprocessing_runs.c.selection).where(reprocessing_runs.c.reached == 0)
    ).all()
    open_cases = selection.model_copy(update={"open_only": True})
    parts = [selection] if selection.open_only else [open_cases, selection]
    for part in parts:
        stored = part.model_dump(mode="json")
        if stored not in not_begun:
            run = {"selection": stored, "reached": 0, "last": last_arrival}
            connection.execute(insert(reprocessing_runs), run)


def any_unfinished(connection: Connection) -> bool:
    return connection.scalar(select(reprocessing_runs.c.id).limit(1)) is not None


def queue_next_page(connection: Connection) -> bool:
    """Advances one run by a page. Returns False if there is none, or if enough is queued."""
    open_first = reprocessing_runs.c.selection["open_only"].as_boolean().desc()
    next_run = select(reprocessing_runs).order_by(open_first, reprocessing_runs.c.id).limit(1)
    run = connection.execute(next_run.with_for_update(skip_locked=True)).first()
    if run is None or _is_full(connection, ACTIVE):
        return False

    selection = Selection.model_validate(run.selection)
    at = now(connection)
    is_small = selection.open_only or selection.case_ids
    end = run.last if is_small else min(run.last, run.reached + _CASES_LOOKED_AT)
    reached = end
    for backlog in _backlogs(connection):
        # A shadow that cannot run must not hold the run up. The next run finds what it missed.
        if backlog.shadow != ACTIVE and _is_full(connection, backlog.shadow):
            continue
        has_job = select(jobs).filter_by(case_id=cases.c.case_id, shadow=backlog.shadow).exists()
        page = connection.execute(
            select(cases.c.arrival, cases.c.case_id)
            .where(cases.c.arrival > run.reached, cases.c.arrival <= end)
            .where(_is_selected(selection), backlog.is_unseen, ~has_job)
            .order_by(cases.c.arrival)
            .limit(PAGE)
        ).all()
        if page:
            rows = [new_job(row.case_id, Lane.REPROCESSING, at, backlog.shadow) for row in page]
            connection.execute(insert_or_ignore(connection, jobs), rows)
        if len(page) == PAGE:
            reached = min(reached, page[-1].arrival)

    is_this_run = reprocessing_runs.c.id == run.id
    if reached == run.last:
        connection.execute(delete(reprocessing_runs).where(is_this_run))
    else:
        connection.execute(update(reprocessing_runs).where(is_this_run).values(reached=reached))
    return True


def _is_full(connection: Connection, shadow: str) -> bool:
    queued = (jobs.c.shadow == shadow) & (jobs.c.lane == Lane.REPROCESSING.value)
    return (connection.scalar(select(func.count()).where(queued)) or 0) >= _MOST_QUEUED


def _backlogs(connection: Connection) -> list[_Backlog]:
    backlogs = []
    for version, role in models.serving(connection).items():
        if role is models.Role.ACTIVE:
            backlogs.append(_Backlog(version, ACTIVE, cases.c.checked_by.is_distinct_from(version)))
        else:
            its_assessment = select(assessments).filter_by(
                case_id=cases.c.case_id, revision=cases.c.revision, model_version=version
            )
            is_unseen = (cases.c.status == Status.ASSESSED) & ~its_assessment.exists()
            backlogs.append(_Backlog(version, version, is_unseen))
    return backlogs


def _is_selected(selection: Selection) -> ColumnElement[bool]:
    return and_(
        cases.c.arrival > 0,
        cases.c.closed_at.is_(None) if selection.open_only else true(),
        cases.c.referred_at >= selection.since if selection.since else true(),
        cases.c.referred_at < selection.before if selection.before else true(),
        cases.c.case_id.in_(selection.case_ids) if selection.case_ids else true(),
    )
