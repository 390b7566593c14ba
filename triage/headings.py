"""Which of a referral's fields a column's heading stands for."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from triage.local_terms import COLUMNS
from triage.vocabulary import fold, folded_words, spellings, words

OWN_NAME, USUAL, LOOSE, BARE_ID = range(4)
_LONGEST = 200
_NUMBERED = re.compile(r"(?P<stem>.*?[a-z])_?\d{1,2}")
_NUMBER_SIGN = re.compile(r"(?<![^_])n_o(?![^_])")
"""What is left of "N.º" once it is folded."""
_OTHER_ENDING = re.compile(r"_[aen]$")
"""As in "Inmunodeprimido/a" and "Verdachtsdiagnose(n)"."""
_MAY_HAVE_TWO_ENDINGS = ("immunosuppressed", "suspected_diagnosis")
_MAY_BE_NUMBERED = ("image", "site", "size_mm", "note")


class Meaning(NamedTuple):
    column: str
    rank: int
    """From `OWN_NAME`, the surest. From `LOOSE` up, the heading often means something else."""


def meaning_of(heading: str) -> Meaning | None:
    return _meaning_of(heading) if len(heading) <= _LONGEST else None


@lru_cache(maxsize=4096)
def _meaning_of(heading: str) -> Meaning | None:
    folded = _NUMBER_SIGN.sub("no", fold(heading))
    for answers in folded_words("heading_words", "answers"):
        folded = folded.removesuffix(f"_{answers}")
    numbered = _NUMBERED.fullmatch(folded)
    of_stem = _look_up(numbered["stem"]) if numbered else None
    if of_stem and of_stem.column in _MAY_BE_NUMBERED:
        return of_stem
    return _look_up(folded) or _with_one_ending(folded) or _as_an_urgency(folded)


def _with_one_ending(folded: str) -> Meaning | None:
    meaning = _look_up(_OTHER_ENDING.sub("", folded))
    return meaning if meaning and meaning.column in _MAY_HAVE_TWO_ENDINGS else None


def _as_an_urgency(folded: str) -> Meaning | None:
    """Such as "Nivel de urgencia" or "Priority category"."""
    qualifiers = folded_words("heading_words", "of_urgency")
    meaning = _look_up("_".join(part for part in folded.split("_") if part not in qualifiers))
    is_urgency = meaning and meaning.column == "referrer_urgent"
    return Meaning("referrer_urgent", USUAL) if is_urgency else None


def _look_up(folded: str) -> Meaning | None:
    known = _known_headings()
    return next((known[key] for key in _keys(folded) if key in known), None)


def _keys(folded: str) -> list[str]:
    """Alike for "Nº de caso", "Número del caso" and "Caso ID", and with spaces or without."""
    fillers, ids = (folded_words("heading_words", name) for name in ("fillers", "id"))
    parts = ["id" if part in ids else part for part in folded.split("_") if part not in fillers]
    glued = [folded.replace("_", ""), "".join(parts), "".join(sorted(set(parts)))]
    return [key for key in glued if key]


@cache
def _known_headings() -> dict[str, Meaning]:
    ranked = []
    for column in COLUMNS:
        ranked.append((Meaning(column, OWN_NAME), column))
        ranked += [(Meaning(column, USUAL), each) for each in words("headings", column)]
        ranked += [(Meaning(column, LOOSE), each) for each in words("loose_headings", column)]
    ranked.append((Meaning("case_id", BARE_ID), "id"))

    known: dict[str, Meaning] = {}
    for meaning, heading in sorted(ranked, key=lambda pair: pair[0].rank):
        for spelling in spellings(heading):
            for key in _keys(spelling):
                known.setdefault(key, meaning)
    return known
