"""The types of a worklist entry and of a case's details, as the client returns them.

At run time these are plain dicts. docs/worklist.md describes each key.
"""

from datetime import datetime
from typing import Any, TypedDict

from worker.cases import ImageNote

EventDetail = dict[str, Any]
"""A JSON object whose keys depend on the kind of event."""


class Presence(TypedDict):
    """What the model said of one pattern or sign."""

    probability: float
    present: bool


class Likelihood(TypedDict):
    diagnosis: str
    probability: float


class FindingsSummary(TypedDict):
    """The parts of an assessment's findings that the worklist shows."""

    bcc_rule: bool | None
    patterns: dict[str, Presence] | None
    signs: dict[str, Presence] | None
    differential: list[Likelihood] | None
    risk: dict[str, float] | None


class WorklistEntry(FindingsSummary):
    """One row of the `worklist` view.

    It has a key for every field of `triage.context.Context`, which is where they are declared.
    Only those that our code reads by name are repeated here, so a new field needs no line.
    """

    rank: int | None
    """None once the case is closed."""
    case_id: str
    status: str
    priority: str
    due_at: datetime
    images: list[ImageNote]
    explanation: str
    model_version: str | None
    reason: str
    problems: dict[str, str]
    revision: int
    referred_at: datetime
    referred_again_at: datetime | None
    retake_due_at: datetime | None
    other_fields: dict[str, str]

    patient_id: str | None
    age: int | None
    sex: str | None
    site: str | None
    note: str | None
    referrer_urgent: bool


class AssessmentEntry(FindingsSummary):
    revision: int
    model_version: str
    assessed_at: datetime
    in_shadow: bool
    findings: dict[str, object]
    """A `triage.findings.Findings`, as JSON."""
    own_priority: str
    """The priority that the model's findings called for by themselves."""
    priority: str
    explanation: str


class EventEntry(TypedDict):
    at: datetime
    event: str
    detail: EventDetail


class ReviewEntry(TypedDict):
    id: int
    at: datetime
    reader: str
    revision: int
    diagnosis: str | None
    action: str
    reply: str
    patterns: dict[str, bool]
    corrects: int | None
    """The id of the review that this one corrects."""


class CaseDetails(WorklistEntry):
    """A case, open or closed, with all that has happened to it. Each list is oldest first."""

    assessed_revision: int | None
    closed_at: datetime | None
    second_look: str | None
    histology: str | None
    sender: str | None
    assessments: list[AssessmentEntry]
    history: list[EventEntry]
    reviews: list[ReviewEntry]


class SecondLook(TypedDict):
    case_id: str
    second_look: str
    """Why the case should be read again."""
