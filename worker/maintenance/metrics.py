"""The whole service's state for Prometheus. It is read from the database, so one target serves."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Literal

from prometheus_client import CollectorRegistry, Gauge, generate_latest
from sqlalchemy import Connection

from triage.priority import Priority
from worker.db import key_values, statistics, workers
from worker.db.database import now
from worker.db.worklist import read_second_looks
from worker.maintenance.nightly import LAST_NIGHT

_RATE_WINDOW = timedelta(minutes=5)
_BACKLOG_GAUGES: dict[Literal["open", "overdue", "failed"], str] = {
    "open": "Cases on the list",
    "overdue": "Cases on the list that are past their time",
    "failed": "Cases on the list that could not be assessed",
}


def exposition(connection: Connection) -> bytes:
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, value: float) -> None:
        Gauge(f"triage_{name}", meaning, registry=registry).set(value)

    def gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> None:
        family = Gauge(f"triage_{name}", meaning, [label], registry=registry)
        for key, value in values.items():
            family.labels(key).set(value)

    current_time = now(connection)
    oldest = statistics.oldest_waiting(connection) or current_time
    waited = (current_time - oldest).total_seconds()
    gauge("oldest_waiting_seconds", "How long the oldest referral has waited for a worker", waited)

    queue = statistics.queue(connection)
    lanes = {"live": queue["live"], "reprocessing": queue["reprocessing"]}
    gauges("jobs", "Jobs in the queue", "lane", lanes)
    gauge("retried_jobs", "Jobs in the queue that have met a fault", queue["retried"])
    gauge("unserved_jobs", "Jobs that no live worker can serve", workers.unserved_jobs(connection))

    alive = workers.live_workers(connection)
    gauge("live_workers", "Worker processes heard from in the last minute", len(alive))
    rate = statistics.assessed_lately(connection, _RATE_WINDOW) / _RATE_WINDOW.total_seconds()
    gauge("assessments_per_second", "Over the last five minutes", rate)

    backlog = statistics.backlog(connection)
    for column, meaning in _BACKLOG_GAUGES.items():
        counts = {str(p): backlog[p][column] if p in backlog else 0 for p in Priority}
        gauges(f"{column}_cases", meaning, "priority", counts)
    second_looks = read_second_looks(connection)
    gauge("second_looks", "Closed cases that need a second look", len(second_looks))

    last_night = key_values.get(connection, LAST_NIGHT)
    if last_night:
        meaning = "When the last nightly run that went through was due"
        timestamp = datetime.fromisoformat(last_night).timestamp()
        gauge("last_nightly_timestamp_seconds", meaning, timestamp)
    return generate_latest(registry)
