"""Whether two scores on the same cases differ in AUC."""

from typing import NamedTuple

import numpy as np
from scipy.stats import norm, rankdata

from triage.arrays import Flags, Floats
from triage.evaluation.measures import Sample, resampled_aucs


class Difference(NamedTuple):
    """The second score's AUC minus the first's."""

    value: float
    standard_error: float

    @property
    def p(self) -> float:
        """The two-sided p-value of a z-test against no difference."""
        if self.standard_error == 0:
            return 1.0 if self.value == 0 else 0.0
        z = abs(self.value) / self.standard_error
        return float(2 * norm.sf(z))


def delong(truth: Flags, first: Floats, second: Floats) -> Difference:
    """Runs the test of DeLong, DeLong and Clarke-Pearson (1988) on two scores, each (cases,).

    A case's placement is the share of the other class that it outscores. That is its midrank among
    all the cases minus its midrank in its own class, over the other class's size. The AUC is the
    positives' mean placement, and its variance comes from the placements of both classes.
    """
    scores = np.array([first, second])  # (2, cases)
    ranks = rankdata(scores, axis=1)

    def placement_differences(in_class: Flags) -> Floats:
        ranks_in_class = rankdata(scores[:, in_class], axis=1)
        placements = (ranks[:, in_class] - ranks_in_class) / (~in_class).sum()
        return np.asarray(placements[1] - placements[0])

    positives = placement_differences(truth)
    negatives = placement_differences(~truth)
    variance = positives.var(ddof=1) / len(positives) + negatives.var(ddof=1) / len(negatives)
    return Difference(float(positives.mean()), float(np.sqrt(variance)))


def paired_bootstrap(first: Sample, second: Sample) -> Difference:
    """Takes the standard error from both samples' AUCs on the same resamples of the lesions."""
    differences = resampled_aucs(second) - resampled_aucs(first)
    observed, resampled = differences[0], differences[1:]
    return Difference(float(observed), float(np.nanstd(resampled, ddof=1)))
