import numpy as np

from triage.evaluation.clinic import READ_A_DAY, REFERRALS_A_DAY, days_waited
from triage.priority import Priority

COUNT = 60 * REFERRALS_A_DAY


def test_first_come_first_served_falls_behind_at_the_known_rate():
    order = np.arange(COUNT)
    assert (days_waited(np.zeros(COUNT)) == order // READ_A_DAY - order // REFERRALS_A_DAY).all()


def test_our_order_reads_urgent_cases_at_once_and_does_not_starve_routine_ones():
    priority = np.resize(
        [p.order for p in (Priority.URGENT, *[Priority.SOON] * 8, Priority.ROUTINE)], COUNT
    )
    ours, by_danger_alone = days_waited(np.zeros(COUNT), priority), days_waited(-priority * 1.0)
    assert ours[priority == Priority.URGENT.order].max() == 0
    routine = priority == Priority.ROUTINE.order
    assert ours[routine].max() < 45 < by_danger_alone[routine].max()
