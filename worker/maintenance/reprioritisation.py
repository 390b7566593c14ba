"""Placing open cases again under changed settings, from their stored findings."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from triage.priority import Priority
from worker.cases import Place
from worker.db import audit, cases
from worker.db.assessments import load_past_findings
from worker.db.audit import local_user
from worker.db.database import now
from worker.db.reprocessing import PAGE
from worker.placement import relisted
from worker.queue.results import news_of
from worker.service import Service


class Move(NamedTuple):
    case_id: str
    old: Priority
    new: Priority


def reprioritise_open_cases(
    service: Service, only: Sequence[str] = (), *, dry_run: bool = False
) -> list[Move]:
    """Places them afresh from their stored findings, and returns those that moved."""

    def relist(connection: Connection, case_ids: Sequence[str]) -> list[Move]:
        moves, moved = [], []
        for case_id, case in cases.lock_cases(connection, case_ids).items():
            past = partial(load_past_findings, connection, case_id)
            listing = relisted(case, service.settings, past)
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

    case_ids = only or service.database.read(cases.open_case_ids)
    pages = (case_ids[start : start + PAGE] for start in range(0, len(case_ids), PAGE))
    return [m for page in pages for m in service.database.write(partial(relist, case_ids=page))]


def _stand(place: Place) -> tuple[Priority, datetime]:
    return place.priority, place.due_at
