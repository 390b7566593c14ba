"""What a body site, in the referrer's own words, means for priority."""

from collections.abc import Iterable
from dataclasses import dataclass

from triage.tables import keyword

HIGH_RISK = (
    *("eyelid", "lid", "eye", "canthus", "canthal", "periocular", "periorbital", "palpebral"),
    *("nose", "nasal", "nostril", "ala", "alar", "columella", "nasolabial", "paranasal"),
    *("lip", "vermilion", "vermillion", "philtrum", "perioral"),
    *("ear", "earlobe", "pinna", "helix", "helical", "antihelix", "tragus", "concha", "auricle"),
    *("auricular", "preauricular", "postauricular", "retroauricular", "periauricular"),
)
UNFAMILIAR = (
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


def _mentions(site: str | None, names: Iterable[str]) -> bool:
    words = f"_{keyword(site or '')}_"
    return any(f"_{name}_" in words or f"_{name}s_" in words for name in map(keyword, names))
