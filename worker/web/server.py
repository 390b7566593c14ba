"""Running the app under uvicorn."""

import gc
import socket
import ssl
from pathlib import Path

import uvicorn

from worker.errors import SettingsError
from worker.service import Service
from worker.web.app import create_app


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        raise SettingsError(f"cannot listen on {host} port {port}: {error.strerror}") from None


def run_server(
    service: Service, listener: socket.socket, certificate: Path | None, key: Path | None
) -> None:
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    config = uvicorn.Config(
        create_app(service),
        ssl_certfile=certificate,
        ssl_keyfile=key,
        log_config=None,
        # A URL can hold a case id or a search, so none is logged. The audit trail has the views.
        access_log=False,
        server_header=False,
        timeout_graceful_shutdown=20,
    )
    try:
        config.load()
    except ssl.SSLError:
        raise SettingsError("the certificate and the key are not a pair of PEM files") from None
    # Otherwise each full collection walks every loaded module, and stalls a request for 0.1 s.
    gc.freeze()
    uvicorn.Server(config).run([listener])
