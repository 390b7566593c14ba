"""Taking a case off the list without a review, and putting it back."""

from sqlalchemy import Connection

from triage.diagnoses import Diagnosis
from worker.db import audit, cases
from worker.db.database import now
from worker.intake.fields import MAX_NOTE, storable

DEALT_WITH = dict.fromkeys(
    ["claimed_by", "claimed_until", "opinion_for", "retake_due_at", "second_look"]
)
"""What a decision clears."""


def set_closed(
    connection: Connection, case_id: str, closed: bool, reason: str | None, actor: str
) -> bool:
    """False if it was so already. Closing a closed case settles its second look."""
    case = cases.lock_case(connection, case_id)
    if closed == (case.closed_at is not None) and not case.second_look:
        return False
    at, word = now(connection), "closed" if closed else "reopened"
    after: dict[str, object] = {
        **DEALT_WITH,
        "closed_at": (case.closed_at or at) if closed else None,
    }
    if not (closed and case.closed_at):
        after["second_look"] = case.second_look
    if closed and not case.closed_at and case.suspicion:
        cancer = Diagnosis(case.suspicion).label
        after["second_look"] = f"{actor} closed it while a reader suspected {cancer}."
    cases.change_case(connection, case_id, **after)
    detail = {"reason": storable(reason)[:MAX_NOTE]} if reason else {}
    event = cases.Event(case_id, word, detail | {"by": actor})
    cases.append_events(connection, [event], at)
    cases.publish(connection, [event], at)
    audit.record(connection, actor, word, case_id)
    return True
