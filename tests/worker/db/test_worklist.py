from datetime import UTC, datetime, timedelta

from sqlalchemy import text

from tests.builders import assess, findings, listed, no_findings


def test_the_order_of_the_list(client):
    in_order = {
        "urgent, long overdue": (9, findings(scc=0.3)),
        "urgent, just overdue": (2.01, findings(melanoma=0.9)),
        "urgent, danger unknown": (0, no_findings()),
        "urgent, melanoma": (0, findings(melanoma=0.7)),
        "urgent, scc": (1, findings(scc=0.7)),
        "urgent, only marked": (0, findings()),
        "urgent, scc not ruled out": (1, findings(scc=0.2)),
        "routine, overdue by more than any head start": (125, findings()),
        "soon, just overdue": (8, findings(bcc=0.9)),
        "routine, long overdue": (40, findings()),
        "unassessed": (0, no_findings()),
        "soon, likely": (0, findings(bcc=0.9)),
        "soon, less likely": (6.99, findings(bcc=0.3)),
        "routine, earlier": (5, findings()),
        "routine, later": (4, findings()),
    }
    for case_id, (days, _) in sorted(in_order.items()):
        referred_at = datetime.now(UTC) - timedelta(days=days)
        marked = "unknown" in case_id or "marked" in case_id
        client.submit(case_id, b"x", referred_at=referred_at, referrer_urgent=marked)
    assess(client, **{case_id: found for case_id, (_, found) in in_order.items()})
    assert listed(client) == list(in_order)
    assert [entry["rank"] for entry in client.worklist(limit=3)] == [1, 2, 3]
    with client.service.database.reading() as connection:
        assert connection.scalars(text("SELECT case_id FROM worklist")).all() == list(in_order)


def test_an_entry_has_the_published_shape(client):
    client.submit("A", b"x")
    assess(client, A=findings(["ulceration"], bcc=0.9))
    (entry,) = client.worklist()
    assert (entry["status"], entry["priority"], entry["bcc_rule"]) == ("assessed", "soon", True)
    assert entry["due_at"] == entry["referred_at"] + timedelta(days=7)
    assert entry["patterns"]["ulceration"] == {"probability": 0.9, "present": True}
    assert (entry["risk"]["bcc"], entry["model_version"]) == (0.9, "test")
    assert entry.items() <= client.case("A").items()


def test_a_new_image_never_lowers_a_case_and_the_explanation_says_so(client):
    client.submit("A", b"one")
    assess(client, A=findings(melanoma=0.8))
    due_at = client.case("A")["due_at"]
    client.submit("A", b"two")
    assert (client.case("A")["status"], client.case("A")["priority"]) == ("waiting", "urgent")
    assess(client, A=findings())
    case = client.case("A")
    assert (case["priority"], case["due_at"], len(case["assessments"])) == ("urgent", due_at, 2)
    assert case["explanation"].startswith("Urgent, kept from an earlier assessment: melanoma")


def test_a_failed_reassessment_keeps_the_place_and_the_findings(client):
    client.submit("A", b"one")
    assess(client, A=findings(bcc=0.9))
    client.submit("A", b"two")
    assess(client, A=no_findings())
    case = client.case("A")
    assert (case["status"], case["priority"], case["risk"]["bcc"]) == ("failed", "soon", 0.9)


def test_a_retake_moves_a_failed_case_to_where_it_belongs(client):
    client.submit("A", b"one")
    assess(client, A=no_findings())
    assert (client.case("A")["status"], client.case("A")["priority"]) == ("failed", "unassessed")
    client.submit("A", b"two")
    assess(client, A=findings())
    assert client.case("A")["priority"] == "routine"


def test_a_high_risk_site_named_later_raises_a_bcc_at_intake(client):
    client.submit("A", b"one")
    assess(client, A=findings(bcc=0.9))
    client.submit("A", [], site="nose")
    assert client.case("A")["priority"] == "urgent"
