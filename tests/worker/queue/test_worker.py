import itertools
import shutil
import time
from functools import partial

import pytest

from tests.builders import assess, count, execute, findings, give_role, invoke, jpeg
from triage.bundle import read_bundle
from triage.errors import DeviceError
from worker.client import Client
from worker.db import reprocessing, workers
from worker.queue import batches
from worker.queue.worker import Worker
from worker.storage.bundles import put_bundle


def test_a_backlog_goes_two_batches_at_a_time_and_a_suspect_case_by_itself(
    client, assessor, monkeypatch
):
    give_role(client, assessor.bundle.version)
    worker = Worker(Client(**dict(client.service.settings) | {"batch_size": 2}).service)
    monkeypatch.setattr(worker.models, "assessor", lambda version: assessor)
    for case_id in ("first", "suspect", *"ABCDEF"):
        client.submit(case_id, [jpeg(), jpeg("bcc")])
    execute(client, "UPDATE jobs SET attempts = 1 WHERE case_id = 'suspect'")
    assess, in_hand, seen = batches._assess, set(), set()

    def watch(client, assessor, leased):
        in_hand.add(case_id := leased[0].case.case_id)
        time.sleep(0.1)
        seen.add(frozenset(in_hand))
        in_hand.remove(case_id)
        return assess(client, assessor, leased)

    monkeypatch.setattr(batches, "_assess", watch)
    with worker.service:
        while worker.work():
            pass
    assert count(client, "assessments") == 8
    assert max(map(len, seen)) == 2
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
        monkeypatch.setattr(
            (worker := Worker(own.service)).models, "assessor", lambda version: assessor
        )
        with pytest.raises(DeviceError):
            worker.work()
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
        worker.work()
    while worker.work():
        pass
    assert {entry["model_version"] for entry in client.worklist()} == {assessor.bundle.version}
