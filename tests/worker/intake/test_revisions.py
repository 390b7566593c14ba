from datetime import UTC, datetime, timedelta

import pytest

from tests.builders import assess, decide, findings, ids, lease_jobs
from worker.client import Attachment
from worker.intake.paths import read_paths


def submit_table(client, folder, text):
    (folder / "a.jpg").write_bytes(b"x")
    (folder / "m.csv").write_text(text)
    referrals = [each for each in read_paths([folder / "m.csv"], folder) if hasattr(each, "rows")]
    return list(client.submit_many(referrals))


def test_a_priority_column_and_a_date_of_birth_count(client, tmp_path):
    born = f"{datetime.now().year - 10}-03-02"
    rows = f"A,a.jpg,no,2WW,1970-05-01\nB,a.jpg,no,Routine,{born}\nC,a.jpg,,,1970-05-01\n"
    submit_table(client, tmp_path, f"case_id,image,Urgent,Priority,Date of birth\n{rows}")
    assess(client, **dict.fromkeys("ABC", findings()))
    assert [entry["priority"] for entry in client.worklist()] == ["urgent", "soon", "routine"]


def test_a_column_that_we_do_not_know_is_kept_and_read_like_a_note(client, tmp_path):
    table = "case_id,image,Ward,GP comments\nA,a.jpg,7,{}\n"
    submit_table(client, tmp_path, table.format(""))
    assess(client, A=findings())
    client.close_case("A")
    submit_table(client, tmp_path, table.format("?SCC"))
    (entry,) = client.worklist()
    assert entry["other_fields"] == {"ward": "7", "gp_comments": "?SCC"}
    assert 'the referral says "SCC"' in entry["reason"]


@pytest.mark.parametrize(
    ("field", "unclear", "clear"),
    [("referrer_urgent", "vielleicht", "no"), ("bleeding", "?", "no"), ("age", "25M", "25")],
)
def test_a_guess_can_be_corrected(client, field, unclear, clear):
    client.submit("A", b"x", **{field: unclear})
    assess(client, A=findings())
    client.submit("A", [], note="This does not settle it")
    guessed = client.case("A")
    assert guessed["priority"] != "routine"
    assert repr(unclear) in guessed["explanation"]
    assert "marked it urgent" not in guessed["explanation"]
    client.submit("A", [], **{field: clear})
    assert (client.case("A")["priority"], client.case("A")["problems"]) == ("routine", {})


def test_a_clear_mark_is_not_taken_back_by_way_of_an_unclear_one(client):
    for answer in ("yes", "vielleicht", "no"):
        client.submit("A", b"x", referrer_urgent=answer)
    assert client.case("A")["reason"].startswith("the referrer marked it urgent")


def test_a_case_that_its_history_makes_urgent_is_assessed_first(client):
    client.submit("A", b"x")
    client.submit("B", b"x", suspected_diagnosis="melanoma")
    assert ids(lease_jobs(client)) == ["B", "A"]


def test_a_case_that_is_referred_again_starts_a_new_clock(client):
    long_ago = datetime.now(UTC) - timedelta(days=180)
    client.submit("A", b"one", referred_at=long_ago)
    assess(client, A=findings())
    decide(client, "A", "discharge", "nevus")
    client.submit("A", b"two", referred_at=long_ago)
    assess(client, A=findings())
    case = client.case("A")
    assert (case["priority"], case["referred_at"]) == ("soon", long_ago)
    assert case["due_at"] == case["referred_again_at"] + timedelta(days=7) > datetime.now(UTC)
    old, new = (datetime.fromisoformat(image["sent_at"]) for image in case["images"])
    assert (new - old).days in (179, 180)


def test_a_lesion_that_comes_back_under_a_new_case_id_is_known_by_patient_and_site(client):
    client.submit("A", b"one", patient_id="P", site="Left calf")
    client.close_case("A")
    client.submit("B", b"two", patient_id="P", site="left calf")
    client.submit("C", b"two", patient_id="P", site="back")
    assess(client, **dict.fromkeys("ABC", findings()))
    assert [entry["priority"] for entry in client.worklist()] == ["soon", "routine"]


def test_an_oversized_file_under_a_known_name_reopens_the_case_with_its_problem(client, tmp_path):
    file = tmp_path / "image.jpg"
    file.write_bytes(b"one")
    client.submit("A", file)
    client.close_case("A")
    with file.open("wb") as huge:
        huge.truncate(100_500_000)
    assert [client.submit("A", file).outcome for _ in range(2)] == ["revised", "unchanged"]
    assert "over the limit" in client.worklist()[0]["explanation"]


def test_each_image_that_a_full_case_cannot_take_reopens_it_and_is_named(client):
    client.submit("A", [bytes([number]) for number in range(32)])
    for data in (b"one more", b"and another"):
        assess(client, A=findings())
        client.close_case("A")
        extra = Attachment(data, name="late.jpg")
        assert [client.submit("A", extra).outcome for _ in range(2)] == ["revised", "unchanged"]
        (entry,) = client.worklist()
        assert "the model has not seen late.jpg" in entry["explanation"]
        assert "could not be given to the model" in entry["reason"]


def test_the_same_referral_dated_after_the_closing_is_a_new_one(client):
    client.submit("A", b"x", referred_at="2026-01-13")
    client.close_case("A")
    assert client.submit("A", b"x", referred_at="2026-01-14").closed
    assert not client.submit("A", b"x", referred_at=datetime.now(UTC)).closed


def test_another_text_that_is_not_understood_is_named_too(client):
    for size in ("big", "three inches"):
        client.submit("A", b"x", size_mm=size)
    assert "'three inches'" in client.case("A")["explanation"]
