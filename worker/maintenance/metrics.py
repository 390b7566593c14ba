"""The whole service's state for Prometheus. It is read from the database, so one target serves."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from prometheus_client import CollectorRegistry, Gauge, generate_latest
from sqlalchemy import Connection

from triage.priority import Priority
from worker.db import key_values, statistics, workers
from worker.db.database import now
from worker.db.worklist import read_second_looks
from worker.maintenance.nightly import LAST_NIGHT

_LATELY = timedelta(minutes=5)


def exposition(connection: Connection) -> bytes:
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, value: float) -> None:
        Gauge(f"triage_{name}", meaning, registry=registry).set(value)

    def gauges(name: str, meaning: str, label: str, values: Mapping[str, float]) -> None:
        family = Gauge(f"triage_{name}", meaning, [label], registry=registry)
        for key, value in values.items():
            family.labels(key).set(value)

    at, queue, backlog = (
        now(connection),
        statistics.queue(connection),
        statistics.backlog(connection),
    )
    waited = (at - (statistics.oldest_waiting(connection) or at)).total_seconds()
    gauge("oldest_waiting_seconds", "How long the oldest referral has waited for a worker", waited)
    gauges("jobs", "Jobs in the queue", "lane", {k: queue[k] for k in ("live", "reprocessing")})
    gauge("retried_jobs", "Jobs in the queue that have met a fault", queue["retried"])
    gauge("unserved_jobs", "Jobs that no live worker can serve", workers.unserved_jobs(connection))
    gauge(
        "live_workers",
        "Worker processes heard from in the last minute",
        len(workers.live_workers(connection)),
    )
    rate = statistics.assessed_lately(connection, _LATELY) / _LATELY.total_seconds()
    gauge("assessments_per_second", "Over the last five minutes", rate)
    for column, meaning in (
        ("open", "Cases on the list"),
        ("overdue", "Cases on the list that are past their time"),
        ("failed", "Cases on the list that could not be assessed"),
    ):
        counts = {str(p): backlog[p][column] if p in backlog else 0 for p in Priority}
        gauges(f"{column}_cases", meaning, "priority", counts)
    gauge(
        "second_looks", "Closed cases that need a second look", len(read_second_looks(connection))
    )
    if night := key_values.get(connection, LAST_NIGHT):
        stamp = datetime.fromisoformat(night).timestamp()
        gauge(
            "last_nightly_timestamp_seconds",
            "When the last nightly run that went through was due",
            stamp,
        )
    return generate_latest(registry)
