"""What a model saw in a case. Stored as JSON, so a change here is a change of format."""

from typing import Annotated

from pydantic import Field

from triage.diagnoses import Diagnosis, Risk
from triage.modality import Modality
from triage.patterns import Pattern, bcc_rule
from triage.records import Record

SUSPECTED_FROM = 0.25
"""Below this, a risk over its threshold only "cannot be ruled out"."""

Probability = Annotated[float, Field(ge=0, le=1)]
EvidenceMap = tuple[tuple[int, ...], ...]
"""Rows of cells from 0 to 255 that cover the whole upright image."""
Outline = tuple[tuple[float, float], ...]
"""A polygon's x and y, as shares of the upright image's width and height."""


class Score(Record):
    probability: Probability
    threshold: Probability

    @property
    def reached(self) -> bool:
        return self.probability >= self.threshold


class Measurements(Record):
    """From a photograph's 91 features. They describe the lesion, and never set its priority."""

    svm_margin: float
    notable: dict[str, int]
    """Unusually high features, and the percentage of benign lesions that each exceeds."""


class ImageFindings(Record):
    """One image: either a `problem`, or its diagnoses and what its modality shows."""

    modality: Modality | None
    modality_inferred: bool = False
    problem: str | None = None
    advice: str | None = None
    """For the retake, if there is a problem."""
    diagnoses: dict[Diagnosis, Probability] | None = None
    """From this image alone, with no age, sex or site."""
    patterns: dict[Pattern, Probability] | None = None
    evidence: dict[Pattern, EvidenceMap] = Field(default_factory=dict)
    """Where each pattern that was found in this image lies."""
    colours: dict[str, Probability] = Field(default_factory=dict)
    """The lesion's main palette colours, as #rrggbb, and the share of it that each covers."""
    outline: Outline = ()
    outline_supplied: bool = False
    measurements: Measurements | None = None

    def risk(self, risk: Risk) -> float:
        """From this image alone. Zero if it was left out."""
        return sum(self.diagnoses[d] for d in risk.diagnoses) if self.diagnoses else 0


class Findings(Record):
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

    def alone(self, risk: Risk, modality: Modality) -> float | None:
        """The highest that one image of this kind gives, if that is enough by itself."""
        highest = max((i.risk(risk) for i in self.images if i.modality is modality), default=0)
        # A photograph is the weaker witness, so it must be surer to count against the rest.
        floor = SUSPECTED_FROM if modality is Modality.CLINICAL else 0
        return highest if self.risk and highest >= max(floor, self.risk[risk].threshold) else None

    def suspects(self, risk: Risk) -> bool:
        """A calm photograph or the context may lower the figure, but cannot undo dermoscopy."""
        if self.risk is None:
            return False
        return self.risk[risk].reached or self.alone(risk, Modality.DERMOSCOPIC) is not None
