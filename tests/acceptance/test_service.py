import csv
import json

import psutil
import pytest
from redis import Redis

from tests.builders import count, jpeg, wait_until
from triage.diagnoses import Risk
from worker.broker import QUEUE
from worker.client import Client
from worker.intake.examples import write_examples


def all_done(client):
    return lambda: count(client, "jobs") == 0


def test_a_worker_on_redis_and_postgres_gives_the_embedded_list(service, hospital, redis, tmp_path):
    worker = service.start("worker")
    result = service.run("run", write_examples(tmp_path), "--format", "json")
    assert result.returncode == 0, result.stderr
    embedded = json.loads(service.run("run", "--examples", "--format", "json").stdout)
    for served, alone in zip(json.loads(result.stdout), embedded, strict=True):
        for image in (*served["images"], *alone["images"]):
            del image["sent_at"]
        for name in ("case_id", "status", "priority", "bcc_rule", "images", "model_version"):
            assert served[name] == alone[name]
        assert served["risk"] == pytest.approx(alone["risk"], abs=1e-4)

    family = [psutil.Process(worker.pid), *psutil.Process(worker.pid).children(recursive=True)]
    assert sum(process.memory_info().rss for process in family) < 2e9
    worker.terminate()
    assert worker.wait(60) == 0
    assert "batch_assessed" in service.log
    assert "DRAWN" not in service.log
    assert redis.password not in service.log


def test_cases_submitted_while_redis_is_down_are_assessed_when_it_is_back(
    service, hospital, gate, redis, tmp_path
):
    gate.start_worker()
    service.start("scheduler")
    gate.submit(16)
    gate.wait_until_reached()
    redis.stop()
    gate.open()
    wait_until(all_done(hospital))
    result = service.run("submit", write_examples(tmp_path))
    assert result.returncode == 0, result.stderr
    assert count(hospital, "worklist WHERE status = 'waiting'") == 7
    redis.start()
    wait_until(all_done(hospital))
    assert count(hospital, "assessments") == len(hospital.worklist()) == 16 + 7
    assert redis.password not in service.log + result.stderr


def test_a_killed_workers_batch_is_assessed_once_by_another(service, hospital, gate):
    gate.submit(20)
    doomed = gate.start_worker(TRIAGE_LEASE_SECONDS="1")
    gate.wait_until_reached()
    service.kill(doomed)
    assert count(hospital, "jobs") == 20
    service.start("worker")
    service.start("scheduler")
    wait_until(all_done(hospital))
    assert (
        count(hospital, "assessments") == count(hospital, "worklist WHERE risk IS NOT NULL") == 20
    )


def test_a_worker_of_several_processes_shares_out_a_backlog(service, hospital, gate):
    worker = gate.start_worker(TRIAGE_PROCESSES="2", TRIAGE_BATCH_SIZE="2")
    wait_until(lambda: count(hospital, "workers") == 2)
    gate.submit(30, ungated=2)
    # A process holds at most two batches of two, so more than four leased jobs take both.
    wait_until(lambda: count(hospital, "jobs WHERE lease_token IS NOT NULL") > 4)
    gate.open()
    wait_until(all_done(hospital))
    worker.terminate()
    assert (worker.wait(60), count(hospital, "assessments")) == (0, 30)
    assert service.log.count("model_loaded") == 2


def test_sigterm_finishes_the_batch_in_hand(service, hospital, gate):
    gate.submit(16)
    worker = gate.start_worker()
    gate.wait_until_reached()
    worker.terminate()
    wait_until(lambda: "Warm shutdown" in service.log)
    gate.open()
    assert (worker.wait(60), count(hospital, "assessments")) == (0, 16)


def test_a_message_says_nothing_about_the_case_and_messages_do_not_pile_up(hospital, redis):
    for case_id in ("SECRET", "ANOTHER"):
        hospital.submit(case_id, jpeg(), patient_id="SECRET")
    with Redis.from_url(redis.url()) as broker:
        (message,) = broker.lrange(QUEUE, 0, -1)
    headers = json.loads(message)["headers"]
    assert (headers["argsrepr"], headers["kwargsrepr"]) == ("()", "{}")


def test_run_with_no_worker_lists_the_cases_as_waiting(service, hospital, tmp_path):
    result = service.run("run", write_examples(tmp_path), "--patience", "0.2", "--format", "json")
    assert {entry["status"] for entry in json.loads(result.stdout)} == {"waiting"}
    assert "7 cases not assessed yet" in result.stderr


def test_a_worker_told_to_use_a_missing_gpu_stops_with_one_line(service, hospital, monkeypatch):
    monkeypatch.setenv("TRIAGE_DEVICE", "cuda:99")
    result = service.run("worker")
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert "no CUDA device" in result.stderr


def test_a_worker_with_no_servers_polls_sqlite(service):
    worker = service.start("worker")
    with Client() as client:
        client.submit("A", jpeg())
        wait_until(all_done(client))
        assert client.case("A")["status"] == "assessed"
    worker.terminate()
    assert worker.wait(60) == 0


def test_real_referrals_come_out_with_their_cancers_on_top(service, hospital, shared_data):
    service.start("worker")
    result = service.run("run", shared_data / "referrals" / "referrals.csv", "--format", "json")
    with (shared_data / "referrals" / "truth.csv").open() as file:
        truth = {row["case_id"]: row["diagnosis"] for row in csv.DictReader(file)}
    entries = json.loads(result.stdout)
    assert {e["case_id"] for e in entries if e["status"] == "assessed"} == set(truth)
    cancers = [e["priority"] for e in entries if truth[e["case_id"]] in Risk.MALIGNANT.diagnoses]
    assert "routine" not in cancers
    melanomas = [entry["priority"] for entry in entries if truth[entry["case_id"]] == "melanoma"]
    assert set(melanomas) == {"urgent"}
    assert sum(entry["priority"] == "routine" for entry in entries) >= 3
