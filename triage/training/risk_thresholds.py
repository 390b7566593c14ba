"""Choosing each risk's threshold for a stated sensitivity, at the source where that is hardest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

from triage.arrays import Flags, Floats
from triage.calibration import Calibration, Form
from triage.diagnoses import Diagnosis, Risk
from triage.training.dataset import LabelledImage
from triage.training.predictions import ScoredCase, findings_of
from triage.training.probabilities import MIN_EXAMPLES

SENSITIVITIES = dict.fromkeys(Risk, 0.80) | {
    Risk.BCC: 0.95,
    Risk.MELANOMA: 0.92,
    Risk.SCC_IN_SITU: 0.60,
    Risk.MALIGNANT: 0.97,
}
"""For each risk's own threshold, over all sources. That of any cancer leaves melanomas out."""
MOST_MISSES_AT_ONE_SOURCE = 2.5
"""As a multiple of those allowed over all sources: 80% at each, where 92% is asked of all."""
ABOVE_ROUTINE = {Risk.BCC: 0.99, Risk.SCC: 0.97}
"""The threshold for any cancer is lowered until it alone catches these shares at every source."""
MELANOMA_ABOVE_ROUTINE = 0.97
"""For the lower of melanoma's two thresholds, at every source."""
MARGIN = 0.2
"""In log-odds. That threshold is lowered by this much, for a clinic harder than any at hand."""

_MELANOMA_IS_URGENT_FROM = 0.15
"""Even if the melanomas at hand happen to be so plain that a higher threshold would catch them."""


@dataclass(frozen=True)
class Thresholds:
    """For one form in which a case can come."""

    by_risk: dict[Risk, float]
    near_melanoma: float


def thresholds_in(calibration: Calibration, form: Form) -> Thresholds:
    by_risk = calibration.risk_thresholds[form]
    near = calibration.near_melanoma_thresholds.get(form, by_risk[Risk.MELANOMA] / 2)
    return Thresholds(by_risk, near)


def threshold_for(sensitivity: float, positives: Floats) -> float:
    """The highest threshold that a new positive case reaches with at least this probability.

    A new case is equally likely to fall in each of the n + 1 gaps between n known ones, so the
    k-th lowest score misses it k times in n + 1. Few positives thus get a wider margin. A k that
    is not whole lies between two scores, in log-odds.
    """
    log_odds = logit(positives.clip(1e-6, 1 - 1e-6))
    return float(expit(np.quantile(log_odds, 1 - sensitivity, method="weibull")))


class _Found(NamedTuple):
    threshold: float
    shown: bool
    """Whether there were lesions enough to show that it keeps its sensitivity."""


@dataclass(frozen=True)
class _Cancers:
    """Cases that one threshold should catch, as arrays of one length."""

    scores: Floats
    lesions: NDArray[np.str_]
    sources: NDArray[np.str_]
    changed: Flags

    def threshold(self, overall: float, at_each_source: float) -> _Found | None:
        """The lowest that any group needs. None if there are too few lesions to say anything."""
        as_sent = ~self.changed
        if self._count(as_sent) < MIN_EXAMPLES:
            return None
        groups = [(self.changed, overall)]
        groups += [(as_sent & (self.sources == name), at_each_source) for name in set(self.sources)]
        needed = [threshold_for(overall, self.scores[as_sent])]
        for members, sensitivity in groups:
            lesions = self._count(members)
            if _can_show(sensitivity, lesions):
                needed.append(threshold_for(sensitivity, self.scores[members]))
            elif lesions >= MIN_EXAMPLES:
                # It may miss one, so that a small group's one odd lesion does not decide.
                needed.append(float(np.sort(self.scores[members])[1]))
        return _Found(min(needed), shown=_can_show(overall, self._count(as_sent)))

    def _count(self, members: Flags) -> int:
        return len(set(self.lesions[members]))


def fit_thresholds(
    cases: Sequence[ScoredCase],
    changed: Sequence[ScoredCase],
    calibration: Calibration,
    sensitivities: Mapping[Risk, float],
    start: Thresholds,
) -> Thresholds:
    """`changed` are some of the same cases with their pictures changed."""
    labels = [case[0].label for case in (*cases, *changed)]
    risks = risks_of([*cases, *changed], calibration)

    def cancers(kind: Risk, scored_by: Risk) -> _Cancers:
        chosen = np.array([_counts_towards(kind, label) for label in labels], bool)
        return _Cancers(
            scores=risks[scored_by][chosen],
            lesions=np.array([label.group_id for label in labels], str)[chosen],
            sources=np.array([label.source for label in labels], str)[chosen],
            changed=(np.arange(len(labels)) >= len(cases))[chosen],
        )

    by_risk = {}
    for risk, previous in start.by_risk.items():
        overall = sensitivities[risk]
        at_each_source = max(0.0, 1 - MOST_MISSES_AT_ONE_SOURCE * (1 - overall))
        by_risk[risk] = _next(previous, cancers(risk, risk).threshold(overall, at_each_source))
    by_risk[Risk.MELANOMA] = min(by_risk[Risk.MELANOMA], _MELANOMA_IS_URGENT_FROM)

    # Over all cancers together, the many easy ones would hide which kind the misses are.
    for cancer, share in ABOVE_ROUTINE.items():
        found = cancers(cancer, Risk.MALIGNANT).threshold(share, share)
        needed = _next(start.by_risk[Risk.MALIGNANT], found)
        by_risk[Risk.MALIGNANT] = min(by_risk[Risk.MALIGNANT], needed)

    melanomas = cancers(Risk.MELANOMA, Risk.MELANOMA)
    found = melanomas.threshold(MELANOMA_ABOVE_ROUTINE, MELANOMA_ABOVE_ROUTINE)
    near = _next(start.near_melanoma, found, MARGIN)
    return Thresholds(by_risk, min(near, by_risk[Risk.MELANOMA]))


def _counts_towards(risk: Risk, label: LabelledImage) -> bool:
    """Melanoma has a lower threshold of its own, and would drag that of any cancer down to it."""
    if risk is Risk.MALIGNANT and label.diagnosis is Diagnosis.MELANOMA:
        return False
    return bool(label.has(risk))


def _next(previous: float, found: _Found | None, margin: float = 0) -> float:
    """With too few lesions to show that it keeps its sensitivity, a threshold can only fall."""
    if found is None:
        return previous
    threshold = _shifted(found.threshold, -margin)
    return threshold if found.shown else min(previous, threshold)


def carried_over(
    thresholds: Thresholds, before: Mapping[Risk, Floats], after: Mapping[Risk, Floats]
) -> Thresholds:
    """If recalibration lowers a risk's probabilities, its threshold is lowered with them."""

    def fall(risk: Risk, threshold: float) -> float:
        """In log-odds, among the cases that were nearest the threshold."""
        old, new = (logit(risks[risk].clip(1e-6, 1 - 1e-6)) for risks in (before, after))
        nearest = np.abs(old - logit(threshold)).argsort()[: max(3, len(old) // 10)]
        return min(0.0, float(np.quantile((new - old)[nearest], 0.25)))

    by_risk = {
        risk: _shifted(threshold, fall(risk, threshold))
        for risk, threshold in thresholds.by_risk.items()
    }
    near = thresholds.near_melanoma
    return Thresholds(by_risk, _shifted(near, fall(Risk.MELANOMA, near)))


def risks_of(cases: Sequence[ScoredCase], calibration: Calibration) -> dict[Risk, Floats]:
    scores = [findings_of(case, calibration).risk or {} for case in cases]
    return {
        risk: np.array([each[risk].probability for each in scores])
        for risk in calibration.labels.risks
    }


def _can_show(sensitivity: float, lesions: int) -> bool:
    return lesions >= MIN_EXAMPLES and (1 - sensitivity) * (lesions + 1) >= 1 - 1e-9


def _shifted(probability: float, log_odds: float) -> float:
    return round(float(expit(logit(probability) + log_odds)), 6)
