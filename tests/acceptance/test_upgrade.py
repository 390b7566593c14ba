"""What release 0.1 stored opens whole. tests/data/release-0.1/README.md says how it was made."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from starlette.testclient import TestClient

from tests.builders import count, invoke, jpeg
from triage.priority import Priority
from worker.client import Client
from worker.db.cases import load_images
from worker.web.app import create_app

RELEASE = Path(__file__).parents[1] / "data" / "release-0.1"
ACTIVE_MODEL = "5c7bc4f3cc24"
WAITING = {"leased", "revised", "waiting"}
TOKEN = {"Authorization": "Bearer bcct_example"}
# A newer release may word these differently, or raise a case. It must keep everything else.
WORKED_OUT_AFRESH = {"rank", "priority", "due_at", "reason", "explanation"}


@pytest.fixture(params=["sqlite", "postgres"])
def before(request, tmp_path, monkeypatch):
    """Restores the release's database and store, migrates, and gives what the release showed."""
    dump = (RELEASE / f"{request.param}.sql").read_text("utf-8")
    if request.param == "postgres":
        url = request.getfixturevalue("empty_postgres")
        with psycopg.connect(url) as connection:
            connection.execute(dump)
    else:
        url = f"sqlite:///{tmp_path}/triage.sqlite"
        with closing(sqlite3.connect(tmp_path / "triage.sqlite")) as connection:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.executescript(dump)
    store = shutil.copytree(RELEASE / "store", tmp_path / "store")
    monkeypatch.setenv("TRIAGE_DATABASE_URL", url)
    monkeypatch.setenv("TRIAGE_IMAGE_STORE", str(store))
    succeed("migrate")
    return json.loads((RELEASE / f"{request.param}.json").read_text())


@pytest.fixture
def upgraded(before):
    with Client() as client:
        yield client


@pytest.fixture
def browser(upgraded):
    return TestClient(create_app(upgraded.service), follow_redirects=False)


def succeed(*arguments):
    result = invoke(*arguments)
    assert result.exit_code == 0, result.output
    return result


def show(case_id):
    return json.loads(succeed("show", case_id, "--format", "json").stdout)


def assert_kept(old, new, where):
    """A newer release may add fields, and may append to a list."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{where}.{key} is gone"
            assert_kept(value, new[key], f"{where}.{key}")
    elif isinstance(old, list):
        assert len(new) >= len(old), f"{where} has lost entries"
        for position, value in enumerate(old):
            assert_kept(value, new[position], f"{where}[{position}]")
    else:
        assert new == old, where


def assert_not_lowered(old):
    new = show(old["case_id"])
    assert new["closed_at"] == old["closed_at"], old["case_id"]
    if old["risk"] is not None:
        assert Priority(new["priority"]).order <= Priority(old["priority"]).order, old["case_id"]
        assert new["due_at"] <= old["due_at"], old["case_id"]


def test_every_case_keeps_its_findings_reviews_and_history(before, upgraded):
    assert count(upgraded, "cases") == len(before["cases"]) == 16
    for old in before["cases"]:
        recorded = {key: value for key, value in old.items() if key not in WORKED_OUT_AFRESH}
        assert_kept(recorded, show(old["case_id"]), old["case_id"])
        assert_not_lowered(old)
    still_open = {old["case_id"] for old in before["cases"] if not old["closed_at"]}
    assert {entry["case_id"] for entry in upgraded.worklist()} == still_open
    assert [case["case_id"] for case in upgraded.second_looks()] == ["missed"]


def test_the_stored_images_and_the_format_1_bundle_are_whole(before):
    checks = succeed("doctor", "--only", "images", "--only", "model", "--only", "device").stdout
    assert ACTIVE_MODEL in checks


def test_the_password_and_token_still_open_every_page_and_report(before, browser):
    csrf = re.search('name="csrf" content="(.+?)"', browser.get("/login").text)[1]
    form = {"name": "ada", "password": "correct horse battery", "csrf": csrf}
    assert browser.post("/login", data=form).status_code == 303
    pages = ["/", "/monitoring", "/cases/nose/images/1/evidence/ovoid_nests"]
    pages += ["/cases/routine/images/1/quantised"]
    for old in before["cases"]:
        case = f"/cases/{old['case_id']}"
        pages += [case, f"{case}/report"]
        for resource in (f"/api{case}", f"/api{case}/report"):
            assert browser.get(resource, headers=TOKEN).status_code == 200, resource
    for page in pages:
        assert browser.get(page).status_code == 200, page
    assert (
        "added portal as intake" in browser.get("/audit", params={"actor": "local:engineer"}).text
    )


def test_the_feed_keeps_its_cursors(before, browser):
    feed = browser.get("/api/feed", params={"limit": 100}, headers=TOKEN).json()
    events = [[event["cursor"], event["case_id"], event["event"]] for event in feed["events"]]
    assert_kept(before["feed"], events, "feed")


def test_waiting_jobs_are_assessed_and_reprocessing_lowers_no_case(before, upgraded):
    assert {old["case_id"] for old in before["cases"] if old["status"] == "waiting"} == WAITING
    succeed("reprocess")
    assert count(upgraded, "jobs") == 0
    for case_id in WAITING:
        case = show(case_id)
        assert (case["status"], case["model_version"]) == ("assessed", ACTIVE_MODEL)
        assert case["assessed_revision"] == case["revision"]
    for old in before["cases"]:
        assert_not_lowered(old)


def test_the_old_manifests_sent_again_change_nothing(before, upgraded):
    def state():
        cases = [show(old["case_id"]) for old in before["cases"]]
        return cases, [count(upgraded, table) for table in ("cases", "images", "jobs", "feed")]

    untouched = state()
    for manifest, referrals in (("first.csv", 14), ("later.csv", 3)):
        summary = succeed("submit", RELEASE / "referrals" / manifest).stderr
        assert f"{referrals} referrals: {referrals} unchanged" in summary
    assert state() == untouched


def test_a_new_image_reopens_a_case_that_the_release_closed(upgraded):
    receipt = upgraded.submit("discharged", jpeg("irregular"))
    assert (receipt.outcome, receipt.revision, receipt.closed) == ("revised", 2, False)
    assert len(show("discharged")["reviews"]) == 2


def resend_with(tmp_path, heading, cells):
    """The first manifest with one more column, which release 0.1 passed over. Returns the cases."""
    folder = shutil.copytree(RELEASE / "referrals", tmp_path / heading)
    header, *rows = (folder / "first.csv").read_text("utf-8").splitlines()
    rows = [f"{row},{cells.get(row.partition(',')[0], '')}" for row in rows]
    (folder / "first.csv").write_text("\n".join([f"{header},{heading}", *rows]), "utf-8")
    succeed("submit", folder / "first.csv")
    return {case_id: show(case_id) for case_id in cells}


def test_a_column_that_the_release_ignored_reopens_only_the_cases_that_it_raises(before, tmp_path):
    ignored = {"Ward": "7", "Observaciones": "pica", "Priority": "Routine", "DOB": "1992-05-21"}
    for heading, cell in ignored.items():
        cases = resend_with(tmp_path, heading, dict.fromkeys(["discharged", "routine"], cell))
        assert cases["discharged"]["closed_at"], heading
    assert cases["routine"]["date_of_birth"] == "1992-05-21"
    case = resend_with(tmp_path, "Urgency", {"discharged": "2WW"})["discharged"]
    assert (case["closed_at"], case["priority"]) == (None, "urgent")


def test_stored_images_get_the_dates_of_the_referrals_that_brought_them(upgraded):
    first, second = upgraded.service.database.read(lambda c: load_images(c, ["revised"]))["revised"]
    case = upgraded.case("revised")
    assert (first.revision, first.sent_at) == (1, case["referred_at"])
    assert (second.revision, second.sent_at) == (2, case["history"][-1]["at"])
