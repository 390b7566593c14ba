"""The web app: its routes, and the response to each kind of error."""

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
        app.add_exception_handler(kind, _error_response)
    # The key that signs cookies is kept in the database, so that every server has the same one.
    new_key = secrets.token_hex()
    key = service.database.write(partial(key_values.get_or_set, name="cookie key", value=new_key))
    app.add_middleware(SessionMiddleware, key, session_cookie="bcc-triage", max_age=None)
    app.add_middleware(Guards)
    return app


def _health(service: CurrentService) -> dict[str, str]:
    """Needs no token. It answers 503 while the database cannot be reached."""
    service.database.read(now)
    return {"status": "ok"}


def _error_response(request: Request, error: Exception) -> Response:
    status, message, headers = _explain(error)
    if is_for_a_program(request):
        return JSONResponse({"detail": message}, status, headers)
    if status == HTTPStatus.UNAUTHORIZED:
        return _redirect_to_login(request)
    return page(request, "error.html", status, title=HTTPStatus(status).phrase, message=message)


def _redirect_to_login(request: Request) -> Response:
    """Sends the browser to the login page, which will bring it back to where it was."""
    return_to = request.url.path
    if request.url.query:
        return_to += f"?{request.url.query}"
    if request.method != "GET":
        # A form cannot be posted again, so the reader returns to the page that it was on.
        return_to = return_to.rpartition("/")[0] if return_to.startswith("/cases/") else "/"
        request.session["notice"] = "Your session had ended, so that was not saved."
    url = "/login" if return_to == "/" else f"/login?{urlencode({'next': return_to})}"
    return RedirectResponse(url, HTTPStatus.SEE_OTHER)


def _explain(error: Exception) -> tuple[int, str, dict[str, str]]:
    """Gives the response's status, message and headers."""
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
