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
    mean: float
    spread: PositiveFloat
    weight: float


class Svm(Record):
    terms: dict[str, Term]
    """The features that it kept, best first."""
    intercept: float
    usual: dict[str, tuple[float, ...]]
    """PERCENTILES among benign lesions, of each feature that can be put in plain words."""

    def margin(self, features: Mapping[str, float]) -> float:
        """Above zero is the malignant side."""
        return self.intercept + sum(
            term.weight * (features[name] - term.mean) / term.spread
            for name, term in self.terms.items()
        )

    def read(self, features: Mapping[str, float]) -> Measurements:
        ranks = {
            name: min(99, int(np.interp(features[name], self.usual[name], PERCENTILES)))
            for name in PLAIN_WORDS
            if name in self.usual
        }
        notable = {name: rank for name, rank in ranks.items() if rank >= _NOTABLE_FROM}
        return Measurements(svm_margin=round(self.margin(features), 3), notable=notable)
