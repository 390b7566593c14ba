import json
import os
import signal
import subprocess
from datetime import datetime, timedelta

import psutil
import pytest

from scripts.servers import find_program
from tests.builders import count, jpeg, wait_until
from worker.client import Attachment, Client, Referral

POISON = """
import os, signal, time
from triage.assessor import Assessor
from worker import tasks
from worker.queue import worker

def prepare(self, data, *arguments, real=Assessor.prepare):
    if data == b"crash":
        os.kill(os.getpid(), signal.SIGSEGV)
    if data == b"hang":
        time.sleep(1000)
    return real(self, data, *arguments)

Assessor.prepare = prepare
tasks._TASK_SECONDS = worker.TIME_SLICE_SECONDS = 1
"""


def drained(client):
    """Wakes a worker, as the scheduler's sweep would but sooner."""

    def check():
        client.service.wake_worker()
        return count(client, "jobs") == 0

    return check


@pytest.mark.parametrize(("poison", "broker"), [("crash", True), ("hang", True), ("hang", False)])
def test_an_image_that_stops_its_worker_goes_to_a_person_and_its_batch_mates_finish(
    service, hospital, monkeypatch, poison, broker
):
    if not broker:
        monkeypatch.delenv("TRIAGE_BROKER_URL")
    images = {"A": jpeg(), "B": poison.encode(), "C": jpeg()}
    list(hospital.submit_many([Referral(i, [Attachment(data)]) for i, data in images.items()]))
    service.start(
        "worker", **service.patched(POISON), TRIAGE_LEASE_SECONDS="1", TRIAGE_BATCH_SECONDS="4"
    )
    wait_until(drained(hospital), 150)
    statuses = {entry["case_id"]: entry["status"] for entry in hospital.worklist()}
    assert statuses == {"A": "assessed", "B": "failed", "C": "assessed"}
    assert hospital.case("B")["priority"] == "unassessed"


def test_a_worker_frozen_past_its_lease_commits_nothing_when_it_wakes(service, hospital, gate):
    gate.submit(16)
    frozen = gate.start_worker(TRIAGE_LEASE_SECONDS="2")
    gate.wait_until_reached()
    os.killpg(frozen.pid, signal.SIGSTOP)
    other = service.start("worker")
    wait_until(drained(hospital))
    gate.open()
    os.killpg(frozen.pid, signal.SIGCONT)
    wait_until(lambda: '"committed": 0' in service.log)
    assert count(hospital, "assessments") == count(hospital, "feed") == 16

    service.kill(other)
    hospital.submit("later", jpeg())
    wait_until(drained(hospital))
    events = [json.loads(line)["event"] for line in service.log.splitlines()]
    assert "batch_assessed" in events


def test_two_schedulers_reprocess_once_and_a_killed_worker_is_replaced(
    service, hospital, gate, other_bundle
):
    gate.open()
    gate.submit(20)
    worker = gate.start_worker(TRIAGE_LEASE_SECONDS="1")
    wait_until(drained(hospital))
    gate.close()
    assert service.run("promote", other_bundle).returncode == 0
    a_minute_ago = f"{datetime.now() - timedelta(minutes=1):%H:%M}"
    for _ in range(2):
        service.start("scheduler", TRIAGE_REPROCESS_AT=a_minute_ago)
    gate.wait_until_reached()
    psutil.Process(worker.pid).children()[0].kill()
    gate.open()
    wait_until(lambda: drained(hospital)() and not count(hospital, "passes"))
    wait_until(lambda: service.log.count("cases_reprioritised") == 2)
    assert {entry["priority"] for entry in hospital.worklist()} == {"urgent"}
    assert (count(hospital, "assessments"), service.log.count("nightly_run_started")) == (40, 1)


def test_doctor_names_what_is_wrong_and_passes_once_it_is_right(service, hospital, redis):
    redis.stop()
    sick = service.run("doctor")
    failed = [line.split()[1] for line in sick.stdout.splitlines() if line.startswith("FAILED")]
    assert (sick.returncode, failed) == (1, ["broker", "workers"])
    assert redis.password not in sick.stdout + sick.stderr
    redis.start()
    service.start("worker")
    wait_until(lambda: count(hospital, "workers"))
    well = service.run("doctor")
    assert (well.returncode, well.stdout.count("ok  ")) == (0, 7), well.stdout


def test_a_backup_restores_the_list_the_images_and_the_queue(service, hospital, postgres, tmp_path):
    def run(name, *arguments):
        subprocess.run([find_program(name), *map(str, arguments)], check=True)

    hospital.submit("A", jpeg("bcc"), site="nose")
    worker = service.start("worker")
    wait_until(drained(hospital))
    service.kill(worker)
    hospital.submit("B", jpeg())
    run("pg_dump", "-Fc", "-f", tmp_path / "dump", hospital.service.settings.database_url)
    run("cp", "-a", tmp_path / "data", tmp_path / "restored")
    run("psql", "-qc", "CREATE DATABASE restored", postgres.url())
    url = postgres.url("restored")
    run("pg_restore", "-d", url, tmp_path / "dump")
    with Client(database_url=url, image_store=tmp_path / "restored") as restored:
        assert restored.worklist() == hospital.worklist()
        service.start(
            "worker", TRIAGE_DATABASE_URL=url, TRIAGE_IMAGE_STORE=str(tmp_path / "restored")
        )
        wait_until(drained(restored))
        assert restored.case("B")["status"] == "assessed"
