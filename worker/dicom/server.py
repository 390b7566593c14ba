"""The receiver's network side: listening, TLS, admitting senders and stopping."""

import logging
import socket
import socketserver
import ssl
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

from pynetdicom import AE, _config, evt
from pynetdicom.events import Event
from pynetdicom.sop_class import Verification  # type: ignore[attr-defined]
from pynetdicom.transport import ThreadedAssociationServer

from triage.images.limits import MAX_INFLATED_BYTES
from worker.dicom.senders import Sender
from worker.dicom.storage import (
    IMPLEMENTATION_NAME,
    IMPLEMENTATION_UID,
    SOP_CLASSES,
    TRANSFER_SYNTAXES,
    Storage,
)
from worker.errors import SettingsError
from worker.service import Service

MAX_ASSOCIATIONS = 16
_LARGEST_PDU = 1_048_576
_HANDSHAKE_SECONDS = 30
_STOPPING_SECONDS = 20
_SECONDS_BETWEEN_WAKE_UPS = 0.2
_PERMANENT, _BY_THE_SERVICE_USER = 1, 1
_UNKNOWN_CALLING_TITLE, _UNKNOWN_CALLED_TITLE = 3, 7

_log = logging.getLogger(__name__)


def tls_context(certificate: Path, key: Path, client_ca: Path | None) -> ssl.SSLContext:
    """With `client_ca`, each sender must show a certificate that it signed."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version = ssl.TLSVersion.TLSv1_2
    try:
        context.load_cert_chain(certificate, key)
    except ssl.SSLError:
        raise SettingsError("the certificate and the key are not a pair of PEM files") from None
    if client_ca:
        context.verify_mode = ssl.CERT_REQUIRED
        try:
            context.load_verify_locations(client_ca)
        except ssl.SSLError:
            raise SettingsError(f"{client_ca} is not a PEM file of certificates") from None
    return context


@contextmanager
def receiving(
    service: Service,
    address: tuple[str, int],
    title: str,
    senders: Sequence[Sender],
    tls: ssl.SSLContext | None = None,
) -> Iterator[None]:
    """Receives on other threads. On leaving, open associations get some time to finish."""
    # pynetdicom's log quotes UIDs and data sets, and formatting it is slow.
    _config.LOG_HANDLER_LEVEL = "none"
    logging.getLogger("pynetdicom").setLevel(logging.CRITICAL + 1)
    service.store.check()
    storage = Storage(service)
    handlers: list[Any] = [
        (evt.EVT_REQUESTED, _admit, [title, senders]),
        (evt.EVT_C_STORE, storage.store),
        (evt.EVT_DATA_RECV, _limit_the_message),
        (evt.EVT_DATA_SENT, _acknowledge_promptly),
    ]
    entity = _application_entity(title)
    try:
        made = entity.make_server(address, evt_handlers=handlers, server_class=_Server)
    except OSError as error:
        host, port = address
        raise SettingsError(f"cannot listen on {host} port {port}: {error.strerror}") from None
    server = cast(_Server, made)
    server.senders, server.tls = senders, tls

    stopped = threading.Event()
    waker = threading.Thread(target=_wake_workers, args=(service, storage.has_new_work, stopped))
    waker.start()
    threading.Thread(target=server.serve_forever, args=(0.1,)).start()
    try:
        yield
    finally:
        server.stop()
        stopped.set()
        storage.has_new_work.set()
        waker.join()


class _Server(ThreadedAssociationServer):
    """Turns other addresses away before it reads from them."""

    senders: Sequence[Sender]
    tls: ssl.SSLContext | None
    daemon_threads = True
    request_queue_size = 64

    def verify_request(self, request: Any, client_address: Any) -> bool:
        host = client_address[0]
        is_allowed = any(sender.is_at(host) for sender in self.senders)
        if not is_allowed:
            _log.warning("dicom_sender_refused", extra={"address": host})
        return is_allowed

    def finish_request(self, request: Any, client_address: Any) -> None:
        """pynetdicom would shake hands on the listening thread, where one silent peer stops all."""
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        request.settimeout(_HANDSHAKE_SECONDS)
        if self.tls:
            try:
                request = self.tls.wrap_socket(request, server_side=True)
            except OSError as error:
                details = {"address": client_address[0], "cause": str(error)}
                _log.warning("dicom_tls_failed", extra=details)
                return
        request.settimeout(self.ae.network_timeout)
        super().finish_request(request, client_address)

    def stop(self) -> None:
        # pynetdicom's own `shutdown` is only for the servers that it starts itself.
        socketserver.BaseServer.shutdown(self)
        self.server_close()
        deadline = time.monotonic() + _STOPPING_SECONDS
        for association in self.active_associations:
            if association.is_established:
                association.join(max(0, deadline - time.monotonic()))
            association.abort()


def _application_entity(title: str) -> AE:
    try:
        entity = AE(title)
    except ValueError:
        raise SettingsError("an AE title is 1 to 16 ASCII characters, with no backslash") from None
    entity.implementation_class_uid = IMPLEMENTATION_UID
    entity.implementation_version_name = IMPLEMENTATION_NAME
    entity.maximum_associations = MAX_ASSOCIATIONS
    entity.maximum_pdu_size = _LARGEST_PDU
    entity.add_supported_context(Verification)
    for sop_class in SOP_CLASSES:
        entity.add_supported_context(sop_class, list(TRANSFER_SYNTAXES))
    return entity


def _admit(event: Event, title: str, senders: Sequence[Sender]) -> None:
    requestor = event.assoc.requestor
    request: Any = requestor.primitive
    host, calling = requestor.address, request.calling_ae_title.strip()
    if not any(sender.is_at(host) and sender.title in (None, calling) for sender in senders):
        reason = _UNKNOWN_CALLING_TITLE
    elif request.called_ae_title.strip() != title.strip():
        reason = _UNKNOWN_CALLED_TITLE
    else:
        return
    details = {"address": host, "calling": calling, "called": request.called_ae_title}
    _log.warning("dicom_sender_refused", extra=details)
    event.assoc.acse.send_reject(_PERMANENT, _BY_THE_SERVICE_USER, reason)
    # Waits until the rejection has been sent, as pynetdicom does after its own.
    event.assoc.kill()


def _limit_the_message(event: Event) -> None:
    """pynetdicom holds a message in memory until it is whole."""
    message = event.assoc.dimse.message
    if message and message.data_set and message.data_set.tell() > MAX_INFLATED_BYTES:
        _log.warning("dicom_instance_too_large", extra={"address": event.assoc.requestor.address})
        # Closing it unread resets the connection. A shutdown would leave the sender blocked.
        _socket_of(event).close()


def _acknowledge_promptly(event: Event) -> None:
    """After an answer Linux delays its next ACK by 40 ms, and a sender using Nagle waits for it."""
    if hasattr(socket, "TCP_QUICKACK"):
        with suppress(OSError):
            _socket_of(event).setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, True)


def _socket_of(event: Event) -> socket.socket:
    return cast(Any, event.assoc.dul.socket).socket  # type: ignore[no-any-return]


def _wake_workers(
    service: Service, has_new_work: threading.Event, stopped: threading.Event
) -> None:
    while not stopped.is_set():
        has_new_work.wait()
        has_new_work.clear()
        service.wake_worker()
        stopped.wait(_SECONDS_BETWEEN_WAKE_UPS)
