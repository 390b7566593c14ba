"""What each model found in each revision of a case. Rows are only added."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, insert, select

from triage.findings import Findings
from worker.cases import Assessment, Listing
from worker.db.tables import assessments, feed


def append_assessments(
    connection: Connection,
    made: Sequence[tuple[Assessment, Listing]],
    at: datetime,
    *,
    in_shadow: bool = False,
) -> None:
    """Each with the priority and the words that the list gave its case as a result."""
    rows = [
        {
            "case_id": listing.case.case_id,
            "revision": assessment.revision,
            "model_version": assessment.model_version,
            "assessed_at": at,
            "in_shadow": in_shadow,
            "own_priority": listing.own.priority if assessment.findings.risk else "unassessed",
            "priority": listing.place.priority,
            "explanation": listing.explanation,
            **_findings_columns(assessment.findings),
        }
        for assessment, listing in made
    ]
    if rows:
        connection.execute(insert(assessments), rows)


def load_findings(
    connection: Connection, revisions: Mapping[str, int], model_version: str
) -> dict[str, Findings]:
    """What this model has already found in these revisions of these cases."""
    query = select(assessments.c.case_id, assessments.c.revision, assessments.c.findings).where(
        assessments.c.case_id.in_(revisions), assessments.c.model_version == model_version
    )
    return {
        case_id: Findings.model_validate(findings)
        for case_id, revision, findings in connection.execute(query)
        if revision == revisions[case_id]
    }


def load_past_findings(connection: Connection, case_id: str) -> list[Findings]:
    """Those that were ever the case's current ones. The feed shows which shadows' became so."""
    query = select(assessments.c.findings).where(assessments.c.case_id == case_id)
    in_use = ~assessments.c.in_shadow | assessments.c.model_version.in_(
        select(feed.c.detail["model_version"].as_string()).where(feed.c.case_id == case_id)
    )
    return [Findings.model_validate(found) for found in connection.scalars(query.where(in_use))]


def _findings_columns(findings: Findings) -> dict[str, Any]:
    """The whole findings, and the parts that the worklist shows, in its shape."""
    return {
        "findings": findings.model_dump(mode="json"),
        "bcc_rule": findings.bcc_rule,
        "risk": findings.risk and {risk: s.probability for risk, s in findings.risk.items()},
        "patterns": findings.patterns
        and {
            pattern: {"probability": score.probability, "present": score.reached}
            for pattern, score in findings.patterns.items()
        },
    }
