"""Bringing stored cases up to date: with the settings, and with a model's findings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from triage.diagnoses import Diagnosis
from triage.priority import Priority
from worker.cases import Place
from worker.client import Client
from worker.closing import local_user
from worker.placing import relisted
from worker.results import news_of
from worker.store import audit, cases, reviews
from worker.store.assessments import load_past_findings
from worker.store.database import now
from worker.store.passes import PAGE


class Move(NamedTuple):
    case_id: str
    old: Priority
    new: Priority


def relist_open_cases(
    client: Client, only: Sequence[str] = (), *, dry_run: bool = False
) -> list[Move]:
    """Places them afresh from their stored findings, and returns those that moved."""

    def relist(connection: Connection, case_ids: Sequence[str]) -> list[Move]:
        moves, moved = [], []
        for case_id, case in cases.lock_cases(connection, case_ids).items():
            past = partial(load_past_findings, connection, case_id)
            listing = relisted(case, client.settings, past)
            if case.place and not case.closed_at and _stand(listing.place) != _stand(case.place):
                moves.append(Move(case_id, case.place.priority, listing.place.priority))
                moved.append(listing)
        if moved and not dry_run:
            at = now(connection)
            history = [
                cases.Event(case_id, "moved by the settings", {"from": old, "to": new})
                for case_id, old, new in moves
            ]
            cases.update_cases(connection, moved)
            cases.append_events(connection, history, at)
            cases.publish(connection, [news_of(listing) for listing in moved], at)
            audit.record(connection, local_user(), f"moved {len(moves)} cases by the settings")
        return moves

    case_ids = only or client.database.read(cases.open_case_ids)
    pages = (case_ids[start : start + PAGE] for start in range(0, len(case_ids), PAGE))
    return [m for page in pages for m in client.database.write(partial(relist, case_ids=page))]


def _stand(place: Place) -> tuple[Priority, datetime]:
    return place.priority, place.due_at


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
