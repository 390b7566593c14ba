"""From the network's logits to probabilities, and from a case's images and context to the case."""

from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum
from typing import Self, TypeVar

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from triage.arrays import Floats
from triage.context import Context
from triage.context_effects import ContextEffects
from triage.diagnoses import Diagnosis, Risk
from triage.findings import Findings, ImageFindings, Probability, Score
from triage.modality import CLOSE_UPS, Modality
from triage.patterns import Pattern
from triage.records import Record

_Name = TypeVar("_Name", Risk, Pattern, Diagnosis)

_DIAGNOSES_IN_RISK = np.array([[d in risk.diagnoses for risk in Risk] for d in Diagnosis], float)
_MELANOMA = list(Diagnosis).index(Diagnosis.MELANOMA)
_SMALLEST = 1e-6


class Form(StrEnum):
    """Which kinds of usable image a case has. Each is harder or easier to read than the others."""

    DERMOSCOPY = "dermoscopy"
    PHOTOGRAPH = "photograph"
    BOTH = "both"


class Scaling(Record):
    """logit * slope + offset"""

    slope: PositiveFloat
    offset: tuple[float, ...]


class Fusion(Record):
    """A case's logits: a weighted sum of its sources' log-probabilities, and an offset."""

    dermoscopy: NonNegativeFloat
    photograph: NonNegativeFloat
    context: NonNegativeFloat
    offset: tuple[float, ...]


class Calibration(Record):
    """Everything that turns the network's outputs into findings."""

    diagnosis_scaling: dict[Modality, Scaling]
    pattern_scaling: Scaling
    context_effects: ContextEffects
    fusion: dict[Form, Fusion]
    pattern_thresholds: dict[Pattern, Probability]
    risk_thresholds: dict[Form, dict[Risk, Probability]]
    strangeness_limit: float
    """A picture beyond it is not taken for skin."""

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        offsets = [len(scaling.offset) for scaling in self.diagnosis_scaling.values()]
        offsets += [len(fusion.offset) for fusion in self.fusion.values()]
        if (
            offsets != [len(Diagnosis)] * (len(CLOSE_UPS) + len(Form))
            or len(self.pattern_scaling.offset) != len(Pattern)
            or len(self.pattern_thresholds) != len(Pattern)
            or [len(each) for each in self.risk_thresholds.values()] != [len(Risk)] * len(Form)
        ):
            raise ValueError("a modality, diagnosis, pattern or risk is left out")
        return self

    def read_image(self, diagnoses: Floats, patterns: Floats, modality: Modality) -> ImageFindings:
        """One image's logits, of shapes (12,) and (7,)."""
        likely = _softmax(_scale(diagnoses, self.diagnosis_scaling[modality]))
        seen = None
        if modality is Modality.DERMOSCOPIC:
            seen = _by_name(Pattern, self.pattern_probability(patterns))
        return ImageFindings(
            modality=modality, diagnoses=_by_name(Diagnosis, likely), patterns=seen
        )

    def pattern_probability(self, logits: Floats) -> Floats:
        """The last axis is the seven patterns."""
        return np.asarray((1 + np.tanh(_scale(logits, self.pattern_scaling) / 2)) / 2)

    def read_case(self, images: Sequence[ImageFindings], context: Context) -> Findings:
        """Each risk is that of the most worrying views, so that good ones cannot dilute it."""
        if form_of(images) is None:
            return Findings(images=tuple(images), risk=None, patterns=None)
        kinds = {image.modality for image in images if image.diagnoses}
        dermoscopy = [image for image in images if image.modality is Modality.DERMOSCOPIC]
        diagnoses, risk = self._fuse(images, context)
        seen = [image.patterns for image in images if image.patterns]
        patterns = {p: max(each[p] for each in seen) for p in Pattern if seen}
        return Findings(
            images=tuple(images),
            risk=risk,
            patterns=_scores(patterns, self.pattern_thresholds) or None,
            diagnoses=diagnoses,
            risk_without_context=self._fuse(images, Context())[1],
            risk_without_photographs=self._fuse(dermoscopy, context)[1] if len(kinds) > 1 else None,
            risk_by_modality={
                kind: self._fuse([i for i in images if i.modality is kind], Context())[1]
                for kind in CLOSE_UPS
                if kind in kinds
            },
        )

    def _fuse(
        self, images: Sequence[ImageFindings], context: Context
    ) -> tuple[dict[Diagnosis, float], dict[Risk, Score]]:
        form = form_of(images)
        assert form
        fusion = self.fusion[form]
        dermoscopy, photograph = (log_probabilities(images, modality) for modality in CLOSE_UPS)
        pairings = fusion.dermoscopy * dermoscopy[:, None] + fusion.photograph * photograph
        effects = fusion.context * self.context_effects.of(context)
        unaided, aided = _softmax(np.array([pairings, pairings + effects]) + fusion.offset)
        likely = _melanoma_kept(aided, unaided)
        risk = _by_name(Risk, (likely @ _DIAGNOSES_IN_RISK).max((0, 1)))
        return _by_name(Diagnosis, likely.max((0, 1))), _scores(risk, self.risk_thresholds[form])


def form_of(images: Iterable[ImageFindings]) -> Form | None:
    kinds = {image.modality for image in images if image.diagnoses}
    if len(kinds) != 1:
        return Form.BOTH if kinds else None
    return Form.DERMOSCOPY if Modality.DERMOSCOPIC in kinds else Form.PHOTOGRAPH


def log_probabilities(images: Iterable[ImageFindings], modality: Modality) -> Floats:
    """(images of that kind, 12). With none, one row that favours no diagnosis."""
    found = [i.diagnoses for i in images if i.diagnoses and i.modality is modality]
    rows = [[each[diagnosis] for diagnosis in Diagnosis] for each in found]
    return np.asarray(np.log(np.maximum(rows or np.ones((1, len(Diagnosis))), _SMALLEST)))


def _melanoma_kept(aided: Floats, unaided: Floats) -> Floats:
    """Context never lowers melanoma's share: it is rare at 25, and no less urgent for that."""
    melanoma = np.maximum(aided, unaided)[..., _MELANOMA, None]
    others = np.delete(aided, _MELANOMA, -1)
    others *= (1 - melanoma) / others.sum(-1, keepdims=True)
    return np.insert(others, [_MELANOMA], melanoma, -1)


def _scale(logits: Floats, scaling: Scaling) -> Floats:
    return np.asarray(logits.astype(float) * scaling.slope + np.array(scaling.offset))


def _softmax(logits: Floats) -> Floats:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    return np.asarray(odds / odds.sum(-1, keepdims=True))


def _by_name(names: type[_Name], values: Floats) -> dict[_Name, float]:
    return dict(zip(names, values.round(6).tolist(), strict=True))


def _scores(
    probabilities: Mapping[_Name, float], thresholds: Mapping[_Name, float]
) -> dict[_Name, Score]:
    return {
        name: Score(probability=probability, threshold=thresholds[name])
        for name, probability in probabilities.items()
    }
