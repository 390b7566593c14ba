"""Choosing from what probability a pattern or a sign counts as present."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from triage.arrays import Flags, Floats
from triage.patterns import Pattern, bcc_rule

LEAST_PRECISION = 0.75
"""A sign is called present only where its label agrees at least this often."""
NEVER = 1.0

# Outside this range, calling a criterion present or absent would mislead the reader.
_CANDIDATES = np.arange(15, 91) / 100


def rule_met(present: Flags, patterns: Sequence[Pattern]) -> Flags:
    """The BCC rule for each row of (images, patterns)."""
    codes = present @ (1 << np.arange(len(patterns)))
    _, first, inverse = np.unique(codes, return_index=True, return_inverse=True)
    met = np.array([bcc_rule([*compress(patterns, row)]) for row in present[first]], bool)
    return met[inverse]


def rule_thresholds(
    probability: Floats, present: Floats, is_bcc: Flags, start: dict[Pattern, float]
) -> dict[Pattern, float]:
    """All together, by coordinate ascent on the rule's Youden index plus the patterns' mean F1.

    The rule alone would turn each pattern into a second BCC detector; the F1 term keeps "present"
    meaning that the pattern is there. `probability` and `present` are (images, patterns) in the
    order of `start`, a label being 0, 1 or NaN. A pattern with no positive label keeps its start.
    """
    patterns = list(start)
    truth = present == 1
    graded = ~np.isnan(present)

    def merit(thresholds: Floats) -> float:
        called = probability >= thresholds
        f1 = 2 * (called & truth).sum(0) / ((called & graded).sum(0) + truth.sum(0)).clip(1)
        met = rule_met(called, patterns)
        youden = met[is_bcc].mean() - met[~is_bcc].mean() if 0 < is_bcc.mean() < 1 else 0
        return float(f1.mean() + youden)

    best = np.array(list(start.values()))
    best_merit = merit(best)
    improved = True
    while improved:
        improved = False
        for pattern in np.flatnonzero(truth.any(0)):
            for candidate in _CANDIDATES:
                trial = best.copy()
                trial[pattern] = candidate
                trial_merit = merit(trial)
                if trial_merit > best_merit:
                    best, best_merit, improved = trial, trial_merit, True
    return dict(zip(patterns, best.tolist(), strict=True))


def sign_threshold(probability: Floats, present: Floats) -> float:
    """The best F1 among thresholds that reach LEAST_PRECISION, or NEVER if none does."""
    graded = ~np.isnan(present)
    truth = present[graded] == 1
    called = probability[graded] >= _CANDIDATES[:, None]
    hits = (called & truth).sum(1)
    precise = hits >= LEAST_PRECISION * called.sum(1).clip(1)
    if not precise.any():
        return NEVER
    f1 = 2 * hits / (called.sum(1) + truth.sum())
    return float(_CANDIDATES[np.where(precise, f1, -1).argmax()])
