"""Cancers and urgency in a referrer's own words."""

import re
from difflib import get_close_matches
from functools import cache
from unicodedata import normalize

from triage.diagnoses import Risk
from triage.vocabulary import any_of, fold, folded_words, languages, unaccented, words

_MOST_QUOTED = 3
_LONGEST_ANSWER = 20
_TICKS = ("+", "\u2713", "\u2714", "\u2611", "\u2612")
# A full stop may end an abbreviation, as in "Ca. escamoso" and "V.a. MM".
_GAP = r"(?:(?:(?<=\bca)|(?<=\b[a-z]))\.)?[\s_'\u2019-]{0,3}"
# Unlike the words of a phrase, a denial and what it denies must be on one line.
_GAP_AFTER_DENIAL = r"(?:[_'\u2019-]| {0,3})"
_MILLIMETRES = re.compile(r"\d[\s-]{0,3}mm")


def cancers_named(diagnosis: str) -> list[Risk]:
    """The cancers in a suspected diagnosis, such as "?BCC, exclude melanoma"."""
    if not diagnosis:
        return []
    # Any "MM" that is left is malignant melanoma.
    text = _MILLIMETRES.sub(" ", _plain(diagnosis))
    named = []
    for cancer, names in _cancer_names():
        text, count = names.subn(" ", text)
        if count:
            named.append(cancer)
    if get_close_matches("melanoma", re.findall(r"\w+", text), cutoff=0.85):
        named.append(Risk.MELANOMA)  # mistyped
    # Beside a cancer's name, as in "carcinoma basocelular", a general word adds nothing.
    if not named and mentions(text, "cancers", "malignant"):
        named.append(Risk.MALIGNANT)
    return list(dict.fromkeys(named))


def names_a_cancer_pathway(text: str) -> bool:
    """Whether it asks for a suspected-cancer pathway, such as "2WW"."""
    return bool(_pathways().search(_without_denials(_plain(text))))


def alarming_words(text: str, more: tuple[str, ...] = ()) -> list[str]:
    """The first few words that speak of urgency, melanoma or SCC, as they were typed.

    "Not urgent" is passed over, but "no history of melanoma" is not: a person must read that.
    `more` are a hospital's own words.
    """
    if not text:
        return []
    typed, plain = _composed(text), _plain(text)
    alarming = _alarming(more)
    if not alarming.search(plain):
        return []
    matches = alarming.finditer(_without_denials(plain))
    found = (typed[match.start() : match.end()] for match in matches)
    return list(dict.fromkeys(found))[:_MOST_QUOTED]


def said_under(heading: str, text: str) -> str:
    """A yes or a tick says what its heading does, as under "Melanoma?"."""
    first_word = fold(text[:_LONGEST_ANSWER]).partition("_")[0]
    is_a_yes = first_word in folded_words("answers", "yes") or text in _TICKS
    return f"{heading.replace('_', ' ')}: {text}" if is_a_yes else text


def mentions(text: str, section: str, name: str) -> bool:
    """Whether it holds a word of that list in the language files."""
    return bool(_list_pattern(section, name).search(_plain(text)))


def _composed(text: str) -> str:
    return text if text.isascii() else normalize("NFKC", text).replace("\u00df", "ss")


def _plain(text: str) -> str:
    """In lower case and without accents. Each letter is where it is in the composed text."""
    return unaccented(_composed(text)).lower()


def _without_denials(plain: str) -> str:
    return _denials().sub(lambda match: " " * len(match.group()), plain)


def _listed(section: str, *names: str) -> str:
    return any_of(words(section, *names), _GAP)


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])")


@cache
def _list_pattern(section: str, name: str) -> re.Pattern[str]:
    return _whole(_listed(section, name))


def _pathways() -> re.Pattern[str]:
    return _list_pattern("notes", "pathway")


@cache
def _alarming(more: tuple[str, ...]) -> re.Pattern[str]:
    entries = [*words("notes", "urgent", "pathway"), *words("cancers", "melanoma", "scc"), *more]
    return _whole(rf"{any_of(entries, _GAP)}|(?<=\?)mm|(?<=\?\s)mm")


@cache
def _denials() -> re.Pattern[str]:
    """A denial counts only before a word of its own language. In another it may be no denial."""
    phrases = [_listed("notes", "denied")]
    for language in languages().values():
        notes = language["notes"]
        denied = any_of(notes["urgent"] + notes["pathway"], _GAP)
        phrases.append(any_of(notes["denials"], _GAP) + _GAP_AFTER_DENIAL + denied)
    return _whole("|".join(phrases))


@cache
def _cancer_names() -> list[tuple[Risk, re.Pattern[str]]]:
    """In this order, and each takes its words away, so "SCC in situ" is not an invasive SCC too."""
    scc = _listed("cancers", "scc")
    in_situ = rf"{scc}[\W_]{{0,3}}in{_GAP}situ|in{_GAP}situ{_GAP}{scc}"
    return [
        (Risk.MALIGNANT, _list_pattern("cancers", "non_melanoma")),
        (Risk.SCC, _list_pattern("cancers", "invasive")),
        (Risk.SCC_IN_SITU, _whole(f"{in_situ}|{_listed('cancers', 'scc_in_situ')}")),
        (Risk.MELANOMA, _whole(_listed("cancers", "melanoma", "melanoma_initials"))),
        (Risk.SCC, _whole(_listed("cancers", "scc", "scc_initials"))),
        (Risk.BCC, _list_pattern("cancers", "bcc")),
        (Risk.OTHER_MALIGNANT, _list_pattern("cancers", "other_malignant")),
    ]
