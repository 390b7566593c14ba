from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.priority import Policy, Priority

CLINIC = Policy(
    working_days="Monday, Tue, wed, thu, fri", holidays="2027-03-29", time_zone="Europe/Madrid"
)


@pytest.mark.parametrize(
    ("referred", "due"),
    [
        ("2027-03-15T10:00+01:00", "2027-03-17T10:00+01:00"),
        ("2027-03-19T10:00+01:00", "2027-03-23T10:00+01:00"),  # over a weekend
        ("2027-03-20T00:30+01:00", "2027-03-24T00:00+01:00"),  # still Friday in UTC
        ("2027-03-26T10:00+01:00", "2027-03-31T10:00+02:00"),  # summer time and a holiday
    ],
)
def test_the_clock_stands_still_while_the_clinic_is_closed(referred, due):
    since = datetime.fromisoformat(referred)
    assert CLINIC.due(Priority.URGENT, since) == datetime.fromisoformat(due)


moments = st.datetimes(datetime(2027, 3, 1), datetime(2027, 4, 30), timezones=st.just(UTC))


@given(moments, moments)
def test_a_later_or_less_pressing_referral_is_never_due_sooner(one, other):
    earlier, later = sorted([one, other])
    due_times = [CLINIC.due(priority, earlier) for priority in Priority]
    assert due_times == sorted(due_times)
    assert CLINIC.due(Priority.URGENT, later) >= due_times[0] >= earlier + timedelta(days=2)


@pytest.mark.parametrize("days", ["mon-fri", "Monday to Friday", "mon tue wed thu fri"])
def test_several_days_without_commas_are_not_taken_for_the_first(days):
    with pytest.raises(ValueError, match="working_days"):
        Policy(working_days=days)
