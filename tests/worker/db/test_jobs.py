from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

from sqlalchemy import select

from tests.builders import findings, ids, jpeg, lease_jobs, record, wait_until
from worker.client import Referral
from worker.db import jobs, tables
from worker.queue.leases import renewing

EXPIRED = timedelta(0)


def test_referrers_urgent_cases_are_leased_first_then_the_oldest(client):
    for case_id in "ABC":
        client.submit(case_id, b"x", referrer_urgent=case_id == "C")
    assert [ids(lease_jobs(client, 2)), ids(lease_jobs(client)), ids(lease_jobs(client))] == [
        ["C", "A"],
        ["B"],
        [],
    ]


def test_workers_at_the_same_moment_never_share_a_job(client):
    list(client.submit_many([Referral(str(number), []) for number in range(60)]))
    with ThreadPoolExecutor(4) as pool:
        batches = list(pool.map(lambda _: ids(lease_jobs(client, 4)), range(24)))
    assert sorted(int(case_id) for batch in batches for case_id in batch) == list(range(60))


def test_a_worker_that_outlived_its_lease_commits_nothing(client):
    client.submit("A", b"x")
    frozen, fresh = lease_jobs(client, lease=EXPIRED), lease_jobs(client)
    assert record(client, frozen, {"A": findings(melanoma=0.9)}) == 0
    assert record(client, fresh, {"A": findings()}) == 1
    assert record(client, fresh, {"A": findings()}) == 0
    assert [a["priority"] for a in client.case("A")["assessments"]] == ["routine"]


def test_a_revision_during_assessment_is_not_passed_off_as_assessed(client):
    client.submit("A", b"one")
    client.submit("B", b"one")
    leased = lease_jobs(client)
    client.submit("A", b"two")
    assert record(client, leased, {"A": findings(), "B": findings()}) == 1
    assert client.case("A")["status"] == "waiting"
    assert [len(job.case.images) for job in lease_jobs(client)] == [2]


def test_jobs_that_were_tried_before_go_alone(client):
    client.submit("A", b"x")
    client.submit("B", b"x")
    lease_jobs(client, lease=EXPIRED)
    client.submit("C", b"x")
    assert [[job.attempts for job in lease_jobs(client)] for _ in range(3)] == [[2], [2], [1]]


def test_a_renewed_lease_keeps_the_job_from_other_workers(client):
    client.submit("A", b"x")
    leased = lease_jobs(client, lease=EXPIRED)
    client.service.database.write(lambda c: jobs.renew(c, leased, timedelta(hours=1)))
    assert lease_jobs(client) == []


def test_a_lease_is_renewed_again_and_again_while_the_work_goes_on(client):
    client.submit("A", b"x")
    database = client.service.database
    leased = lease_jobs(client, lease=EXPIRED)
    expiries = set()

    def renewed_twice():
        expiries.add(database.read(lambda c: c.scalar(select(tables.jobs.c.available_at))))
        return len(expiries) >= 3

    with renewing(database, leased, timedelta(seconds=0.1)):
        wait_until(renewed_twice)
    assert record(client, leased, {"A": findings()}) == 1


def test_assessing_a_closed_case_leaves_it_closed(client):
    client.submit("A", b"x")
    leased = lease_jobs(client)
    client.close_case("A")
    assert (record(client, leased, {"A": findings()}), client.worklist()) == (1, [])


def test_a_batch_is_measured_in_images_and_takes_one_case_however_large(client):
    for case_id, images in {"A": 2, "B": 2, "C": 1, "D": 5}.items():
        client.submit(case_id, [jpeg() + bytes(n) for n in range(images)])
    batches = [ids(lease_jobs(client, most=3)) for _ in range(3)]
    assert batches == [["A"], ["B", "C"], ["D"]]
