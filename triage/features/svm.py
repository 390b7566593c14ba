"""The paper's linear SVM as plain numbers, and what it finds notable in a photograph."""

from collections.abc import Mapping

import numpy as np
from pydantic import PositiveFloat

from triage.features.wording import PLAIN_WORDS
from triage.findings import Measurements
from triage.records import Record

PERCENTILES = tuple(range(0, 101, 5))
_NOTABLE_FROM = 90


class Term(Record):
    """One feature's part of the margin. `spread` is its standard deviation in training."""

    mean: float
    spread: PositiveFloat
    weight: float


class Svm(Record):
    terms: dict[str, Term]
    """The features that were selected, best first."""
    intercept: float
    usual: dict[str, tuple[float, ...]]
    """For each feature that can be put in plain words, its PERCENTILES among benign lesions."""

    def margin(self, features: Mapping[str, float]) -> float:
        """Gives b + sum w (x - mean) / spread. A margin above zero is on the malignant side."""
        return self.intercept + sum(
            term.weight * (features[name] - term.mean) / term.spread
            for name, term in self.terms.items()
        )

    def read(self, features: Mapping[str, float]) -> Measurements:
        """Gives the margin, and the percentile of each feature that is high for a benign lesion."""
        notable = {}
        for name in PLAIN_WORDS:
            if name not in self.usual:
                continue
            percentile = int(np.interp(features[name], self.usual[name], PERCENTILES))
            if percentile >= _NOTABLE_FROM:
                notable[name] = min(99, percentile)
        return Measurements(svm_margin=round(self.margin(features), 3), notable=notable)
