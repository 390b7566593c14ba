"""The words that ship with the product, in the files of `languages/`, and finding them in text.

A file holds lists, each a text with commas between its entries. Letter case and accents never
matter, and "ü" may be typed "ue". In the lists of sites, notes, cancers and diagnoses, `*` at
either end of an entry stands for the rest of a compound, and `=` before it means that it must be
the whole text. All the languages apply at once, since a hospital's referrers mix them.
"""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from triage.csv_tables import keyword

Language = dict[str, dict[str, list[str]]]
"""Its lists, by section and name."""

_LATIN_LETTERS = map(chr, range(0xC0, 0x250))
_BARE_LETTERS = {ord(letter): unicodedata.normalize("NFD", letter)[0] for letter in _LATIN_LETTERS}
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae", "ß": "ss"})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_REST_OF_A_WORD = r"[^\W_]{0,30}"


def unaccented(text: str) -> str:
    """Letter for letter, so that a position in the result is the same position in `text`."""
    return text if text.isascii() else text.translate(_BARE_LETTERS)


def fold(text: str) -> str:
    """One spelling for "Párpado inferior" and "parpado-inferior"."""
    word = keyword(text)
    return word if word.isascii() else unaccented(word.translate(_LIGATURES))


def spellings(entry: str) -> list[str]:
    """The folded forms in which people type it."""
    if entry.isascii():
        return [keyword(entry)]
    return list(dict.fromkeys([fold(entry), fold(keyword(entry).translate(_UMLAUTS))]))


@cache
def languages() -> dict[str, Language]:
    """By their codes. English comes first."""
    paths = [
        path for path in (files("triage") / "languages").iterdir() if path.name[-5:] == ".toml"
    ]
    paths.sort(key=lambda path: (path.name != "en.toml", path.name))
    return {path.name.removesuffix(".toml"): _parse(path.read_text("utf-8")) for path in paths}


def words(section: str, *names: str) -> list[str]:
    """Every language's entries in these lists."""
    sections = [language.get(section, {}) for language in languages().values()]
    return [entry for lists in sections for name in names for entry in lists.get(name, [])]


@cache
def folded_words(section: str, name: str) -> frozenset[str]:
    return frozenset(spelling for entry in words(section, name) for spelling in spellings(entry))


@cache
def accented_words() -> frozenset[str]:
    """Every word with an accent in any list, in lower case. The shortest turn up by chance."""
    sections = [section for language in languages().values() for section in language.values()]
    entries = [entry for section in sections for listed in section.values() for entry in listed]
    found = re.findall(r"\w{3,}", " ".join(entries))
    return frozenset(word for word in found if not word.isascii())


@cache
def meanings(section: str, *names: str) -> dict[str, str]:
    """From each folded entry to the name of its list. An entry in two lists means the first."""
    return {word: name for name in reversed(names) for word in folded_words(section, name)}


def any_of(entries: Iterable[str], gap: str) -> str:
    """A regular expression for these entries in folded text, with `gap` between their words."""
    keep_accents = words("spelling", "keep_accents")
    # Grouped by first letter, a search tries a few entries at each word instead of hundreds.
    endings: dict[str, list[str]] = defaultdict(list)
    for entry in sorted(set(entries), key=lambda entry: (-len(entry), entry)):
        start = {"*": _REST_OF_A_WORD, "=": r"(?<![^\W_][\W_])"}.get(entry[:1], "")
        end = _REST_OF_A_WORD if entry.endswith("*") else ""
        if entry.startswith("="):
            end = r"(?=[\W_]*$)"
        is_exact = entry in keep_accents
        for spelling in filter(None, [keyword(entry)] if is_exact else spellings(entry)):
            first, rest = (start, spelling) if start else (spelling[0], spelling[1:])
            endings[first].append(rest.replace("_", gap) + end)
    groups = [f"{first}(?:{'|'.join(rests)})" for first, rests in endings.items()]
    return f"(?:{'|'.join(groups)})" if groups else "(?!)"


def _parse(document: str) -> Language:
    return {
        section: {name: [each.strip() for each in text.split(",")] for name, text in lists.items()}
        for section, lists in tomllib.loads(document).items()
    }
