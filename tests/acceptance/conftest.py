import os
import signal
import subprocess
import sys
from contextlib import suppress

import pytest

from worker.client import Client


class Service:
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

    def kill(self, process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    @property
    def log(self):
        return (self.folder / "service.log").read_text()


@pytest.fixture
def service(tmp_path):
    service = Service(tmp_path)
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
