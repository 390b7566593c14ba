from datetime import timedelta

import pytest

from tests.builders import assess, change_settings, count, findings, give_role, invoke, queue
from worker.client import Client
from worker.maintenance.reprioritisation import reprioritise_open_cases


@pytest.fixture
def two_bccs(client):
    for site in ("nose", "scalp"):
        client.submit(site, b"x", site=site)
    assess(client, nose=findings(bcc=0.9), scalp=findings(bcc=0.9))


def priorities(client):
    return {entry["case_id"]: entry["priority"] for entry in client.worklist()}


def days_to_read(client, case_id):
    case = client.case(case_id)
    return (case["due_at"] - case["referred_at"]) / timedelta(days=1)


def another_process(client, **environment):
    """Starts with these variables, and applies the settings as a scheduler would."""
    with Client(database_url=client.service.settings.database_url, **environment) as other:
        return reprioritise_open_cases(other.service)


def test_a_persons_change_moves_cases_both_ways_without_the_network(client, two_bccs):
    moves = change_settings(
        client, high_risk_sites="scalp", not_high_risk_sites="nose", soon_days="10"
    )
    assert set(moves) == {("nose", "urgent", "soon"), ("scalp", "soon", "urgent")}
    assert reprioritise_open_cases(client.service) == []
    assert client.case("nose")["history"][-1]["detail"] == {"from": "urgent", "to": "soon"}
    assert days_to_read(client, "nose") == 10
    assert (count(client, "jobs"), count(client, "assessments")) == (0, 2)
    assert count(client, "audit WHERE actor = 'ada' AND action = 'set soon_days to 10'") == 1


def test_a_change_reaches_a_closed_case_when_it_is_reopened(client, two_bccs):
    client.close_case("nose")
    change_settings(client, rules_off="bcc_at_high_risk_site")
    client.reopen_case("nose")
    assert priorities(client)["nose"] == "soon"


def test_changed_settings_do_not_undo_what_an_earlier_model_suspected(client):
    client.submit("A", b"x", site="nose")
    assess(client, A=findings(melanoma=0.8))
    give_role(client, "new")
    queue(client)
    assess(client, A=findings(bcc=0.9))
    assert change_settings(client, not_high_risk_sites="nose") == []
    assert client.case("A")["reason"] == "melanoma is suspected (80%)"


def test_the_environment_still_sets_them_for_every_process_and_lowers_nothing(client, two_bccs):
    moves = another_process(client, high_risk_sites="scalp", urgent_days=3, soon_days=10)
    assert moves == [("scalp", "soon", "urgent")]
    assert another_process(client) == []
    assert (priorities(client)["nose"], days_to_read(client, "nose")) == ("urgent", 2)
    client.submit("new", b"x", site="back")
    assess(client, new=findings(bcc=0.9))
    assert days_to_read(client, "new") == 10


def test_processes_that_disagree_say_so_and_the_more_cautious_value_stands(client, caplog):
    another_process(client, high_risk_sites="scalp", soon_days=5)
    assert not caplog.records
    another_process(client, high_risk_sites="shin", soon_days=6)
    assert ["disagrees" in record.cause for record in caplog.records] == [True, True]
    for site in ("scalp", "shin", "back"):
        client.submit(site, b"x", site=site)
    assess(client, **dict.fromkeys(["scalp", "shin", "back"], findings(bcc=0.9)))
    assert priorities(client) == {"scalp": "urgent", "shin": "urgent", "back": "soon"}
    assert days_to_read(client, "back") == 5


def test_the_environment_does_not_undo_what_a_person_set(client, two_bccs, caplog):
    change_settings(client, soon_days=10)
    assert another_process(client, soon_days=5) == []
    assert "TRIAGE_SOON_DAYS disagrees" in caplog.records[0].cause


@pytest.mark.parametrize("client", ["sqlite"], indirect=True)
def test_the_command_previews_changes_records_and_resets(client, two_bccs):
    change = ("settings", "set", "rules_off", "bcc_at_high_risk_site")
    assert "Would lower: nose, from urgent to soon" in invoke(*change, "--dry-run").stderr
    assert priorities(client)["nose"] == "urgent"
    assert "Lowered: nose" in invoke(*change).stderr
    assert "* rules_off                 bcc_at_high_risk_site" in invoke("settings").stdout
    assert "bcc_at_high_risk_site            urgent      off" in invoke("settings", "rules").stdout
    invoke("settings", "reset", "rules_off")
    assert priorities(client)["nose"] == "urgent"
    assert invoke("settings", "history").stdout.count("rules_off = ") == 2


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("soon_day", "5", "soon_days is"),
        ("soon_days", "60", "must not shrink"),
        ("soon_days", "nan", "soon_days:"),
        ("working_days", "", "working_days:"),
        ("holidays", "01/02/2027", "holidays:"),
        ("time_zone", "Spain", "time_zone:"),
        ("rules_off", "model_suspects_urgent_cancer", "not a rule that can be switched off"),
    ],
)
def test_a_wrong_setting_is_refused_with_its_cause(name, value, cause):
    result = invoke("settings", "set", name, value)
    assert (result.exit_code, cause in result.stderr) == (1, True)
    assert invoke("settings", "history").stdout == ""
