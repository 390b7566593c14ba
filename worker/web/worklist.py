"""The worklist page, and "Next case"."""

from datetime import timedelta
from functools import partial
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from triage.priority import Priority
from worker.accounts import Caller
from worker.db import claims, statistics, worklist_pages
from worker.db.database import Entry
from worker.db.worklist_pages import Filters, View
from worker.intake.fields import MAX_FIELD, storable
from worker.service import Service
from worker.web.access import CurrentService, Form, Reader, case_url, on_the_record
from worker.web.responses import go_to, page

router = APIRouter()

_STALLED_AFTER = timedelta(minutes=10)


@router.get("/")
def worklist(
    request: Request,
    service: CurrentService,
    reader: Reader,
    view: View = View.OPEN,
    priority: Priority | Literal[""] = "",
    search: Annotated[str, Query(max_length=MAX_FIELD)] = "",
    number: Annotated[int, Query(alias="page", ge=1, le=100_000)] = 1,
) -> Response:
    filters = Filters(view, priority or None, storable(search).strip(), number)
    with service.database.reading() as connection:
        rows, more = worklist_pages.read_page(connection, filters)
        counts = worklist_pages.counts(connection)
        retakes: list[Entry] = []
        if filters == Filters() and more and counts[View.RETAKE]:
            retakes, _ = worklist_pages.read_page(connection, Filters(View.RETAKE))
        closed = filters.search and worklist_pages.closed_matches(connection, filters.search)
        oldest = statistics.oldest_waiting(connection)
    on_the_record(service, reader, "saw the worklist")

    def link(**changes: Any) -> str:
        wanted = vars(filters) | {"page": 1} | changes
        return "/?" + urlencode({k: v for k, v in wanted.items() if v != vars(Filters())[k]})

    return page(
        request,
        "worklist.html",
        filters=filters,
        rows=rows,
        retakes=[row for row in retakes if row not in rows],
        more=more,
        counts=counts,
        closed_matches=closed if view is not View.CLOSED else 0,
        stalled_at=oldest and oldest + _STALLED_AFTER,
        link=link,
    )


@router.post("/next")
def next_case(request: Request, service: CurrentService, reader: Reader, _: Form) -> Response:
    return go_to_next(request, service, reader)


def go_to_next(
    request: Request, service: Service, reader: Caller, last: str = "", notice: str = ""
) -> Response:
    length = service.settings.claim_length
    case_id = service.database.write(partial(claims.claim_next, reader=reader.name, length=length))
    way_back = f"?{urlencode({'last': last})}" if last else ""
    if case_id is None:
        return go_to(
            request, f"/{way_back}", f"{notice} No other case is free for you to read.".strip()
        )
    return go_to(request, case_url(case_id) + way_back, notice)
