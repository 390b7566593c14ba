"""Counts for the monitoring page and for Prometheus."""

from datetime import datetime, timedelta
from typing import NotRequired, TypedDict

from sqlalchemy import ColumnElement, Connection, Integer, cast, func, literal, or_, select

from triage.diagnoses import Diagnosis, Risk
from triage.priority import Priority
from worker.cases import Status
from worker.db.database import fetch_all, now
from worker.db.jobs import is_live
from worker.db.reviews import final_diagnosis
from worker.db.tables import (
    assessments,
    cases,
    current_assessment,
    jobs,
    latest_review,
    next_due,
    reviews,
    waiting_since,
)

_CANCERS = Risk.MALIGNANT.diagnoses
_count_where = func.count().filter


class Backlog(TypedDict):
    """The open cases of one priority."""

    priority: str
    open: int
    overdue: int
    failed: int
    oldest: datetime


class WaitingTimes(TypedDict):
    """The cases that were read at one priority."""

    priority: str
    read: int
    mean_days: float
    longest_days: float
    on_time: int


class Agreement(TypedDict):
    """Counts of one model's cases, by their diagnosis and by how they stood when they were read."""

    model_version: str
    against: str
    """Where the diagnoses came from: `readers` or `histology`."""
    cancers: int
    cancers_raised: int
    melanomas: int
    melanomas_urgent: int
    benign: int
    benign_routine: int
    ruled: int
    """The cases that the BCC rule was applied to."""
    rule_right: int


class MissedCancer(TypedDict):
    case_id: str
    diagnosis: str
    histology: str | None
    model_version: str | None
    at: datetime
    days_waited: NotRequired[float]
    """Absent if no reader decided on the case while it was in `routine`."""


class JobCounts(TypedDict):
    live: int
    reprocessing: int
    retried: int


def backlog(connection: Connection) -> dict[str, Backlog]:
    """Counts the open cases of each priority. A priority that has none is left out."""
    query = select(
        cases.c.priority,
        func.count().label("open"),
        _count_where(next_due < now(connection)).label("overdue"),
        _count_where(cases.c.status == Status.FAILED).label("failed"),
        func.min(waiting_since).label("oldest"),
    ).where(cases.c.closed_at.is_(None))
    rows = fetch_all(connection, query.group_by(cases.c.priority), Backlog)
    return {row["priority"]: row for row in rows}


def waiting_times(connection: Connection, since: datetime) -> dict[str, WaitingTimes]:
    """Sums up the waits, by the priority that each case had when it was read."""
    query = select(
        reviews.c.priority,
        func.count().label("read"),
        func.avg(reviews.c.days_waited).label("mean_days"),
        func.max(reviews.c.days_waited).label("longest_days"),
        func.sum(cast(reviews.c.on_time, Integer)).label("on_time"),
    ).where(reviews.c.at >= since, reviews.c.corrects.is_(None))
    rows = fetch_all(connection, query.group_by(reviews.c.priority), WaitingTimes)
    return {row["priority"]: row for row in rows}


def agreement(connection: Connection, since: datetime) -> list[Agreement]:
    """Compares how each model had placed the cases with what readers and histology then found."""
    # Joining the cases to find each one's latest review would read the whole archive.
    later = reviews.alias()
    later_reviews = select(later.c.id).where(
        later.c.case_id == reviews.c.case_id, later.c.id > reviews.c.id, later.c.at >= since
    )
    rows = _agreement(connection, since, "readers", reviews.c.diagnosis, ~later_reviews.exists())

    is_its_cases_latest = (cases.c.case_id == reviews.c.case_id) & latest_review
    rows += _agreement(connection, since, "histology", cases.c.histology, is_its_cases_latest)
    return sorted(rows, key=lambda row: row["model_version"])


def _agreement(
    connection: Connection,
    since: datetime,
    against: str,
    diagnosis: ColumnElement[str],
    is_latest_review: ColumnElement[bool],
) -> list[Agreement]:
    is_cancer = diagnosis.in_(_CANCERS)
    is_melanoma = diagnosis == Diagnosis.MELANOMA
    was_routine = reviews.c.priority == Priority.ROUTINE
    was_urgent = reviews.c.priority == Priority.URGENT
    query = (
        select(reviews.c.model_version, literal(against).label("against"))
        .add_columns(
            _count_where(is_cancer).label("cancers"),
            _count_where(is_cancer & ~was_routine).label("cancers_raised"),
            _count_where(is_melanoma).label("melanomas"),
            _count_where(is_melanoma & was_urgent).label("melanomas_urgent"),
            _count_where(~is_cancer).label("benign"),
            _count_where(~is_cancer & was_routine).label("benign_routine"),
            _count_where(reviews.c.bcc_rule.is_not(None)).label("ruled"),
            _count_where(reviews.c.bcc_rule == (diagnosis == Diagnosis.BCC)).label("rule_right"),
        )
        .where(is_latest_review, reviews.c.at >= since)
        .where(diagnosis.is_not(None), reviews.c.model_version.is_not(None))
        .group_by(reviews.c.model_version)
    )
    return fetch_all(connection, query, Agreement)


def cancers_placed_in_routine(connection: Connection) -> list[MissedCancer]:
    """Lists every such cancer that a reader or histology found, the latest first."""
    first_read = reviews.alias()
    was_routine = (first_read.c.priority == literal("routine", literal_execute=True)) & (
        first_read.c.case_id == cases.c.case_id
    )
    read_in_routine = (
        select(cases.c.case_id, final_diagnosis.label("diagnosis"), cases.c.histology)
        .add_columns(func.min(first_read.c.at).label("at"))
        .add_columns(func.min(first_read.c.model_version).label("model_version"))
        .add_columns(func.max(first_read.c.days_waited).label("days_waited"))
        .select_from(cases.join(first_read, was_routine).join(reviews, latest_review))
        .where(final_diagnosis.in_(_CANCERS))
        .group_by(cases.c.case_id, cases.c.histology, reviews.c.diagnosis)
    )
    # Histology that arrives before the reading raises the case, so no review shows it as routine.
    assessed_as_routine = (
        select(cases.c.case_id, cases.c.histology.label("diagnosis"), cases.c.histology)
        .add_columns(cases.c.model_version, cases.c.referred_at.label("at"))
        .join(assessments, current_assessment)
        .where(cases.c.histology.in_(_CANCERS), cases.c.histology.is_not(None))
        .where(assessments.c.priority == Priority.ROUTINE)
    )
    rows = fetch_all(connection, assessed_as_routine, MissedCancer)
    rows += fetch_all(connection, read_in_routine, MissedCancer)
    # Where both queries find a case, the second's row is kept, because it has the wait.
    by_case = {row["case_id"]: row for row in rows}
    return sorted(by_case.values(), key=lambda row: row["at"], reverse=True)


def queue(connection: Connection) -> JobCounts:
    query = select(
        _count_where(is_live).label("live"),
        _count_where(~is_live).label("reprocessing"),
        _count_where(or_(jobs.c.attempts > 1, jobs.c.delays > 0)).label("retried"),
    )
    return fetch_all(connection, query, JobCounts)[0]


def oldest_waiting(connection: Connection) -> datetime | None:
    """Returns the time at which the referral that has waited longest for a worker was queued."""
    oldest: datetime | None = connection.scalar(select(func.min(jobs.c.queued_at)).where(is_live))
    return oldest


def assessed_lately(connection: Connection, period: timedelta) -> int:
    recent = assessments.c.assessed_at > now(connection) - period
    return connection.scalar(select(func.count()).where(recent)) or 0
