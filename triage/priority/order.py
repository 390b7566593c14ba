"""The order of the worklist, for the part that does not depend on the time of asking.

The list is read in this order:

1. Urgent cases, before all others.
2. Overdue cases, by their due time less a head start for their danger.
3. Priority.
4. Danger.

The `worklist` view applies it to stored keys, and `triage.evaluation.clinic` simulates it.
"""

HEAD_START_DAYS = 90
FULL_HEAD_START_FROM = 0.2
"""The danger of a certain BCC."""


def head_start_days(danger: float | None) -> float:
    """How much later a case may fall due than a harmless one, and still be read before it.

    In a clinic that has fallen behind nearly every case is overdue, and reading by due time alone
    would be first come, first served. The head start is bounded, so no case waits for ever.
    """
    if danger is None:
        return HEAD_START_DAYS
    return HEAD_START_DAYS * min(1, danger / FULL_HEAD_START_FROM)
