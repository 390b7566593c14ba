"""Readers' decisions. Rows are only ever added, and a case points to its latest."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import NamedTuple, TypedDict, cast

from sqlalchemy import Connection, func, insert, select

from triage.diagnoses import Diagnosis
from triage.patterns import Pattern
from triage.priority import Priority
from worker.cases import Action, Case
from worker.db.cases import load_cases
from worker.db.tables import assessments, cases, current_assessment, latest_review, reviews

final_diagnosis = func.coalesce(cases.c.histology, reviews.c.diagnosis)


@dataclass(frozen=True)
class Snapshot:
    """How a case stood when it was first read. A correction keeps these values."""

    priority: Priority
    model_version: str | None
    bcc_rule: bool | None
    days_waited: float
    on_time: bool


@dataclass(frozen=True)
class Review:
    case_id: str
    revision: int
    at: datetime
    reader: str
    diagnosis: Diagnosis | None
    action: Action
    reply: str
    patterns: Mapping[Pattern, bool]
    corrects: int | None
    snapshot: Snapshot


class DiagnosedCase(NamedTuple):
    arrival: int
    case: Case
    diagnosis: Diagnosis
    reviewed_revision: int | None
    patterns: Mapping[str, bool]
    """Whether the reader found each pattern, for those that they answered."""


class ComparedCase(TypedDict):
    """What two models said of one case. A risk is that of any cancer."""

    diagnosis: str | None
    current_priority: str
    current_risk: float | None
    other_priority: str
    other_risk: float | None


def add_review(connection: Connection, review: Review) -> int:
    row = asdict(review)
    row |= row.pop("snapshot")
    added: int = connection.execute(insert(reviews).returning(reviews.c.id), row).scalar_one()
    return added


def load_review(connection: Connection, review_id: int) -> Review:
    row = connection.execute(select(reviews).where(reviews.c.id == review_id)).one()
    priority = Priority(row.priority)
    snapshot = Snapshot(priority, row.model_version, row.bcc_rule, row.days_waited, row.on_time)
    return Review(
        case_id=row.case_id,
        revision=row.revision,
        at=row.at,
        reader=row.reader,
        diagnosis=Diagnosis(row.diagnosis) if row.diagnosis else None,
        action=Action(row.action),
        reply=row.reply,
        patterns={Pattern(name): present for name, present in row.patterns.items()},
        corrects=row.corrects,
        snapshot=snapshot,
    )


def diagnosed_cases(connection: Connection, after: int, limit: int) -> list[DiagnosedCase]:
    """Reads a page of the cases that histology or a reader has diagnosed, in order of arrival."""
    query = (
        select(cases.c.arrival, cases.c.case_id, final_diagnosis)
        .add_columns(reviews.c.revision, reviews.c.patterns)
        .select_from(cases.outerjoin(reviews, latest_review))
        .where(cases.c.arrival > after, final_diagnosis.is_not(None))
        # A diagnosis that came with a retake is only a guess from an inadequate image.
        .where(cases.c.histology.is_not(None) | (reviews.c.action != Action.RETAKE))
        .order_by(cases.c.arrival)
        .limit(limit)
    )
    rows = connection.execute(query).all()
    loaded = load_cases(connection, [row.case_id for row in rows])
    return [
        DiagnosedCase(arrival, loaded[case_id], Diagnosis(diagnosis), revision, patterns or {})
        for arrival, case_id, diagnosis, revision, patterns in rows
        if case_id in loaded  # unless it has just been erased
    ]


def compared_with(connection: Connection, version: str) -> Iterator[ComparedCase]:
    """Yields each case that this model and its current model have assessed at the same revision."""
    other = assessments.alias()
    same_images = (other.c.case_id == cases.c.case_id) & (
        other.c.revision == cases.c.assessed_revision
    )
    query = (
        select(
            final_diagnosis.label("diagnosis"),
            assessments.c.own_priority.label("current_priority"),
            assessments.c.risk["malignant"].as_float().label("current_risk"),
            other.c.own_priority.label("other_priority"),
            other.c.risk["malignant"].as_float().label("other_risk"),
        )
        .select_from(
            cases.join(assessments, current_assessment)
            .join(other, same_images)
            .outerjoin(reviews, latest_review)
        )
        .where(other.c.model_version == version, cases.c.model_version != version)
    )
    rows = connection.execute(query.execution_options(yield_per=5000)).mappings()
    return (cast(ComparedCase, dict(row)) for row in rows)
