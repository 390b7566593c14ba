"""What each choice of sensitivity costs a clinic: share urgent, cancers missed, days waited."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from triage.diagnoses import Risk
from triage.evaluation.clinic import (
    BENIGN,
    DAYS,
    Clinic,
    LabelledCase,
    Referrals,
    Simulation,
    Wait,
    simulate_clinic,
)
from triage.evaluation.safeguards import Raised, raised_by_safeguards
from triage.findings import Findings, Score
from triage.priority import Priority, prioritise, suspects
from triage.priority.risks import readings

SENSITIVITIES = {Risk.MELANOMA: (0.7, 0.8, 0.9, 0.95, 0.98), Risk.SCC: (0.6, 0.8, 0.9)}
"""The choices that are tried, for the cancers whose thresholds fill the urgent list."""

_SMALLEST = 1e-6


@dataclass(frozen=True)
class Choice:
    risk: Risk
    sensitivity: float
    """The share of these cases with that cancer whose risk reaches its threshold."""
    as_calibrated: bool
    shares: dict[Priority, float]
    in_routine: dict[str, float]
    """For each cancer, the share of its cases that are missed."""
    missed_in_1000: float
    """Cancers in `routine`, for every thousand of the clinic's referrals."""
    days: dict[str, Wait]


@dataclass(frozen=True)
class CapacityReport:
    """What `capacity.html` shows."""

    days: int
    referrals_a_day: int
    read_a_day: int
    simulations: dict[str, Simulation]
    """By the source of the cases, for each that has enough of them."""
    choices: list[Choice]
    """On the cases of all sources together."""
    safeguards: dict[str, Raised]


def capacity_report(cases: Sequence[LabelledCase], clinic: Clinic) -> CapacityReport:
    sources = sorted({case.source for case in cases})
    groups = {source: [case for case in cases if case.source == source] for source in sources}
    if len(groups) > 1:
        groups["all"] = list(cases)
    simulations = {source: simulate_clinic(own, clinic) for source, own in groups.items()}
    return CapacityReport(
        days=DAYS,
        referrals_a_day=clinic.referrals_a_day,
        read_a_day=clinic.read_a_day,
        simulations={source: each for source, each in simulations.items() if each},
        choices=capacity_choices(cases, clinic),
        safeguards=raised_by_safeguards(cases),
    )


def capacity_choices(cases: Sequence[LabelledCase], clinic: Clinic) -> list[Choice]:
    """The model as calibrated, and with one cancer's thresholds moved at a time.

    Each threshold is set on the cases that then measure it. That shows the trade on these cases,
    and is no promise for others.
    """
    referrals = Referrals(cases, clinic)
    choices = []
    for risk, sensitivities in SENSITIVITIES.items():
        if not referrals.can_be_drawn or risk not in referrals.mix:
            continue
        cancers = [case.findings for case in cases if case.kind == risk]
        margins = [_margin(findings, risk) for findings in cancers]
        factors = {_factor_for(sensitivity, margins) for sensitivity in sensitivities}
        for factor in sorted(factors | {1.0}, reverse=True):
            choices.append(_choice(cases, referrals, risk, factor))
    return choices


def _choice(
    cases: Sequence[LabelledCase], referrals: Referrals, risk: Risk, factor: float
) -> Choice:
    moved = [case._replace(findings=_scaled(case.findings, risk, factor)) for case in cases]
    policy = referrals.clinic.policy
    verdicts = [prioritise(case.findings, case.context, policy) for case in moved]
    caught = [suspects(case.findings, risk) for case in moved if case.kind == risk]

    routine = np.array([verdict.priority is Priority.ROUTINE for verdict in verdicts])
    cancers = [kind for kind in referrals.mix if kind != BENIGN]
    in_routine = {kind: float(routine[referrals.kinds == kind].mean()) for kind in cancers}
    missed = sum(referrals.mix[kind] * share for kind, share in in_routine.items())
    return Choice(
        risk=risk,
        sensitivity=round(float(np.mean(caught)), 3),
        as_calibrated=factor == 1,
        shares=referrals.shares(verdicts),
        in_routine={kind: round(share, 3) for kind, share in in_routine.items()},
        missed_in_1000=round(1000 * missed, 1),
        days=referrals.waits_by_worklist(verdicts),
    )


def _margin(findings: Findings, risk: Risk) -> float:
    """The risk as a multiple of its threshold, in the reading where that is highest."""
    scores = [each[risk] for _, each in readings(findings)]
    return max((s.probability / max(s.threshold, _SMALLEST) for s in scores), default=0)


def _factor_for(sensitivity: float, margins: Sequence[float]) -> float:
    """What to multiply the thresholds by, so that at least this share of cancers reach them."""
    lowest_caught = np.quantile(margins, 1 - sensitivity, method="lower")
    return float(lowest_caught) * (1 - _SMALLEST)


def _scaled(findings: Findings, risk: Risk, factor: float) -> Findings:
    """With this risk's threshold multiplied by `factor`, for every kind of image."""

    def scale(scores: Mapping[Risk, Score] | None) -> dict[Risk, Score] | None:
        if scores is None:
            return None
        score = scores[risk]
        near = score.near_threshold and score.near_threshold * factor
        change = {"threshold": score.threshold * factor, "near_threshold": near}
        return {**scores, risk: score.model_copy(update=change)}

    return findings.model_copy(
        update={
            "risk": scale(findings.risk),
            "risk_without_context": scale(findings.risk_without_context),
            "risk_without_photographs": scale(findings.risk_without_photographs),
            "risk_by_modality": {kind: scale(s) for kind, s in findings.risk_by_modality.items()},
        }
    )
