"""What the referrer says about a case."""

from dataclasses import dataclass
from typing import Any

from triage.csv_tables import keyword, meanings

MAX_AGE = 125
_SEXES = meanings(female="f woman girl", male="m man boy", other="o x intersex")


def read_sex(text: str) -> str | None:
    return _SEXES.get(keyword(text))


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
