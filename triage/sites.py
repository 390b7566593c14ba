"""What a body site, in the referrer's own words, means for priority."""

import re
from dataclasses import dataclass
from functools import cache

from triage.tables import keyword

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
ORDINARY = (
    *("trunk", "torso", "back", "chest", "breast", "abdomen", "flank", "buttock", "hip", "groin"),
    *("extremity", "limb", "shoulder", "axilla", "arm", "forearm", "elbow", "wrist", "hand"),
    *("palm", "finger", "thumb", "leg", "thigh", "knee", "shin", "calf", "ankle", "foot", "feet"),
    *("sole", "heel", "toe", "neck", "scalp", "forehead", "temple", "cheek", "chin", "jaw"),
)
_REGIONS_WITH_HIGH_RISK_SITES = ("head", "face", "facial")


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
def _keywords(names: tuple[str, ...]) -> list[str]:
    return [keyword(name) for name in names]


def _mentions(site: str | None, names: tuple[str, ...]) -> bool:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", site or "")
    words = f"_{keyword(spaced)}_{keyword(site or '')}_"
    return any(f"_{name}_" in words or f"_{name}s_" in words for name in _keywords(names))
