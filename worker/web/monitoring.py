"""The monitoring page, the audit trail, and Prometheus's metrics."""

from datetime import timedelta
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST

from triage.drift import check_drift
from worker.db import audit, statistics
from worker.db.assessments import latest_findings
from worker.db.database import now
from worker.intake.fields import storable
from worker.maintenance.metrics import exposition
from worker.web.access import Admin, Anyone, CurrentService, Reader, on_the_record
from worker.web.responses import page

router = APIRouter()

_AUDIT_PAGE = 100
_ASSESSMENTS_FOR_DRIFT = 200


@router.get("/monitoring")
def monitoring(
    request: Request,
    service: CurrentService,
    reader: Reader,
    days: Annotated[int, Query(ge=1, le=36_500)] = 90,
) -> Response:
    on_the_record(service, reader, "saw the monitoring page")
    with service.database.reading() as connection:
        since = now(connection) - timedelta(days)
        return page(
            request,
            "monitoring.html",
            days=days,
            drift=check_drift(latest_findings(connection, since, _ASSESSMENTS_FOR_DRIFT)),
            backlog=statistics.backlog(connection),
            waits=statistics.waiting_times(connection, since),
            agreement=statistics.agreement(connection, since),
            missed=statistics.cancers_placed_in_routine(connection),
        )


@router.get("/audit")
def audit_trail(
    request: Request,
    service: CurrentService,
    admin: Admin,
    actor: str = "",
    case: str = "",
    before: Annotated[int, Query(ge=0, le=2**62)] = 0,
) -> Response:
    actor, case = storable(actor).strip(), storable(case).strip()
    on_the_record(service, admin, "saw the audit trail")
    rows = service.database.read(lambda c: audit.read(c, _AUDIT_PAGE, before, actor, case))
    more = len(rows) == _AUDIT_PAGE
    return page(request, "audit.html", rows=rows, actor=actor, case=case, more=more)


@router.get("/metrics")
def metrics(service: CurrentService, _: Anyone) -> Response:
    return Response(service.database.read(exposition), media_type=CONTENT_TYPE_LATEST)
