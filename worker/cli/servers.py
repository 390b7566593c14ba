"""Commands that run until they are stopped: serve, worker, scheduler."""

import signal
import threading
from contextlib import nullcontext
from pathlib import Path

import click

from triage.extras import require_extra
from worker.cli.terminal import tell
from worker.errors import SettingsError
from worker.logs import log_as_a_service

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, metavar="N")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--certificate", type=_FILE, help="Serve HTTPS, with this PEM file and --key.")
@click.option("--key", type=_FILE)
def serve(port: int, host: str, certificate: Path | None, key: Path | None) -> None:
    """Serve the worklist pages and the intake API.

    Everything about a patient needs a login or a token; see `account` and `token`. Without
    TRIAGE_BROKER_URL it also assesses the cases, so a small clinic needs no other process.
    """
    if bool(certificate) != bool(key):
        raise click.UsageError("give both --certificate and --key, or neither")
    from worker.db.accounts import all_accounts
    from worker.poller import polling
    from worker.queue.model_cache import ModelCache
    from worker.service import Service
    from worker.web.server import listen, run_server

    with Service() as service, listen(host, port) as listener:
        embedded = service.settings.broker_url is None
        if embedded:
            ModelCache(service).warn_unless_active()
        scheme = "https" if key else "http"
        address = f"[{host}]" if ":" in host else host
        tell(f"Serving on {scheme}://{address}:{port}")
        if not key and host not in ("127.0.0.1", "::1", "localhost"):
            tell("This is plain HTTP. Put an HTTPS proxy in front, or give --certificate.")
        if not service.database.read(all_accounts):
            tell("There is no account yet, so nobody can log in. In another terminal, run:")
            tell("  bcc-triage account add YOUR-NAME --role admin")
        log_as_a_service()
        # uvicorn passes the signal on once it has stopped, which would cut the batch in hand short.
        signal.signal(signal.SIGTERM, lambda *_: None)
        with polling(service.settings) if embedded else nullcontext():
            run_server(service, listener, certificate, key)


@click.command()
def worker() -> None:
    """Assess waiting cases until stopped, on the GPU if there is one.

    With TRIAGE_BROKER_URL it is a Celery worker; without, it polls the database and keeps the
    nightly schedule. SIGTERM lets the batches in hand finish.
    """
    from worker.queue.model_cache import ModelCache
    from worker.service import Service

    log_as_a_service()
    with Service() as service:
        ModelCache(service).warn_unless_active()
    settings = service.settings
    _check_device(settings.device)
    if settings.broker_url:
        from worker.tasks import run_worker

        raise SystemExit(run_worker(settings.broker_url, settings))
    from worker.poller import polling

    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    with polling(settings):
        stop.wait()


@click.command()
def scheduler() -> None:
    """Run the sweep and the nightly reprocessing.

    The sweep wakes a worker every 15 seconds, which picks up cases submitted while the broker was
    down, and those of a worker that died. Reprocessing starts at TRIAGE_REPROCESS_AT, local time.
    """
    from worker.settings import load_settings
    from worker.tasks import run_scheduler

    settings = load_settings()
    if settings.broker_url is None:
        raise SettingsError(
            "TRIAGE_BROKER_URL is not set; without one, `worker` needs no scheduler"
        )
    log_as_a_service()
    run_scheduler(settings.broker_url, settings)


def _check_device(name: str) -> None:
    """Checks in another process, so that this one stays free of CUDA and safe to fork."""
    from concurrent.futures import ProcessPoolExecutor

    if name.startswith("cuda"):
        require_extra("gpu", f"the device {name}")
        with ProcessPoolExecutor(1) as elsewhere:
            elsewhere.submit(_choose_device, name).result()


def _choose_device(name: str) -> None:
    from triage.networks.devices import choose_device

    choose_device(name)


COMMANDS = (serve, worker, scheduler)
