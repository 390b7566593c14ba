"""Real servers and processes to time, and the clock."""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import psutil
from sqlalchemy import text

from scripts.servers import Postgres, Redis
from triage.bundle import read_bundle
from triage.images.decoding import decode
from triage.inference.runner import load_runner
from worker.client import Client
from worker.review import decisions

COMMAND = [sys.executable, "-m", "worker"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


def with_settings(**settings):
    return patch.dict(os.environ, settings)


@contextmanager
def hospital(broker=True):
    """A client of a new Postgres and Redis, whose settings every process then inherits."""
    with ExitStack() as stack:
        settings = {"TRIAGE_DATA_DIR": stack.enter_context(tempfile.TemporaryDirectory())}
        servers = {"TRIAGE_DATABASE_URL": Postgres}
        if broker:
            servers["TRIAGE_BROKER_URL"] = Redis
        for name, kind in servers.items():
            server = kind(Path(tempfile.mkdtemp()))
            stack.callback(shutil.rmtree, server.folder)
            server.start()
            stack.callback(server.stop)
            settings[name] = server.url()
        stack.enter_context(with_settings(**settings))
        command("migrate")
        yield stack.enter_context(Client())


@contextmanager
def running(*arguments, program=COMMAND):
    process = psutil.Popen([*program, *map(str, arguments)], **QUIET)
    try:
        yield process
    finally:
        children = process.children(recursive=True)
        for each in (process, *children):
            each.kill()
        process.wait()


def command(*arguments):
    subprocess.run([*COMMAND, *map(str, arguments)], check=True, **QUIET)


def seconds(work, *arguments):
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def p95(times):
    return statistics.quantiles(times, n=20)[-1]


def scalar(client, query):
    return client.service.database.read(lambda connection: connection.scalar(text(query)))


def assess(client, referrals, pause=0.01):
    """Submits the referrals, and returns once the last assessment is committed."""
    list(client.submit_many(referrals))
    started = time.perf_counter()
    live_jobs = "SELECT count(*) FROM jobs WHERE shadow = '' AND lane < 2"
    at_first = scalar(client, live_jobs)
    left = at_first
    while left:
        # Asking takes the worker's cores, so a long queue is left alone for half its expected time.
        elapsed = time.perf_counter() - started
        done = max(1, at_first - left)
        expected = elapsed * min(1, left / done) if left > 64 else 0
        time.sleep(max(pause, expected / 2))
        left = scalar(client, live_jobs)


def network_alone(images, device):
    """The runner that a worker would load, and one picture at its size."""
    bundle = read_bundle()
    pixels = decode(images["dermoscopic"][0], bundle.description.side).pixels
    return load_runner(bundle, device), pixels


def review(client, case_id):
    seen = decisions.AsSeen(case_id, 1)
    decision = decisions.Decision(decisions.Action.CLINIC, decisions.Diagnosis.NEVUS)
    client.service.database.write(lambda c: decisions.decide(c, seen, decision, "ada"))


def peak_gigabytes(process):
    kibibytes = 0
    for each in (process, *process.children()):
        status = Path(f"/proc/{each.pid}/status").read_text()
        kibibytes += int(re.search(r"VmHWM:\s*(\d+)", status)[1])
    return kibibytes * 1024 / 1e9


def row(*cells):
    texts = [f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*names):
    row(*names)
    row(*["---"] * len(names))
