"""Worklist entries as JSON and CSV."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from datetime import date, datetime
from typing import Any

from triage.context import FIELDS
from triage.diagnoses import Risk
from triage.patterns import Pattern
from triage.signs import Sign

_BEFORE = ("rank", "case_id", "status", "priority", "due_at", "bcc_rule")
_AFTER = (
    *("explanation", "model_version", "referred_at"),
    *("patient_id", "age", "sex", "site", "note", "referrer_urgent", "retake_due_at"),
)
_NEWER = ("referred_again_at", "other_fields", *(name for name in FIELDS if name not in _AFTER))
"""These and the signs come last, so that no column that a program counts on has moved."""
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_json(data: object) -> str:
    return json.dumps(data, default=_in_iso_form) + "\n"


def as_csv(entries: Sequence[dict[str, Any]]) -> str:
    output = io.StringIO()
    table = csv.writer(output)
    risk_columns = [f"risk_{risk}" for risk in Risk]
    table.writerow([*_BEFORE, *risk_columns, *Pattern, *_AFTER, *Sign, "differential", *_NEWER])
    for entry in entries:
        risks = entry["risk"] or {}
        table.writerow(
            [
                *(_cell(entry[name]) for name in _BEFORE),
                *(risks.get(risk) for risk in Risk),
                *(_probability(entry["patterns"], pattern) for pattern in Pattern),
                *(_cell(entry[name]) for name in _AFTER),
                *(_probability(entry["signs"], sign) for sign in Sign),
                " ".join(each["diagnosis"] for each in entry["differential"] or ()),
                *(_cell(entry[name]) for name in _NEWER),
            ]
        )
    return output.getvalue()


def _probability(found: Mapping[str, Mapping[str, float]] | None, name: str) -> float | None:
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
        return f"'{value}"
    return value
