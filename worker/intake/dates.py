"""Reading a referral's dates, however they are spelled, without guessing in silence."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta
from functools import cache

from dateutil import parser
from dateutil.relativedelta import relativedelta

from triage.context import MAX_AGE
from triage.vocabulary import fold, folded_words, languages, spellings
from worker.intake.referrals import DateOrder
from worker.intake.values import Guess

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})[ ./-]+(\d{1,2})[ ./-]+\d{2,4}(?![\d:])")
_DOTTED_TIME = re.compile(r"(?<=\d )(\d{1,2})\.(\d\d)$")
# dateutil reads "UTC+2" as POSIX does, two hours behind.
_UTC_BEFORE_OFFSET = re.compile(r"(?i)(UTC|GMT)(?=[+-])")
_WORD = re.compile(r"([^\W\d_]+)\.?")
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LONGEST_DATE = 200
_SPREADSHEET_DAYS = re.compile(r"\d{5}([.,]\d+)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_EARLIEST = datetime(2000, 1, 1, tzinfo=UTC)
# A date with no zone may have been written some hours east of here.
_CLOCK_SLACK = timedelta(days=1)


def order_shown_by(texts: Iterable[str]) -> DateOrder | None:
    """25/12/2026 shows that its neighbours are day-first too. None if they do not agree."""
    pairs = [pair for pair in map(_day_and_month, texts) if pair]
    day_first, month_first = (any(pair[side] > 12 for pair in pairs) for side in (0, 1))
    if day_first == month_first:
        return None
    return "day-first" if day_first else "month-first"


def read_date(text: str, order: DateOrder | None, now: datetime) -> tuple[datetime, str | None]:
    """The moment, never later than `now`, and any problem with it. No zone means local time."""
    readings = [moment for moment in map(_in_utc, _readings(text, order)) if moment]
    if not readings:
        return now, f"The referral date {text!r} is not a date, so the time of arrival stands in."
    possible = [moment for moment in readings if _EARLIEST <= moment <= now + _CLOCK_SLACK]
    if not possible:
        when = "in the future" if readings[0] > now else "too long ago"
        return now, f"The referral date {text!r} is {when}, so the time of arrival stands in."
    problem = None
    if len(set(readings)) > 1:
        problem = f"The referral date {text!r} {_could_be_either(possible[0].astimezone().date())}"
    return min(possible[0], now), problem


def read_birth_date(text: str, order: DateOrder | None, now: datetime) -> date | Guess[date] | None:
    """A year of two digits is the latest such year that has come."""
    today = (now + _CLOCK_SLACK).date()
    days = [moment.date() for moment in _readings(text, order)]
    if not re.search(r"\d{4}", text):
        days = [day - relativedelta(years=100) if day > today else day for day in days]
    possible = [day for day in days if today - relativedelta(years=MAX_AGE) <= day <= today]
    if len(set(possible)) < 2:
        return next(iter(possible), None)
    return Guess(possible[0], _could_be_either(possible[0]))


def _could_be_either(reading: date) -> str:
    return (
        f"could be day-first or month-first, and was read as {reading}; "
        "write it that way or set TRIAGE_DATE_ORDER."
    )


def _readings(text: str, order: DateOrder | None) -> list[datetime]:
    """Day-first comes first, where the order is open."""
    day_first = [False]
    if _day_and_month(text):
        day_first = [order == "day-first"] if order else [True, False]
    readings = (_parse(text, first) or _parse(_in_english(text), first) for first in day_first)
    return [moment for moment in readings if moment]


def _in_english(text: str) -> str:
    """From "13 de febrero de 2027" to "13 Feb 2027"."""

    def translated(match: re.Match[str]) -> str:
        word = fold(match[1])
        return "" if word in folded_words("dates", "fillers") else _months().get(word, match[0])

    return _WORD.sub(translated, text)


@cache
def _months() -> dict[str, str]:
    """A language lists its twelve months in order, each with its abbreviations after it."""
    listed = [each["dates"]["months"] for each in languages().values() if "dates" in each]
    return {
        spelling: english
        for months in listed
        for english, names in zip(_MONTHS, months, strict=True)
        for name in names.split()
        for spelling in spellings(name)
    }


def _in_utc(moment: datetime) -> datetime | None:
    try:
        return moment.astimezone(UTC)
    except (ValueError, ArithmeticError):
        return None


def _day_and_month(text: str) -> tuple[int, int] | None:
    match = _DAY_AND_MONTH.search(text[:_LONGEST_DATE])
    return (int(match[1]), int(match[2])) if match else None


def _parse(text: str, day_first: bool) -> datetime | None:
    try:
        if _SPREADSHEET_DAYS.fullmatch(text):
            days = timedelta(days=float(text.replace(",", ".")))
            return _SPREADSHEET_EPOCH + days
        if text.isdigit() and len(text) != len("YYYYMMDD"):
            return None
        text = _UTC_BEFORE_OFFSET.sub("", _DOTTED_TIME.sub(r"\1:\2", text))
        # dateutil fills in what is missing from its default, so two defaults expose "March" or "5".
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
        return one if one == other else None
    except (ValueError, ArithmeticError):
        return None
