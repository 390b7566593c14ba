"""The worklist page, and "Next case"."""

from datetime import timedelta
from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request, Response

from triage.priority import Priority
from worker.accounts import Caller
from worker.db import claims, statistics, worklist_pages
from worker.db.worklist_pages import CaseRow, Filters, View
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
        # Retakes wait at the end of the list, so the first page of a long list repeats them.
        retakes: list[CaseRow] = []
        if filters == Filters() and more and counts[View.RETAKE]:
            retakes, _ = worklist_pages.read_page(connection, Filters(View.RETAKE))
        closed_matches = 0
        if filters.search and view is not View.CLOSED:
            closed_matches = worklist_pages.closed_matches(connection, filters.search)
        oldest = statistics.oldest_waiting(connection)
    on_the_record(service, reader, "saw the worklist")

    return page(
        request,
        "worklist.html",
        filters=filters,
        rows=rows,
        retakes=[row for row in retakes if row not in rows],
        more=more,
        counts=counts,
        closed_matches=closed_matches,
        stalled_at=oldest + _STALLED_AFTER if oldest else None,
        link=partial(_link, filters),
    )


def _link(filters: Filters, **changes: object) -> str:
    """Gives the list's URL with some filters changed. It starts again at page 1 by default."""
    wanted = vars(filters) | {"page": 1} | changes
    defaults = vars(Filters())
    query = {name: value for name, value in wanted.items() if value != defaults[name]}
    return f"/?{urlencode(query)}"


@router.post("/next")
def next_case(request: Request, service: CurrentService, reader: Reader, _: Form) -> Response:
    return go_to_next(request, service, reader)


def go_to_next(
    request: Request, service: Service, reader: Caller, last_case_id: str = "", notice: str = ""
) -> Response:
    """Claims the reader's next case and redirects to it, or to the worklist if none is free."""
    length = service.settings.claim_length
    case_id = service.database.write(partial(claims.claim_next, reader=reader.name, length=length))
    query = f"?{urlencode({'last': last_case_id})}" if last_case_id else ""
    if case_id is None:
        notice = f"{notice} No other case is free for you to read.".strip()
        return go_to(request, f"/{query}", notice)
    return go_to(request, case_url(case_id) + query, notice)
