"""What a body site, in the referrer's own words, means for priority."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

from triage.csv_tables import keyword
from triage.vocabulary import any_of, fold, words

_LONGEST_SITE = 1000


class Region(StrEnum):
    HEAD = "head"
    TRUNK = "trunk"
    ARM = "arm"
    LEG = "leg"


_LISTS_FOR = {
    Region.HEAD: ("head", "face", "high_risk"),
    Region.TRUNK: ("trunk",),
    Region.ARM: ("arm",),
    Region.LEG: ("leg",),
}
_PRECISE_LISTS = ("head", "trunk", "arm", "leg", "ordinary", "unfamiliar")


def region_of(site: str | None) -> Region | None:
    """As a model learned it, so no setting changes it. None unless exactly one region is named."""
    named = [region for region, lists in _LISTS_FOR.items() if _mentions(site, lists)]
    return named[0] if len(named) == 1 else None


@dataclass(frozen=True)
class Sites:
    """A hospital's words for each kind of site, which add to those of the shipped languages.

    Words are matched whole: "ear" is in "left ears" and not in "forearm".
    """

    high_risk: tuple[str, ...] = ()
    unfamiliar: tuple[str, ...] = ()
    ordinary: tuple[str, ...] = ()
    not_high_risk: tuple[str, ...] = ()
    """Words that no longer make a site a high-risk one."""

    def is_high_risk(self, site: str | None) -> bool:
        return _mentions(site, ("high_risk",), self.high_risk, self.not_high_risk)

    def is_unfamiliar(self, site: str | None) -> bool:
        """A nail or a mucous membrane, of which the training data holds next to none."""
        return _mentions(site, ("unfamiliar",), self.unfamiliar)

    def is_vague(self, site: str | None) -> bool:
        """Missing, unknown, or as wide as "face", so that it may yet be a high-risk site."""
        if self.is_high_risk(site):
            return False
        known = _mentions(
            site, _PRECISE_LISTS, self.ordinary + self.unfamiliar + self.not_high_risk
        )
        return not known or _mentions(site, ("face",))


@cache
def _pattern(lists: tuple[str, ...], more: tuple[str, ...]) -> re.Pattern[str]:
    names = any_of([*words("sites", *lists), *more], gap="_")
    return re.compile(f"(?<=_){names}s?(?=_)")


@lru_cache(maxsize=4096)
def _mentions(
    site: str | None, lists: tuple[str, ...], more: tuple[str, ...] = (), less: tuple[str, ...] = ()
) -> bool:
    """Whether it has a word of the shipped `lists` or of `more`, apart from those in `less`."""
    if not site:
        return False
    site = site[:_LONGEST_SITE]
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", site)
    forms = {f"_{form}_" for form in (fold(spaced), fold(site), keyword(site))}
    if less:
        forms = {_pattern((), less).sub("", f"_{fold(spaced)}_")}
    return any(_pattern(lists, more).search(form) for form in forms)
