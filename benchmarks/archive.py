"""Pages, routes and the worker as the archive grows to a million cases, 10,000 of them open."""

import random
import re
import time
from contextlib import contextmanager, suppress
from statistics import median

import httpx
from sqlalchemy import text

from benchmarks.harness import (
    assess,
    command,
    heading,
    hospital,
    network_alone,
    p95,
    peak_gigabytes,
    review,
    row,
    running,
    seconds,
)
from benchmarks.workloads import referrals
from scripts.servers import free_port
from worker.accounts import issue_token
from worker.db import accounts, tables

SIZES = (100_000, 1_000_000)
_TEMPLATES = 20
_IS_OPEN = "n % 100 = 0"
# The SQL for the columns in which copy number n differs from its template.
_DIFFERENT = {
    "case_id": "'C' || n",
    "patient_id": "'P' || n / 3",
    "closed_at": f"CASE WHEN NOT {_IS_OPEN} THEN now() - n * interval '1 minute' END",
    "danger": "random()",
    "due_at": "now() + (random() * 9 - 1) * interval '1 day'",
    "review_id": f"CASE WHEN NOT {_IS_OPEN} THEN n + 1000 END",
    "at": "now() - n * interval '1 minute'",
    "assessed_at": "now() - n * interval '1 minute'",
}


def run(images):
    with hospital() as client:
        originals = referrals(images, ["dermoscopic", "clinical"], _TEMPLATES)
        with running("worker"):
            assess(client, originals)
        for referral in originals:
            review(client, referral.case_id)
        for first, last in zip((0, *SIZES), SIZES, strict=False):
            _grow(client, first, last)
            heading(f"{last:,} cases, {last // 100:,} open", "A worker")
            _worker(client, images)
            print()
        heading(f"{SIZES[-1]:,} cases", "Seconds, p95")
        _pages(client, images)
        _commands()


def _grow(client, first, last):
    """Copies of the first cases, the open ones scattered. Closed ones keep no findings."""
    for table in (tables.cases, tables.images, tables.assessments, tables.events, tables.reviews):
        values = {c.name: _DIFFERENT.get(c.name, f'own."{c.name}"') for c in table.c}
        values = {name: value for name, value in values.items() if name not in ("arrival", "id")}
        only = ""
        if table is tables.assessments:
            values["findings"] = f"CASE WHEN {_IS_OPEN} THEN own.findings ELSE '{{}}' END"
        if table is tables.reviews:
            values["id"] = "n + 1000"
            only = f"WHERE NOT {_IS_OPEN}"
        names = ", ".join(f'"{name}"' for name in values)
        copy = f"""
            INSERT INTO {table.name} ({names})
            WITH own AS MATERIALIZED (
                SELECT t.*, c.arrival AS template FROM {table.name} t JOIN cases c USING (case_id)
                WHERE c.arrival <= {_TEMPLATES}
            )
            SELECT {", ".join(values.values())} FROM generate_series({first + 1}, {last}) n
            JOIN own ON own.template = 1 + n / 100 % {_TEMPLATES} {only} ORDER BY n
        """
        # The copies' foreign keys hold by construction, and checking them would take minutes.
        unchecked = f"SET LOCAL session_replication_role = replica; {copy}"
        client.service.database.write(lambda c, statement=unchecked: c.execute(text(statement)))
    with client.service.database.reading() as connection:
        connection.execution_options(isolation_level="AUTOCOMMIT")
        for statement in ("ANALYZE", "CHECKPOINT"):
            connection.execute(text(statement))


def _worker(client, images):
    """It takes turns with the network alone, so that a drift in the machine's speed cancels."""
    network, pixels = network_alone(images, client.service.settings.device)
    with running("worker") as worker:
        assess(client, referrals(images, ["dermoscopic"], 32))
        ratios = [
            seconds(assess, client, referrals(images, ["dermoscopic"], 200))
            / seconds(network, [pixels] * 200)
            for _ in range(5)
        ]
        row("Time for a case, over the network's alone", median(ratios))
        row("Peak memory, GB", peak_gigabytes(worker))


@contextmanager
def _served(client):
    database = client.service.database
    database.write(lambda c: accounts.add(c, "ada", "admin", None))
    token = database.write(lambda c: issue_token(c, "ada"))
    headers = {"Authorization": f"Bearer {token}"}
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        running("serve", "--port", port),
        httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as http,
    ):
        while "X-CSRF-Token" not in http.headers:
            with suppress(httpx.TransportError):
                page = http.get("/").text
                http.headers["X-CSRF-Token"] = re.search('"csrf" content="(.+?)"', page)[1]
            time.sleep(0.2)
        yield http


def _pages(client, images):
    unused = iter(random.Random(0).sample(range(1, SIZES[-1] // 100), 2000))
    with _served(client) as http:

        def timed(method, path, repeats=20, **options):
            def request():
                case_id = f"C{100 * next(unused)}"
                answer = http.request(method, path.replace("ID", case_id), **options)
                assert answer.status_code < 400, path

            request()
            row(f"`{method} {path}`", p95([seconds(request) for _ in range(repeats)]))

        timed("GET", "/", 100)
        timed("GET", "/cases/ID", 100)
        for path in (
            "?page=100",
            "?search=melanoma+back",
            "?view=closed",
            "?view=closed&search=ID",
        ):
            timed("GET", f"/{path}")
        timed("GET", "/cases/ID/report")
        for path in ("", "/thumbnail", "/quantised"):
            timed("GET", f"/cases/ID/images/1{path}")
        for path in ("/api/worklist", "/api/cases/ID", "/api/cases/ID/report", "/api/feed"):
            timed("GET", path)
        for path in ("/monitoring", "/audit", "/metrics", "/login", "/healthz"):
            timed("GET", path, 5)
        timed("POST", "/next")
        for path in ("claim", "skip"):
            timed("POST", f"/cases/ID/{path}")
        timed("POST", "/cases/ID/histology", data={"histology": "nevus"})
        timed("POST", "/cases/ID/decision", data={"revision": 1, "action": "clinic"})
        timed("POST", "/api/cases/ID/close")
        timed(
            "POST", "/api/cases", data={"case_id": "new"}, files={"image": images["dermoscopic"][0]}
        )


def _commands():
    for line in ("worklist", "worklist --limit 20", "show C100", "models", "reprocess --dry-run"):
        row(f"`{line}` (one run)", seconds(command, *line.split()))
