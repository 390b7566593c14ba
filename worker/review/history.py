"""Reading a case's record: its current findings, and all that happened to it in words."""

from datetime import datetime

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
    return findings.images if (findings := current_findings(case)) else ()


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
    return "; ".join([heading, *(n if v is True else f"{n} {v}" for n, v in shown.items())])
