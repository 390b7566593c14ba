"""The numbers that turn a network's logits into probabilities, and the thresholds on those."""

from bisect import bisect_left
from collections.abc import Sequence
from enum import StrEnum
from typing import Self

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat, model_validator
from scipy.special import expit, softmax

from triage.arrays import Floats
from triage.context_effects import ContextEffects
from triage.diagnoses import Diagnosis, Risk
from triage.findings import Probability
from triage.labels import Labels
from triage.modality import Modality
from triage.patterns import Pattern
from triage.records import Record
from triage.signs import Sign


class Form(StrEnum):
    """Which kinds of usable image a case has. Each is harder or easier to read than the others."""

    DERMOSCOPY = "dermoscopy"
    PHOTOGRAPH = "photograph"
    BOTH = "both"


class Scaling(Record):
    """logit * slope + offset, with an offset for each output."""

    slope: PositiveFloat
    offset: tuple[float, ...]

    def apply(self, logits: Floats) -> Floats:
        return np.asarray(logits.astype(float) * self.slope + np.array(self.offset))


class Fusion(Record):
    """The weights of a case's three sources of evidence, and an offset for each diagnosis."""

    dermoscopy: NonNegativeFloat
    photograph: NonNegativeFloat
    context: NonNegativeFloat
    offset: tuple[float, ...]


class Calibration(Record):
    """Every array in it is in the order of `labels`."""

    labels: Labels
    diagnosis_scaling: dict[Modality, Scaling]
    pattern_scaling: Scaling
    sign_scaling: Scaling = Scaling(slope=1, offset=())
    sign_weight: NonNegativeFloat = 0
    """What each sign of melanoma that is surely there adds to melanoma's logit."""
    context_effects: ContextEffects
    fusion: dict[Form, Fusion]
    pattern_thresholds: dict[Pattern, Probability]
    sign_thresholds: dict[Sign, Probability] = Field(default_factory=dict)
    risk_thresholds: dict[Form, dict[Risk, Probability]]
    near_melanoma_thresholds: dict[Form, Probability] = Field(default_factory=dict)
    """From here up to melanoma's own threshold, a case is kept out of `routine`."""
    not_skin_limit: float
    """A picture whose not-skin logit is past this is refused."""
    doubtful_skin_limit: float | None = None
    """Past this, the same logit makes a picture unfamiliar."""
    unfamiliar_limit: float | None = None
    """So does an out-of-distribution score past this."""
    usual_scores: dict[Modality, tuple[float, ...]] = Field(default_factory=dict)
    """Evenly spaced quantiles of the calibration images' out-of-distribution scores."""
    usual_risks: dict[Form, tuple[float, ...]] = Field(default_factory=dict)
    """The same, of the calibration cases' risks of any cancer."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        labels = self.labels
        by_diagnosis = [scaling.offset for scaling in self.diagnosis_scaling.values()]
        by_diagnosis += [fusion.offset for fusion in self.fusion.values()]
        by_diagnosis += self.context_effects.slopes
        checks = {
            "diagnosis": all(len(row) == len(labels.diagnoses) for row in by_diagnosis),
            "modality": set(self.diagnosis_scaling) == set(labels.modalities),
            "pattern": set(self.pattern_thresholds) == set(labels.patterns)
            and len(self.pattern_scaling.offset) == len(labels.patterns),
            "sign": set(self.sign_thresholds) == set(labels.signs)
            and len(self.sign_scaling.offset) == len(labels.signs),
            "form": set(self.fusion) == set(self.risk_thresholds) == set(Form),
            "risk": all(set(each) == set(labels.risks) for each in self.risk_thresholds.values()),
        }
        for name, complete in checks.items():
            if not complete:
                raise ValueError(f"a {name} is left out")
        return self

    def pattern_probabilities(self, logits: Floats) -> Floats:
        """The last axis is the patterns."""
        return np.asarray(expit(self.pattern_scaling.apply(logits)))

    def sign_probabilities(self, logits: Floats) -> Floats:
        """The last axis is the signs."""
        return np.asarray(expit(self.sign_scaling.apply(logits)))

    def with_signs(self, diagnoses: Floats, signs: Floats | None, modality: Modality) -> Floats:
        """One image's diagnosis logits, with melanoma's raised by the signs that dermoscopy shows.

        Signs carry over to a new clinic better than the diagnosis itself does.
        """
        if signs is None or modality is not Modality.DERMOSCOPIC:
            return diagnoses
        of_melanoma = [Risk.MELANOMA in sign.risks for sign in self.labels.signs]
        expected_signs = self.sign_probabilities(signs)[of_melanoma].sum()
        raised = diagnoses.astype(float)
        raised[self.labels.diagnoses.index(Diagnosis.MELANOMA)] += self.sign_weight * expected_signs
        return raised

    def diagnosis_probabilities(self, logits: Floats, modality: Modality) -> Floats:
        return np.asarray(softmax(self.diagnosis_scaling[modality].apply(logits)))


def rank_among(value: float | None, quantiles: Sequence[float] | None) -> float | None:
    """The share of a distribution that lies below `value`, if both are known."""
    if value is None or not quantiles:
        return None
    return round(bisect_left(quantiles, value) / len(quantiles), 3)
