"""What the referrer says about a case.

Each field is declared once, in `Context`. The manifest, the API, the client, the database's
columns, the CSV output and the case page all follow from that declaration. The other
headings that a field goes by are in the language files.
"""

from dataclasses import dataclass
from datetime import date
from enum import Enum, auto
from typing import Annotated, get_type_hints

from triage.vocabulary import fold, meanings

MAX_AGE = 125


class Kind(Enum):
    """How intake reads a field's text."""

    TEXT = auto()
    LONG_TEXT = auto()
    AGE = auto()
    SEX = auto()
    YES_OR_NO = auto()
    URGENCY = auto()
    SCORE = auto()
    MILLIMETRES = auto()
    BIRTH_DATE = auto()


@dataclass(frozen=True)
class About:
    """The declaration of one referral field."""

    label: str
    """What readers see it called."""
    kind: Kind
    description: str
    """What a sender should put in it, for the API's description."""


@dataclass(frozen=True)
class Context:
    """A field that the referrer left empty is None."""

    patient_id: Annotated[
        str | None,
        About("Patient id", Kind.TEXT, "A known case id with another patient id is a conflict."),
    ] = None
    age: Annotated[
        int | None,
        About("Age", Kind.AGE, "In years, or such as `6 months`."),
    ] = None
    sex: Annotated[str | None, About("Sex", Kind.SEX, "female, male or other.")] = None
    site: Annotated[
        str | None,
        About("Site", Kind.TEXT, "In the referrer's own words."),
    ] = None
    note: Annotated[
        str | None,
        About("Note", Kind.LONG_TEXT, "Shown to the reader."),
    ] = None
    referrer_urgent: Annotated[
        bool,
        About("Marked urgent", Kind.URGENCY, "yes or no, or a pathway such as `2WW` or `routine`."),
    ] = False
    referrer: Annotated[
        str | None,
        About("Referrer", Kind.TEXT, "Who sent the referral."),
    ] = None
    suspected_diagnosis: Annotated[
        str | None,
        About(
            "Suspected diagnosis",
            Kind.TEXT,
            "In the referrer's own words, such as `?melanoma` or `BCC or SCC`.",
        ),
    ] = None
    seven_point_score: Annotated[
        int | None,
        About(
            "Seven-point score",
            Kind.SCORE,
            "The weighted seven-point checklist of NICE NG12, from 0 to 9.",
        ),
    ] = None
    size_mm: Annotated[
        float | None,
        About(
            "Size in mm",
            Kind.MILLIMETRES,
            "The largest diameter, such as `12`, `1.2 cm` or `8 x 12 mm`.",
        ),
    ] = None
    growing: Annotated[bool | None, About("Growing", Kind.YES_OR_NO, "yes or no.")] = None
    bleeding: Annotated[bool | None, About("Bleeding", Kind.YES_OR_NO, "yes or no.")] = None
    immunosuppressed: Annotated[
        bool | None,
        About("Immunosuppressed", Kind.YES_OR_NO, "yes or no."),
    ] = None
    previous_melanoma: Annotated[
        bool | None,
        About("Previous melanoma", Kind.YES_OR_NO, "yes or no: whether this patient has had one."),
    ] = None
    date_of_birth: Annotated[
        date | None,
        About("Date of birth", Kind.BIRTH_DATE, "A date. It gives the age at referral."),
    ] = None

    @property
    def given(self) -> dict[str, object]:
        """The fields that have a value, by name."""
        return {name: value for name, value in vars(self).items() if value is not None}


FIELD_TYPES = get_type_hints(Context)
FIELDS: dict[str, About] = {
    name: hint.__metadata__[0]
    for name, hint in get_type_hints(Context, include_extras=True).items()
}


def read_sex(text: str) -> str | None:
    return meanings("sex", "female", "male", "other").get(fold(text))
