"""Worklist entries as JSON and CSV."""

import csv
import io
import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from triage.diagnoses import Risk
from triage.patterns import Pattern

_BEFORE = ("rank", "case_id", "status", "priority", "due_at", "bcc_rule")
_AFTER = (
    *("explanation", "model_version", "referred_at"),
    *("patient_id", "age", "sex", "site", "note", "referrer_urgent", "retake_due_at"),
)
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def as_json(data: object) -> str:
    return json.dumps(data, default=_timestamp) + "\n"


def as_csv(entries: Sequence[dict[str, Any]]) -> str:
    output = io.StringIO()
    table = csv.writer(output)
    table.writerow([*_BEFORE, *(f"risk_{risk}" for risk in Risk), *Pattern, *_AFTER])
    for entry in entries:
        risks, patterns = entry["risk"], entry["patterns"]
        table.writerow(
            [
                *(_cell(entry[name]) for name in _BEFORE),
                *(risks and risks[risk] for risk in Risk),
                *(patterns and patterns[pattern]["probability"] for pattern in Pattern),
                *(_cell(entry[name]) for name in _AFTER),
            ]
        )
    return output.getvalue()


def _timestamp(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds").replace("+00:00", "Z")


def _cell(value: object) -> object:
    if isinstance(value, datetime):
        return _timestamp(value)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and value.startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
