"""Worklist entries as JSON and CSV."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime

from triage.context import FIELDS
from triage.diagnoses import Risk
from triage.patterns import Pattern
from triage.signs import Sign
from worker.db.entries import Presence, WorklistEntry

_PLACE_COLUMNS = ("rank", "case_id", "status", "priority", "due_at", "bcc_rule")
_CASE_COLUMNS = (
    "explanation",
    "model_version",
    "referred_at",
    "patient_id",
    "age",
    "sex",
    "site",
    "note",
    "referrer_urgent",
    "retake_due_at",
)
_LAST_COLUMNS = (
    "referred_again_at",
    "other_fields",
    *(name for name in FIELDS if name not in _CASE_COLUMNS),
)
"""New columns go at the end, because users' programs may find the others by their position."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_json(data: object) -> str:
    return json.dumps(data, default=_in_iso_form) + "\n"


def as_csv(entries: Sequence[WorklistEntry]) -> str:
    risk_columns = [f"risk_{risk}" for risk in Risk]
    header = [*_PLACE_COLUMNS, *risk_columns, *Pattern, *_CASE_COLUMNS]
    header += [*Sign, "differential", *_LAST_COLUMNS]
    output = io.StringIO()
    table = csv.writer(output)
    table.writerow(header)
    table.writerows(_csv_row(entry) for entry in entries)
    return output.getvalue()


def _csv_row(entry: WorklistEntry) -> list[object]:
    columns: Mapping[str, object] = entry
    risks = entry["risk"] or {}
    differential = [likelihood["diagnosis"] for likelihood in entry["differential"] or ()]
    return [
        *(_cell(columns[name]) for name in _PLACE_COLUMNS),
        *(risks.get(risk) for risk in Risk),
        *(_probability(entry["patterns"], pattern) for pattern in Pattern),
        *(_cell(columns[name]) for name in _CASE_COLUMNS),
        *(_probability(entry["signs"], sign) for sign in Sign),
        " ".join(differential),
        *(_cell(columns[name]) for name in _LAST_COLUMNS),
    ]


def _probability(found: Mapping[str, Presence] | None, name: str) -> float | None:
    return found[name]["probability"] if found and name in found else None


def _in_iso_form(value: date) -> str:
    if isinstance(value, datetime):
        return value.isoformat(timespec="seconds").replace("+00:00", "Z")
    return value.isoformat()


def _cell(value: object) -> object:
    if isinstance(value, dict):
        value = "; ".join(f"{name}: {text}" for name, text in value.items())
    if isinstance(value, date):
        return _in_iso_form(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"  # The apostrophe keeps a spreadsheet from running it as a formula.
    return value
