"""Reading one value as people type it. Each reader gives None for text that makes no sense."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import lru_cache
from typing import Generic, TypeVar

from triage.context import MAX_AGE
from triage.csv_tables import keyword
from triage.diagnoses import Risk
from triage.modality import Modality
from triage.priority.phrases import alarming_words, cancers_named, names_a_cancer_pathway
from triage.vocabulary import fold, folded_words, meanings, unaccented

_Value = TypeVar("_Value")

_NUMBER = r"\d{1,4}(?:[.,]\d+)?(?:e[+-]?\d\d?)?"
_AGE = re.compile(rf"(?P<under>< ?)?(?P<number>{_NUMBER}) ?(?P<unit>[a-z/]*)\.?(?: old| alt)?")
_UNITS_IN_A_YEAR = {"year": 1, "month": 12, "week": 52, "day": 365}
_MOST_MONTHS = 36
"""Nobody gives an older child's age in months, so "71m" is a man of 71."""

_SCORE = re.compile(r"(\d)(?:[.,]0+)?(?: ?(?:/|of|out of) ?[79])?(?: points?)?")
_LENGTH = rf"{_NUMBER} ?(?:mm|cm)?"
_SIZE = re.compile(
    rf"(?:[<>~\u2264\u2265]=?|about|approx\.?|over)? ?{_LENGTH}( ?[-x*] ?{_LENGTH})*"
)
_LARGEST_MM = 1000

_FIRST_WORD_ALONE = re.compile(r"\W*\w+\s*(?:[,.;:(]|-\s|$)")
_TWO_FACED_NOS = ("no", "non")
"""They also begin "no último mês" (in the last month) and "non-stop"."""
_HEADINGS_WHERE_M_IS_UNCLEAR = ("sexo", "genero")


@dataclass(frozen=True)
class Guess(Generic[_Value]):
    """The cautious reading of an unclear text. It is named on the case, and can be corrected."""

    value: _Value
    doubt: str
    """What follows "The age '25M'" in a sentence."""


def read_age(text: str) -> int | Guess[int] | None:
    """In whole years."""
    match = _AGE.fullmatch(unaccented(text.lower()))
    if not match:
        return None
    number, unit = _number(match["number"]), match["unit"]
    if unit == "j" and number <= _MOST_MONTHS:
        return Guess(0, "could be jours or Jahre, and was taken as days.")
    period = (
        "year" if unit in ("", "j") else meanings("age_units", *_UNITS_IN_A_YEAR).get(fold(unit))
    )
    if period is None:
        return None
    is_dicom = bool(re.fullmatch(r"0\d\dM", text))
    is_a_man = unit == "m" and number > _MOST_MONTHS and not is_dicom
    years = int(number if is_a_man else number / _UNITS_IN_A_YEAR[period])
    if match["under"]:
        years = max(0, years - 1)
    if text.endswith("M") and not (is_a_man or is_dicom):
        return Guess(years, "could be months, or the years of a male, and was taken as months.")
    return years if years <= MAX_AGE else None


def read_score(text: str) -> int | None:
    match = _SCORE.fullmatch(text.lower())
    return int(match[1]) if match else None


def read_millimetres(text: str) -> float | None:
    """The largest of the lengths in "8 x 12 mm". One with no unit takes the last one's."""
    text = " ".join(text.lower().replace("\u00d7", "x").split())
    if not _SIZE.fullmatch(text):
        return None
    lengths = re.findall(rf"({_NUMBER}) ?(mm|cm)?", text)
    last_unit = lengths[-1][1]
    largest = max(_number(n) * (10 if (unit or last_unit) == "cm" else 1) for n, unit in lengths)
    return round(largest, 2) if largest <= _LARGEST_MM else None


def read_yes_or_no(text: str) -> bool | Guess[bool]:
    """The first word decides, as in "yes, for a month". Other words, such as "daily", mean yes."""
    answer = _answers().get(fold(text)) or _answer_in_a_phrase(text)
    if answer is None:
        return Guess(True, "was not understood. It was taken as yes.")
    return answer == "yes"


def read_urgency(text: str) -> bool | Guess[bool]:
    word = fold(text)
    answer = _answers().get(word) or _urgencies().get(word)
    if answer is None and names_a_cancer_pathway(text):
        return True
    if answer is None:
        answer = _urgency_in_a_phrase(text)
    is_mixed = answer == "no" and _sounds_urgent(text)
    if answer is None or is_mixed:
        return Guess(True, "was not understood. It was taken as urgent.")
    return answer == "yes"


def is_not_sure(text: str) -> bool:
    return fold(text) in folded_words("answers", "not_sure")


def is_a_mark(text: str) -> bool:
    """A tick or a "!": it has no letters, but is not one of the ways to leave a cell empty."""
    return not keyword(text) and bool(text.strip("-\u2013\u2014\u2610./"))


def means_urgent(text: str) -> bool:
    return read_urgency(text) is True or is_a_mark(text)


def read_modality(text: str | None) -> Modality | None:
    known = meanings("modality", *Modality).get(fold(text or ""))
    return Modality(known) if known else None


def sex_initials(heading: str, cells: Collection[str]) -> dict[str, str | None]:
    """What a column's initials mean where languages differ, as its other cells show.

    "M" is mujer beside "H" for hombre, and "H" is hembra beside "V" for varón. None is unclear.
    """
    initials = {fold(cell)[:1] for cell in cells}
    if {"u", "d"} <= initials or (fold(heading) == "sesso" and initials & {"u", "d"}):
        return {"u": "male", "d": "female"}
    if "v" in initials:
        return {"m": "female"} if "m" in initials else {"h": "female"}
    if "f" in initials:
        return {}
    if "h" in initials:
        return {"m": "female"}
    return {"m": None} if fold(heading) in _HEADINGS_WHERE_M_IS_UNCLEAR else {}


def _answers() -> dict[str, str]:
    return meanings("answers", "yes", "no")


def _urgencies() -> dict[str, str]:
    return meanings("urgency", "yes", "no")


def _answer_in_a_phrase(text: str) -> str | None:
    first, *rest = fold(text).split("_")
    # "0,5 cm a month" is a measure, and not the answer 0.
    if first.isdigit() and rest and rest[0].isdigit():
        return None
    if _answers().get(first) == "no" and any(map(_takes_back_a_no, rest)):
        return None
    if first in _TWO_FACED_NOS and rest and not _FIRST_WORD_ALONE.match(text):
        return "no" if rest[0] in folded_words("answers", "after_no") else None
    return _answers().get(first)


@lru_cache(maxsize=1024)
def _sounds_urgent(text: str) -> bool:
    return bool(alarming_words(text)) or Risk.MALIGNANT in cancers_named(text)


def _takes_back_a_no(word: str) -> bool:
    is_a_yes = len(word) > 1 and _answers().get(word) == "yes"
    return is_a_yes or word in folded_words("answers", "but")


def _urgency_in_a_phrase(text: str) -> str | None:
    """Such as "Urgent (clinic)" or "Routine, 18 weeks"."""
    return _urgencies().get(fold(text).partition("_")[0])


def _number(text: str) -> float:
    return float(text.replace(",", "."))
