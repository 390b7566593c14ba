"""A case as the service holds it: one lesion of one patient."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from triage.context import Context
from triage.findings import Findings
from triage.modality import Modality
from triage.priority import Priority, Verdict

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
    mask: str | None = None
    """The digest of the sender's own outline of the lesion."""

    @property
    def files(self) -> list[str]:
        return [digest for digest in (self.digest, self.mask) if digest]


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
    sender: str | None = None
    """The intake account that referred it, if it came through the API."""
    checked_by: str | None = None
    """The last model to have tried this revision, whatever came of it."""
    retake_due_at: datetime | None = None
    """Set while the case waits for the image that a reader asked for."""
    second_look: str | None = None
    """Why a case that was dealt with should be read again."""
    review_id: int | None = None
    histology: str | None = None
    suspicion: str | None = None
    """A cancer that a reader named when asking for a retake or a second opinion."""


@dataclass(frozen=True)
class Listing:
    """A case, placed and put into words."""

    case: Case
    place: Place
    own: Verdict
    """What the current findings and context alone call for."""
    images: list[dict[str, str | None]]
    explanation: str
