from datetime import UTC, datetime, timedelta
from functools import partial

from tests.builders import (
    assess,
    count,
    findings,
    give_role,
    ids,
    lease_jobs,
    queue,
    record,
    stock,
)
from worker.db import reprocessing
from worker.db.reprocessing import Selection


def test_a_pass_goes_by_pages_open_cases_first_and_repeats_nothing(client, monkeypatch):
    monkeypatch.setattr(reprocessing, "PAGE", 2)
    monkeypatch.setattr(reprocessing, "_CASES_LOOKED_AT", 3)
    stock(client, "ABCDEFG")
    client.close_case("A")
    give_role(client, "new")
    client.service.database.write(partial(reprocessing.start, selection=Selection()))
    pages = []
    while client.service.database.write(reprocessing.queue_next_page):
        leased = lease_jobs(client)
        if leased:
            pages.append("".join(sorted(ids(leased))))
            record(client, leased, dict.fromkeys("ABCDEFG", findings()))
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
        client.service.database.read(
            partial(reprocessing.count_unseen, selection=Selection(**each))
        )["new"]
        for each in selections
    ]
    assert counts == [3, 2, 2, 1, 1]


def test_a_live_referral_goes_before_reprocessing_and_shares_no_batch_with_it(client):
    stock(client, "AB")
    give_role(client, "new")
    queue(client)
    client.submit("live", [])
    assert [ids(lease_jobs(client)), sorted(ids(lease_jobs(client)))] == [["live"], ["A", "B"]]
    assert client.case("A")["status"] == "assessed"


def test_a_worker_with_a_retired_model_claims_nothing_so_no_case_flips_back(client):
    stock(client, "A")
    client.submit("B", [])
    give_role(client, "new")
    queue(client)
    assert lease_jobs(client, version="test") == []
    assert [job.model_version for job in lease_jobs(client) + lease_jobs(client)] == ["new", "new"]
