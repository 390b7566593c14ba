from datetime import timedelta

from tests.builders import decide, listed


def test_a_readers_suspicion_raises_a_case_that_waits_and_outlasts_its_closing(client, three):
    decide(client, "C", "retake", "melanoma")
    case = client.case("C")
    assert case["priority"] == "urgent"
    assert case["retake_due_at"] - case["reviews"][0]["at"] == timedelta(days=2)
    client.close_case("C")
    assert "a reader suspected melanoma" in client.case("C")["second_look"]


def test_a_case_that_rises_stops_waiting_for_its_retake(client, three):
    decide(client, "C", "retake")
    client.submit("C", [], referrer_urgent=True)
    assert (listed(client), client.case("C")["retake_due_at"]) == (["A", "C", "B"], None)
