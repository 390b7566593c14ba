"""Choosing thresholds: each risk's for a stated sensitivity, and the rule's seven together."""

import math
from itertools import compress

import numpy as np

from triage.arrays import Flags, Floats
from triage.patterns import Pattern, bcc_rule

# Below this range, calling a pattern present would mislead the reader.
_CANDIDATES = np.arange(15, 86) / 100
_BITS = 1 << np.arange(len(Pattern))
_RULE_TABLE = np.array(
    [bcc_rule([*compress(Pattern, code & _BITS)]) for code in range(2 * _BITS[-1])]
)


def threshold_for(sensitivity: float, positives: Floats) -> float:
    """The highest threshold that a new positive case reaches with at least this probability.

    A new case is equally likely to fall in each of the n + 1 gaps between n known ones, so the
    k-th lowest score misses it k times in n + 1. Few positives thus get a wider margin.
    """
    rank = max(1, math.floor((1 - sensitivity) * (len(positives) + 1) + 1e-9))
    return float(np.sort(positives)[rank - 1])


def rule_met(present: Flags) -> Flags:
    """`bcc_rule` for each row of an (images, 7) array."""
    met: Flags = _RULE_TABLE[present @ _BITS]
    return met


def rule_thresholds(probability: Floats, labels: Floats, is_bcc: Flags, start: Floats) -> Floats:
    """Seven thresholds, by coordinate ascent on the rule's Youden index plus the patterns' mean F1.

    The rule alone would turn each pattern into a second BCC detector; the F1 term keeps "present"
    meaning that the pattern is there. `probability` and `labels` are (images, 7), a label being 0,
    1 or NaN. A pattern with no positive label keeps its threshold from `start`.
    """
    truth, known = labels == 1, ~np.isnan(labels)

    def merit(thresholds: Floats) -> float:
        present = probability >= thresholds
        f1 = 2 * (present & truth).sum(0) / ((present & known).sum(0) + truth.sum(0)).clip(1)
        met = rule_met(present)
        youden = met[is_bcc].mean() - met[~is_bcc].mean() if 0 < is_bcc.mean() < 1 else 0
        return float(f1.mean() + youden)

    best, best_merit, improved = start.copy(), merit(start), True
    while improved:
        improved = False
        for pattern in np.flatnonzero(truth.any(0)):
            for candidate in _CANDIDATES:
                trial = best.copy()
                trial[pattern] = candidate
                if (trial_merit := merit(trial)) > best_merit:
                    best, best_merit, improved = trial, trial_merit, True
    return best
