"""Readers' decisions. Rows are only added; a case names its latest."""

from collections.abc import Iterator, Mapping

from sqlalchemy import Connection, func, insert, select

from worker.db.cases import load_images
from worker.db.database import Entry, entries
from worker.db.tables import assessments, cases, current_assessment, reviews

latest_review = reviews.c.id == cases.c.review_id
final_diagnosis = func.coalesce(cases.c.histology, reviews.c.diagnosis)


def add_review(connection: Connection, row: Mapping[str, object]) -> int:
    added: int = connection.execute(insert(reviews).returning(reviews.c.id), row).scalar_one()
    return added


def load_review(connection: Connection, review_id: int | None) -> Entry | None:
    return next(iter(entries(connection, select(reviews).where(reviews.c.id == review_id))), None)


def labelled_cases(connection: Connection, after: int, limit: int) -> Iterator[Entry]:
    """A page of those with a diagnosis from histology or a reader, in order of arrival."""
    found = entries(
        connection,
        select(
            *(cases.c[name] for name in ("arrival", "case_id", "patient_id", "age", "sex", "site")),
            *(cases.c.histology, cases.c.image_notes, cases.c.revision),
            final_diagnosis.label("diagnosis"),
            reviews.c.patterns,
            reviews.c.revision.label("reviewed_revision"),
        )
        .select_from(cases.outerjoin(reviews, latest_review))
        .where(cases.c.arrival > after, final_diagnosis.is_not(None))
        # A diagnosis that came with a retake is a guess, on an image that would not do.
        .where(cases.c.histology.is_not(None) | (reviews.c.action != "retake"))
        .order_by(cases.c.arrival)
        .limit(limit),
    )
    images = load_images(connection, [case["case_id"] for case in found])
    return (case | {"images": images[case["case_id"]]} for case in found)


def compared_with(connection: Connection, version: str) -> Iterator[Entry]:
    """Each case that this model and the case's current one have both assessed, at one revision."""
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
    return map(dict, connection.execute(query.execution_options(yield_per=5000)).mappings())
