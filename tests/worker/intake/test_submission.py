import io
import os
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from tests.builders import assess, findings, lease_jobs, listed
from worker.client import Attachment, ConflictError, Referral
from worker.db.feed import read_feed
from worker.errors import ReferralError, StorageError, UnknownCaseError
from worker.intake.paths import read_paths


def submit_file(client, path, data):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    (receipt,) = client.submit_many(list(read_paths([path], path.parent)))
    return receipt


def test_a_new_case_is_listed_at_once_as_waiting(client):
    receipt = client.submit("A", Attachment(b"one", "Dermoscopy"), age=70, site="back")
    (entry,) = client.worklist()
    assert (receipt.outcome, entry["status"], entry["priority"]) == ("new", "waiting", "unassessed")
    assert entry["due_at"] - entry["referred_at"] == timedelta(days=3)
    assert (entry["risk"], entry["patterns"], entry["bcc_rule"]) == (None, None, None)
    assert entry["images"][0]["modality"] == "dermoscopic"
    assert client.service.store.get_image(lease_jobs(client)[0].case.images[0].digest) == b"one"


def test_the_same_submission_again_changes_nothing(client, tmp_path):
    def submit():
        return client.submit("A", [b"1", tmp_path / "gone.jpg"], age="old", referred_at="never")

    submit()
    assess(client, A=findings())
    client.close_case("A")
    before = client.case("A")
    assert (submit().outcome, submit().closed) == ("unchanged", True)
    assert (client.case("A"), lease_jobs(client)) == (before, [])


@pytest.mark.parametrize("news", [{"images": b"two"}, {"images": b"one", "note": "bleeds"}])
def test_news_makes_a_revision_keeps_the_referral_time_and_reopens(client, news):
    referred_at = datetime.now(UTC) - timedelta(days=1)
    client.submit("A", b"one", age=70, referred_at=referred_at)
    client.close_case("A", "read elsewhere")
    assert client.submit("A", **news, referred_at=datetime.now(UTC)).outcome == "revised"
    case = client.case("A")
    assert (case["rank"], case["revision"], case["age"]) == (1, 2, 70)
    assert case["referred_at"] == referred_at < case["referred_again_at"]
    assert [event["event"] for event in case["history"]] == ["referred", "closed", "reopened"]
    assert [job.case.revision for job in lease_jobs(client)] == [2]


def test_a_referral_that_reopens_a_case_is_on_the_feed_without_its_details(client):
    client.submit("A", b"one")
    client.submit("A", b"two")
    client.close_case("A")
    for _ in range(2):
        client.submit("A", b"three", patient_id="P1")
    page = client.service.database.write(lambda connection: read_feed(connection, 0, 10, None))
    assert [event["event"] for event in page["events"]] == ["closed", "reopened"]
    assert page["events"][1]["detail"] == {"revision": 3}


@pytest.mark.parametrize(
    ("answer", "priority"), [("Sí", "soon"), ("x", "soon"), ("\u2713", "soon"), ("no", "routine")]
)
def test_a_yes_in_an_unknown_column_says_what_its_heading_does(client, answer, priority):
    other_fields = {"sospecha_de_melanoma": answer, "consent": "yes"}
    list(client.submit_many([Referral("A", [Attachment(b"one")], other_fields=other_fields)]))
    assess(client, A=findings())
    assert client.case("A")["priority"] == priority


def test_urgency_applies_at_intake_and_is_not_taken_back(client):
    client.submit("A", b"one")
    assess(client, A=findings())
    client.submit("A", [], referrer_urgent=True)
    assert client.case("A")["priority"] == "urgent"
    assert client.submit("A", [], referrer_urgent=False).outcome == "unchanged"


def test_another_patient_is_a_conflict_and_never_a_merge(client):
    client.submit("A", b"one", patient_id="P")
    before = client.case("A")
    with pytest.raises(ConflictError):
        client.submit("A", b"two", patient_id="Q", referrer_urgent=True)
    assert client.case("A") == before


def test_a_refusal_does_not_affect_the_referrals_around_it(client):
    ids_and_patients = [("A", "P"), ("A", "Q"), (" ", ""), ("x\0y", ""), ("B" * 999, ""), ("C", "")]
    referrals = [Referral(i, [], [{"patient_id": patient}]) for i, patient in ids_and_patients]
    refused = [isinstance(answer, ReferralError) for answer in client.submit_many(referrals)]
    assert (refused, listed(client)) == ([False, True, True, True, True, False], ["A", "C"])


def test_every_cameras_img_0001_is_a_case_of_its_own(client, tmp_path):
    first = submit_file(client, tmp_path / "IMG_0001.jpg", b"one")
    second = submit_file(client, tmp_path / "IMG_0001.jpg", b"two")
    again = submit_file(client, tmp_path / "copy" / "IMG_0001.jpg", b"two")
    assert (first.case_id, second.outcome, again.outcome) == ("IMG_0001", "new", "unchanged")
    assert listed(client) == ["IMG_0001", second.case_id]


def test_a_file_that_cannot_be_had_is_a_problem_on_a_listed_case(client, tmp_path):
    with (tmp_path / "huge.jpg").open("wb") as huge:
        huge.truncate(100_000_001)
    os.mkfifo(tmp_path / "pipe.jpg")
    client.submit("A", [tmp_path / name for name in ("gone.jpg", "huge.jpg", "pipe.jpg")])
    explanation = client.case("A")["explanation"]
    assert all(cause in explanation for cause in ("not found", "over the limit", "not a file"))


def test_a_missing_file_that_turns_up_takes_its_place_and_stays(client, tmp_path):
    client.submit("A", late := tmp_path / "late.jpg")
    late.write_bytes(b"one")
    assert client.submit("A", late).outcome == "revised"
    late.unlink()
    assert client.submit("A", late).outcome == "unchanged"
    assert [image["problem"] for image in client.case("A")["images"]] == [None]


def test_a_corrected_field_clears_its_problem(client):
    client.submit("A", b"one", age="old")
    client.submit("A", b"one", age=80)
    assert client.case("A")["problems"] == {}


def test_images_past_the_limit_are_reported_and_repeats_change_nothing(client):
    images = [bytes([number]) for number in range(40)]
    assert "More than 32" in client.submit("A", images).problems[0]
    assert client.submit("A", images).outcome == "unchanged"
    assert len(client.case("A")["images"]) == 32


def test_awkward_text_is_stored_as_text(client):
    case_id = "'; DROP TABLE cases; -- \u00e9 %s {0}"
    client.submit(case_id, Attachment(b"1", name="caf\udce9.jpg"), note="nul\0here")
    assert client.case(case_id)["note"] == "nul\ufffdhere"


def test_no_case_is_committed_without_its_bytes(client):
    client.service.settings.data_dir.mkdir(exist_ok=True)
    (client.service.settings.data_dir / "images").write_text("in the way")
    with pytest.raises(StorageError):
        client.submit("A", b"one")
    assert listed(client) == []


def test_senders_at_the_same_moment_lose_nothing(client):
    def send(number):
        order = "ABC" if number % 2 else "CBA"
        return list(client.submit_many([Referral(i, [Attachment(bytes([number]))]) for i in order]))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(send, range(12)))
    assert [(len(e["images"]), e["revision"]) for e in client.worklist()] == [(12, 12)] * 3


def test_closing_can_be_repeated_and_undone(client):
    client.submit("A", b"one")
    assert [client.close_case("A"), client.close_case("A"), listed(client)] == [True, False, []]
    assert client.case("A")["rank"] is None
    assert [client.reopen_case("A"), listed(client)] == [True, ["A"]]
    with pytest.raises(UnknownCaseError):
        client.close_case("B")


def test_an_old_referral_sent_again_neither_undoes_a_newer_one_nor_reopens(client):
    client.submit("A", b"one", site="cheek")
    client.submit("A", b"one", site="nose")
    client.close_case("A")
    again = [client.submit("A", b"one", site=site) for site in ("cheek", "nose")]
    assert [(receipt.outcome, receipt.closed) for receipt in again] == [("unchanged", True)] * 2
    assert "repeats an earlier referral" in again[0].problems[0]
    assert client.case("A")["site"] == "nose"


def test_a_corrected_referral_clears_its_problems_and_gets_its_true_date(client):
    true_date = datetime.now(UTC) - timedelta(days=30)
    client.submit("A", Attachment(b"1", "dermo"), referrer_urgent="maybe", referred_at="2962-12-01")
    client.submit(
        "A", Attachment(b"1", "dermoscopic"), referrer_urgent="yes", referred_at=true_date
    )
    assert (client.case("A")["problems"], client.case("A")["referred_at"]) == ({}, true_date)


def test_an_open_file_is_one_image_and_a_misnamed_field_is_refused(client):
    client.submit("A", io.BytesIO(b"two\nlines"))
    assert len(client.case("A")["images"]) == 1
    assert "'urgent'" in str(*client.submit_many([Referral("B", [], [{"urgent": True}])]))
