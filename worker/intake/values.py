"""Reading one value as people type it. Each reader gives None for text that makes no sense."""

import re
from dataclasses import dataclass
from typing import Generic, TypeVar

from triage.context import MAX_AGE
from triage.csv_tables import keyword, meanings
from triage.modality import Modality
from triage.priority.phrases import alarming_words, names_a_cancer_pathway

_Value = TypeVar("_Value")

_NUMBER = r"\d{1,4}(?:[.,]\d+)?(?:e[+-]?\d\d?)?"
_AGE = re.compile(r"(?P<under>< ?)?(?P<number>\d{1,3}(?:[.,]\d+)?) ?(?P<unit>[a-z/]*)(?: old)?")
_UNITS_IN_A_YEAR = {
    **dict.fromkeys(["", "y", "yo", "y/o", "yr", "year", "f"], 1),
    **dict.fromkeys(["m", "m/o", "mo", "mth", "month"], 12),
    **dict.fromkeys(["w", "wk", "week"], 52),
    **dict.fromkeys(["d", "day"], 365),
}
_MOST_MONTHS = 36
"""Nobody gives an older child's age in months, so "71m" is a man of 71."""

_SCORE = re.compile(r"(\d)(?:[.,]0+)?(?: ?(?:/|of|out of) ?[79])?(?: points?)?")
_LENGTH = rf"{_NUMBER} ?(?:mm|cm)?"
_SIZE = re.compile(
    rf"(?:[<>~\u2264\u2265]=?|about|approx\.?|over)? ?{_LENGTH}( ?[-x*] ?{_LENGTH})*"
)
_LARGEST_MM = 1000

_ANSWERS = meanings(
    yes="y true t 1 1_0 x ja si s\u00ed s\u00ec sim oui",
    no="n false f 0 0_0 nein non n\u00e3o nao nee nil never",
)
_URGENCIES = meanings(
    yes="urgent urgente dringend high stat immediate",
    no="routine normal standard low elective ordinary rutina rotina not_urgent non_urgent",
)
_NOT_SURE = {"unk", "unsure", "not_sure", "no_idea", "don_t_know", "dont_know", "not_asked"}
_MODALITIES = meanings(
    dermoscopic="dermoscopy dermatoscopic dermatoscopy dermoscope dermatoscope derm",
    clinical="photo photograph macro macroscopic camera close_up",
    overview="regional locator localising localizing wide distant",
)


@dataclass(frozen=True)
class Guess(Generic[_Value]):
    """The cautious reading of an unclear text. It is named on the case, and can be corrected."""

    value: _Value
    doubt: str
    """What follows "The age '25M'" in a sentence."""


def read_age(text: str) -> int | Guess[int] | None:
    """In whole years."""
    match = _AGE.fullmatch(text.lower())
    unit = match["unit"].removesuffix("s") if match else None
    if not match or unit not in _UNITS_IN_A_YEAR:
        return None
    number = _number(match["number"])
    is_dicom = bool(re.fullmatch(r"0\d\dM", text))
    is_a_man = unit == "m" and number > _MOST_MONTHS and not is_dicom
    years = int(number if is_a_man else number / _UNITS_IN_A_YEAR[unit])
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
    word = keyword(text)
    answer = _ANSWERS.get(word) or _ANSWERS.get(word.partition("_")[0])
    if answer is None or "but" in word.split("_"):
        return Guess(True, "was not understood. It was taken as yes.")
    return answer == "yes"


def read_urgency(text: str) -> bool | Guess[bool]:
    if names_a_cancer_pathway(text):
        return True
    word = keyword(text)
    answer = _ANSWERS.get(word) or _URGENCIES.get(word)
    if answer is None:
        answer = _urgency_in_a_phrase(text)
    if answer is None:
        return Guess(True, "was not understood. It was taken as urgent.")
    return answer == "yes"


def is_not_sure(text: str) -> bool:
    return keyword(text) in _NOT_SURE


def is_a_mark(text: str) -> bool:
    """A tick or a "!": it has no letters, but is not one of the ways to leave a cell empty."""
    return not keyword(text) and bool(text.strip("-\u2013\u2014\u2610./"))


def means_urgent(text: str) -> bool:
    return read_urgency(text) is True or is_a_mark(text)


def read_modality(text: str | None) -> Modality | None:
    known = _MODALITIES.get(keyword(text or ""))
    return Modality(known) if known else None


def _urgency_in_a_phrase(text: str) -> str | None:
    """Such as "Urgent (clinic)" or "Routine, 18 weeks". Mixed signals give no answer."""
    answer = _URGENCIES.get(keyword(text).partition("_")[0])
    return None if answer == "no" and alarming_words(text) else answer


def _number(text: str) -> float:
    return float(text.replace(",", "."))
