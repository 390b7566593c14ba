"""Counts for the monitoring page and for Prometheus."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Integer, cast, func, literal, or_, select

from triage.diagnoses import Diagnosis, Risk
from triage.priority import Priority
from worker.cases import Status
from worker.db.database import Entry, entries, now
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
_count = func.count().filter


def backlog(connection: Connection) -> dict[str, Entry]:
    """By priority, among open cases."""
    query = select(
        cases.c.priority,
        func.count().label("open"),
        _count(next_due < now(connection)).label("overdue"),
        _count(cases.c.status == Status.FAILED).label("failed"),
        func.min(waiting_since).label("oldest"),
    ).where(cases.c.closed_at.is_(None))
    return {row["priority"]: row for row in entries(connection, query.group_by(cases.c.priority))}


def waiting_times(connection: Connection, since: datetime) -> dict[str, Entry]:
    """By the priority that a case had when it was read."""
    query = select(
        reviews.c.priority,
        func.count().label("read"),
        func.avg(reviews.c.days_waited).label("mean_days"),
        func.max(reviews.c.days_waited).label("longest_days"),
        func.sum(cast(reviews.c.on_time, Integer)).label("on_time"),
    ).where(reviews.c.at >= since, reviews.c.corrects.is_(None))
    return {row["priority"]: row for row in entries(connection, query.group_by(reviews.c.priority))}


def agreement(connection: Connection, since: datetime) -> list[Entry]:
    """How each model had placed the cases, against what readers and histology then found."""

    def against(name: str, truth: ColumnElement[str], stands: ColumnElement[bool]) -> list[Entry]:
        cancer, melanoma = truth.in_(_CANCERS), truth == Diagnosis.MELANOMA
        routine = reviews.c.priority == Priority.ROUTINE
        tallies = {
            "cancers": cancer,
            "cancers_raised": cancer & ~routine,
            "melanomas": melanoma,
            "melanomas_urgent": melanoma & (reviews.c.priority == Priority.URGENT),
            "benign": ~cancer,
            "benign_routine": ~cancer & routine,
            "ruled": reviews.c.bcc_rule.is_not(None),
            "rule_right": reviews.c.bcc_rule == (truth == Diagnosis.BCC),
        }
        return entries(
            connection,
            select(reviews.c.model_version, literal(name).label("against"))
            .add_columns(*(_count(test).label(label) for label, test in tallies.items()))
            .where(stands)
            .where(reviews.c.at >= since, truth.is_not(None), reviews.c.model_version.is_not(None))
            .group_by(reviews.c.model_version),
        )

    # Asking the cases which review is their latest would read the whole archive.
    later = reviews.alias()
    replaced = select(later.c.id).where(
        later.c.case_id == reviews.c.case_id, later.c.id > reviews.c.id, later.c.at >= since
    )
    found = against("readers", reviews.c.diagnosis, ~replaced.exists())
    of_its_case = (cases.c.case_id == reviews.c.case_id) & latest_review
    found += against("histology", cases.c.histology, of_its_case)
    return sorted(found, key=lambda row: row["model_version"])


def cancers_placed_in_routine(connection: Connection) -> list[Entry]:
    """Every one that a reader or histology found, the latest first."""
    first_read = reviews.alias()
    was_routine = (first_read.c.priority == literal("routine", literal_execute=True)) & (
        first_read.c.case_id == cases.c.case_id
    )
    query = (
        select(cases.c.case_id, final_diagnosis.label("diagnosis"), cases.c.histology)
        .add_columns(func.min(first_read.c.at).label("at"))
        .add_columns(func.min(first_read.c.model_version).label("model_version"))
        .add_columns(func.max(first_read.c.days_waited).label("days_waited"))
        .select_from(cases.join(first_read, was_routine).join(reviews, latest_review))
        .where(final_diagnosis.in_(_CANCERS))
        .group_by(cases.c.case_id, cases.c.histology, reviews.c.diagnosis)
    )
    # Histology that comes before any reading has raised the case by the time it is read.
    unread = (
        select(cases.c.case_id, cases.c.histology.label("diagnosis"), cases.c.histology)
        .add_columns(cases.c.model_version, cases.c.referred_at.label("at"))
        .join(assessments, current_assessment)
        .where(cases.c.histology.in_(_CANCERS), cases.c.histology.is_not(None))
        .where(assessments.c.priority == Priority.ROUTINE)
    )
    rows = entries(connection, unread) + entries(connection, query)
    found = {row["case_id"]: row for row in rows}.values()
    return sorted(found, key=lambda row: row["at"], reverse=True)


def queue(connection: Connection) -> Entry:
    query = select(
        _count(is_live).label("live"),
        _count(~is_live).label("reprocessing"),
        _count(or_(jobs.c.attempts > 1, jobs.c.delays > 0)).label("retried"),
    )
    return entries(connection, query)[0]


def oldest_waiting(connection: Connection) -> datetime | None:
    """When the referral that has waited longest for a worker was queued."""
    oldest: datetime | None = connection.scalar(select(func.min(jobs.c.queued_at)).where(is_live))
    return oldest


def assessed_lately(connection: Connection, period: timedelta) -> int:
    recent = assessments.c.assessed_at > now(connection) - period
    return connection.scalar(select(func.count()).where(recent)) or 0
