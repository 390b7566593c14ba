"""Who is calling, and what they may do. A route states its needs by its parameters' types."""

import secrets
from collections.abc import Callable
from functools import partial
from http import HTTPStatus
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Depends, HTTPException, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.convertors import Convertor, register_url_convertor

from worker.accounts import Caller, Role, identify
from worker.db import audit
from worker.intake.fields import storable
from worker.service import Service

_bearer = HTTPBearer(auto_error=False, description="From `bcc-triage token add`.")


class _CaseId(Convertor[str]):
    """A case id in a URL. It is percent-encoded, so it can hold a slash."""

    regex = "[^/]+"

    def convert(self, value: str) -> str:
        return storable(unquote(value))

    def to_string(self, value: str) -> str:
        return quote(value, safe="")


register_url_convertor("id", _CaseId())


def case_url(case_id: str) -> str:
    return f"/cases/{_CaseId().to_string(case_id)}"


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


CurrentService = Annotated[Service, Depends(_service)]


def is_for_a_program(request: Request) -> bool:
    """Says whether a program, or one of our pages' scripts, made the request and so wants JSON."""
    path = request.scope["path"]
    return path.startswith(("/api", "/healthz", "/metrics")) or "x-csrf-token" in request.headers


def _caller(
    request: Request,
    service: CurrentService,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(_bearer)],
) -> Caller:
    token = bearer.credentials if bearer else None
    # The API accepts no cookie, so another site's page cannot make a browser call it.
    is_api = request.scope["path"].startswith("/api")
    if not token and not is_api:
        token = request.session.get("token")
    caller = service.database.read(partial(identify, token=token)) if token else None
    if caller is None:
        challenge = {"WWW-Authenticate": "Bearer"}
        raise HTTPException(HTTPStatus.UNAUTHORIZED, "a valid token is needed", challenge)
    request.state.caller = caller
    return caller


Anyone = Annotated[Caller, Depends(_caller)]
"""A caller with a valid token or session, whatever their role."""


def _one_of(*roles: Role) -> Callable[[Caller], object]:
    async def check(caller: Anyone) -> Caller:
        if caller.role not in roles:
            raise HTTPException(HTTPStatus.FORBIDDEN, f"The role {caller.role} may not do this.")
        return caller

    return check


Sender = Annotated[Caller, Depends(_one_of(Role.INTAKE, Role.ADMIN))]
Reader = Annotated[Caller, Depends(_one_of(Role.READER, Role.ADMIN))]
Admin = Annotated[Caller, Depends(_one_of(Role.ADMIN))]


def csrf_token(request: Request) -> str:
    if "csrf" not in request.session:
        request.session["csrf"] = secrets.token_urlsafe()
    return str(request.session["csrf"])


async def _form(request: Request) -> dict[str, str]:
    async with request.form(max_files=0, max_fields=50) as form:
        fields = {name: storable(str(value)) for name, value in form.items()}
    sent = request.headers.get("x-csrf-token") or fields.get("csrf", "")
    if not secrets.compare_digest(sent.encode(), csrf_token(request).encode()):
        raise HTTPException(
            HTTPStatus.FORBIDDEN, "The page was out of date. Go back and reload it."
        )
    return fields


Form = Annotated[dict[str, str], Depends(_form)]
"""A posted form whose CSRF token has been checked. Every page's POST route takes one."""


def on_the_record(
    service: Service, caller: Caller, action: str, case_id: str | None = None
) -> None:
    """Adds a row to the audit trail. Call it before answering, so that nothing goes unrecorded."""
    service.database.write(partial(audit.record, actor=caller.name, action=action, case_id=case_id))
