import json
import shutil
from datetime import timedelta
from functools import partial

import pytest

from tests.builders import claim, jpeg
from triage.bundle import DESCRIPTION, SHIPPED, read_bundle
from worker import batches
from worker.active_model import ActiveModel, promote
from worker.client import Client
from worker.store import models


@pytest.fixture
def drain(client, assessor, monkeypatch):
    client.database.write(partial(models.activate, version=assessor.bundle.version))
    monkeypatch.setattr(batches, "_AFTER_A_CRASH", timedelta(0))

    def drain():
        while batches.assess_batch(client, assessor):
            pass
        return {entry["case_id"]: entry["status"] for entry in client.worklist()}

    return drain


def test_an_unreadable_image_is_recorded_and_its_batch_mates_are_unaffected(client, drain):
    client.submit("good", jpeg())
    client.submit("cut", jpeg()[:3000])
    client.submit("half", [b"%PDF-1.7", jpeg()])
    client.submit("none", [])
    assert drain() == {"good": "assessed", "cut": "failed", "half": "assessed", "none": "failed"}
    assert client.case("cut")["images"][0]["problem"] == "the file is damaged or incomplete"
    assert "was left out: it is not a JPEG" in client.case("half")["explanation"]


def test_an_image_that_keeps_breaking_the_batch_goes_to_a_person(
    client, assessor, drain, monkeypatch, caplog
):
    prepare = assessor.prepare

    def choke_on_poison(data, modality):
        if data == b"poison":
            raise RuntimeError("PATIENT DATA")
        return prepare(data, modality)

    monkeypatch.setattr(assessor, "prepare", choke_on_poison)
    for case_id, data in {"A": jpeg(), "B": b"poison", "C": jpeg()}.items():
        client.submit(case_id, data)
    assert drain() == {"A": "assessed", "B": "failed", "C": "assessed"}
    assert client.worklist()[0]["priority"] in ("urgent", "unassessed")
    assert "a person must read it" in client.case("B")["explanation"]
    assert "RuntimeError" in caplog.text
    assert "PATIENT" not in caplog.text


def test_a_store_that_is_away_never_marks_an_image_as_bad(client, assessor, drain, monkeypatch):
    monkeypatch.setattr(batches, "_AFTER_A_STORAGE_FAULT", timedelta(0))
    client.submit("A", jpeg())
    away = (client.files.folder / "images").rename(client.files.folder / "away")
    for _ in range(2 * batches.MAX_ATTEMPTS):
        batches.assess_batch(client, assessor)
    assert "cannot read its images" in client.case("A")["explanation"]
    away.rename(client.files.folder / "images")
    assert (drain(), client.case("A")["problems"]) == ({"A": "assessed"}, {})


def test_an_interrupt_hands_the_batch_straight_back(client, assessor, monkeypatch):
    def interrupt(cases):
        raise KeyboardInterrupt

    monkeypatch.setattr(assessor, "assess", interrupt)
    client.submit("A", jpeg())
    with pytest.raises(KeyboardInterrupt):
        batches.assess_batch(client, assessor)
    assert [job.attempts for job in claim(client)] == [1]


def test_the_first_model_stays_active_until_a_promotion(client, tmp_path):
    other = shutil.copytree(SHIPPED, tmp_path / "other")
    description = json.loads((other / DESCRIPTION).read_text())
    (other / DESCRIPTION).write_text(json.dumps(description | {"side": 128}))
    version = read_bundle(other).version
    with Client(database_url=client.settings.database_url, model=other) as first:
        assert ActiveModel(first).assessor().bundle.version == version
    shutil.rmtree(other)

    upgraded = ActiveModel(client)
    assert upgraded.assessor().bundle.version == version
    promote(client, read_bundle())
    assert upgraded.assessor().bundle.version == read_bundle().version
