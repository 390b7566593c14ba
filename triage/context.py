"""What the referrer says about a case."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Context:
    patient_id: str | None = None
    age: int | None = None
    sex: str | None = None
    site: str | None = None
    note: str | None = None
    referrer_urgent: bool = False
