"""A simulated clinic that may get more referrals than it can read: how long each cancer waits."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from triage.arrays import Floats
from triage.context import Context
from triage.diagnoses import BroadDiagnosis, Diagnosis
from triage.errors import TriageError
from triage.findings import Findings
from triage.priority import Policy, Priority, Verdict, prioritise
from triage.priority.order import head_start_days
from triage.priority.risks import DANGER_WEIGHTS

BENIGN = "benign"
ORDINARY_MIX: Mapping[str, float] = {
    Diagnosis.BCC: 0.32,
    Diagnosis.MELANOMA: 0.03,
    Diagnosis.SCC: 0.04,
    Diagnosis.SCC_IN_SITU: 0.03,
    BENIGN: 0.58,
}
"""BCC's share is Serrano et al.'s, 100 in 315 a month. The other cancers' are assumed."""
KINDS = (*DANGER_WEIGHTS, BENIGN)

DAYS = 180
FEWEST_CASES = 10
"""A kind of lesion with fewer cases than this is left out of the mix."""
_MOST_A_DAY = 2000
_MOST_OVERLOAD = 4

_Integers = NDArray[np.int_]


class LabelledCase(NamedTuple):
    diagnosis: Diagnosis | BroadDiagnosis
    source: str
    findings: Findings
    context: Context

    @property
    def kind(self) -> str:
        return self.diagnosis if self.diagnosis.malignant else BENIGN


@dataclass(frozen=True)
class Clinic:
    mix: Mapping[str, float] = field(default_factory=lambda: ORDINARY_MIX)
    """Each kind of lesion's share of the referrals. Counts will do, as they are scaled to one."""
    referrals_a_day: int = 100
    read_a_day: int = 85
    policy: Policy = field(default_factory=Policy)

    def __post_init__(self) -> None:
        unknown = self.mix.keys() - set(KINDS)
        if unknown:
            raise TriageError(f"the mix names {min(unknown)!r}; choose from {', '.join(KINDS)}")
        if BENIGN not in self.mix or not all(0 < share < np.inf for share in self.mix.values()):
            raise TriageError(f"the mix must name {BENIGN}, and each share must be above 0")
        if not 1 <= self.referrals_a_day <= _MOST_A_DAY:
            raise TriageError(f"a clinic gets from 1 to {_MOST_A_DAY:,} referrals a day")
        if self.read_a_day * _MOST_OVERLOAD < self.referrals_a_day:
            raise TriageError(f"a clinic must read at least 1 in {_MOST_OVERLOAD} of its referrals")


@dataclass(frozen=True)
class Wait:
    """In days."""

    mean: float
    ninetieth: int
    longest: int


@dataclass(frozen=True)
class Simulation:
    mix: dict[str, float]
    """The clinic's, less the kinds of which there are too few cases."""
    shares: dict[Priority, float]
    days: dict[str, dict[str, Wait]]
    """By the order of reading, then by the kind of lesion."""


def read_mix(text: str) -> dict[str, float]:
    """From such as "bcc=32,melanoma=3,benign=65"."""
    pairs = [item.partition("=") for item in text.lower().split(",")]
    try:
        return {kind.strip(): float(share.strip(" %")) for kind, _, share in pairs}
    except ValueError:
        raise TriageError("write the mix like bcc=32,melanoma=3,benign=65") from None


class Referrals:
    """The same draw of cases for every order and threshold, so that they can be compared."""

    def __init__(self, cases: Sequence[LabelledCase], clinic: Clinic) -> None:
        counts = Counter(case.kind for case in cases)
        mix = {kind: share for kind, share in clinic.mix.items() if counts[kind] >= FEWEST_CASES}
        self.clinic = clinic
        self.mix = {kind: share / sum(mix.values()) for kind, share in mix.items()}
        self.kinds = np.array([case.kind for case in cases])
        self.chances = np.array([self.mix.get(case.kind, 0) / counts[case.kind] for case in cases])

    @property
    def can_be_drawn(self) -> bool:
        return BENIGN in self.mix and len(self.mix) > 1

    def shares(self, verdicts: Sequence[Verdict]) -> dict[Priority, float]:
        """The share of the clinic's referrals that gets each priority."""
        priorities = np.array([verdict.priority for verdict in verdicts])
        return {p: round(float(self.chances[priorities == p].sum()), 3) for p in Priority}

    def waits_by_worklist(self, verdicts: Sequence[Verdict]) -> dict[str, Wait]:
        drawn = self._draw()
        days = days_waited_on_worklist([verdicts[index] for index in drawn], self.clinic)
        return self._by_kind(drawn, days)

    def waits_by_score(self, scores: Floats) -> dict[str, Wait]:
        """The highest score is read first, and equal ones in their order of arrival."""
        drawn = self._draw()
        return self._by_kind(drawn, days_waited_by_score(scores[drawn], self.clinic))

    def _draw(self) -> _Integers:
        count = DAYS * self.clinic.referrals_a_day
        return np.random.default_rng(0).choice(len(self.kinds), count, p=self.chances)

    def _by_kind(self, drawn: _Integers, days: _Integers) -> dict[str, Wait]:
        by_kind = {kind: days[self.kinds[drawn] == kind] for kind in self.mix}
        return {
            kind: Wait(round(float(own.mean()), 1), int(np.percentile(own, 90)), int(own.max()))
            for kind, own in by_kind.items()
            if own.size
        }


def simulate_clinic(cases: Sequence[LabelledCase], clinic: Clinic) -> Simulation | None:
    """None with too few benign lesions, or too few of every cancer, to make the mix from."""
    referrals = Referrals(cases, clinic)
    if not referrals.can_be_drawn:
        return None
    verdicts = [prioritise(case.findings, case.context, clinic.policy) for case in cases]
    rule_met = np.array([bool(case.findings.bcc_rule) for case in cases], float)
    weights = {str(cancer): weight for cancer, weight in DANGER_WEIGHTS.items()}
    true_danger = np.array([weights.get(case.kind, 0) for case in cases])
    return Simulation(
        mix={kind: round(share, 3) for kind, share in referrals.mix.items()},
        shares=referrals.shares(verdicts),
        days={
            "ours": referrals.waits_by_worklist(verdicts),
            "first come, first served": referrals.waits_by_score(np.zeros(len(cases))),
            "the BCC rule alone": referrals.waits_by_score(rule_met),
            "perfect": referrals.waits_by_score(true_danger),
        },
    )


def days_waited_by_score(scores: Floats, clinic: Clinic) -> _Integers:
    """For referrals in their order of arrival."""
    return _days_waited(lambda waiting, _day: [-scores[waiting]], len(scores), clinic)


def days_waited_on_worklist(verdicts: Sequence[Verdict], clinic: Clinic) -> _Integers:
    """For referrals in their order of arrival, read in the order of `triage.priority.order`."""
    arrived = np.arange(len(verdicts)) // clinic.referrals_a_day
    order = np.array([verdict.priority.order for verdict in verdicts])
    danger = np.array([np.inf if each.danger is None else each.danger for each in verdicts])
    due = arrived + np.array([clinic.policy.days_to_read(each.priority) for each in verdicts])
    overdue_key = due - np.array([head_start_days(verdict.danger) for verdict in verdicts])

    def sort_keys(waiting: _Integers, day: int) -> list[Floats]:
        not_urgent = order[waiting] != Priority.URGENT.order
        if_overdue = np.where(due[waiting] < day, overdue_key[waiting], np.inf)
        return [not_urgent, if_overdue, order[waiting], -danger[waiting]]

    return _days_waited(sort_keys, len(verdicts), clinic)


def _days_waited(
    sort_keys: Callable[[_Integers, int], list[Floats]], count: int, clinic: Clinic
) -> _Integers:
    """Each day the first cases by `sort_keys` are read, until none is left."""
    arrived = np.arange(count) // clinic.referrals_a_day
    read_on = np.full(count, -1)
    day = 0
    while (read_on < 0).any():
        waiting = np.flatnonzero((read_on < 0) & (arrived <= day))
        in_order = waiting[np.lexsort(sort_keys(waiting, day)[::-1])]  # its last key comes first
        read_on[in_order[: clinic.read_a_day]] = day
        day += 1
    return np.asarray(read_on - arrived)
