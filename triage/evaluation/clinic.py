"""A simulated clinic that gets more referrals than it can read: how long each cancer waits."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from triage.arrays import Floats
from triage.calibration import Calibration
from triage.diagnoses import Diagnosis
from triage.evaluation.placements import place
from triage.priority import DANGER_WEIGHTS, DAYS_TO_READ, Priority
from triage.training.predictions import ScoredCase
from triage.training.probabilities import MIN_EXAMPLES

BENIGN = "benign"
ORDINARY_MIX: dict[str, float] = {
    Diagnosis.BCC: 0.32,
    Diagnosis.MELANOMA: 0.03,
    Diagnosis.SCC: 0.04,
    Diagnosis.SCC_IN_SITU: 0.03,
    BENIGN: 0.58,
}
"""BCC's share is Serrano et al.'s, 100 in 315 a month. The other cancers' are assumed."""
DAYS, REFERRALS_A_DAY, READ_A_DAY = 180, 100, 85

_Days = NDArray[np.int_]


@dataclass(frozen=True)
class Wait:
    mean: float
    ninetieth: int


@dataclass(frozen=True)
class Clinic:
    mix: dict[str, float]
    """ORDINARY_MIX, less the kinds of which there is no case."""
    shares: dict[Priority, float]
    days: dict[str, dict[str, Wait]]
    """By the order of reading, then by the kind of lesion."""


def simulate_clinic(cases: Sequence[ScoredCase], calibration: Calibration) -> Clinic | None:
    """None with too few BCCs or benign lesions to make the mix from."""
    diagnoses = [case[0].label.diagnosis for case in cases]
    kinds = np.array([d if d.malignant else BENIGN for d in diagnoses])
    present = {kind: share for kind, share in ORDINARY_MIX.items() if kind in kinds}
    if min((kinds == kind).sum() for kind in (Diagnosis.BCC, BENIGN)) < MIN_EXAMPLES:
        return None
    mix = {kind: share / sum(present.values()) for kind, share in present.items()}
    chances = np.array([mix.get(kind, 0) / (kinds == kind).sum() for kind in kinds])
    findings, verdicts = zip(*(place(case, calibration) for case in cases), strict=True)
    priority = np.array([verdict.priority.order for verdict in verdicts])

    drawn = np.random.default_rng(0).choice(len(cases), DAYS * REFERRALS_A_DAY, p=chances)
    danger = np.array([np.inf if v.danger is None else v.danger for v in verdicts])[drawn]
    rule = np.array([bool(found.bcc_rule) for found in findings])[drawn]
    true_danger = np.array([DANGER_WEIGHTS.get(kind, 0) for kind in kinds])[drawn]
    waits = {
        "ours": days_waited(danger, priority[drawn]),
        "first come, first served": days_waited(np.zeros(len(drawn))),
        "the BCC rule alone": days_waited(rule.astype(float)),
        "perfect": days_waited(true_danger),
    }
    return Clinic(
        mix={kind: round(share, 3) for kind, share in mix.items()},
        shares={p: round(float(chances[priority == p.order].sum()), 3) for p in Priority},
        days={
            order: {kind: _summary(days[kinds[drawn] == kind]) for kind in mix}
            for order, days in waits.items()
        },
    )


def days_waited(danger: Floats, priority: _Days | None = None) -> _Days:
    """For referrals in order of arrival. With `priority`, the worklist's order; else by danger."""
    arrived = np.arange(len(danger)) // REFERRALS_A_DAY
    read, day = np.full(len(danger), -1), 0
    while (read < 0).any():
        waiting = np.flatnonzero((read < 0) & (arrived <= day))
        keys = [-danger[waiting]]
        if priority is not None:
            own = priority[waiting]
            due = arrived[waiting] + np.array([DAYS_TO_READ[p] for p in Priority])[own]
            keys += [own, np.where(due < day, due, np.inf), own != Priority.URGENT.order]
        read[waiting[np.lexsort(keys)[:READ_A_DAY]]] = day
        day += 1
    return np.asarray(read - arrived)


def _summary(days: _Days) -> Wait:
    return Wait(round(float(days.mean()), 1), int(np.percentile(days, 90)))
