"""What a reader does with a case: decide, correct, ask a colleague, add histology."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import timedelta
from enum import StrEnum

from sqlalchemy import Connection

from triage.diagnoses import Diagnosis
from triage.patterns import Pattern
from worker.cases import Case, Place
from worker.db import audit, cases, claims, reviews
from worker.db.database import now
from worker.errors import ReviewError
from worker.intake.fields import MAX_NOTE, storable
from worker.placement import list_case
from worker.review.closure import DEALT_WITH
from worker.settings import Settings


class Action(StrEnum):
    BIOPSY = "biopsy"
    CLINIC = "clinic"
    RETAKE = "retake"
    DISCHARGE = "discharge"


@dataclass(frozen=True)
class Decision:
    action: Action | None
    diagnosis: Diagnosis | None = None
    reply: str = ""
    patterns: Mapping[Pattern, bool] = field(default_factory=dict)
    """Only those that the reader confirmed or corrected."""


@dataclass(frozen=True)
class AsSeen:
    """The case as the reader's page showed it."""

    case_id: str
    revision: int
    review_id: int | None = None


def decide(
    connection: Connection, seen: AsSeen, decision: Decision, reader: str, settings: Settings
) -> None:
    """A second decision on the same revision corrects the first, and both are kept."""
    case, at = _unchanged(connection, seen, reader), now(connection)
    _check(decision, case)
    assert case.place
    earlier = reviews.load_review(connection, case.review_id)
    standing = {
        "priority": case.place.priority,
        "model_version": case.assessment and case.assessment.model_version,
        "bcc_rule": case.assessment and case.assessment.findings.bcc_rule,
        "days_waited": (at - case.referred_at) / timedelta(days=1),
        "on_time": at <= case.place.due_at,
    }
    if corrects := earlier and earlier["revision"] == case.revision and earlier["id"]:
        assert earlier
        standing = {name: earlier[name] for name in standing}
    said = {
        "diagnosis": decision.diagnosis,
        "action": decision.action,
        "reply": _text(decision.reply),
    }
    review_id = reviews.add_review(
        connection,
        {"case_id": case.case_id, "revision": case.revision, "at": at, "reader": reader}
        | {"patterns": dict(decision.patterns), "corrects": corrects or None, **said, **standing},
    )
    after: dict[str, object] = {**DEALT_WITH, "closed_at": case.closed_at or at}
    if decision.action is Action.RETAKE:
        place = _keep_open(connection, case, decision.diagnosis, settings)
        # An urgent lesion cannot wait a week for a better picture.
        wait = min(timedelta(settings.retake_days), settings.time_to_read(place.priority))
        after |= {"closed_at": None, "retake_due_at": at + wait}
    else:
        after["suspicion"] = None
    cases.change_case(connection, case.case_id, review_id=review_id, **after)
    word = "corrected" if corrects else "reviewed"
    cases.publish(connection, [cases.Event(case.case_id, word, said | {"by": reader})], at)
    audit.record(connection, reader, f"{word}: {decision.action}", case.case_id)


def ask_second_opinion(
    connection: Connection, seen: AsSeen, leaning: Decision, reader: str, settings: Settings
) -> None:
    """It is then offered to everyone else. The reply is the question to them."""
    case = _unchanged(connection, seen, reader)
    _keep_open(connection, case, leaning.diagnosis, settings)
    cases.change_case(connection, case.case_id, opinion_for=reader, retake_due_at=None)
    claims.release(connection, case.case_id, reader)
    detail = {"note": _text(leaning.reply), "diagnosis": leaning.diagnosis, "by": reader}
    event = cases.Event(case.case_id, "second opinion asked", detail)
    cases.append_events(connection, [event], now(connection))
    audit.record(connection, reader, event.event, case.case_id)


def skip(connection: Connection, case_id: str, reader: str) -> None:
    cases.lock_case(connection, case_id)
    claims.release(connection, case_id, reader)
    claims.skip(connection, case_id, reader)
    audit.record(connection, reader, "skipped", case_id)


def add_histology(
    connection: Connection,
    case_id: str,
    diagnosis: Diagnosis,
    note: str,
    reader: str,
    settings: Settings,
) -> None:
    """A later result replaces an earlier one, and the history keeps both."""
    case, at = cases.lock_case(connection, case_id), now(connection)
    review = reviews.load_review(connection, case.review_id)
    case = replace(case, histology=diagnosis)
    acted_on = review and review["action"] in (Action.BIOPSY, Action.CLINIC)
    if diagnosis.malignant and case.closed_at and not acted_on:
        how = (
            "discharged" if review and review["action"] == Action.DISCHARGE else "closed undecided"
        )
        case = replace(case, second_look=f"It was {how}, and histology found {diagnosis.label}.")
    cases.update_cases(connection, [list_case(case, settings)])
    detail = {"diagnosis": diagnosis, "note": _text(note), "by": reader}
    cases.append_events(connection, [event := cases.Event(case_id, "histology", detail)], at)
    cases.publish(connection, [event], at)
    audit.record(connection, reader, "added histology", case_id)


def _check(decision: Decision, case: Case) -> None:
    if decision.action is None:
        raise ReviewError("Choose an action.")
    if decision.action is not Action.DISCHARGE:
        return
    if decision.diagnosis is None:
        raise ReviewError("Choose a diagnosis before you discharge.")
    if decision.diagnosis.malignant:
        raise ReviewError(
            f"You chose {decision.diagnosis.label} and discharge. Change one of them."
        )
    if case.histology and (found := Diagnosis(case.histology)).malignant:
        raise ReviewError(f"Histology found {found.label}, so this cannot be a discharge.")
    if not any(image.digest for image in case.images):
        raise ReviewError("There is no image to discharge on. Ask for one, or see it in clinic.")


def _keep_open(
    connection: Connection, case: Case, diagnosis: Diagnosis | None, settings: Settings
) -> Place:
    """A cancer that the reader names raises it."""
    suspicion = diagnosis if diagnosis and diagnosis.malignant else case.suspicion
    listing = list_case(replace(case, closed_at=None, suspicion=suspicion), settings)
    cases.update_cases(connection, [listing])
    if case.closed_at:
        cases.publish(connection, [cases.Event(case.case_id, "reopened", {})], now(connection))
    return listing.place


def _unchanged(connection: Connection, seen: AsSeen, reader: str) -> Case:
    case = cases.lock_case(connection, seen.case_id)
    if case.revision != seen.revision:
        raise ReviewError("The referrer has sent something new. Look at it, then save again.")
    if case.review_id != seen.review_id:
        raise ReviewError("A decision was saved meanwhile. Saving again will correct it.")
    if (holder := claims.holder(connection, case.case_id)) not in (None, reader):
        raise ReviewError(f"{holder} is reading this case. Take it over if you need to.")
    return case


def _text(text: str) -> str:
    if len(text := storable(text).replace("\r\n", "\n").strip()) > MAX_NOTE:
        raise ReviewError(f"The text is over {MAX_NOTE:,} characters.")
    return text
