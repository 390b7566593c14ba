"""Another model against the current one, on the stored cases that both have seen."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Connection

from triage.diagnoses import Diagnosis
from triage.priority import Priority
from worker.db import reviews


@dataclass(frozen=True)
class Comparison:
    moves: Counter[tuple[str, str]]
    """Cases, by the current model's priority and the other's."""
    accuracy: dict[str, dict[str, str]]
    """For each measure, the current model's figure and the other's, on cases with a diagnosis."""


def compare(connection: Connection, version: str) -> Comparison:
    moves: Counter[tuple[str, str]] = Counter()
    diagnosed = []
    for row in reviews.compared_with(connection, version):
        moves[row["current_priority"], row["other_priority"]] += 1
        diagnosed += [row] if row["diagnosis"] else []
    cancers = [row for row in diagnosed if Diagnosis(row["diagnosis"]).malignant]
    benign = [row for row in diagnosed if not Diagnosis(row["diagnosis"]).malignant]
    melanomas = [row for row in cancers if row["diagnosis"] == Diagnosis.MELANOMA]
    tests = {
        "Cancers kept out of routine": (cancers, set(Priority) - {Priority.ROUTINE}),
        "Melanomas in urgent": (melanomas, {Priority.URGENT}),
        "Benign lesions in routine": (benign, {Priority.ROUTINE}),
    }
    sides = ("current", "other")
    accuracy = {
        name: {s: f"{sum(r[f'{s}_priority'] in right for r in rows)} of {len(rows)}" for s in sides}
        for name, (rows, right) in tests.items()
    }
    if cancers and benign:
        from sklearn.metrics import roc_auc_score

        truth = [True] * len(cancers) + [False] * len(benign)
        # A case that a model could not assess goes near the top, as a cancer would.
        risks = {
            s: [1 if (p := r[f"{s}_risk"]) is None else p for r in cancers + benign] for s in sides
        }
        accuracy["AUC for cancer"] = {s: f"{roc_auc_score(truth, risks[s]):.3f}" for s in sides}
    return Comparison(moves, accuracy)
