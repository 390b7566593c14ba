"""A case as the service holds it: one lesion of one patient."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import TypedDict

from triage.context import Context
from triage.csv_tables import keyword
from triage.diagnoses import Diagnosis
from triage.findings import Findings, ImageFindings
from triage.modality import Modality
from triage.priority import Priority, Reason, Verdict

MAX_IMAGES = 32
LOST_FILE = "its stored file is damaged or missing"
"""The problem of an image whose bytes the store no longer has."""


class Status(StrEnum):
    WAITING = "waiting"
    ASSESSED = "assessed"
    FAILED = "failed"


class Action(StrEnum):
    BIOPSY = "biopsy"
    CLINIC = "clinic"
    RETAKE = "retake"
    DISCHARGE = "discharge"


@dataclass(frozen=True)
class CaseImage:
    """Either the `digest` of stored bytes, or the `problem` that kept intake from getting them."""

    name: str
    modality: Modality | None = None
    digest: str | None = None
    problem: str | None = None
    mask: str | None = None
    """The digest of the sender's own outline of the lesion."""
    site: str | None = None
    revision: int = 1
    """The revision of the case that brought it."""
    sent_at: datetime | None = None

    @property
    def files(self) -> list[str]:
        return [digest for digest in (self.digest, self.mask) if digest]


class ImageNote(TypedDict):
    """What the worklist says of one image."""

    name: str
    modality: Modality | None
    problem: str | None
    advice: str | None
    sent_at: str | None


@dataclass(frozen=True)
class Assessment:
    revision: int
    model_version: str
    findings: Findings


@dataclass(frozen=True)
class StandingReview:
    """A case's latest decision."""

    id: int
    action: Action
    diagnosis: Diagnosis | None


@dataclass(frozen=True)
class Place:
    """Where a case stands on the list. Only `worker.placement` makes one."""

    priority: Priority
    reason: str
    danger: float | None
    due_at: datetime
    overdue_key: datetime
    """Orders the overdue cases, earliest first."""
    held: bool
    """The priority and its reason are an earlier revision's or model's, which ranked it higher."""
    lasting_reasons: tuple[Reason, ...]
    policy_version: int | None
    """The clinical settings that it was worked out under. None if it is from release 0.1."""


@dataclass(frozen=True)
class Case:
    case_id: str
    referred_at: datetime
    revision: int = 0
    context: Context = field(default_factory=Context)
    guessed: frozenset[str] = frozenset()
    """The context's fields whose text was unclear, and was read the cautious way."""
    other_fields: dict[str, str] = field(default_factory=dict)
    """What the referral says under names that we do not know."""
    images: tuple[CaseImage, ...] = ()
    """Only ever appended to or filled in, so that positions match those in older findings."""
    problems: dict[str, str] = field(default_factory=dict)
    """Sentences, each under the name of the field that would put it right."""
    sender: str | None = None
    """The intake account that referred it, if it came through the API."""
    referred_again_at: datetime | None = None
    """When a referral last reopened it."""
    clock_restarted: bool = False
    """Set, and not stored, by the referral that reopens it: its old due time no longer binds."""
    seen_before: bool = False
    """It came after a case of the same patient and site had been closed."""

    status: Status = Status.WAITING
    assessment: Assessment | None = None
    checked_by: str | None = None
    """The last model to have tried this revision, whatever came of it."""
    place: Place | None = None
    """None until the case is first saved."""

    closed_at: datetime | None = None
    danger_when_closed: float | None = None
    """The model's, when a person last dealt with the case. Later models are measured against it."""
    review: StandingReview | None = None
    histology: Diagnosis | None = None
    suspicion: Diagnosis | None = None
    """A cancer that a reader named when asking for a retake or a second opinion."""
    opinion_for: str | None = None
    """The reader who waits for a second opinion."""
    retake_due_at: datetime | None = None
    """Set while the case waits for the image that a reader asked for."""
    second_look: str | None = None
    """Why a case that was dealt with should be read again."""

    @property
    def waiting_since(self) -> datetime:
        return self.referred_again_at or self.referred_at

    @property
    def findings(self) -> Findings | None:
        return self.assessment.findings if self.assessment else None

    def images_with_findings(self) -> list[tuple[CaseImage, ImageFindings | None]]:
        """An image that came after the current assessment has none yet."""
        seen = self.findings.images if self.findings else ()
        return [
            (image, seen[position] if position < len(seen) else None)
            for position, image in enumerate(self.images)
        ]

    @property
    def lost_files(self) -> set[str | None]:
        """The digests that the store could not give to the current assessment."""
        pairs = self.images_with_findings()
        return {image.digest for image, seen in pairs if seen and seen.problem == LOST_FILE}

    @property
    def lesion_sites(self) -> list[str]:
        """More than one means that several lesions may have been sent under one case id.

        A site that only repeats another in fewer words, as "nose" does "left nose", is left out.
        """
        texts = [self.context.site, *(image.site for image in self.images)]
        sites = list(dict.fromkeys(site for text in texts if text for site in text.split("; ")))
        if len(sites) < 2:
            return sites
        by_words = {frozenset(keyword(site).split("_")): site for site in sites}
        return [site for words, site in by_words.items() if not any(words < w for w in by_words)]


@dataclass(frozen=True)
class Listing:
    """A case, placed and put into words."""

    case: Case
    place: Place
    verdict: Verdict
    images: list[ImageNote]
    explanation: str
