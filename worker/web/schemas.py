"""The API's requests and responses. They filter what it sends, and make its OpenAPI document."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field, create_model

from triage.context import FIELD_TYPES, FIELDS
from triage.diagnoses import Diagnosis, Risk
from triage.modality import Modality
from triage.patterns import Pattern
from triage.priority import Priority
from triage.signs import Sign
from worker.cases import Action, Status
from worker.intake.fields import MAX_NOTE
from worker.intake.submission import Outcome


class Failure(BaseModel):
    detail: str


class Received(BaseModel):
    """The case is stored, and on the list unless it is `closed`."""

    case_id: str
    outcome: Outcome
    revision: int
    closed: bool
    problems: list[str]


class Presence(BaseModel):
    probability: float
    present: bool


class Likelihood(BaseModel):
    diagnosis: Diagnosis
    probability: float


class ImageNote(BaseModel):
    name: str
    modality: Modality | None
    problem: str | None
    advice: str | None
    sent_at: datetime | None = None


_fields: dict[str, Any] = {name: (kind, ...) for name, kind in FIELD_TYPES.items()}
ReferralFields = create_model("ReferralFields", **_fields)


class Listed(ReferralFields):  # type: ignore[valid-type,misc]
    rank: int | None = Field(description="Null once the case is closed.")
    case_id: str
    status: Status
    priority: Priority
    due_at: datetime
    bcc_rule: bool | None
    patterns: dict[Pattern, Presence] | None
    signs: dict[Sign, Presence] | None
    differential: list[Likelihood] | None = Field(description="The likeliest diagnosis first.")
    risk: dict[Risk, float] | None
    images: list[ImageNote]
    explanation: str
    model_version: str | None
    reason: str
    problems: dict[str, str]
    revision: int
    referred_at: datetime
    referred_again_at: datetime | None
    other_fields: dict[str, str]
    retake_due_at: datetime | None


class PastAssessment(BaseModel):
    revision: int
    model_version: str
    assessed_at: datetime
    priority: Priority
    risk: dict[Risk, float] | None
    explanation: str


class Review(BaseModel):
    id: int
    corrects: int | None
    at: datetime
    reader: str
    revision: int
    diagnosis: Diagnosis | None
    action: Action
    reply: str
    patterns: dict[Pattern, bool]


class WholeCase(Listed):
    closed_at: datetime | None
    second_look: str | None
    histology: Diagnosis | None
    assessments: list[PastAssessment]
    reviews: list[Review] = Field(description="The last one stands.")


class Closing(BaseModel):
    reason: str | None = Field(None, max_length=MAX_NOTE)


class News(BaseModel):
    cursor: int
    case_id: str
    at: datetime
    event: str = Field(description="assessed, reviewed, corrected, histology, closed or reopened")
    detail: dict[str, Any]


class Feed(BaseModel):
    events: list[News]
    cursor: int = Field(description="Send it as `after` next time.")
    more: bool = Field(description="Whether to ask again at once.")


def _files(description: str) -> dict[str, object]:
    binary = {"type": "string", "format": "binary"}
    return {"type": "array", "items": binary, "description": description}


_REFERRAL_FIELDS = {
    "case_id": "One lesion of one patient. Send it before the files.",
    **{name: about.description for name, about in FIELDS.items()},
    "referred_at": "An ISO date or time. By default, now.",
    "modality": "dermoscopic, clinical or overview: one for all `image` files, or one for each.",
}
_REFERRAL = {
    "type": "object",
    "required": ["case_id"],
    "properties": {
        **{
            name: {"type": "string", "description": text} for name, text in _REFERRAL_FIELDS.items()
        },
        "dermoscopic": _files("Images from a dermatoscope."),
        "clinical": _files("Images from an ordinary camera."),
        "overview": _files("Images that show where the lesion is. They are not assessed."),
        "image": _files("Images of any kind. Without `modality`, the model decides."),
        "mask": _files("The lesion in white, for the image sent just before it."),
    },
}
REFERRAL_BODY = {
    "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _REFERRAL}}}
}
"""This is written by hand, because FastAPI reads a declared body before it checks the token."""
