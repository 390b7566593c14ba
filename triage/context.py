"""What the referrer says about a case."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Context:
    patient_id: str | None = None
    age: int | None = None
    sex: str | None = None
    site: str | None = None
    note: str | None = None
    referrer_urgent: bool = False

    @property
    def given(self) -> dict[str, Any]:
        """The fields that have a value, by name."""
        return {name: value for name, value in vars(self).items() if value is not None}
