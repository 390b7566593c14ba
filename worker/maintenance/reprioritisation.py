"""Prioritising open cases again under changed clinical settings, from their stored findings."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from triage.priority import Priority
from worker.cases import Listing
from worker.clinical_settings import PolicyHistory, load_policy
from worker.db import audit, cases
from worker.db.database import now
from worker.db.reprocessing import PAGE
from worker.placement import assessed_event, list_case, save_cases
from worker.service import Service


class Move(NamedTuple):
    """A case whose priority or due time has changed."""

    case_id: str
    old: Priority
    new: Priority


def reprioritise_open_cases(service: Service, only: Sequence[str] = ()) -> list[Move]:
    """Those that were last prioritised under other settings. It is safe to repeat or interrupt."""
    history = service.database.read(load_policy)
    moves = []
    for page in _stale_pages(service, history, only):
        moves += service.database.write(partial(_reprioritise, case_ids=page))
    return moves


def moves_under(service: Service, history: PolicyHistory, only: Sequence[str] = ()) -> list[Move]:
    """What `reprioritise_open_cases` would do under these settings. It changes nothing."""
    moves = []
    for page in _stale_pages(service, history, only):
        stale = service.database.read(partial(cases.load_cases, case_ids=page))
        listings = [list_case(case, history) for case in stale.values()]
        moves += [move for move in map(_move, listings) if move]
    return moves


def _stale_pages(service: Service, history: PolicyHistory, only: Sequence[str]) -> list[list[str]]:
    stale = service.database.read(partial(cases.stale_case_ids, policy_version=history.version))
    if only:
        stale = sorted(set(stale) & set(only))
    return [stale[start : start + PAGE] for start in range(0, len(stale), PAGE)]


def _reprioritise(connection: Connection, case_ids: Sequence[str]) -> list[Move]:
    locked = cases.lock_cases(connection, case_ids)
    listings = save_cases(connection, [case for case in locked.values() if not case.closed_at])
    moved = {move: listing for listing in listings if (move := _move(listing))}
    if moved:
        at = now(connection)
        history = [
            cases.Event(move.case_id, "moved by the settings", {"from": move.old, "to": move.new})
            for move in moved
        ]
        cases.append_events(connection, history, at)
        cases.publish(connection, [assessed_event(listing) for listing in moved.values()], at)
        audit.record(connection, audit.local_user(), f"moved {len(moved)} cases by the settings")
    return list(moved)


def _move(listing: Listing) -> Move | None:
    old, new = listing.case.place, listing.place
    if old is None or (old.priority, old.due_at) == (new.priority, new.due_at):
        return None
    return Move(listing.case.case_id, old.priority, new.priority)
