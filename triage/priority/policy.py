"""The clinical settings: what a hospital can change about priorities, times and words."""

import re
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Annotated, Literal, Self, get_args
from zoneinfo import ZoneInfo

from pydantic import BeforeValidator, Field, model_validator

from triage.local_terms import LocalTerms, read_local_terms
from triage.priority.levels import Priority
from triage.records import Record
from triage.sites import Sites


def split_list(value: object) -> object:
    """A list may be typed as one text, with commas between its items."""
    if not isinstance(value, str):
        return value
    items = (item.strip() for item in re.split("[,;|]", value))
    return [item for item in items if item]


def _abbreviate(day: object) -> str:
    """Only one word is cut short. Cut to "mon", "mon-fri" would postpone every case."""
    name = str(day).lower().removesuffix(".")
    return name[:3] if name.isalpha() else name


Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
Days = Annotated[float, Field(gt=0, le=3650)]
Words = Annotated[tuple[str, ...], BeforeValidator(split_list)]
Dates = Annotated[tuple[date, ...], BeforeValidator(split_list)]
Weekdays = Annotated[
    tuple[Annotated[Weekday, BeforeValidator(_abbreviate)], ...],
    BeforeValidator(split_list),
    Field(min_length=1),
]

_WEEK: tuple[Weekday, ...] = get_args(Weekday)


class Policy(Record):
    """Each field is a setting of `bcc-triage settings`."""

    urgent_days: Days = 2
    unassessed_days: Days = 3
    soon_days: Days = 7
    routine_days: Days = 28
    retake_days: Days = 7
    working_days: Weekdays = _WEEK
    holidays: Dates = ()
    time_zone: ZoneInfo = ZoneInfo("UTC")

    high_risk_sites: Words = ()
    unfamiliar_sites: Words = ()
    ordinary_sites: Words = ()
    not_high_risk_sites: Words = ()
    alarming_words: Words = ()
    headings: Words = ()
    values: Words = ()

    rules_off: Words = ()
    urgent_seven_point_score: int = Field(default=3, ge=1, le=9)
    large_bcc_mm: float = Field(default=20, gt=0, le=1000)
    adult_age: int = Field(default=18, ge=1, le=125)

    @model_validator(mode="after")
    def _more_pressing_is_never_later(self) -> Self:
        between = (self.unassessed_days, self.soon_days)
        if not all(self.urgent_days <= days <= self.routine_days for days in between):
            raise ValueError("the days to read must not shrink from urgent to soon to routine")
        return self

    @model_validator(mode="after")
    def _terms_can_be_read(self) -> Self:
        read_local_terms(self.headings, self.values)
        return self

    @classmethod
    def with_sites(cls, sites: Sites) -> Self:
        return cls(
            high_risk_sites=sites.high_risk,
            unfamiliar_sites=sites.unfamiliar,
            ordinary_sites=sites.ordinary,
            not_high_risk_sites=sites.not_high_risk,
        )

    @cached_property
    def sites(self) -> Sites:
        return Sites(
            self.high_risk_sites,
            self.unfamiliar_sites,
            self.ordinary_sites,
            self.not_high_risk_sites,
        )

    @cached_property
    def terms(self) -> LocalTerms:
        return read_local_terms(self.headings, self.values)

    def days_to_read(self, priority: Priority) -> float:
        days: float = getattr(self, f"{priority}_days")
        return days

    def due(self, priority: Priority, since: datetime) -> datetime:
        """When a case that has waited from `since` should have been read."""
        return self._after_working_days(since, self.days_to_read(priority))

    def retake_due(self, priority: Priority, since: datetime) -> datetime:
        """An urgent lesion cannot wait a week for a better picture, so the shorter time applies."""
        return self._after_working_days(since, min(self.retake_days, self.days_to_read(priority)))

    def _after_working_days(self, start: datetime, days: float) -> datetime:
        """The clock stands still through each whole day on which the clinic is closed."""
        moment = start.astimezone(UTC)
        left = timedelta(days=days)
        if set(self.working_days) == set(_WEEK) and not self.holidays:
            return moment + left
        while True:
            today = moment.astimezone(self.time_zone).date()
            midnight = datetime.combine(today + timedelta(days=1), time(), self.time_zone)
            rest_of_today = midnight.astimezone(UTC) - moment
            if self._is_working_day(today):
                if left <= rest_of_today:
                    return moment + left
                left -= rest_of_today
            moment += rest_of_today

    def _is_working_day(self, day: date) -> bool:
        return _WEEK[day.weekday()] in self.working_days and day not in self.holidays
