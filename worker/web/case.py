"""The case page, its printable report, and the forms that a reader posts from it."""

from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import partial
from http import HTTPStatus
from typing import TypeVar

from fastapi import APIRouter, HTTPException, Request, Response
from sqlalchemy import Connection

from triage.diagnoses import Diagnosis
from triage.explanation import POSSIBLE_BELOW
from triage.patterns import Pattern
from worker.accounts import Caller
from worker.cases import Action
from worker.db import cases, claims, worklist_pages
from worker.db.entries import CaseDetails, EventDetail, ReviewEntry
from worker.db.worklist import read_case
from worker.errors import ReviewError, UnknownCaseError
from worker.review import decisions
from worker.review.decisions import AsSeen, Decision
from worker.review.history import referral_fields, timeline
from worker.service import Service
from worker.web.access import CurrentService, Form, Reader, case_url, on_the_record
from worker.web.pictures import LAYER_COLOURS
from worker.web.responses import go_to, page
from worker.web.worklist import go_to_next

router = APIRouter(prefix="/cases/{case_id:id}")

_Choice = TypeVar("_Choice", bound=StrEnum)
_SHOWN_APART = ("patient_id", "age", "sex", "site", "note")
"""The referral's fields that have a place of their own on the page."""
_ANSWERS = {"present": True, "absent": False}
_MAX_DIGITS = 18


@router.get("")
def case_page(request: Request, service: CurrentService, reader: Reader, case_id: str) -> Response:
    return _show(request, service, reader, case_id)


@router.get("/report")
def report(request: Request, service: CurrentService, reader: Reader, case_id: str) -> Response:
    return _show(request, service, reader, case_id, "report.html")


@router.post("/decision")
def decide(
    request: Request, service: CurrentService, reader: Reader, form: Form, case_id: str
) -> Response:
    refusal = _save(decisions.decide, request, service, reader, form, case_id)
    if refusal:
        return refusal
    if form.get("then") == "stay":
        return go_to(request, case_url(case_id), "Saved.")
    notice = f"The last case was saved: {form['action']}."
    return go_to_next(request, service, reader, case_id, notice)


@router.post("/second-opinion")
def second_opinion(
    request: Request, service: CurrentService, reader: Reader, form: Form, case_id: str
) -> Response:
    refusal = _save(decisions.ask_second_opinion, request, service, reader, form, case_id)
    if refusal:
        return refusal
    notice = "The last case now waits for a second opinion."
    return go_to_next(request, service, reader, case_id, notice)


@router.post("/skip")
def skip(
    request: Request, service: CurrentService, reader: Reader, _: Form, case_id: str
) -> Response:
    service.database.write(partial(decisions.skip, case_id=case_id, reader=reader.name))
    notice = "The last case was skipped, and stays on the list."
    return go_to_next(request, service, reader, case_id, notice)


@router.post("/histology")
def histology(
    request: Request, service: CurrentService, reader: Reader, form: Form, case_id: str
) -> Response:
    diagnosis = _chosen(Diagnosis, form.get("histology"))
    if diagnosis is None:
        raise HTTPException(HTTPStatus.UNPROCESSABLE_ENTITY, "Choose what histology found.")
    note = form.get("note", "")
    service.database.write(
        lambda c: decisions.add_histology(c, case_id, diagnosis, note, reader.name)
    )
    return go_to(request, case_url(case_id), "The histology result was saved.")


@router.post("/claim")
def claim(
    service: CurrentService, reader: Reader, form: Form, case_id: str
) -> dict[str, str | None]:
    """Takes or renews the reader's claim, or releases it. Answers with any colleague who has it."""
    if "release" in form:
        service.database.write(partial(claims.release, case_id=case_id, reader=reader.name))
    else:
        _claim(service, reader, case_id, force=False)
    holder = service.database.read(partial(claims.holder, case_id=case_id))
    return {"taken_by": None if holder == reader.name else holder}


@router.post("/take-over")
def take_over(
    request: Request, service: CurrentService, reader: Reader, form: Form, case_id: str
) -> Response:
    if _claim(service, reader, case_id, force=True):
        on_the_record(service, reader, "took over", case_id)
    return _show(request, service, reader, case_id, typed=form)


def _save(
    review: Callable[[Connection, AsSeen, Decision, str], None],
    request: Request,
    service: Service,
    reader: Caller,
    form: Mapping[str, str],
    case_id: str,
) -> Response | None:
    """Saves the form through `review`. If that is refused, it returns the page that says why."""
    seen = _as_seen(case_id, form)
    decision = _decision(form)
    try:
        service.database.write(lambda c: review(c, seen, decision, reader.name))
    except ReviewError as error:
        return _show(request, service, reader, case_id, typed=form, error=error)
    return None


def _claim(service: Service, reader: Caller, case_id: str, *, force: bool) -> bool:
    length = service.settings.claim_length
    return service.database.write(
        lambda c: claims.claim(c, case_id, reader.name, length, force=force)
    )


def _show(
    request: Request,
    service: Service,
    reader: Caller,
    case_id: str,
    template: str = "case.html",
    typed: Mapping[str, str] | None = None,
    error: ReviewError | None = None,
) -> Response:
    """Renders a case. If `typed` is given, the decision form is filled in with it again."""
    with service.database.reading() as connection:
        case = read_case(connection, case_id)
        stored = cases.load_cases(connection, [case_id]).get(case_id)
        if stored is None:
            raise UnknownCaseError(case_id)
        row, *others = worklist_pages.read_case_and_others(connection, case_id, case["patient_id"])
    on_the_record(service, reader, "saw the case", case_id)

    latest_review = case["reviews"][-1] if case["reviews"] else None
    is_decided = latest_review is not None and latest_review["revision"] == case["revision"]
    if typed and not error:
        # After a take-over the form keeps the version that the reader first saw. If the case has
        # changed since then, saving is refused with a message that says so.
        as_seen = _as_seen(case_id, typed)
    else:
        as_seen = AsSeen(case_id, case["revision"], latest_review["id"] if latest_review else None)
    return page(
        request,
        template,
        HTTPStatus.CONFLICT if error else HTTPStatus.OK,
        case=case,
        row=row,
        others=others,
        findings=stored.findings,
        images=stored.images_with_findings(),
        sites=stored.lesion_sites,
        fields=referral_fields(case, leave_out=_SHOWN_APART),
        layer_colours=LAYER_COLOURS,
        possible_below=POSSIBLE_BELOW,
        timeline=timeline(case),
        latest_review=latest_review,
        is_decided=is_decided,
        question=_latest_question(case) if row["opinion_for"] else None,
        form=typed or _as_a_form(latest_review if is_decided else None),
        error=error,
        as_seen=as_seen,
        earlier_notes=_earlier_notes(case),
        claim_seconds=service.settings.claim_length.total_seconds(),
    )


def _earlier_notes(case: CaseDetails) -> list[str]:
    """Lists the referrer's notes that a later note has replaced, oldest first."""
    # Only the events that record a referral have an `images` key.
    referrals = [event["detail"] for event in case["history"] if "images" in event["detail"]]
    notes = dict.fromkeys(referral.get("note") for referral in referrals)
    return [note for note in notes if note and note != case["note"]]


def _latest_question(case: CaseDetails) -> EventDetail | None:
    for event in reversed(case["history"]):
        if event["event"] == "second opinion asked":
            return event["detail"]
    return None


def _as_a_form(review: ReviewEntry | None) -> dict[str, str | None]:
    if review is None:
        return {}
    form = {"diagnosis": review["diagnosis"], "action": review["action"], "reply": review["reply"]}
    for pattern, is_present in review["patterns"].items():
        form[pattern] = "present" if is_present else "absent"
    return form


def _decision(form: Mapping[str, str]) -> Decision:
    answered = [pattern for pattern in Pattern if form.get(pattern) in _ANSWERS]
    return Decision(
        action=_chosen(Action, form.get("action")),
        diagnosis=_chosen(Diagnosis, form.get("diagnosis")),
        reply=form.get("reply", ""),
        patterns={pattern: _ANSWERS[form[pattern]] for pattern in answered},
        covers_every_site="every_site" in form,
    )


def _as_seen(case_id: str, form: Mapping[str, str]) -> AsSeen:
    revision = _whole_number(form.get("revision", "")) or 0
    review_id = _whole_number(form.get("review", ""))
    return AsSeen(case_id, revision, review_id)


def _whole_number(text: str) -> int | None:
    digits = text[:_MAX_DIGITS]
    return int(digits) if digits.isdecimal() else None


def _chosen(kind: type[_Choice], value: str | None) -> _Choice | None:
    return next((choice for choice in kind if choice == value), None)
