"""True diagnosis against priority, as a worker would place each case."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.stats import binomtest

from triage.calibration import Calibration, Form
from triage.diagnoses import BroadDiagnosis, Diagnosis
from triage.evaluation.clinic import LabelledCase
from triage.evaluation.measures import Estimate
from triage.evaluation.results import by_source
from triage.priority import Policy, Priority, prioritise
from triage.training.predictions import (
    ScoredCase,
    ScoredImage,
    arrivals,
    by_case,
    findings_as_served,
)

BENIGN = "all_benign"


@dataclass(frozen=True)
class Placed:
    """The shares have Wilson intervals, which stay honest when no case at all is missed."""

    counts: dict[Priority, int]
    urgent: Estimate
    above_routine: Estimate


Placements = dict[str, Placed]
"""By diagnosis, and for BENIGN."""


def labelled_cases(cases: Sequence[ScoredCase], calibration: Calibration) -> list[LabelledCase]:
    labelled = []
    for case in cases:
        label = case[0].label
        findings = findings_as_served(case, calibration)
        labelled.append(LabelledCase(label.diagnosis, label.source, findings, label.context))
    return labelled


def priority_of(case: LabelledCase) -> Priority:
    """Under the default clinical settings."""
    return prioritise(case.findings, case.context, Policy()).priority


def placement_results(
    scored: Sequence[ScoredImage], calibration: Calibration
) -> dict[str, Placements]:
    groups = by_source(labelled_cases(by_case(scored), calibration), lambda case: case.source)
    paired = [image for case in arrivals(scored).get(Form.BOTH, []) for image in case]
    for form, cases in arrivals(paired).items():
        if form is not Form.BOTH:
            groups[f"paired cases, sent with the {form} alone"] = labelled_cases(cases, calibration)
    return {name: _tabulate(cases) for name, cases in groups.items()}


def _tabulate(cases: Sequence[LabelledCase]) -> Placements:
    rows: dict[str, Counter[Priority]] = defaultdict(Counter)
    for case in cases:
        priority = priority_of(case)
        rows[case.diagnosis][priority] += 1
        if not case.diagnosis.malignant:
            rows[BENIGN][priority] += 1
    return {
        name: _placed(rows[name]) for name in (*Diagnosis, *BroadDiagnosis, BENIGN) if name in rows
    }


def _placed(counts: Counter[Priority]) -> Placed:
    total = counts.total()
    return Placed(
        counts={priority: counts[priority] for priority in Priority},
        urgent=_share(counts[Priority.URGENT], total),
        above_routine=_share(total - counts[Priority.ROUTINE], total),
    )


def _share(count: int, total: int) -> Estimate:
    interval = binomtest(count, total).proportion_ci(method="wilson")
    return Estimate(*(round(float(value), 4) for value in (count / total, *interval)))
