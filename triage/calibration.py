"""From the network's logits to probabilities, and from a case's images to the case."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, PositiveFloat, model_validator

from triage.dermoscopy.patterns import Pattern
from triage.diagnoses import Diagnosis, Risk
from triage.findings import Findings, ImageFindings, Probability, Score
from triage.images.modality import Modality

Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]
_Name = TypeVar("_Name", Risk, Pattern)

_DIAGNOSES_IN_RISK = np.array([[d in risk.diagnoses for risk in Risk] for d in Diagnosis], float)


class Scaling(BaseModel):
    """logit * slope + offset"""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    slope: PositiveFloat
    offset: tuple[float, ...]


class Calibration(BaseModel):
    """Everything in a model that is chosen on the validation split."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    diagnosis_scaling: dict[Modality, Scaling]
    pattern_scaling: Scaling
    dermoscopy_weight: Probability
    """Dermoscopy's share of the risks of a case that also has a photograph."""
    pattern_thresholds: dict[Pattern, Probability]
    risk_thresholds: dict[Modality, dict[Risk, Probability]]
    """For cases with dermoscopy, and for those with photographs alone, which are harder to read."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        offsets = [len(scaling.offset) for scaling in self.diagnosis_scaling.values()]
        if (
            offsets != [len(Diagnosis)] * len(Modality)
            or len(self.pattern_scaling.offset) != len(Pattern)
            or len(self.pattern_thresholds) != len(Pattern)
            or [len(each) for each in self.risk_thresholds.values()] != [len(Risk)] * len(Modality)
        ):
            raise ValueError("a modality, diagnosis, pattern or risk is left out")
        return self

    def read_image(self, diagnoses: Floats, patterns: Floats, modality: Modality) -> ImageFindings:
        """One image's logits, of shapes (12,) and (7,)."""
        odds = np.exp(
            (scaled := _scale(diagnoses, self.diagnosis_scaling[modality])) - scaled.max()
        )
        risk = _by_name(Risk, odds / odds.sum() @ _DIAGNOSES_IN_RISK)
        if modality is not Modality.DERMOSCOPIC:
            return ImageFindings(modality=modality, risk=risk)
        seen = _by_name(Pattern, self.pattern_probability(patterns))
        return ImageFindings(modality=modality, risk=risk, patterns=seen)

    def pattern_probability(self, logits: Floats) -> Floats:
        """The last axis is the seven patterns."""
        return np.asarray((1 + np.tanh(_scale(logits, self.pattern_scaling) / 2)) / 2)

    def read_case(self, images: Sequence[ImageFindings]) -> Findings:
        """Among images of one kind the most worrying counts, so good views cannot dilute it."""
        dermoscopy, photograph = (
            _highest([i.risk for i in images if i.risk and i.modality is kind]) for kind in Modality
        )
        risk = dermoscopy or photograph
        if dermoscopy and photograph:
            weight = self.dermoscopy_weight
            risk = _by_name(
                Risk, [weight * dermoscopy[r] + (1 - weight) * photograph[r] for r in Risk]
            )
        best = Modality.DERMOSCOPIC if dermoscopy else Modality.CLINICAL
        patterns = _highest([image.patterns for image in images if image.patterns])
        return Findings(
            images=tuple(images),
            risk=_scores(risk, self.risk_thresholds[best]),
            patterns=_scores(patterns, self.pattern_thresholds),
        )


def _scale(logits: Floats, scaling: Scaling) -> Floats:
    return np.asarray(logits.astype(float) * scaling.slope + np.array(scaling.offset))


def _by_name(names: type[_Name], values: Iterable[float]) -> dict[_Name, float]:
    return {name: round(float(value), 6) for name, value in zip(names, values, strict=True)}


def _highest(readings: Sequence[Mapping[_Name, float]]) -> dict[_Name, float]:
    return {name: max(r[name] for r in readings) for name in (readings[0] if readings else ())}


def _scores(
    probabilities: Mapping[_Name, float], thresholds: Mapping[_Name, float]
) -> dict[_Name, Score] | None:
    return {
        name: Score(probability=probability, threshold=thresholds[name])
        for name, probability in probabilities.items()
    } or None
