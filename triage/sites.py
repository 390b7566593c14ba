"""What a body site, in the referrer's own words, means for priority."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from triage.csv_tables import keyword

HIGH_RISK = (
    *("canthi", "infraorbital", "orbital", "nare", "naris", "perinasal", "upperlip", "lowerlip"),
    *("conchal", "antitragus", "scapha", "tragal", "lobule"),
    *("eyelid", "lid", "eye", "canthus", "canthal", "periocular", "periorbital", "palpebral"),
    *("nose", "nasal", "nostril", "ala", "alar", "columella", "nasolabial", "paranasal"),
    *("lip", "vermilion", "vermillion", "philtrum", "perioral"),
    *("ear", "earlobe", "pinna", "helix", "helical", "antihelix", "tragus", "concha", "auricle"),
    *("auricular", "preauricular", "postauricular", "retroauricular", "periauricular"),
)
UNFAMILIAR = (
    *("gingiva", "gingival", "labial", "labium", "conjunctival", "foreskin", "scrotum"),
    *("nail", "fingernail", "toenail", "thumbnail", "nailbed", "subungual", "periungual", "ungual"),
    *("mucosa", "mucosal", "mucous", "oral", "mouth", "tongue", "gum", "palate", "buccal"),
    *("conjunctiva", "genital", "genitalia", "vulva", "vulval", "vulvar", "labia", "vagina"),
    *("penis", "penile", "glans", "anal", "anus", "perianal"),
)
_HEAD = ("neck", "scalp", "forehead", "temple", "cheek", "chin", "jaw")
_TRUNK = ("trunk", "torso", "back", "chest", "breast", "abdomen", "flank", "buttock", "groin")
_ARM = ("shoulder", "axilla", "arm", "forearm", "elbow", "wrist", "hand", "palm", "finger", "thumb")
_LEG = (
    "hip",
    "leg",
    "thigh",
    "knee",
    "shin",
    "calf",
    "ankle",
    "foot",
    "feet",
    "sole",
    "heel",
    "toe",
)
ORDINARY = (*_HEAD, *_TRUNK, *_ARM, *_LEG, "extremity", "limb")
_REGIONS_WITH_HIGH_RISK_SITES = ("head", "face", "facial")


class Region(StrEnum):
    HEAD = "head"
    TRUNK = "trunk"
    ARM = "arm"
    LEG = "leg"


_WORDS_FOR = {
    Region.HEAD: (*_HEAD, *_REGIONS_WITH_HIGH_RISK_SITES, *HIGH_RISK),
    Region.TRUNK: _TRUNK,
    Region.ARM: (*_ARM, "upper extremity", "upper limb"),
    Region.LEG: (*_LEG, "lower extremity", "lower limb"),
}


def region_of(site: str | None) -> Region | None:
    """As a model learned it, so no setting changes it. None unless exactly one region is named."""
    named = [region for region, words in _WORDS_FOR.items() if _mentions(site, words)]
    return named[0] if len(named) == 1 else None


@dataclass(frozen=True)
class Sites:
    """Words for each kind of site, matched whole: "ear" is in "left ears" and not in "forearm"."""

    high_risk: tuple[str, ...] = HIGH_RISK
    unfamiliar: tuple[str, ...] = UNFAMILIAR
    ordinary: tuple[str, ...] = ORDINARY

    def is_high_risk(self, site: str | None) -> bool:
        return _mentions(site, self.high_risk)

    def is_unfamiliar(self, site: str | None) -> bool:
        """A nail or a mucous membrane, of which the training data holds next to none."""
        return _mentions(site, self.unfamiliar)

    def is_vague(self, site: str | None) -> bool:
        """Missing, unknown, or as wide as "face", so that it may yet be a high-risk site."""
        if self.is_high_risk(site):
            return False
        known = _mentions(site, self.ordinary + self.unfamiliar)
        return not known or _mentions(site, _REGIONS_WITH_HIGH_RISK_SITES)


@cache
def _any_of(names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(f"_({'|'.join(map(keyword, names))})s?_")


def _mentions(site: str | None, names: tuple[str, ...]) -> bool:
    if not site or not names:
        return False
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", site)
    return bool(_any_of(names).search(f"_{keyword(spaced)}_{keyword(site)}_"))
