"""Reading a referral's fields from its rows. One that makes no sense becomes a problem."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from unicodedata import normalize

from triage.context import FIELDS, Context, Kind, read_sex
from triage.csv_tables import is_given, keyword
from triage.headings import LOOSE, meaning_of
from triage.local_terms import NO_TERMS, LocalTerms
from worker.errors import ReferralError
from worker.intake import values
from worker.intake.dates import read_birth_date, read_date
from worker.intake.referrals import Referral
from worker.intake.values import Guess

REFERRAL_FIELDS = (*FIELDS, "referred_at")
MAX_FIELD = 200
MAX_NOTE = 20_000
MAX_OTHER_FIELDS = 200

_LONGEST_TEXTS = {Kind.TEXT: MAX_FIELD, Kind.LONG_TEXT: MAX_NOTE}
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Taken as ids, these would merge different lesions into one case.
_PLACEHOLDERS = {"", "n_a", "nan", "null", "unknown"}
_ERROR = re.compile(r"#\D+|#DIV/0!")
_ROUNDED = re.compile(r"\d[.,]\d+[eE]\+\d+")


@dataclass(frozen=True)
class Details:
    context: Context
    referred_at: datetime
    problems: dict[str, str]
    settled: frozenset[str]
    """What this referral gives with no problem, which clears any that the case had with it."""
    guessed: frozenset[str]
    other_fields: dict[str, str]
    unclear: dict[str, list[str]]
    """What was typed in each of the context's fields that has a problem."""
    renamed: frozenset[str] = frozenset()


class _Reading(NamedTuple):
    value: object
    problem: str | None = None
    is_guess: bool = False


class _Reader(NamedTuple):
    read: Callable[[str], object]
    cautious: Callable[[list[Any]], object]
    """Of several rows' values, the one that gets the case seen soonest."""


_READERS = {
    Kind.AGE: _Reader(values.read_age, min),
    Kind.SEX: _Reader(read_sex, lambda sexes: sexes[0]),
    Kind.YES_OR_NO: _Reader(values.read_yes_or_no, any),
    Kind.URGENCY: _Reader(values.read_urgency, any),
    Kind.SCORE: _Reader(values.read_score, max),
    Kind.MILLIMETRES: _Reader(values.read_millimetres, max),
}


def field_for(name: str) -> str:
    """Our name for a form's field. For one that we do not know, its own name tidied."""
    meaning = meaning_of(name)
    return meaning.column if meaning and meaning.rank < LOOSE else keyword(name)


def id_from_name(path: Path) -> str:
    printable = "".join(c if c.isprintable() else "_" for c in path.stem.strip())
    # Room is left for the suffix that a repeated name gets.
    return printable[: MAX_FIELD - 20] or "unnamed"


def read_case_id(text: str) -> str:
    case_id = text.strip()
    if (
        keyword(case_id) in _PLACEHOLDERS
        or values.is_not_sure(case_id)
        or _ERROR.fullmatch(case_id)
    ):
        raise ReferralError("it names no case")
    if _ROUNDED.fullmatch(case_id):
        raise ReferralError(f"a spreadsheet has rounded its case id to {case_id}; save it as text")
    if len(case_id) > MAX_FIELD or not case_id.isprintable():
        raise ReferralError(f"a case id must be one line of at most {MAX_FIELD} characters")
    return case_id


def storable(text: str) -> str:
    """Postgres rejects NUL, and a file name that is not UTF-8 reaches us with lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def read_details(referral: Referral, now: datetime, terms: LocalTerms = NO_TERMS) -> Details:
    """Where a case's rows disagree, the reading that gets it seen sooner wins."""
    said = _texts_by_field(referral.rows, terms)
    readings = {
        name: _read_field(name, texts, referral, now)
        for name, texts in said.items()
        if name in FIELDS
    }
    problems = dict(referral.problems)
    problems |= {name: reading.problem for name, reading in readings.items() if reading.problem}
    understood: dict[str, Any] = {
        name: reading.value for name, reading in readings.items() if reading.value is not None
    }

    date_texts = said.get("referred_at", [])
    dates = [read_date(text[:MAX_FIELD], referral.date_order, now) for text in date_texts]
    doubts = [problem for _, problem in dates if problem]
    if doubts:
        problems["referred_at"] = doubts[0]

    modalities = [each.modality or "" for each in referral.attachments if is_given(each.modality)]
    unknown = [text for text in modalities if not values.read_modality(text)]
    if unknown:
        known = "dermoscopic, clinical or overview"
        problems["modality"] = f"The modality {_quoted(unknown)} is not {known}."

    overlong = [name for name, text in referral.other_fields.items() if len(text) > MAX_NOTE]
    if overlong:
        cut = storable(overlong[0])[:MAX_FIELD]
        problems["other_fields"] = f"The {cut} was cut to {MAX_NOTE} characters."

    given = set(said)
    if modalities:
        given.add("modality")
    if referral.attachments:
        given.add("row")
    return Details(
        context=Context(**understood),
        referred_at=min((moment for moment, _ in dates), default=now),
        problems=problems,
        settled=frozenset(given - problems.keys()),
        guessed=frozenset(name for name, reading in readings.items() if reading.is_guess),
        other_fields={
            storable(name)[:MAX_FIELD]: storable(text).strip()[:MAX_NOTE]
            for name, text in referral.other_fields.items()
            if text.strip()
        },
        unclear={name: said[name] for name, reading in readings.items() if reading.problem},
        renamed=referral.renamed,
    )


def _texts_by_field(
    rows: Sequence[Mapping[str, object]], terms: LocalTerms
) -> dict[str, list[str]]:
    """Each field's distinct texts, for the fields of which the rows say anything."""
    said: dict[str, dict[str, None]] = {}
    for row in rows:
        for name, value in row.items():
            text = "" if value is None else terms.translate(name, storable(str(value)).strip())
            if text and _says_something(name, text):
                said.setdefault(name, {})[text] = None
    return {name: list(texts) for name, texts in said.items()}


def _says_something(name: str, text: str) -> bool:
    kind = FIELDS[name].kind if name in FIELDS else None
    if kind not in (*_LONGEST_TEXTS, Kind.URGENCY) and values.is_not_sure(text):
        return False
    return is_given(text) or (kind in (Kind.YES_OR_NO, Kind.URGENCY) and values.is_a_mark(text))


def _read_field(name: str, texts: Sequence[str], referral: Referral, now: datetime) -> _Reading:
    kind = FIELDS[name].kind
    if kind in _LONGEST_TEXTS:
        text, limit = "; ".join(texts), _LONGEST_TEXTS[kind]
        problem = f"The {name} was cut to {limit} characters." if len(text) > limit else None
        return _Reading(text[:limit], problem)

    if kind is Kind.BIRTH_DATE:
        reader = _Reader(partial(read_birth_date, order=referral.date_order, now=now), max)
    else:
        reader = _READERS[kind]
    results = {text: reader.read(normalize("NFKC", text[:MAX_FIELD])) for text in texts}
    guesses = {text: result for text, result in results.items() if isinstance(result, Guess)}
    nonsense = [text for text, result in results.items() if result is None]
    clear = [results[text] for text in texts if text not in guesses and text not in nonsense]

    problems = [f"The {name} {_quoted([text])} {guess.doubt}" for text, guess in guesses.items()]
    if nonsense:
        problems.append(f"The {name} {_quoted(nonsense)} was not understood.")
    if len(set(clear)) > 1:
        problems.append(f"The rows disagree on {name}: {_quoted(texts)}.")
    candidates = clear + [guess.value for guess in guesses.values()]
    value = reader.cautious(candidates) if candidates else None
    return _Reading(value, " ".join(problems[-3:]) or None, bool(guesses) and value not in clear)


def _quoted(texts: Sequence[str]) -> str:
    return " and ".join(repr(text[:40]) for text in list(dict.fromkeys(texts))[:3])
