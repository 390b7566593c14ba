import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.builders import count, jpeg, wait_until
from worker.client import Attachment, Client, Referral

GATE = """
import os, time
from triage.assessor import Assessor

def prepare(self, data, *arguments, real=Assessor.prepare):
    while data.endswith(b"gated") and not os.path.exists("gate-is-open"):
        time.sleep(0.02)
    return real(self, data, *arguments)

Assessor.prepare = prepare
"""


class Deployment:
    """Runs the command as a user would, in processes of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []

    def run(self, *arguments):
        return subprocess.run(
            [sys.executable, "-m", "worker", *map(str, arguments)],
            capture_output=True,
            text=True,
            timeout=200,
            cwd=self.folder,
        )

    def start(self, *command, **env):
        with (self.folder / "service.log").open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "worker", *map(str, command)],
                env=os.environ
                | {
                    "TRIAGE_REPROCESS_AT": "never",
                    "TRIAGE_PROCESSES": "1",
                    "TRIAGE_BATCH_SIZE": "16",
                }
                | env,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                start_new_session=True,
            )
        self.processes.append(process)
        return process

    def patched(self, source):
        """Environment variables under which a process runs `source` before it starts."""
        (self.folder / "sitecustomize.py").write_text(source)
        folders = [str(self.folder), os.environ.get("PYTHONPATH")]
        return {"PYTHONPATH": os.pathsep.join(filter(None, folders))}

    def kill(self, process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    @property
    def log(self):
        return (self.folder / "service.log").read_text()


@pytest.fixture
def service(tmp_path):
    service = Deployment(tmp_path)
    yield service
    for process in service.processes:
        service.kill(process)
    if service.processes:
        print(service.log)


@pytest.fixture
def hospital(postgres_url, redis, monkeypatch):
    """A client of Postgres and Redis, whose settings every process then inherits."""
    monkeypatch.setenv("TRIAGE_DATABASE_URL", postgres_url)
    monkeypatch.setenv("TRIAGE_BROKER_URL", redis.url())
    with Client() as client:
        yield client


class Gate:
    """Holds a worker in the middle of a batch until the test lets it go, so that nothing races."""

    def __init__(self, service, client):
        self.service = service
        self.client = client

    def submit(self, number, ungated=0):
        """A worker passes the first `ungated` cases, and stops at any of the others."""
        images = [jpeg() if n < ungated else jpeg() + b"gated" for n in range(number)]
        referrals = [Referral(str(n), [Attachment(image)]) for n, image in enumerate(images)]
        list(self.client.submit_many(referrals))

    def start_worker(self, **settings):
        return self.service.start("worker", **self.service.patched(GATE), **settings)

    def wait_until_reached(self):
        wait_until(lambda: count(self.client, "jobs WHERE lease_token IS NOT NULL"))

    def open(self):
        (self.service.folder / "gate-is-open").touch()

    def close(self):
        (self.service.folder / "gate-is-open").unlink()


@pytest.fixture
def gate(service, hospital):
    return Gate(service, hospital)
