"""What a reader does with a case: decide, correct, ask a colleague, add histology."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from sqlalchemy import Connection

from triage.diagnoses import Diagnosis, Risk
from triage.patterns import Pattern
from triage.priority.risks import DANGER_WEIGHTS
from triage.priority.wording import listed
from worker.cases import Action, Case, StandingReview
from worker.clinical_settings import load_policy
from worker.db import audit, cases, claims, reviews
from worker.db.database import now
from worker.errors import ReviewError
from worker.intake.fields import MAX_NOTE, storable
from worker.placement import save_cases
from worker.review.closure import dealt_with, missed_cancer


@dataclass(frozen=True)
class Decision:
    action: Action | None
    diagnosis: Diagnosis | None = None
    reply: str = ""
    patterns: Mapping[Pattern, bool] = field(default_factory=dict)
    """It holds only the patterns that the reader confirmed or corrected."""
    covers_every_site: bool = False
    """The reader must confirm this before a case with several sites can be closed."""


@dataclass(frozen=True)
class AsSeen:
    """The version of a case that the reader's page showed. Nothing is saved if it has changed."""

    case_id: str
    revision: int
    review_id: int | None = None


def decide(connection: Connection, seen: AsSeen, decision: Decision, reader: str) -> None:
    """Saves a decision. A second one on the same revision corrects the first, and both are kept."""
    case = _lock_unchanged(connection, seen, reader)
    at = now(connection)
    action = _checked_action(decision, case)
    earlier = reviews.load_review(connection, case.review.id) if case.review else None
    corrected = earlier if earlier and earlier.revision == case.revision else None
    review = reviews.Review(
        case_id=case.case_id,
        revision=case.revision,
        at=at,
        reader=reader,
        diagnosis=decision.diagnosis,
        action=action,
        reply=_checked_text(decision.reply),
        patterns=dict(decision.patterns),
        corrects=case.review.id if case.review and corrected else None,
        snapshot=corrected.snapshot if corrected else _snapshot(case, at),
    )
    review_id = reviews.add_review(connection, review)

    decided = replace(case, review=StandingReview(review_id, action, decision.diagnosis))
    if action is Action.RETAKE:
        _wait_for_retake(connection, replace(decided, opinion_for=None), decision.diagnosis, at)
    else:
        save_cases(connection, [replace(dealt_with(decided, at), suspicion=None)])
    claims.release_from_anyone(connection, case.case_id)

    event_name = "corrected" if corrected else "reviewed"
    detail = {"diagnosis": review.diagnosis, "action": action, "reply": review.reply, "by": reader}
    cases.publish(connection, [cases.Event(case.case_id, event_name, detail)], at)
    audit.record(connection, reader, f"{event_name}: {action}", case.case_id)


def ask_second_opinion(
    connection: Connection, seen: AsSeen, leaning: Decision, reader: str
) -> None:
    """Offers the case to every other reader. The reply in `leaning` is the question to them."""
    case = _lock_unchanged(connection, seen, reader)
    waiting = replace(case, opinion_for=reader, retake_due_at=None)
    _keep_open(connection, waiting, leaning.diagnosis)
    claims.release(connection, case.case_id, reader)
    detail = {"note": _checked_text(leaning.reply), "diagnosis": leaning.diagnosis, "by": reader}
    event = cases.Event(case.case_id, "second opinion asked", detail)
    cases.append_events(connection, [event], now(connection))
    audit.record(connection, reader, event.event, case.case_id)


def skip(connection: Connection, case_id: str, reader: str) -> None:
    cases.lock_case(connection, case_id)
    claims.release(connection, case_id, reader)
    claims.skip(connection, case_id, reader)
    audit.record(connection, reader, "skipped", case_id)


def add_histology(
    connection: Connection, case_id: str, diagnosis: Diagnosis, note: str, reader: str
) -> None:
    """Saves a histology result, and flags a closed case for a second look if it missed a cancer.

    A later result replaces an earlier one and its flag. The case's history keeps both.
    """
    case = replace(cases.lock_case(connection, case_id), histology=diagnosis)
    if case.closed_at or case.second_look:
        case = replace(case, second_look=missed_cancer(case))
    save_cases(connection, [case])

    at = now(connection)
    detail = {"diagnosis": diagnosis, "note": _checked_text(note), "by": reader}
    event = cases.Event(case_id, "histology", detail)
    cases.append_events(connection, [event], at)
    cases.publish(connection, [event], at)
    audit.record(connection, reader, "added histology", case_id)


def _checked_action(decision: Decision, case: Case) -> Action:
    if decision.action is None:
        raise ReviewError("Choose an action.")
    if decision.action is Action.DISCHARGE:
        _check_discharge(decision.diagnosis, case)
    sites = case.lesion_sites
    if len(sites) > 1 and decision.action is not Action.RETAKE and not decision.covers_every_site:
        raise ReviewError(
            f"This case names several sites ({listed(sites)}), and a decision closes them all. "
            "Confirm that yours covers each one."
        )
    return decision.action


def _check_discharge(diagnosis: Diagnosis | None, case: Case) -> None:
    if diagnosis is None:
        raise ReviewError("Choose a diagnosis before you discharge.")
    if diagnosis.malignant:
        raise ReviewError(f"You chose {diagnosis.label} and discharge. Change one of them.")
    if case.histology and case.histology.malignant:
        raise ReviewError(f"Histology found {case.histology.label}, so this cannot be a discharge.")
    if not any(image.digest for image in case.images):
        raise ReviewError("There is no image to discharge on. Ask for one, or see it in clinic.")


def _snapshot(case: Case, at: datetime) -> reviews.Snapshot:
    assert case.place
    return reviews.Snapshot(
        priority=case.place.priority,
        model_version=case.assessment.model_version if case.assessment else None,
        bcc_rule=case.findings.bcc_rule if case.findings else None,
        days_waited=(at - case.waiting_since) / timedelta(days=1),
        on_time=at <= case.place.due_at,
    )


def _wait_for_retake(
    connection: Connection, case: Case, diagnosis: Diagnosis | None, at: datetime
) -> None:
    # The case is saved twice. The wait's length depends on the priority, which the diagnosis may
    # raise, and a rise in priority would end a wait that had been set already.
    case = _keep_open(connection, case, diagnosis)
    assert case.place
    due_at = load_policy(connection).policy.retake_due(case.place.priority, at)
    save_cases(connection, [replace(case, retake_due_at=due_at)])


def _keep_open(connection: Connection, case: Case, diagnosis: Diagnosis | None) -> Case:
    """Saves the case as open, and returns it as saved. A cancer that the reader names raises it."""
    cancers = [named for named in (case.suspicion, diagnosis) if named and named.malignant]
    suspicion = max(cancers, key=lambda cancer: DANGER_WEIGHTS[Risk(cancer)], default=None)
    (listing,) = save_cases(connection, [replace(case, closed_at=None, suspicion=suspicion)])
    if case.closed_at:
        cases.publish(connection, [cases.Event(case.case_id, "reopened", {})], now(connection))
    return replace(listing.case, place=listing.place)


def _lock_unchanged(connection: Connection, seen: AsSeen, reader: str) -> Case:
    """Locks the case, and raises if it has changed since it was shown or a colleague has it."""
    case = cases.lock_case(connection, seen.case_id)
    if case.revision != seen.revision:
        raise ReviewError("The referrer has sent something new. Look at it, then save again.")
    latest_review_id = case.review.id if case.review else None
    if latest_review_id != seen.review_id:
        raise ReviewError("A decision was saved meanwhile. Saving again will correct it.")
    holder = claims.holder(connection, case.case_id)
    if holder not in (None, reader):
        raise ReviewError(f"{holder} is reading this case. Take it over if you need to.")
    return case


def _checked_text(typed: str) -> str:
    text = storable(typed).replace("\r\n", "\n").strip()
    if len(text) > MAX_NOTE:
        raise ReviewError(f"The text is over {MAX_NOTE:,} characters.")
    return text
