"""True diagnosis against priority, as a worker would place each case."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.stats import binomtest

from triage.calibration import Calibration, Form
from triage.diagnoses import Diagnosis
from triage.evaluation.measures import Estimate
from triage.evaluation.results import by_source
from triage.findings import Findings, ImageFindings
from triage.priority import Priority, Verdict, prioritise
from triage.sites import Sites
from triage.training.predictions import ScoredCase, ScoredImage, arrivals, by_case

BENIGN = "all_benign"


@dataclass(frozen=True)
class Placed:
    """The shares have Wilson intervals, which stay honest when no case at all is missed."""

    counts: dict[Priority, int]
    urgent: Estimate
    above_routine: Estimate


Placements = dict[str, Placed]
"""By diagnosis, and for BENIGN."""


def place(case: ScoredCase, calibration: Calibration) -> tuple[Findings, Verdict]:
    images = [
        ImageFindings(modality=image.label.modality, problem=flaw.cause)
        if (flaw := image.refused(calibration))
        else image.findings(calibration)
        for image in case
    ]
    findings = calibration.read_case(images, context := case[0].label.context)
    return findings, prioritise(findings, context, Sites())


def placement_results(
    scored: Sequence[ScoredImage], calibration: Calibration
) -> dict[str, Placements]:
    groups = by_source(by_case(scored), lambda case: case[0].label.source)
    paired = [image for case in arrivals(scored).get(Form.BOTH, []) for image in case]
    groups |= {
        f"paired cases, sent with the {form} alone": cases
        for form, cases in arrivals(paired).items()
        if form is not Form.BOTH
    }
    return {name: _tabulate(cases, calibration) for name, cases in groups.items()}


def _tabulate(cases: Sequence[ScoredCase], calibration: Calibration) -> Placements:
    rows: dict[str, Counter[Priority]] = {name: Counter() for name in (*Diagnosis, BENIGN)}
    for case in cases:
        diagnosis, (_, verdict) = case[0].label.diagnosis, place(case, calibration)
        rows[diagnosis][verdict.priority] += 1
        rows[BENIGN][verdict.priority] += not diagnosis.malignant
    return {
        name: Placed(
            {priority: counts[priority] for priority in Priority},
            _share(counts[Priority.URGENT], total),
            _share(total - counts[Priority.ROUTINE], total),
        )
        for name, counts in rows.items()
        if (total := counts.total())
    }


def _share(count: int, total: int) -> Estimate:
    interval = binomtest(count, total).proportion_ci(method="wilson")
    return Estimate(*(round(float(value), 4) for value in (count / total, *interval)))
