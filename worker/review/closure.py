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
    """Returns False if it was so already. Closing a closed case settles its second look."""
    case = cases.lock_case(connection, case_id)
    if closed == (case.closed_at is not None) and not (closed and case.second_look):
        return False
    at = now(connection)
    if not closed:
        after = replace(case, closed_at=None)
    elif case.closed_at:
        after = dealt_with(case, at)
    else:
        after = replace(dealt_with(case, at), second_look=_doubt_on_closing(case, actor))
    save_cases(connection, [after])
    claims.release_from_anyone(connection, case_id)

    word = "closed" if closed else "reopened"
    detail = {"reason": storable(reason)[:MAX_NOTE]} if reason else {}
    event = cases.Event(case_id, word, detail | {"by": actor})
    cases.append_events(connection, [event], at)
    cases.publish(connection, [event], at)
    audit.record(connection, actor, word, case_id)
    return True


def dealt_with(case: Case, at: datetime) -> Case:
    """Closed, and waiting for nothing."""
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
    """Why a closed case needs a second look, if histology found a cancer that nobody acted on."""
    action = case.review.action if case.review else None
    if not (case.histology and case.histology.malignant):
        return None
    if action in (Action.BIOPSY, Action.CLINIC):
        return None
    how = "discharged" if action is Action.DISCHARGE else "closed undecided"
    return f"It was {how}, and histology found {case.histology.label}."


def _doubt_on_closing(case: Case, actor: str) -> str | None:
    """Closing an open case without a decision does not settle what was known against it."""
    if case.suspicion:
        return f"{actor} closed it while a reader suspected {case.suspicion.label}."
    return case.second_look or missed_cancer(case)
