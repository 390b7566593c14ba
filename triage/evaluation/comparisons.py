"""Whether two scores on the same cases differ in AUC."""

from typing import NamedTuple

import numpy as np
from scipy.stats import norm, rankdata

from triage.arrays import Flags, Floats
from triage.evaluation.measures import Sample, resampled_aucs


class Difference(NamedTuple):
    """The second's AUC less the first's."""

    value: float
    standard_error: float

    @property
    def p(self) -> float:
        """Two-sided."""
        if not self.standard_error:
            return float(not self.value)
        return float(2 * norm.sf(abs(self.value) / self.standard_error))


def delong(truth: Flags, first: Floats, second: Floats) -> Difference:
    """DeLong, DeLong and Clarke-Pearson 1988, by way of midranks."""
    scores = np.array([first, second])
    ranks = rankdata(scores, axis=1)
    # For each case, the share of the other class that it outscores.
    positives = (ranks[:, truth] - rankdata(scores[:, truth], axis=1)) / (~truth).sum()
    negatives = (ranks[:, ~truth] - rankdata(scores[:, ~truth], axis=1)) / truth.sum()
    gaps = [each[1] - each[0] for each in (positives, negatives)]
    variance = sum(gap.var(ddof=1) / len(gap) for gap in gaps)
    return Difference(float(gaps[0].mean()), float(np.sqrt(variance)))


def paired_bootstrap(first: Sample, second: Sample) -> Difference:
    """Both are scored on the same resamples of the lesions."""
    gaps = resampled_aucs(second) - resampled_aucs(first)
    return Difference(float(gaps[0]), float(np.nanstd(gaps[1:], ddof=1)))
