"""Logging in and out."""

import re
from functools import partial
from http import HTTPStatus

from fastapi import APIRouter, Request, Response

from worker.accounts import log_in, token_id
from worker.db import accounts
from worker.errors import LoginError, ThrottledError
from worker.web.access import Anyone, CurrentService, Form, on_the_record
from worker.web.responses import go_to, page

router = APIRouter()

_OUR_OWN_PATH = re.compile(r"/(?!/)[\w%/.~?&=+-]*", re.ASCII)


@router.get("/login")
def login_page(request: Request, service: CurrentService, next: str = "/") -> Response:
    first_start = not service.database.read(accounts.all_accounts)
    return page(request, "login.html", next=next, name="", error=None, first_start=first_start)


@router.post("/login")
def login(request: Request, service: CurrentService, form: Form) -> Response:
    name = form.get("name", "")
    return_to = form.get("next", "/")
    address = request.client.host if request.client else ""
    try:
        token = log_in(service.database, name, form.get("password", ""), address)
    except LoginError as error:
        throttled = isinstance(error, ThrottledError)
        status = HTTPStatus.TOO_MANY_REQUESTS if throttled else HTTPStatus.UNAUTHORIZED
        return page(
            request, "login.html", status, next=return_to, name=name, error=error, first_start=False
        )
    request.session.clear()
    request.session["token"] = token
    # A link to the login page must not be able to send a reader on to another site.
    return go_to(request, return_to if _OUR_OWN_PATH.fullmatch(return_to) else "/")


@router.post("/logout")
def logout(request: Request, service: CurrentService, caller: Anyone, _: Form) -> Response:
    session = token_id(request.session.get("token", ""))
    service.database.write(partial(accounts.revoke, token_id=session))
    on_the_record(service, caller, "logged out")
    request.session.clear()
    return go_to(request, "/login")
