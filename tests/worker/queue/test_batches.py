import struct
from datetime import timedelta
from pathlib import Path

import pytest

from tests.builders import count, give_role, jpeg, lease_jobs
from triage.errors import DeviceError
from worker import logs
from worker.cases import LOST_FILE
from worker.errors import DatabaseError
from worker.queue import batches


@pytest.fixture
def drain(client, assessor, monkeypatch):
    give_role(client, assessor.bundle.version)
    monkeypatch.setattr(batches, "_FIRST_BACKOFF", timedelta(0))

    def drain():
        while batches.assess_batch(client.service, assessor):
            pass
        return {entry["case_id"]: entry["status"] for entry in client.worklist()}

    return drain


def test_an_unreadable_image_is_recorded_and_its_batch_mates_are_unaffected(client, drain):
    client.submit("good", jpeg())
    client.submit("cut", jpeg()[:3000])
    client.submit("half", [b"a letter", jpeg()])
    client.submit("none", [])
    assert drain() == {"good": "assessed", "cut": "failed", "half": "assessed", "none": "failed"}
    assert client.case("cut")["images"][0]["problem"] == "the file is damaged or incomplete"
    assert "was left out: it is not a JPEG" in client.case("half")["explanation"]


def test_an_image_that_keeps_breaking_the_batch_goes_to_a_person(
    client, assessor, drain, monkeypatch, caplog
):
    prepare = assessor.prepare

    def choke_on_poison(data, *more):
        if data == b"poison":
            raise RuntimeError("PATIENT DATA")
        return prepare(data, *more)

    monkeypatch.setattr(assessor, "prepare", choke_on_poison)
    for case_id, data in {"A": jpeg(), "B": b"poison", "C": jpeg()}.items():
        client.submit(case_id, data)
    assert drain() == {"A": "assessed", "B": "failed", "C": "assessed"}
    assert client.worklist()[0]["priority"] in ("urgent", "unassessed")
    assert "a person must read it" in client.case("B")["explanation"]
    logged = "".join(map(logs._JsonFormatter().format, caplog.records))
    assert "RuntimeError" in logged
    assert "PATIENT" not in logged


def test_a_store_that_is_away_never_marks_an_image_as_bad(client, assessor, drain, tmp_path):
    client.submit("A", jpeg())
    away = (tmp_path / "data" / "images").rename(tmp_path / "data" / "away")
    for _ in range(2 * batches.MAX_ATTEMPTS):
        batches.assess_batch(client.service, assessor)
    assert "cannot read its images" in client.case("A")["explanation"]
    away.rename(tmp_path / "data" / "images")
    assert (drain(), client.case("A")["problems"]) == ({"A": "assessed"}, {})


@pytest.mark.parametrize(("ending", "attempts"), [(KeyboardInterrupt, 0), (SystemExit, 1)])
def test_an_interrupt_hands_the_batch_back_but_a_time_limit_counts(
    client, assessor, drain, monkeypatch, ending, attempts
):
    def interrupt(*cases):
        raise ending

    monkeypatch.setattr(assessor, "assess", interrupt)
    client.submit("A", jpeg())
    with pytest.raises(ending):
        batches.assess_batch(client.service, assessor)
    assert count(client, f"jobs WHERE attempts = {attempts}") == 1
    assert len(lease_jobs(client)) == 1 - attempts


def test_a_device_that_fails_blames_no_image(client, assessor, drain, monkeypatch):
    def no_room(images):
        raise MemoryError

    client.submit("A", jpeg())
    with monkeypatch.context() as broken:
        broken.setattr(assessor, "run", no_room)
        for _ in range(2 * batches.MAX_ATTEMPTS):
            with pytest.raises(DeviceError):
                batches.assess_batch(client.service, assessor)
    assert "cannot run the model" in client.case("A")["explanation"]
    assert drain() == {"A": "assessed"}


def test_the_wait_after_a_passing_fault_doubles_up_to_a_minute():
    waits = [batches._backoff(failures).total_seconds() for failures in (0, 1, 2, 6, 10**6)]
    assert waits == [1, 2, 4, 60, 60]


def test_results_outlast_a_short_loss_of_the_database(client, drain, monkeypatch):
    record, calls = batches.record_assessments, []

    def lose_the_first(*arguments, **options):
        calls.append(1)
        if len(calls) == 1:
            raise DatabaseError("the server is restarting")
        return record(*arguments, **options)

    monkeypatch.setattr(batches, "record_assessments", lose_the_first)
    client.submit("A", jpeg())
    assert (drain(), len(calls)) == ({"A": "assessed"}, 2)


@pytest.mark.parametrize("harm", [Path.unlink, lambda file: file.write_bytes(b"rot")])
def test_a_lost_file_does_not_hold_up_a_good_one_and_counts_once_it_is_sent_again(
    client, drain, tmp_path, harm
):
    client.submit("A", jpeg())
    (stored,) = (tmp_path / "data" / "images").glob("*/*")
    harm(stored)
    client.submit("A", jpeg(seed=1))
    assert drain() == {"A": "assessed"}
    case = client.case("A")
    assert [image["problem"] for image in case["images"]] == [LOST_FILE, None]
    assert case["priority"] != "routine"

    assert client.submit("A", jpeg()).outcome == "revised"
    drain()
    assert [image["problem"] for image in client.case("A")["images"]] == [None, None]


def test_a_case_of_huge_pictures_has_a_budget_and_its_small_one_still_counts(
    client, assessor, drain, monkeypatch
):
    def claiming_120_megapixels(data):
        start = data.index(b"\xff\xc0") + 5
        return data[:start] + struct.pack(">HH", 10_000, 12_000) + data[start + 4 :]

    decoded = []
    prepare = assessor.prepare
    monkeypatch.setattr(assessor, "prepare", lambda d, *more: decoded.append(d) or prepare(jpeg()))
    huge = [claiming_120_megapixels(jpeg()) + bytes([n]) for n in range(31)]
    client.submit("A", [*huge, jpeg()])
    assert drain() == {"A": "assessed"}
    assert decoded == [*huge[:4], jpeg()]
    assert "over 500 megapixels" in client.case("A")["images"][4]["problem"]
