"""The Celery worker and scheduler. Their one task takes whatever work is next."""

import logging
import os
import socket
import threading
from contextlib import suppress
from functools import cache
from typing import Any

from celery import Celery, signals

from triage.errors import TriageError
from worker.broker import QUEUE, TASK, Broker
from worker.maintenance.nightly import start_schedule
from worker.queue.worker import Worker
from worker.service import Service
from worker.settings import Settings

SWEEP_SECONDS = 15
_TASK_SECONDS = 10
"""Longer tasks would delay a shutdown. Shorter ones would leave the cores idle more often."""

_log = logging.getLogger(__name__)


def run_worker(broker_url: str, settings: Settings) -> int:
    """Returns the exit status. This process never imports torch, so forking from it is safe."""
    app = _celery_app(broker_url)
    app.task(name=TASK, time_limit=settings.batch_seconds + _TASK_SECONDS)(_assess_waiting_jobs)
    signals.worker_process_init.connect(_on_child_start)
    signals.worker_ready.connect(lambda **_: Broker(broker_url).wake_worker(), weak=False)
    worker = app.Worker(
        pool_cls="prefork",
        concurrency=settings.processes,
        hostname=f"bcc-triage-{os.getpid()}@{socket.gethostname()}",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return int(worker.exitcode or 0)


def run_scheduler(broker_url: str, settings: Settings) -> None:
    """Each sweep wakes a worker, which finds jobs whose message was lost or whose lease ran out."""
    app = _celery_app(broker_url)
    app.conf.beat_schedule = {"sweep": {"task": TASK, "schedule": SWEEP_SECONDS}}
    Broker(broker_url).wake_worker()
    start_schedule(settings, threading.Event())
    _log.info("scheduler_ready", extra={"reprocess_at": settings.reprocess_at})
    # The plain scheduler keeps no file. The default one would write to the working directory.
    app.Beat(scheduler="celery.beat:Scheduler", quiet=True).run()


def _celery_app(broker_url: str) -> Celery:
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
        # A new child connects to the database and the broker before it reports for work.
        worker_proc_alive_timeout=60,
        # A busy worker must not hold a message that an idle one could take. A prefetch count of one
        # would do that too, but an acknowledgement lost to a Redis restart uses it up for good.
        worker_disable_prefetch=True,
        worker_prefetch_multiplier=0,
        # It applies only to late acknowledgement, but Celery warns until it is set.
        worker_cancel_long_running_tasks_on_connection_loss=True,
        worker_enable_remote_control=False,
    )
    return app


def _keep_logging(**_: Any) -> None:
    """Having a receiver is all that it takes."""


@cache
def _worker_of_this_process() -> Worker:
    """Made in the pool's child, because connections and loaded models must not cross a fork."""
    worker = Worker(Service())
    worker.start_heartbeat()
    return worker


def _on_child_start(**_: Any) -> None:
    """A new child sends a wake-up message, because its predecessor may have left work behind."""
    with suppress(TriageError):
        _worker_of_this_process().service.wake_worker()


def _assess_waiting_jobs() -> None:
    try:
        worker = _worker_of_this_process()
        if worker.work(_TASK_SECONDS):
            worker.service.wake_worker()
    except TriageError as error:
        _log.error("batch_postponed", extra={"cause": str(error)})
    # Celery would log its text, which can quote a case.
    except Exception:
        _log.exception("batch_failed")
