from datetime import timedelta

import pytest

from tests.builders import add_histology, ask_colleague, assess, decide, findings, listed
from worker.errors import ReviewError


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


def standing(client, case_id):
    case = client.case(case_id)
    return case["priority"], case["reason"]


def test_a_proven_melanoma_is_urgent_when_it_is_reopened(client, three):
    decide(client, "C", "biopsy")
    add_histology(client, "C", "melanoma")
    client.reopen_case("C")
    assert standing(client, "C") == ("urgent", "histology found melanoma")


def test_a_readers_suspicion_counts_after_benign_histology(client, three):
    add_histology(client, "C", "nevus")
    client.submit("C", b"another")
    ask_colleague(client, "C", "melanoma")
    assert standing(client, "C") == ("urgent", "a reader suspects melanoma")


def test_a_replaced_histology_result_takes_its_priority_and_its_flag_with_it(client, three):
    decide(client, "C", "discharge", "nevus")
    add_histology(client, "C", "melanoma")
    add_histology(client, "C", "nevus")
    case = client.case("C")
    assert (case["priority"], case["second_look"]) == ("routine", None)
    assert "histology" not in case["explanation"]


def test_an_urgent_case_waits_for_its_retake_last_among_the_urgent(client, three):
    decide(client, "A", "retake")
    client.submit("A", [], referrer_urgent=True)
    client.submit("D", b"x", referrer_urgent=True)
    decide(client, "B", "retake")
    assert listed(client) == ["D", "A", "C", "B"]


def test_a_retake_leaves_a_discharged_melanoma_urgent_and_flagged(client, three):
    decide(client, "C", "discharge", "nevus")
    add_histology(client, "C", "melanoma")
    decide(client, "C", "retake")
    assert listed(client) == ["A", "C", "B"]
    assert "histology found melanoma" in client.case("C")["second_look"]


def test_a_reader_is_stopped_from_closing_several_lesions_unawares(client):
    client.submit("A", b"one", site="nose")
    client.submit("A", b"two", site="left calf")
    assess(client, A=findings(bcc=0.9))
    assert client.case("A")["reason"].endswith("at a high-risk site (nose)")
    with pytest.raises(ReviewError, match="several sites"):
        decide(client, "A", "biopsy")
    decide(client, "A", "biopsy", covers_every_site=True)
    assert listed(client) == []


@pytest.mark.parametrize("later", [(b"one", "nose"), ([], "nose"), (b"two", "Left cheek")])
def test_a_corrected_or_more_exact_site_is_not_a_second_lesion(client, later):
    client.submit("A", b"one", site="cheek")
    client.submit("A", later[0], site=later[1])
    decide(client, "A", "biopsy")
    assert listed(client) == []


def test_a_referrers_new_site_does_not_lower_what_histology_raised(client):
    client.submit("A", b"one", site="nose")
    assess(client, A=findings())
    add_histology(client, "A", "bcc")
    client.submit("A", [], site="back")
    assert standing(client, "A") == ("urgent", "histology found BCC at a high-risk site (nose)")
