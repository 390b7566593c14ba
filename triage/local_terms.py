"""A hospital's own column headings and coded values, and what each of them means."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from unicodedata import normalize

from triage.context import FIELDS, Kind
from triage.vocabulary import fold, meanings, unaccented

OTHER, IGNORE = "other", "ignore"
"""A column that is only shown on the case, and one that is not kept."""

COLUMNS = ("case_id", "lesion_id", "image", "modality", "mask", "referred_at", *FIELDS)
"""What a column of a manifest can be."""

_CHOICES = {
    Kind.SEX: ("sex", "female", "male", "other"),
    Kind.YES_OR_NO: ("answers", "yes", "no", "not_sure"),
    Kind.URGENCY: ("answers", "yes", "no"),
}
_MODALITIES = ("modality", "dermoscopic", "clinical", "overview")


@dataclass(frozen=True)
class LocalTerms:
    headings: Mapping[str, str] = field(default_factory=dict)
    """From a folded heading to one of `COLUMNS`, `OTHER` or `IGNORE`."""
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For a field, from each of the hospital's codes to the text that it stands for."""

    def translate(self, name: str, text: str) -> str:
        """What the text stands for in that field. Most stand for themselves."""
        return self.values[name].get(_code(text), text) if name in self.values else text


NO_TERMS = LocalTerms()


def read_local_terms(headings: Iterable[str], values: Iterable[str]) -> LocalTerms:
    """From entries such as "Triage=referrer_urgent" and "sex:1=male". Raises ValueError."""
    by_heading: dict[str, str] = {}
    for entry in headings:
        heading, _, column = entry.rpartition("=")
        if not fold(heading):
            raise ValueError(f"headings: write {entry!r} as HEADING=FIELD")
        _require_one_of((*COLUMNS, OTHER, IGNORE), fold(column), "headings")
        _add(by_heading, fold(heading), fold(column), "headings")

    by_field: dict[str, dict[str, str]] = {}
    for entry in values:
        typed_name, _, pair = entry.partition(":")
        code, _, meaning = (part.strip() for part in pair.rpartition("="))
        if not (code and meaning):
            raise ValueError(f"values: write {entry!r} as FIELD:VALUE=MEANING")
        name = fold(typed_name)
        _require_one_of(("modality", *FIELDS), name, "values")
        choices = _CHOICES.get(FIELDS[name].kind) if name in FIELDS else _MODALITIES
        if choices and fold(meaning) not in meanings(*choices):
            _require_one_of(choices[1:], meaning, "values")
        _add(by_field.setdefault(name, {}), _code(code), meaning, "values")
    return LocalTerms(by_heading, by_field)


def _code(text: str) -> str:
    """Signs are kept, since "+" and "++" may be two codes. A spreadsheet's "2.0" is "2"."""
    plain = unaccented(normalize("NFKC", text).casefold())
    return " ".join(plain.split()).removesuffix(".0")


def _require_one_of(choices: tuple[str, ...], name: str, setting: str) -> None:
    if name not in choices:
        raise ValueError(f"{setting}: {name!r} is not one of {', '.join(choices)}")


def _add(known: dict[str, str], term: str, meaning: str, setting: str) -> None:
    if known.setdefault(term, meaning) != meaning:
        raise ValueError(f"{setting}: {term!r} is given two meanings")
