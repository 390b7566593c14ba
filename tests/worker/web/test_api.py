import threading

import pytest
from fhir.resources.R4B.diagnosticreport import DiagnosticReport
from prometheus_client.parser import text_string_to_metric_families

from tests.builders import assess, count, decide, findings, jpeg, lease_jobs
from triage.context import FIELDS
from worker.db import cases
from worker.db.database import now
from worker.web import uploads


@pytest.fixture
def portal(visitor):
    return visitor("portal", "intake")


def send(portal, case_id="A", files=None, **fields):
    files = files or [("dermoscopic", ("a.jpg", jpeg()))]
    return portal.post("/api/cases", data={"case_id": case_id, **fields}, files=files)


def test_a_case_is_stored_before_the_answer_and_sending_it_again_changes_nothing(client, portal):
    files = [("dermoscopic", ("a.jpg", jpeg())), ("image", ("b.jpg", b"b")), ("mask", ("m", b"m"))]
    first, again = (send(portal, files=files, age="71 years", sex="F") for _ in range(2))
    assert (first.status_code, again.status_code, again.json()["outcome"]) == (
        201,
        200,
        "unchanged",
    )
    case = portal.get(first.headers["location"]).json()
    assert (case["status"], case["age"], case["sex"], case["rank"]) == ("waiting", 71, "female", 1)
    assert [image["modality"] for image in case["images"]] == ["dermoscopic", None]
    assert client.service.store.get_image(lease_jobs(client)[0].case.images[1].mask) == b"m"


@pytest.mark.parametrize("case_id", ["2027/001", "a%2Fb", "x/report", "é ?#<b>\"'"])
def test_any_case_id_finds_its_case(portal, case_id):
    location = send(portal, case_id).headers["location"]
    assert portal.get(location).json()["case_id"] == case_id
    assert portal.post(f"{location}/close", json={"reason": "withdrawn"}).json()["rank"] is None


def test_what_makes_no_sense_is_a_problem_and_the_case_is_listed(portal):
    answer = send(portal, age="old", colour="red", modality=["clinical"] * 2)
    assert answer.status_code == 201
    assert all(
        word in str(answer.json()["problems"]) for word in ("age", "colour (red)", "modality")
    )


def test_what_cannot_be_taken_is_refused_with_its_cause(client, portal):
    send(portal, patient_id="1")
    cut_short = b'--x\r\nContent-Disposition: form-data; name="case_id"\r\n\r\nB\r\n--x\r\n'
    multipart = {"content-type": "multipart/form-data; boundary=x"}
    answers = [
        send(portal, patient_id="2"),
        send(portal, ""),
        portal.post("/api/cases", json={"case_id": "B"}),
        portal.post("/api/cases", content=cut_short, headers=multipart),
        portal.post("/api/cases/A/close", content=b"{"),
        portal.post("/api/cases/A/close", content=b" " * 600_000),
        portal.get("/api/feed?after=-1"),
        portal.get("/api/cases/%00"),
    ]
    assert [answer.status_code for answer in answers] == [409, 422, 415, 400, 422, 413, 422, 404]
    assert all(isinstance(answer.json()["detail"], str) for answer in answers)
    assert [entry["patient_id"] for entry in client.worklist()] == ["1"]


def test_a_store_that_is_away_is_never_answered_with_success(client, portal, tmp_path):
    send(portal)
    (tmp_path / "data" / "store-id").rename(tmp_path / "away")
    answer = send(portal, "B")
    assert (answer.status_code, count(client, "cases")) == (503, 1)
    assert str(tmp_path) not in answer.text


def test_an_intake_account_sees_and_changes_only_its_own_cases(client, portal, visitor):
    other = visitor("other", "intake")
    send(portal, "A")
    send(other, "B")
    assess(client, A=findings(), B=findings())
    assert [entry["case_id"] for entry in other.get("/api/worklist").json()] == ["B"]
    assert [event["case_id"] for event in other.get("/api/feed").json()["events"]] == ["B"]
    answers = [other.get("/api/cases/A"), other.get("/api/cases/A/report")]
    answers += [other.post("/api/cases/A/close"), send(other, "A", note="mine")]
    assert [answer.status_code for answer in answers] == [404, 404, 404, 409]


def test_the_feed_follows_a_case_from_assessment_to_decision(client, portal):
    send(portal)
    assess(client, A=findings(bcc=0.9))
    decide(client, "A", "biopsy", "bcc", reply="Book it.")
    first = portal.get("/api/feed?limit=1").json()
    second = portal.get(f"/api/feed?after={first['cursor']}").json()
    assert (first["events"][0]["detail"]["priority"], first["more"]) == ("soon", True)
    assert [(e["event"], e["detail"]["reply"]) for e in second["events"]] == [
        ("reviewed", "Book it.")
    ]
    assert portal.get(f"/api/feed?after={second['cursor']}").json() == second | {"events": []}


@pytest.mark.parametrize("client", ["postgres"], indirect=True)
def test_the_feed_does_not_skip_what_a_slow_transaction_commits_late(client, portal):
    send(portal, "slow")
    send(portal, "quick")
    written, may_commit = threading.Event(), threading.Event()

    def slowly(connection):
        cases.publish(connection, [cases.Event("slow", "closed", {})], now(connection))
        written.set()
        may_commit.wait(20)

    thread = threading.Thread(target=client.service.database.write, args=(slowly,))
    thread.start()
    written.wait(20)
    client.close_case("quick")
    first = portal.get("/api/feed").json()
    may_commit.set()
    thread.join()
    second = portal.get(f"/api/feed?after={first['cursor']}").json()
    assert [event["case_id"] for event in first["events"] + second["events"]] == ["quick", "slow"]


def test_the_report_is_valid_fhir_and_preliminary_until_reviewed(client, portal):
    def status():
        answer = portal.get("/api/cases/A/report")
        assert answer.headers["content-type"] == "application/fhir+json"
        return DiagnosticReport.model_validate_json(answer.content).status

    send(portal, patient_id="P 1")
    statuses = [status()]
    assess(client, A=findings(["ulceration"], bcc=0.9))
    statuses.append(status())
    for action in ("retake", "biopsy", "clinic"):
        decide(client, "A", action, "bcc")
        statuses.append(status())
    assert statuses == ["preliminary"] * 3 + ["final", "corrected"]
    send(portal, note="New address")
    assert (status(), portal.get("/api/cases/A/report").json()["conclusion"][:14]) == (
        "preliminary",
        "Diagnosis: BCC",
    )


def test_an_oversized_image_lists_its_case_with_the_cause(client, portal, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_BYTES", 0)
    head = b'--x\r\nContent-Disposition: form-data; name="case_id"\r\n\r\nA\r\n--x\r\n'
    head += b'Content-Disposition: form-data; name="image"; filename="a.jpg"\r\n\r\n'
    chunks, stream = iter([head, *[b"x" * 600_000] * 50]), uploads.Request.stream

    async def in_chunks(request):
        for chunk in chunks:
            yield chunk

    monkeypatch.setattr(uploads.Request, "stream", in_chunks)
    answer = portal.post("/api/cases", headers={"content-type": "multipart/form-data; boundary=x"})
    monkeypatch.setattr(uploads.Request, "stream", stream)
    assert (answer.status_code, len(list(chunks)) > 45) == (413, True)
    assert "over the limit of 100 MB" in client.case("A")["explanation"]


def test_metrics_show_the_queue_and_the_priority_mix(client, portal):
    send(portal, "A")
    assess(client, A=findings(melanoma=0.9))
    send(portal, "B")
    families = text_string_to_metric_families(portal.get("/metrics").text)
    values = {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}
    assert values["triage_open_cases", "urgent"] == values["triage_jobs", "live"] == 1
    assert values[("triage_unserved_jobs",)] == 1
    assert (
        values[("triage_oldest_waiting_seconds",)] > 0 < values[("triage_assessments_per_second",)]
    )


def test_every_referral_field_is_taken_described_and_given_back(portal):
    files = [("dermoscopic", ("a.jpg", jpeg())), ("overview", ("b.jpg", jpeg(seed=1)))]
    sent = {"Priority": "2WW", "DOB": "1950-05-21", "size_mm": "1 cm", "ward": "7"}
    send(portal, files=files, **sent)
    case = portal.get("/api/cases/A").json()
    assert (case["priority"], case["date_of_birth"], case["size_mm"]) == (
        "urgent",
        "1950-05-21",
        10,
    )
    assert (case["other_fields"], case["images"][1]["modality"]) == ({"ward": "7"}, "overview")
    body = portal.get("/openapi.json").json()["paths"]["/api/cases"]["post"]["requestBody"]
    described = body["content"]["multipart/form-data"]["schema"]["properties"]
    assert FIELDS.keys() <= case.keys() & described.keys()
