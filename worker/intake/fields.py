"""Reading a referral's fields as people type them. One that makes no sense becomes a problem."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

from triage.context import MAX_AGE, Context, read_sex
from triage.csv_tables import is_given, keyword, meanings
from triage.modality import Modality
from worker.errors import ReferralError
from worker.intake.dates import read_date
from worker.intake.referrals import Referral

CONTEXT_FIELDS = ("patient_id", "age", "sex", "site", "note", "referrer_urgent", "referred_at")
MAX_FIELD = 200
MAX_NOTE = 20_000

_Value = TypeVar("_Value")

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# Taken as ids, these would merge different lesions into one case.
_PLACEHOLDERS = {"", "n_a", "nan", "null", "unknown"}
_ROUNDED = re.compile(r"\d[.,]\d+[eE]\+\d+")
_AGE = re.compile(r"<? ?(\d{1,3}(?:[.,]\d+)?) ?([a-z/]*)(?: old)?")
_UNITS_IN_A_YEAR = {
    **dict.fromkeys(["", "y", "yo", "y/o", "yr", "year", "f", "m"], 1),
    **dict.fromkeys(["mo", "mth", "month"], 12),
    **dict.fromkeys(["w", "wk", "week"], 52),
    **dict.fromkeys(["d", "day"], 365),
}


_ANSWERS = meanings(
    yes="y true t 1 1_0 x urgent", no="n false f 0 0_0 routine not_urgent non_urgent"
)
_MODALITIES = meanings(
    dermoscopic="dermoscopy dermatoscopic dermatoscopy dermoscope dermatoscope derm",
    clinical="photo photograph macro macroscopic camera close_up",
)


@dataclass(frozen=True)
class Details:
    context: Context
    referred_at: datetime
    problems: dict[str, str]
    settled: frozenset[str]
    """What this referral gives with no problem, which clears any that the case had with it."""


def read_case_id(text: str) -> str:
    case_id = text.strip()
    if keyword(case_id) in _PLACEHOLDERS:
        raise ReferralError("it names no case")
    if _ROUNDED.fullmatch(case_id):
        raise ReferralError(f"a spreadsheet has rounded its case id to {case_id}; save it as text")
    if len(case_id) > MAX_FIELD or not case_id.isprintable():
        raise ReferralError(f"a case id must be one line of at most {MAX_FIELD} characters")
    return case_id


def storable(text: str) -> str:
    """Postgres rejects NUL, and a file name that is not UTF-8 reaches us with lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def read_modality(text: str | None) -> Modality | None:
    known = _MODALITIES.get(keyword(text or ""))
    return Modality(known) if known else None


def means_yes(text: str) -> bool:
    return _ANSWERS.get(keyword(text)) == "yes" or _is_a_mark(text)


def read_details(referral: Referral, now: datetime) -> Details:
    """Where a case's rows disagree, the reading that gets it seen sooner wins."""
    problems = dict(referral.problems)
    said = {name: _distinct(referral.rows, name) for name in CONTEXT_FIELDS}

    def single(name: str, read: Callable[[str], _Value | None]) -> list[_Value]:
        values = {text: read(text) for text in said[name]}
        understood = list(dict.fromkeys(value for value in values.values() if value is not None))
        if len(understood) > 1:
            problems[name] = f"The rows disagree on {name}: {_quoted(said[name])}."
        if nonsense := [text for text, value in values.items() if value is None]:
            problems[name] = f"The {name} {_quoted(nonsense)} was not understood."
        return understood

    def free_text(name: str, limit: int) -> str | None:
        if len(text := "; ".join(said[name])) > limit:
            problems[name] = f"The {name} was cut to {limit} characters."
        return text[:limit] or None

    answers = single("referrer_urgent", lambda text: _ANSWERS.get(keyword(text)))
    if "referrer_urgent" in problems:
        problems["referrer_urgent"] += " It was taken as urgent."
    context = Context(
        patient_id=free_text("patient_id", MAX_FIELD),
        age=min(single("age", _age), default=None),
        sex=next(iter(single("sex", read_sex)), None),
        site=free_text("site", MAX_FIELD),
        note=free_text("note", MAX_NOTE),
        referrer_urgent="yes" in answers or "referrer_urgent" in problems,
    )

    dates = [read_date(text[:MAX_FIELD], referral.date_order, now) for text in said["referred_at"]]
    if doubts := [problem for _, problem in dates if problem]:
        problems["referred_at"] = doubts[0]
    modalities = [attachment.modality or "" for attachment in referral.attachments]
    if unknown := [text for text in modalities if is_given(text) and not read_modality(text)]:
        problems["modality"] = f"The modality {_quoted(unknown)} is not dermoscopic or clinical."
    given = {name for name, texts in said.items() if texts}
    given |= {"modality"} if any(map(is_given, modalities)) else set()
    given |= {"row"} if referral.attachments else set()
    referred_at = min((moment for moment, _ in dates), default=now)
    return Details(context, referred_at, problems, frozenset(given - problems.keys()))


def _distinct(rows: Sequence[Mapping[str, object]], name: str) -> list[str]:
    texts = (storable(str(row[name])).strip() for row in rows if row.get(name) is not None)
    # "!" or a tick has no letters either, but in this one column it says something.
    marks = name == "referrer_urgent"
    return [t for t in dict.fromkeys(texts) if is_given(t) or (marks and _is_a_mark(t))]


def _is_a_mark(text: str) -> bool:
    return not keyword(text) and bool(text.strip("-\u2013\u2014\u2610./"))


def _quoted(texts: Sequence[str]) -> str:
    return " and ".join(repr(text[:40]) for text in list(dict.fromkeys(texts))[:3])


def _age(text: str) -> int | None:
    """In shorthand "71M" is a man of 71. "6m" may be months, but is a child either way."""
    match = _AGE.fullmatch(text.lower())
    if not match or not (units := _UNITS_IN_A_YEAR.get(match[2].removesuffix("s"))):
        return None
    years = int(float(match[1].replace(",", ".")) / units) - text.startswith("<")
    return max(0, years) if years <= MAX_AGE else None
