from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from tests.builders import assess, claim, count, decide, findings, give_role, invoke, jpeg, record
from triage.bundle import read_bundle
from worker.client import Attachment, Client, Referral
from worker.store import models, passes
from worker.store.passes import Selection
from worker.upkeep.comparing import compare
from worker.upkeep.nightly import run_if_due
from worker.upkeep.relisting import relist_open_cases


def stock(client, case_ids, **risks):
    list(client.submit_many([Referral(case_id, [Attachment(b"x")]) for case_id in case_ids]))
    assess(client, **dict.fromkeys(case_ids, findings(**risks)))


def queue(client, **selection):
    client.database.write(partial(passes.start, selection=Selection(**selection)))
    while client.database.write(passes.queue_next_page):
        pass


def ids(claimed):
    return [job.case.case_id for job in claimed]


def test_a_pass_goes_by_pages_open_cases_first_and_repeats_nothing(client, monkeypatch):
    monkeypatch.setattr(passes, "PAGE", 2)
    monkeypatch.setattr(passes, "_CASES_LOOKED_AT", 3)
    stock(client, "ABCDEFG")
    client.close_case("A")
    give_role(client, "new")
    client.database.write(partial(passes.start, selection=Selection()))
    pages = []
    while client.database.write(passes.queue_next_page):
        if claimed := claim(client):
            pages.append("".join(sorted(ids(claimed))))
            record(client, claimed, dict.fromkeys("ABCDEFG", findings()))
    assert pages == ["BC", "DE", "FG", "A"]
    queue(client)
    assert (count(client, "jobs"), count(client, "assessments")) == (0, 14)


def test_cases_are_chosen_by_date_by_name_or_by_being_open(client):
    client.submit("old", b"x", referred_at="2026-01-01")
    assess(client, old=findings())
    stock(client, "AB")
    client.close_case("B")
    give_role(client, "new")
    yesterday = datetime.now(UTC) - timedelta(days=1)
    selections = [
        {},
        {"open_only": True},
        {"since": yesterday},
        {"before": yesterday},
        {"case_ids": ["B"]},
    ]
    counts = [
        client.database.read(partial(passes.count_unseen, selection=Selection(**each)))["new"]
        for each in selections
    ]
    assert counts == [3, 2, 2, 1, 1]


def test_a_live_referral_goes_before_reprocessing_and_shares_no_batch_with_it(client):
    stock(client, "AB")
    give_role(client, "new")
    queue(client)
    client.submit("live", [])
    assert [ids(claim(client)), sorted(ids(claim(client)))] == [["live"], ["A", "B"]]
    assert client.case("A")["status"] == "assessed"


def test_a_worker_with_a_retired_model_claims_nothing_so_no_case_flips_back(client):
    stock(client, "A")
    client.submit("B", [])
    give_role(client, "new")
    queue(client)
    assert claim(client, version="test") == []
    assert [job.model_version for job in claim(client) + claim(client)] == ["new", "new"]


def test_a_shadow_changes_nothing_until_it_is_promoted_and_a_rollback_restores(client):
    stock(client, "A")
    decide(client, "A", "biopsy", "melanoma")
    stock(client, "B")
    before = client.worklist()
    give_role(client, "new", "shadow")
    queue(client)
    assert claim(client) == []
    record(client, claim(client, version="new"), dict.fromkeys("AB", findings(melanoma=0.9)))
    assert (client.worklist(), client.second_looks(), count(client, "feed")) == (before, [], 3)
    found = client.database.read(partial(compare, version="new"))
    assert found.moves == {("routine", "urgent"): 2}
    assert found.accuracy["Melanomas in urgent"] == {"current": "0 of 1", "other": "1 of 1"}

    for change, version in ((partial(give_role, client, "new"), "new"), (None, "test")):
        change() if change else client.database.write(partial(models.roll_back, actor="test"))
        queue(client)
        record(client, claim(client), {})  # what each model found is known, so no network runs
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
    assess(client, A=findings(melanoma=0.6), B=findings(melanoma=0.1))
    assert (client.worklist(), len(client.case("A")["reviews"])) == ([], 1)
    (flagged,) = client.second_looks()
    assert flagged["case_id"] == "A"
    assert "was routine when it was closed, and is now urgent" in flagged["second_look"]
    decide(client, "A", "clinic")
    assert client.second_looks() == []


def test_changed_settings_move_cases_without_the_network(client):
    for case_id, site in {"A": "nose", "B": "scalp"}.items():
        client.submit(case_id, b"x", site=site)
    assess(client, A=findings(bcc=0.9), B=findings(bcc=0.9))
    url = client.settings.database_url
    with Client(database_url=url, high_risk_sites=["scalp"], soon_days=10) as changed:
        assert relist_open_cases(changed, dry_run=True) == relist_open_cases(changed)
        assert relist_open_cases(changed) == []
    assert client.case("A")["history"][-1]["detail"] == {"from": "urgent", "to": "soon"}
    b, a = client.worklist()
    assert (b["case_id"], b["priority"], a["due_at"] - a["referred_at"]) == (
        "B",
        "urgent",
        timedelta(10),
    )
    assert (count(client, "jobs"), count(client, "assessments")) == (0, 2)


def test_changed_settings_do_not_undo_what_an_earlier_model_suspected(client):
    client.submit("A", b"x", site="nose")
    assess(client, A=findings(melanoma=0.8))
    give_role(client, "new")
    queue(client)
    assess(client, A=findings(bcc=0.9))
    with Client(database_url=client.settings.database_url, high_risk_sites=["ear"]) as changed:
        assert relist_open_cases(changed) == []
    assert client.case("A")["priority"] == "urgent"


def test_a_case_closed_before_it_was_assessed_is_flagged_if_it_turns_out_urgent(client):
    for case_id in "AB":
        client.submit(case_id, b"x")
        client.close_case(case_id)
    assess(client, A=findings(melanoma=0.8), B=findings())
    assert [case["case_id"] for case in client.second_looks()] == ["A"]


def test_the_nightly_run_starts_once_and_is_made_up_if_it_was_missed(client):
    times = ["01-01 01:59", "01-01 02:00", "01-01 02:01", "01-02 05:00", "01-03 15:00"]
    ran = [run_if_due(client, datetime.fromisoformat(f"2027-{time}")) for time in times]
    assert ran == [False, True, False, True, False]


def test_shadow_compare_promote_and_roll_back_from_the_command_line(other_bundle, tmp_path):
    (tmp_path / "A.jpg").write_bytes(jpeg())
    invoke("run", tmp_path / "A.jpg")
    old, new = read_bundle().version, read_bundle(other_bundle).version
    invoke("shadow", other_bundle)
    assert f"Model {new} would assess 1 case" in invoke("reprocess", "--dry-run").stdout
    assert "run `reprocess`" in invoke("compare").stderr
    invoke("reprocess")
    assert "1 of 1 case would get another priority" in invoke("compare").stdout
    invoke("promote", new)
    invoke("reprocess", "--open", "--since", "2020-01-01")
    assert invoke("show", "A").stdout.startswith("A: urgent")
    assert old in invoke("rollback").stderr
    assert "1 case to see" in invoke("models").stdout
    (tmp_path / "data" / "bundles" / new / "bundle.json").unlink()
    assert "cannot read" in invoke("promote", new).stderr
    next((tmp_path / "data").glob("images/*/*")).unlink()
    assert invoke("doctor", "--only", "images").stdout.endswith("the images of: A\n")


@pytest.mark.parametrize("command", [["promote", "nothing"], ["shadow", "--stop"]])
def test_a_model_that_cannot_take_the_role_is_an_error(command):
    invoke("promote")
    assert invoke(*command).exit_code == 1
