import itertools
import shutil
import threading
from functools import partial

import pytest

from tests.builders import assess, count, execute, findings, give_role, invoke, jpeg
from triage.bundle import read_bundle
from triage.errors import DeviceError
from worker.client import Client
from worker.db import jobs, reprocessing, workers
from worker.queue import batches
from worker.queue.worker import Worker
from worker.storage.bundles import put_bundle

UNTIL_DONE = 600


def test_a_backlog_goes_two_batches_at_a_time_and_a_suspect_case_by_itself(
    client, assessor, monkeypatch
):
    give_role(client, assessor.bundle.version)
    worker = Worker(Client(**dict(client.service.settings) | {"batch_size": 2}).service)
    monkeypatch.setattr(worker.models, "assessor", lambda version: assessor)
    for case_id in ("first", "suspect", *"ABCDEF"):
        client.submit(case_id, [jpeg(), jpeg("bcc")])
    execute(client, "UPDATE jobs SET attempts = 1 WHERE case_id = 'suspect'")
    real_assess, real_lease = batches._assess, jobs.lease_batch
    turned_away = threading.Event()
    a_meets_b = threading.Barrier(2, timeout=60)
    in_hand, seen = set(), set()

    def lease(*arguments, **options):
        leased = real_lease(*arguments, **options)
        if not leased:
            turned_away.set()
        return leased

    def watch(service, assessor, leased):
        case_id = leased[0].case.case_id
        in_hand.add(case_id)
        if case_id == "first":
            # The other thread must ask for the suspect case meanwhile, and be refused it.
            assert turned_away.wait(60)
        if case_id in ("A", "B"):
            a_meets_b.wait()
        seen.add(frozenset(in_hand))
        if case_id in ("A", "B"):
            a_meets_b.wait()
        in_hand.remove(case_id)
        return real_assess(service, assessor, leased)

    monkeypatch.setattr(jobs, "lease_batch", lease)
    monkeypatch.setattr(batches, "_assess", watch)
    with worker.service:
        worker.work(UNTIL_DONE)
    assert count(client, "assessments") == 8
    assert {"A", "B"} in seen
    assert [cases for cases in seen if "suspect" in cases] == [{"suspect"}]


def test_the_first_model_stays_active_until_a_promotion(client, other_bundle):
    url, other = client.service.settings.database_url, read_bundle(other_bundle).version
    with Client(database_url=url, model=other_bundle) as first:
        Worker(first.service).warm_up()
    shutil.rmtree(other_bundle)

    upgraded = Worker(client.service)
    for case_id, version in (("A", other), ("B", read_bundle().version)):
        client.submit(case_id, jpeg())
        if case_id == "B":
            assert invoke("promote", TRIAGE_DATABASE_URL=url).exit_code == 0
        upgraded.step()
        assert client.case(case_id)["model_version"] == version


def test_jobs_for_a_model_that_no_worker_can_load_are_counted(client):
    give_role(client, "lost")
    client.submit("A", jpeg())
    assert client.service.database.read(workers.unserved_jobs) == 1
    for cannot_run, unserved in ((["lost"], 1), (["another"], 0)):
        client.service.database.write(
            partial(workers.report_alive, name="w", cannot_run=cannot_run)
        )
        assert client.service.database.read(workers.unserved_jobs) == unserved


def test_a_fault_in_one_thread_lets_the_other_commit_and_blames_no_case(
    client, assessor, monkeypatch
):
    give_role(client, assessor.bundle.version)
    run, calls = assessor.run, itertools.count()
    monkeypatch.setattr(assessor, "run", lambda images: 1 / (next(calls) - 2) and run(images))
    for case_id in "ABCDEFGH":
        client.submit(case_id, jpeg())
    with Client(**dict(client.service.settings) | {"batch_size": 1}) as own:
        worker = Worker(own.service)
        monkeypatch.setattr(worker.models, "assessor", lambda version: assessor)
        with pytest.raises(DeviceError):
            worker.work(UNTIL_DONE)
    assert count(client, "assessments") == next(calls) - 1
    assert count(client, "jobs WHERE lease_token IS NOT NULL OR attempts > 0") == 0


def test_a_shadow_that_cannot_be_loaded_does_not_hold_up_reprocessing(
    client, assessor, other_bundle, monkeypatch
):
    def load(bundle, device):
        if bundle.version != assessor.bundle.version:
            raise RuntimeError("CUDA out of memory")
        return assessor

    for case_id in "ABCDEF":
        client.submit(case_id, jpeg())
    assess(client, **dict.fromkeys("ABCDEF", findings()))
    put_bundle(client.service.store, shadow := read_bundle(other_bundle))
    give_role(client, assessor.bundle.version)
    give_role(client, shadow.version, "shadow")
    monkeypatch.setattr("triage.assessor.Assessor", load)
    for name in ("PAGE", "_MOST_QUEUED"):
        monkeypatch.setattr(reprocessing, name, 2)
    client.service.database.write(partial(reprocessing.start, selection=reprocessing.Selection()))
    worker = Worker(client.service)
    with pytest.raises(DeviceError, match="out of memory"):
        worker.work(UNTIL_DONE)
    worker.work(UNTIL_DONE)
    assert {entry["model_version"] for entry in client.worklist()} == {assessor.bundle.version}
