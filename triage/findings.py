"""What a model saw in a case. Stored as JSON, so a change here is a change of format."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from triage.dermoscopy.patterns import Pattern
from triage.dermoscopy.rule import bcc_rule
from triage.diagnoses import Risk
from triage.images.modality import Modality

Probability = Annotated[float, Field(ge=0, le=1)]
EvidenceMap = tuple[tuple[int, ...], ...]
"""Rows of cells from 0 to 255 that cover the whole upright image."""


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Score(_Frozen):
    probability: Probability
    threshold: Probability

    @property
    def reached(self) -> bool:
        return self.probability >= self.threshold


class ImageFindings(_Frozen):
    """One image: either a `problem`, or its risks and, in dermoscopy, its patterns."""

    modality: Modality | None
    modality_inferred: bool = False
    problem: str | None = None
    risk: dict[Risk, Probability] | None = None
    patterns: dict[Pattern, Probability] | None = None
    evidence: dict[Pattern, EvidenceMap] = {}
    """Where each pattern that was found in this image lies."""
    colours: dict[str, Probability] = {}
    """The lesion's main palette colours, as #rrggbb, and the share of it that each covers."""


class Findings(_Frozen):
    """A whole case. It carries its thresholds, so it can be read without the model."""

    images: tuple[ImageFindings, ...]
    risk: dict[Risk, Score] | None
    """None without a usable image."""
    patterns: dict[Pattern, Score] | None
    """None without a usable dermoscopic image."""

    @property
    def patterns_present(self) -> list[Pattern]:
        return [p for p in Pattern if self.patterns and self.patterns[p].reached]

    @property
    def bcc_rule(self) -> bool | None:
        return None if self.patterns is None else bcc_rule(self.patterns_present)

    def alone(self, risk: Risk, modality: Modality) -> float:
        """The highest that any one image of this kind gives."""
        own = [i.risk[risk] for i in self.images if i.risk and i.modality is modality]
        return max(own, default=0)

    def suspects(self, risk: Risk) -> bool:
        """A calm photograph may lower the figure, but never undoes what dermoscopy raises."""
        if self.risk is None:
            return False
        score = self.risk[risk]
        return score.reached or self.alone(risk, Modality.DERMOSCOPIC) >= score.threshold
