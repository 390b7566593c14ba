"""The intake API. An intake account sees only the cases that it sent."""

from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import ValidationError

from worker.accounts import Caller
from worker.db.entries import CaseDetails, WorklistEntry
from worker.db.feed import FeedPage, read_feed
from worker.db.worklist import read_case, read_worklist
from worker.errors import ReferralError, UnknownCaseError
from worker.intake.fields import storable
from worker.intake.referrals import Referral
from worker.intake.submission import Outcome, Receipt, submit_many
from worker.review.closure import set_closed
from worker.review.history import shown_assessments
from worker.service import Service
from worker.web import schemas
from worker.web.access import Anyone, CurrentService, Sender, case_url, on_the_record
from worker.web.fhir import diagnostic_report
from worker.web.uploads import CUT_OFF, uploaded_referral


def _failures(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": schemas.Failure} for status in statuses}


router = APIRouter(prefix="/api", responses=_failures(401, 422, 503))

Limit = Annotated[int, Query(ge=1, le=1000)]
Position = Annotated[int, Query(ge=0, le=2**62)]


class FhirResponse(JSONResponse):
    media_type = "application/fhir+json"


@router.post(
    "/cases",
    status_code=HTTPStatus.CREATED,
    response_model=schemas.Received,
    responses={200: {"model": schemas.Received}} | _failures(400, 403, 409, 413, 415),
    openapi_extra=schemas.REFERRAL_BODY,
)
async def submit_case(
    request: Request, response: Response, service: CurrentService, caller: Sender
) -> Receipt:
    """Answers once the case is stored: 201 if it is new, else 200. It is safe to repeat."""
    async with uploaded_referral(request) as (referral, cut_off):
        if cut_off:
            outcome = "Nothing was stored."
            with suppress(ReferralError):
                await run_in_threadpool(_submit, service, caller, referral)
                outcome = "The case is listed with that problem."
            raise HTTPException(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"{CUT_OFF} {outcome}", {"Connection": "close"}
            )
        receipt = await run_in_threadpool(_submit, service, caller, referral)
    if receipt.outcome is not Outcome.NEW:
        response.status_code = HTTPStatus.OK
    response.headers["Location"] = f"/api{case_url(receipt.case_id)}"
    return receipt


@router.get("/cases/{case_id:id}", response_model=schemas.WholeCase, responses=_failures(404))
def get_case(service: CurrentService, caller: Anyone, case_id: str) -> CaseDetails:
    """One case, open or closed, with its assessments and the readers' decisions."""
    case = _read_permitted_case(service, caller, case_id)
    on_the_record(service, caller, "fetched the case", case_id)
    return case


@router.get("/cases/{case_id:id}/report", response_class=FhirResponse, responses=_failures(404))
def get_report(service: CurrentService, caller: Anyone, case_id: str) -> FhirResponse:
    """A FHIR R4 DiagnosticReport, `preliminary` until a reader has decided."""
    case = _read_permitted_case(service, caller, case_id)
    on_the_record(service, caller, "fetched the report", case_id)
    return FhirResponse(diagnostic_report(case))


async def _closing(request: Request, _: Anyone) -> schemas.Closing:
    """Reads the body. As a dependency on the caller, it runs only after the token is checked."""
    try:
        return schemas.Closing.model_validate_json(await request.body() or "{}")
    except ValidationError as error:
        faults = [fault | {"loc": ("body", *fault["loc"])} for fault in error.errors()]
        raise RequestValidationError(faults) from None


@router.post(
    "/cases/{case_id:id}/close",
    response_model=schemas.WholeCase,
    responses=_failures(404),
    openapi_extra={
        "requestBody": {
            "content": {"application/json": {"schema": schemas.Closing.model_json_schema()}}
        }
    },
)
def close_case(
    service: CurrentService,
    caller: Anyone,
    case_id: str,
    body: Annotated[schemas.Closing, Depends(_closing)],
) -> CaseDetails:
    """Takes a case off the list: read elsewhere, or withdrawn. It is safe to repeat."""
    case = _read_permitted_case(service, caller, case_id)
    # Closing it again would settle a second look, which is for a reader to do.
    if not case["closed_at"]:
        service.database.write(lambda c: set_closed(c, case_id, True, body.reason, caller.name))
    return get_case(service, caller, case_id)


@router.get("/worklist", response_model=list[schemas.Listed])
def get_worklist(
    service: CurrentService, caller: Anyone, limit: Limit = 100, offset: Position = 0
) -> list[WorklistEntry]:
    """The open cases in reading order, a page at a time."""
    on_the_record(service, caller, "fetched the worklist")
    return service.database.read(lambda c: read_worklist(c, limit, offset, caller.sender))


@router.get("/feed", response_model=schemas.Feed)
def get_feed(
    service: CurrentService, caller: Anyone, after: Position = 0, limit: Limit = 100
) -> FeedPage:
    """Assessments and decisions in the order of their commit. Following `cursor` skips none."""
    page = service.database.write(lambda c: read_feed(c, after, limit, caller.sender))
    if page["events"]:
        on_the_record(service, caller, f"fetched the feed from {after} to {page['cursor']}")
    return page


def _submit(service: Service, caller: Caller, referral: Referral) -> Receipt:
    (answer,) = submit_many(service, [replace(referral, sender=caller.sender)])
    if isinstance(answer, ReferralError):
        raise answer
    on_the_record(service, caller, f"submitted: {answer.outcome}", answer.case_id)
    return answer


def _read_permitted_case(service: Service, caller: Caller, case_id: str) -> CaseDetails:
    """Reads a case for this caller. Another sender's case is treated as if it did not exist."""
    case = service.database.read(lambda c: read_case(c, storable(case_id.strip())))
    if caller.sender not in (None, case["sender"]):
        raise UnknownCaseError(case_id)
    case["assessments"] = shown_assessments(case)
    return case
