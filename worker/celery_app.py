"""The Celery worker and scheduler. Their one task assesses a batch, whatever it holds."""

import logging
import os
import socket
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from typing import Any

from celery import Celery, signals

from triage.errors import TriageError
from worker.active_model import ActiveModel
from worker.client import Client
from worker.doorbell import QUEUE, TASK, Doorbell

SWEEP_SECONDS = 15
BATCH_TIME_LIMIT_SECONDS = 600

_log = logging.getLogger(__name__)


def run_worker(broker_url: str, device: str) -> int:
    """Returns the exit status. This process never imports torch, so forking from it is safe."""
    if device.startswith("cuda"):
        with ProcessPoolExecutor(1) as elsewhere:
            elsewhere.submit(_check_device, device).result()
    app = _app(broker_url)
    app.task(name=TASK)(_assess_batch)
    signals.worker_ready.connect(lambda **_: Doorbell(broker_url).ring(), weak=False)
    worker = app.Worker(
        pool_cls="prefork",
        concurrency=1,
        hostname=f"bcc-triage-{os.getpid()}@{socket.gethostname()}",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def run_scheduler(broker_url: str) -> None:
    """Rings at every sweep, which finds cases whose message was lost or whose lease ran out."""
    app = _app(broker_url)
    app.conf.beat_schedule = {"sweep": {"task": TASK, "schedule": SWEEP_SECONDS}}
    Doorbell(broker_url).ring()
    _log.info("scheduler_ready sweep_seconds=%d", SWEEP_SECONDS)
    # The plain scheduler keeps no file. The default one would write to the working directory.
    app.Beat(scheduler="celery.beat:Scheduler", quiet=True).run()


def _app(broker_url: str) -> Celery:
    # With a receiver connected, Celery leaves our logging as it is.
    signals.setup_logging.connect(_keep_logging)
    app = Celery("bcc-triage")
    app.conf.update(
        broker_read_url=broker_url,
        broker_write_url=broker_url,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "socket_timeout": 10,
            "socket_connect_timeout": 5,
            "socket_keepalive": True,
        },
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_time_limit=BATCH_TIME_LIMIT_SECONDS,
        # A busy worker must not hold a ring that an idle one could answer. A prefetch count of one
        # would do that too, but an acknowledgement lost to a Redis restart uses it up for good.
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=0,
        # It applies only to late acknowledgement, but Celery warns until it is set.
        worker_cancel_long_running_tasks_on_connection_loss=True,
        worker_enable_remote_control=False,
    )
    return app


def _keep_logging(**_: Any) -> None:
    pass


def _check_device(name: str) -> None:
    from triage.devices import choose_device

    choose_device(name)


@cache
def _this_process() -> tuple[Client, ActiveModel]:
    """Made on first use in the pool's child: loading takes longer than Celery lets it start."""
    client = Client()
    return client, ActiveModel(client)


def _assess_batch() -> None:
    from worker.batches import assess_batch

    try:
        client, model = _this_process()
        if assess_batch(client, model.assessor(), more_waiting=client.ring):
            client.ring()
    except TriageError as error:
        _log.error("batch_postponed cause=%s", error)
