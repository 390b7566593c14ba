"""Reading a referral's date, however it is spelled, without guessing in silence."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from dateutil import parser

from worker.intake.referrals import DateOrder

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})[ ./-]+(\d{1,2})[ ./-]+\d{2,4}(?![\d:])")
_DOTTED_TIME = re.compile(r"(?<=\d )(\d{1,2})\.(\d\d)$")
# dateutil reads "UTC+2" as POSIX does, two hours behind.
_UTC_BEFORE_OFFSET = re.compile(r"(?i)(UTC|GMT)(?=[+-])")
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
    if _day_and_month(text):
        day_first = [order == "day-first"] if order else [True, False]
    else:
        day_first = [False]
    readings = [moment for first in day_first if (moment := _parse(text, first))]
    if not readings:
        return now, f"The referral date {text!r} is not a date, so the time of arrival stands in."
    possible = [moment for moment in readings if _EARLIEST <= moment <= now + _CLOCK_SLACK]
    if not possible:
        when = "in the future" if readings[0] > now else "too long ago"
        return now, f"The referral date {text!r} is {when}, so the time of arrival stands in."
    problem = None
    if len(set(readings)) > 1:
        problem = (
            f"The referral date {text!r} could be day-first or month-first, and was read as "
            f"{possible[0].astimezone():%Y-%m-%d}; write it that way or set TRIAGE_DATE_ORDER."
        )
    return min(possible[0], now), problem


def _day_and_month(text: str) -> tuple[int, int] | None:
    match = _DAY_AND_MONTH.search(text)
    return (int(match[1]), int(match[2])) if match else None


def _parse(text: str, day_first: bool) -> datetime | None:
    try:
        if _SPREADSHEET_DAYS.fullmatch(text):
            days = timedelta(days=float(text.replace(",", ".")))
            return (_SPREADSHEET_EPOCH + days).astimezone(UTC)
        if text.isdigit() and len(text) != len("YYYYMMDD"):
            return None
        text = _UTC_BEFORE_OFFSET.sub("", _DOTTED_TIME.sub(r"\1:\2", text))
        # dateutil fills in what is missing from its default, so two defaults expose "March" or "5".
        one, other = (
            parser.parse(text, default=default, dayfirst=day_first)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
        )
        return one.astimezone(UTC) if one == other else None
    except (ValueError, ArithmeticError):
        return None
