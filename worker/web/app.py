"""The web app: its routes, and what each kind of failure answers."""

import logging
import secrets
from functools import partial
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from urllib.parse import urlencode

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse, Response
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.sessions import SessionMiddleware
from starlette.requests import ClientDisconnect

from triage.errors import TriageError
from worker import errors
from worker.db import key_values
from worker.db.database import now
from worker.service import Service
from worker.web import api, case, login, monitoring, pictures, worklist
from worker.web.access import CurrentService, is_for_a_program
from worker.web.guards import Guards
from worker.web.responses import page

_STATUSES = {
    errors.UnknownCaseError: HTTPStatus.NOT_FOUND,
    errors.ConflictError: HTTPStatus.CONFLICT,
    errors.ReviewError: HTTPStatus.CONFLICT,
    errors.ReferralError: HTTPStatus.UNPROCESSABLE_ENTITY,
}
_log = logging.getLogger(__name__)


def create_app(service: Service) -> FastAPI:
    # FastAPI's own documentation pages load scripts from the internet.
    app = FastAPI(
        title="bcc-triage",
        version=version("bcc-triage"),
        summary="Send teledermatology referrals, and follow their priority and their reading.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
    )
    app.state.service = service
    app.include_router(api.router)
    for module in (login, worklist, case, pictures, monitoring):
        app.include_router(module.router, include_in_schema=False)
    app.get("/healthz")(_health)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    for kind in (TriageError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _answer_a_failure)
    key = service.database.write(
        partial(key_values.settle, name="cookie key", value=secrets.token_hex())
    )
    app.add_middleware(SessionMiddleware, key, session_cookie="bcc-triage", max_age=None)
    app.add_middleware(Guards)
    return app


def _health(service: CurrentService) -> dict[str, str]:
    """Open to all. 503 while the database cannot be reached."""
    service.database.read(now)
    return {"status": "ok"}


def _answer_a_failure(request: Request, error: Exception) -> Response:
    status, message, headers = _explain(error)
    if is_for_a_program(request):
        return JSONResponse({"detail": message}, status, headers)
    if status == HTTPStatus.UNAUTHORIZED:
        back = request.url.path + (f"?{request.url.query}" if request.url.query else "")
        if request.method != "GET":
            back = back.rpartition("/")[0] if back.startswith("/cases/") else "/"
            request.session["notice"] = "Your session had ended, so that was not saved."
        query = f"?{urlencode({'next': back})}" if back != "/" else ""
        return RedirectResponse(f"/login{query}", HTTPStatus.SEE_OTHER)
    return page(request, "error.html", status, title=HTTPStatus(status).phrase, message=message)


def _explain(error: Exception) -> tuple[int, str, dict[str, str]]:
    if isinstance(error, HTTPException):
        return error.status_code, error.detail, dict(error.headers or {})
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return HTTPStatus.UNPROCESSABLE_ENTITY, f"{first['loc'][-1]}: {first['msg']}", {}
    if isinstance(error, ClientDisconnect):
        return HTTPStatus.BAD_REQUEST, "the request broke off", {}
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return status, str(error), {}
    _log.error("request_failed", extra={"cause": str(error)})
    message = "The database or the image store is not available. Nothing was changed; try again."
    return HTTPStatus.SERVICE_UNAVAILABLE, message, {"Retry-After": "10"}
