"""The command that receives studies from a PACS: dicom-receiver."""

import signal
import threading
from collections.abc import Sequence
from pathlib import Path

import click

from worker.cli.terminal import tell
from worker.logs import log_as_a_service

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command("dicom-receiver")
@click.option(
    "--port", type=click.IntRange(1, 65535), default=11112, show_default=True, metavar="N"
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--ae-title", default="BCC-TRIAGE", show_default=True, help="What senders must call.")
@click.option(
    "--allow",
    multiple=True,
    envvar="TRIAGE_DICOM_ALLOW",
    metavar="[TITLE@]ADDRESS",
    help="A sender's IP address or network. Repeat it for each. Needed beyond loopback.",
)
@click.option(
    "--certificate",
    type=_FILE,
    envvar="TRIAGE_DICOM_CERTIFICATE",
    help="Accept only TLS, with this PEM file and --key.",
)
@click.option("--key", type=_FILE, envvar="TRIAGE_DICOM_KEY")
@click.option(
    "--client-ca",
    type=_FILE,
    envvar="TRIAGE_DICOM_CLIENT_CA",
    help="Accept only senders with a certificate signed by one in this PEM file.",
)
def dicom_receiver(
    port: int,
    host: str,
    ae_title: str,
    allow: Sequence[str],
    certificate: Path | None,
    key: Path | None,
    client_ca: Path | None,
) -> None:
    """Receive studies by DICOM C-STORE, and put them on the list.

    One study's images of one lesion become one case, which `worker` or `serve` then assesses.
    """
    if bool(certificate) != bool(key) or (client_ca and not key):
        raise click.UsageError("TLS needs both --certificate and --key")
    from worker.dicom.senders import is_loopback, read_senders
    from worker.dicom.server import receiving, tls_context
    from worker.service import Service

    senders = read_senders(allow, host)
    tls = tls_context(certificate, key, client_ca) if certificate and key else None
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    log_as_a_service()
    with Service() as service, receiving(service, (host, port), ae_title, senders, tls):
        tell(f"Receiving as {ae_title} on {host} port {port}")
        if not tls and not is_loopback(host):
            tell("Images cross the network unencrypted. Give --certificate to use TLS.")
        stop.wait()


COMMANDS = (dicom_receiver,)
