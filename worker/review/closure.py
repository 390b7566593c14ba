"""Taking a case off the list and putting it back, and flagging a closed one for a second look."""

from dataclasses import replace
from datetime import datetime

from sqlalchemy import Connection

from triage.priority.risks import danger_of
from worker.cases import Action, Case
from worker.db import audit, cases, claims
from worker.db.database import now
from worker.intake.fields import MAX_NOTE, storable
from worker.placement import save_cases


def set_closed(
    connection: Connection, case_id: str, closed: bool, reason: str | None, actor: str
) -> bool:
    """Closes or reopens a case, and returns whether anything changed.

    Closing a case that is closed already settles its second look, if it has one.
    """
    case = cases.lock_case(connection, case_id)
    was_closed = case.closed_at is not None
    settles_second_look = closed and case.second_look
    if closed == was_closed and not settles_second_look:
        return False
    at = now(connection)
    if not closed:
        after = replace(case, closed_at=None)
    elif was_closed:
        after = dealt_with(case, at)
    else:
        after = replace(dealt_with(case, at), second_look=_doubt_on_closing(case, actor))
    save_cases(connection, [after])
    claims.release_from_anyone(connection, case_id)

    event_name = "closed" if closed else "reopened"
    detail = {"reason": storable(reason)[:MAX_NOTE]} if reason else {}
    event = cases.Event(case_id, event_name, detail | {"by": actor})
    cases.append_events(connection, [event], at)
    cases.publish(connection, [event], at)
    audit.record(connection, actor, event_name, case_id)
    return True


def dealt_with(case: Case, at: datetime) -> Case:
    """Returns the case as closed, and waiting for no retake, second opinion or second look."""
    findings = case.findings
    return replace(
        case,
        closed_at=case.closed_at or at,
        danger_when_closed=danger_of(findings) if findings and findings.risk else None,
        opinion_for=None,
        retake_due_at=None,
        second_look=None,
    )


def missed_cancer(case: Case) -> str | None:
    """Gives the reason for a second look, if histology found a cancer that nobody acted on."""
    action = case.review.action if case.review else None
    if not (case.histology and case.histology.malignant):
        return None
    if action in (Action.BIOPSY, Action.CLINIC):
        return None
    how = "discharged" if action is Action.DISCHARGE else "closed undecided"
    return f"It was {how}, and histology found {case.histology.label}."


def _doubt_on_closing(case: Case, actor: str) -> str | None:
    """Gives the reason for a second look at a case that is closed without a decision, if any."""
    if case.suspicion:
        return f"{actor} closed it while a reader suspected {case.suspicion.label}."
    return case.second_look or missed_cancer(case)
