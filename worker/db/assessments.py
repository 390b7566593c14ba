"""What each model found in each revision of a case. Rows are only added."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection, insert, select

from triage.findings import Findings, Score
from triage.priority import Priority
from worker.cases import Assessment, Listing
from worker.db.entries import Presence
from worker.db.tables import assessments

_Name = TypeVar("_Name")


class NewAssessment(NamedTuple):
    assessment: Assessment
    own_priority: Priority
    """The priority that the model's findings call for by themselves."""
    listing: Listing
    """The priority and the explanation that the case was given as a result."""


def append_assessments(
    connection: Connection, new: Sequence[NewAssessment], at: datetime, *, in_shadow: bool
) -> None:
    rows = [
        {
            "case_id": listing.case.case_id,
            "revision": assessment.revision,
            "model_version": assessment.model_version,
            "assessed_at": at,
            "in_shadow": in_shadow,
            "own_priority": own_priority,
            "priority": listing.place.priority,
            "explanation": listing.explanation,
            **_findings_columns(assessment.findings),
        }
        for assessment, own_priority, listing in new
    ]
    if rows:
        connection.execute(insert(assessments), rows)


def load_findings(
    connection: Connection, revisions: Mapping[str, int], model_version: str
) -> dict[str, Findings]:
    """Loads what this model has already found. `revisions` maps each case id to a revision."""
    query = select(assessments.c.case_id, assessments.c.revision, assessments.c.findings).where(
        assessments.c.case_id.in_(revisions), assessments.c.model_version == model_version
    )
    return {
        case_id: Findings.model_validate(findings)
        for case_id, revision, findings in connection.execute(query)
        if revision == revisions[case_id]
    }


def latest_findings(connection: Connection, since: datetime, most: int) -> list[Findings]:
    """Of the newest assessments, leaving out shadow models'."""
    query = (
        select(assessments.c.findings)
        .where(assessments.c.assessed_at >= since, ~assessments.c.in_shadow)
        .order_by(assessments.c.assessed_at.desc())
        .limit(most)
    )
    return [Findings.model_validate(findings) for findings in connection.scalars(query)]


def _findings_columns(findings: Findings) -> dict[str, object]:
    """Gives the whole findings, and the parts of them that `FindingsSummary` repeats."""
    risks = findings.risk or {}
    return {
        "findings": findings.model_dump(mode="json"),
        "bcc_rule": findings.bcc_rule,
        "risk": {risk: score.probability for risk, score in risks.items()} or None,
        "patterns": _presence(findings.patterns),
        "signs": _presence(findings.signs),
        "differential": [likelihood._asdict() for likelihood in findings.differential] or None,
    }


def _presence(scores: Mapping[_Name, Score] | None) -> dict[_Name, Presence] | None:
    if not scores:
        return None
    return {
        name: Presence(probability=score.probability, present=score.reached)
        for name, score in scores.items()
    }
