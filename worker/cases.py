"""A case as the service holds it: one lesion of one patient."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from triage.context import Context
from triage.findings import Findings
from triage.images.modality import Modality
from triage.priority import Priority

MAX_IMAGES = 32


class Status(StrEnum):
    WAITING = "waiting"
    ASSESSED = "assessed"
    FAILED = "failed"


@dataclass(frozen=True)
class CaseImage:
    """Either the `digest` of stored bytes, or the `problem` that intake could not get them."""

    name: str
    modality: Modality | None = None
    digest: str | None = None
    problem: str | None = None


@dataclass(frozen=True)
class Assessment:
    revision: int
    model_version: str
    findings: Findings


@dataclass(frozen=True)
class Place:
    """Where a case stands on the list."""

    priority: Priority
    reason: str
    danger: float | None
    due_at: datetime
    held: bool = False
    """The priority and its reason are an earlier revision's or model's, which ranked it higher."""


@dataclass(frozen=True)
class Case:
    case_id: str
    referred_at: datetime
    revision: int = 0
    context: Context = field(default_factory=Context)
    images: tuple[CaseImage, ...] = ()
    """Only ever appended to or filled in, so that positions match those in older findings."""
    problems: dict[str, str] = field(default_factory=dict)
    """Sentences, each under the name of the field that would put it right."""
    status: Status = Status.WAITING
    assessment: Assessment | None = None
    place: Place | None = None
    closed_at: datetime | None = None
