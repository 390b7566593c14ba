from functools import partial

from tests.builders import (
    assess,
    count,
    decide,
    findings,
    give_role,
    lease_jobs,
    queue,
    record,
    stock,
)
from worker.db import models
from worker.maintenance.comparison import compare


def test_a_shadow_changes_nothing_until_it_is_promoted_and_a_rollback_restores(client):
    stock(client, "A")
    decide(client, "A", "biopsy", "melanoma")
    stock(client, "B")
    before = client.worklist()
    give_role(client, "new", "shadow")
    queue(client)
    assert lease_jobs(client) == []
    record(client, lease_jobs(client, version="new"), dict.fromkeys("AB", findings(melanoma=0.9)))
    assert (client.worklist(), client.second_looks(), count(client, "feed")) == (before, [], 3)
    found = client.service.database.read(partial(compare, version="new"))
    assert found.moves == {("routine", "urgent"): 2}
    assert found.current_accuracy["Melanomas in urgent"] == "0 of 1"
    assert found.other_accuracy["Melanomas in urgent"] == "1 of 1"

    for change, version in ((partial(give_role, client, "new"), "new"), (None, "test")):
        change() if change else client.service.database.write(
            partial(models.roll_back, actor="test")
        )
        queue(client)
        record(client, lease_jobs(client), {})  # what each model found is known, so no network runs
        case = client.case("B")
        assert (case["model_version"], case["priority"], len(case["assessments"])) == (
            version,
            "urgent",
            2,
        )
    assert count(client, "audit WHERE action LIKE 'made model%'") == 4


def test_reprocessing_never_undoes_a_review_and_flags_what_looks_worse(client):
    stock(client, "AB")
    for case_id in "AB":
        decide(client, case_id, "discharge", "nevus")
    give_role(client, "new")
    queue(client)
    assess(client, A=findings(melanoma=0.6), B=findings(melanoma=0.09))
    assert (client.worklist(), len(client.case("A")["reviews"])) == ([], 1)
    (flagged,) = client.second_looks()
    assert flagged["case_id"] == "A"
    assert "was routine when it was closed, and is now urgent" in flagged["second_look"]
    decide(client, "A", "clinic")
    assert client.second_looks() == []


def test_a_case_closed_before_it_was_assessed_is_flagged_if_it_turns_out_urgent(client):
    for case_id in "AB":
        client.submit(case_id, b"x")
        client.close_case(case_id)
    assess(client, A=findings(melanoma=0.8), B=findings())
    assert [case["case_id"] for case in client.second_looks()] == ["A"]
