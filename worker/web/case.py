"""The case page and its printable report, and all that a reader does there."""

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
from worker.db.database import Entry
from worker.db.worklist import read_case
from worker.errors import ReviewError, UnknownCaseError
from worker.review import decisions
from worker.review.decisions import AsSeen, Decision
from worker.review.history import referral_fields, timeline
from worker.service import Service
from worker.web.access import CurrentService, Form, Reader, case_url, on_the_record
from worker.web.pictures import LINES
from worker.web.responses import go_to, page
from worker.web.worklist import go_to_next

router = APIRouter(prefix="/cases/{case_id:id}")

_Choice = TypeVar("_Choice", bound=StrEnum)
_SHOWN_APART = ("patient_id", "age", "sex", "site", "note")
_ANSWERS = {"present": True, "absent": False}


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
    return go_to_next(
        request, service, reader, case_id, "The last case was skipped, and stays on the list."
    )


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
    """The page calls it on opening, while the reader is active, and with `release` on leaving."""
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
    """If it is refused, the page that says why."""
    seen, decision = _as_seen(case_id, form), _decision(form)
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
    """After an error, the form comes back as it was `typed`."""
    with service.database.reading() as connection:
        case = read_case(connection, case_id)
        stored = cases.load_cases(connection, [case_id]).get(case_id)
        if stored is None:
            raise UnknownCaseError(case_id)
        row, *others = worklist_pages.read_rows(connection, case_id, case["patient_id"])
    on_the_record(service, reader, "saw the case", case_id)
    latest = case["reviews"][-1] if case["reviews"] else None
    standing = latest if latest and latest["revision"] == case["revision"] else None
    notes = dict.fromkeys(
        e["detail"].get("note") for e in case["history"] if "images" in e["detail"]
    )
    questions = [e["detail"] for e in case["history"] if e["event"] == "second opinion asked"]
    shown = AsSeen(case_id, case["revision"], latest["id"] if latest else None)
    if typed and not error:
        # Only a page that has said what changed may move on to the case as it is now.
        shown = _as_seen(case_id, typed)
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
        lines=LINES,
        possible_below=POSSIBLE_BELOW,
        timeline=timeline(case),
        latest=latest,
        standing=standing,
        question=questions[-1] if questions and row["opinion_for"] else None,
        form=typed or _as_a_form(standing),
        error=error,
        shown=shown,
        earlier_notes=[note for note in notes if note and note != case["note"]],
        claim_seconds=service.settings.claim_length.total_seconds(),
    )


def _as_a_form(review: Entry | None) -> dict[str, str]:
    if review is None:
        return {}
    answers = {p: "present" if seen else "absent" for p, seen in review["patterns"].items()}
    return answers | {name: review[name] for name in ("diagnosis", "action", "reply")}


def _decision(form: Mapping[str, str]) -> Decision:
    return Decision(
        action=_chosen(Action, form.get("action")),
        diagnosis=_chosen(Diagnosis, form.get("diagnosis")),
        reply=form.get("reply", ""),
        patterns={p: _ANSWERS[form[p]] for p in Pattern if form.get(p) in _ANSWERS},
        covers_every_site="every_site" in form,
    )


def _as_seen(case_id: str, form: Mapping[str, str]) -> AsSeen:
    revision, review = (form.get(name, "")[:18] for name in ("revision", "review"))
    return AsSeen(
        case_id,
        int(revision) if revision.isdecimal() else 0,
        int(review) if review.isdecimal() else None,
    )


def _chosen(kind: type[_Choice], value: str | None) -> _Choice | None:
    return next((choice for choice in kind if choice == value), None)
