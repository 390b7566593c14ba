"""Middleware that limits the size of each request's body, and adds the security headers."""

from http import HTTPStatus

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from worker.web.uploads import MAX_UPLOAD

_MAX_FORM = 500_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; img-src 'self'; style-src 'self'; script-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guards:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        # Routes match the path as it was sent, so that an encoded slash stays part of a case id.
        path = scope["raw_path"].decode("latin-1")
        scope["path"] = path
        limit = MAX_UPLOAD if path == "/api/cases" else _MAX_FORM
        content_length = dict(scope["headers"]).get(b"content-length", b"")
        announced = int(content_length) if content_length.isdigit() else 0
        received = 0

        async def receive_within_the_limit() -> Message:
            nonlocal received
            if announced <= limit:
                message = await receive()
                received += len(message.get("body", b""))
                if received <= limit:
                    return message
            raise HTTPException(
                HTTPStatus.REQUEST_ENTITY_TOO_LARGE, f"the request is over {limit:,} bytes"
            )

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Cache-Control"] = "no-cache" if path.startswith("/static/") else "no-store"
                if scope["scheme"] == "https":
                    headers["Strict-Transport-Security"] = "max-age=31536000"
                    if "set-cookie" in headers:
                        headers["set-cookie"] += "; secure"
            await send(message)

        await self.app(scope, receive_within_the_limit, send_with_headers)
