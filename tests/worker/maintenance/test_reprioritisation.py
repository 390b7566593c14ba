from datetime import timedelta

from tests.builders import assess, count, findings, give_role, queue
from worker.client import Client
from worker.maintenance.reprioritisation import reprioritise_open_cases


def test_changed_settings_move_cases_without_the_network(client):
    for case_id, site in {"A": "nose", "B": "scalp"}.items():
        client.submit(case_id, b"x", site=site)
    assess(client, A=findings(bcc=0.9), B=findings(bcc=0.9))
    url = client.service.settings.database_url
    with Client(database_url=url, high_risk_sites=["scalp"], soon_days=10) as changed:
        assert reprioritise_open_cases(changed.service, dry_run=True) == reprioritise_open_cases(
            changed.service
        )
        assert reprioritise_open_cases(changed.service) == []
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
    with Client(
        database_url=client.service.settings.database_url, high_risk_sites=["ear"]
    ) as changed:
        assert reprioritise_open_cases(changed.service) == []
    assert client.case("A")["priority"] == "urgent"
