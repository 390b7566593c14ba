"""Another model against the current one, on the stored cases that both have seen."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from scipy.stats import mannwhitneyu
from sqlalchemy import Connection

from triage.diagnoses import Diagnosis
from triage.priority import Priority
from worker.db import reviews


@dataclass(frozen=True)
class Comparison:
    moves: Counter[tuple[str, str]]
    """The number of cases, by the current model's priority and the other model's."""
    current_accuracy: dict[str, str]
    """Each measure's figure, on the cases that have a diagnosis."""
    other_accuracy: dict[str, str]


class _Outcome(NamedTuple):
    """What one model said of a case, and what the case turned out to be."""

    diagnosis: Diagnosis
    priority: str
    risk: float | None


def compare(connection: Connection, version: str) -> Comparison:
    moves: Counter[tuple[str, str]] = Counter()
    current: list[_Outcome] = []
    other: list[_Outcome] = []
    for row in reviews.compared_with(connection, version):
        moves[row["current_priority"], row["other_priority"]] += 1
        if row["diagnosis"]:
            diagnosis = Diagnosis(row["diagnosis"])
            current.append(_Outcome(diagnosis, row["current_priority"], row["current_risk"]))
            other.append(_Outcome(diagnosis, row["other_priority"], row["other_risk"]))
    return Comparison(moves, _accuracy(current), _accuracy(other))


def _accuracy(outcomes: Sequence[_Outcome]) -> dict[str, str]:
    cancers = [outcome for outcome in outcomes if outcome.diagnosis.malignant]
    benign = [outcome for outcome in outcomes if not outcome.diagnosis.malignant]
    melanomas = [outcome for outcome in cancers if outcome.diagnosis is Diagnosis.MELANOMA]
    figures = {
        "Cancers kept out of routine": _tally(cancers, set(Priority) - {Priority.ROUTINE}),
        "Melanomas in urgent": _tally(melanomas, {Priority.URGENT}),
        "Benign lesions in routine": _tally(benign, {Priority.ROUTINE}),
    }
    if cancers and benign:
        # The AUC is the Mann-Whitney U statistic, divided by the number of pairs.
        u_statistic = mannwhitneyu(_risks(cancers), _risks(benign), method="asymptotic").statistic
        figures["AUC for cancer"] = f"{u_statistic / (len(cancers) * len(benign)):.3f}"
    return figures


def _tally(outcomes: Sequence[_Outcome], right_priorities: Collection[Priority]) -> str:
    right = sum(outcome.priority in right_priorities for outcome in outcomes)
    return f"{right} of {len(outcomes)}"


def _risks(outcomes: Sequence[_Outcome]) -> list[float]:
    """A case that a model could not assess goes near the top of the list, as a cancer would."""
    return [1 if outcome.risk is None else outcome.risk for outcome in outcomes]
