"""Putting a case's details into words: its referral, and all that has happened to it."""

from collections.abc import Collection, Mapping
from datetime import datetime

from triage.context import FIELDS
from triage.diagnoses import Diagnosis
from triage.findings import Findings, ImageFindings
from worker.db.entries import AssessmentEntry, CaseDetails, EventDetail, ReviewEntry


def current_findings(case: CaseDetails) -> Findings | None:
    current = case["assessed_revision"], case["model_version"]
    for assessment in case["assessments"]:
        if (assessment["revision"], assessment["model_version"]) == current:
            return Findings.model_validate(assessment["findings"])
    return None


def current_images(case: CaseDetails) -> tuple[ImageFindings, ...]:
    findings = current_findings(case)
    return findings.images if findings else ()


def referral_fields(case: CaseDetails, leave_out: Collection[str] = ()) -> list[tuple[str, str]]:
    """Gives a label and a text for each field that the referrer filled in, our own fields first."""
    columns: Mapping[str, object] = case
    fields = []
    for name, about in FIELDS.items():
        value = columns[name]
        # This field is False whether the referrer said "no" or said nothing.
        is_unmarked = name == "referrer_urgent" and not value
        if value is not None and not is_unmarked and name not in leave_out:
            fields.append((about.label, _as_text(value)))
    for name, text in case["other_fields"].items():
        fields.append((name.replace("_", " ").capitalize(), text))
    return fields


def shown_assessments(case: CaseDetails) -> list[AssessmentEntry]:
    """Leaves out the assessments of shadow models, so that they cannot sway a reader."""
    return [
        assessment
        for assessment in case["assessments"]
        if not assessment["in_shadow"] or assessment["model_version"] == case["model_version"]
    ]


def timeline(case: CaseDetails) -> list[tuple[datetime, str]]:
    """Gives the time and a description of each event, assessment and review, oldest first."""
    lines = []
    for event in case["history"]:
        lines.append((event["at"], _describe_event(event["event"], event["detail"])))
    for assessment in shown_assessments(case):
        lines.append((assessment["assessed_at"], _describe_assessment(assessment)))
    for review in case["reviews"]:
        lines.append((review["at"], _describe_review(review)))
    return sorted(lines)


def _describe_assessment(assessment: AssessmentEntry) -> str:
    return (
        f"assessed revision {assessment['revision']} as {assessment['priority']}, "
        f"model {assessment['model_version']}"
    )


def _describe_review(review: ReviewEntry) -> str:
    detail = {
        "diagnosis": review["diagnosis"],
        "action": review["action"],
        "reply": review["reply"],
        "by": review["reader"],
    }
    return _describe_event("corrected" if review["corrects"] else "reviewed", detail)


def _describe_event(event_name: str, detail: EventDetail) -> str:
    """Gives a line such as "reviewed by ada; diagnosis BCC; action biopsy"."""
    values = {name.replace("_", " "): value for name, value in detail.items() if value}
    actor = values.pop("by", None)
    other_fields = values.pop("other fields", {})
    if "diagnosis" in values:
        values["diagnosis"] = Diagnosis(values["diagnosis"]).label

    parts = [f"{event_name} by {actor}" if actor else event_name]
    for name, value in values.items():
        parts.append(name if value is True else f"{name} {_as_text(value)}")
    parts += [f"{name} {text}" for name, text in other_fields.items()]
    return "; ".join(parts)


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
