"""Reading a case's record: its current findings, and all that happened to it in words."""

from collections.abc import Collection
from datetime import datetime

from triage.context import FIELDS
from triage.diagnoses import Diagnosis
from triage.findings import Findings, ImageFindings
from worker.db.database import Entry


def current_findings(case: Entry) -> Findings | None:
    current = case["assessed_revision"], case["model_version"]
    for assessment in case["assessments"]:
        if (assessment["revision"], assessment["model_version"]) == current:
            return Findings.model_validate(assessment["findings"])
    return None


def current_images(case: Entry) -> tuple[ImageFindings, ...]:
    findings = current_findings(case)
    return findings.images if findings else ()


def referral_fields(case: Entry, leave_out: Collection[str] = ()) -> list[tuple[str, str]]:
    """A label and a text for each field that the referrer gave, ours first and then the others."""
    given = {name: case[name] for name in FIELDS if name not in leave_out}
    if not case["referrer_urgent"]:
        given.pop("referrer_urgent", None)  # it is False whether or not anything was said
    ours = [
        (FIELDS[name].label, _shown(value)) for name, value in given.items() if value is not None
    ]
    others = case["other_fields"].items()
    return ours + [(name.replace("_", " ").capitalize(), text) for name, text in others]


def shown_assessments(case: Entry) -> list[Entry]:
    """Those of a model in shadow are left out, so that they cannot sway anyone."""
    current = case["model_version"]
    return [a for a in case["assessments"] if not a["in_shadow"] or a["model_version"] == current]


def timeline(case: Entry) -> list[tuple[datetime, str]]:
    happened = [(event["at"], _event(event["event"], event["detail"])) for event in case["history"]]
    happened += [
        (
            a["assessed_at"],
            f"assessed revision {a['revision']} as {a['priority']}, model {a['model_version']}",
        )
        for a in shown_assessments(case)
    ]
    for review in case["reviews"]:
        said = {name: review[name] for name in ("diagnosis", "action", "reply")}
        word = "corrected" if review["corrects"] else "reviewed"
        happened.append((review["at"], _event(word, said | {"by": review["reader"]})))
    return sorted(happened)


def _event(word: str, detail: Entry) -> str:
    shown = {name.replace("_", " "): value for name, value in detail.items() if value}
    if "diagnosis" in shown:
        shown["diagnosis"] = Diagnosis(shown["diagnosis"]).label
    heading = f"{word} by {shown.pop('by')}" if "by" in shown else word
    others = shown.pop("other fields", {})
    parts = [name if value is True else f"{name} {_shown(value)}" for name, value in shown.items()]
    return "; ".join([heading, *parts, *(f"{name} {text}" for name, text in others.items())])


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:g}" if isinstance(value, float) else str(value)
