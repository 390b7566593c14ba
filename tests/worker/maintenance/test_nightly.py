from datetime import datetime

from worker.maintenance.nightly import run_if_due


def test_the_nightly_run_starts_once_and_is_made_up_if_it_was_missed(client):
    times = ["01-01 01:59", "01-01 02:00", "01-01 02:01", "01-02 05:00", "01-03 15:00"]
    ran = [run_if_due(client.service, datetime.fromisoformat(f"2027-{time}")) for time in times]
    assert ran == [False, True, False, True, False]
