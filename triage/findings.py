"""What a model saw in a case.

Findings are stored as JSON, so every new field needs a default under which older ones still read
true. Each value stands under its name, and a name that a model did not know is simply absent.
"""

from typing import Annotated, NamedTuple

from pydantic import Field

from triage.diagnoses import Diagnosis, Risk
from triage.modality import Modality
from triage.patterns import Pattern, bcc_rule
from triage.records import Record
from triage.signs import Sign

_DIFFERENTIAL_FROM = 0.05
_SHORTEST_DIFFERENTIAL = 3

Probability = Annotated[float, Field(ge=0, le=1)]
EvidenceMap = tuple[tuple[int, ...], ...]
"""Rows of cells from 0 to 255 that cover the image's `view`."""
EvidenceFor = Pattern | Sign | Risk
Outline = tuple[tuple[float, float], ...]
"""A polygon's x and y, as shares of the upright image's width and height."""


class Box(NamedTuple):
    """Part of an upright image, as shares of its width and height."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def in_pixels(self, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """For an image of this width and height. It holds one pixel at least."""
        width, height = size
        left, top = int(self.left * width), int(self.top * height)
        right, bottom = round(self.right * width), round(self.bottom * height)
        return left, top, max(right, left + 1), max(bottom, top + 1)

    def locate(self, x: float, y: float) -> tuple[float, float]:
        """From shares of this box to shares of the whole image."""
        return self.left + x * self.width, self.top + y * self.height

    def part(self, inner: "Box") -> "Box":
        """Where `inner`, given in shares of this box, lies in the whole image."""
        return Box(*self.locate(inner.left, inner.top), *self.locate(inner.right, inner.bottom))


WHOLE = Box()


class Likelihood(NamedTuple):
    diagnosis: Diagnosis
    probability: float


class Score(Record):
    probability: Probability
    threshold: Probability
    near_threshold: Probability | None = None
    """Where "just under the threshold" begins. Without one, that is at half the threshold."""

    @property
    def reached(self) -> bool:
        return self.probability >= self.threshold

    @property
    def near(self) -> bool:
        lower = self.threshold / 2 if self.near_threshold is None else self.near_threshold
        return lower <= self.probability < self.threshold


class Measurements(Record):
    """From a photograph's 91 features. They describe the lesion, and never set its priority."""

    svm_margin: float
    notable: dict[str, int]
    """Unusually high features, and the percentage of benign lesions that each exceeds."""


class ImageFindings(Record):
    """One image: a `problem`, or its diagnoses and what it shows. An overview has neither."""

    modality: Modality | None
    modality_inferred: bool = False
    problem: str | None = None
    advice: str | None = None
    """For the retake, if there is a problem."""
    unfamiliar: bool = False
    """It was assessed, but is unlike the training images, so a low risk means little."""
    out_of_distribution_rank: Probability | None = None
    """The share of the model's calibration images that looked more familiar than this one."""
    diagnoses: dict[Diagnosis, Probability] | None = None
    """From this image alone, with no age, sex or site."""
    patterns: dict[Pattern, Probability] | None = None
    signs: dict[Sign, Probability] | None = None
    view: Box = WHOLE
    """The part of the image that the network looked at most closely."""
    evidence: dict[EvidenceFor, EvidenceMap] = Field(default_factory=dict)
    """Where each pattern and sign that was found lies, or what raised a photograph's risks."""
    colours: dict[str, Probability] = Field(default_factory=dict)
    """The lesion's main palette colours, as #rrggbb, and the share of it that each covers."""
    outline: Outline = ()
    outline_supplied: bool = False
    measurements: Measurements | None = None

    def risk(self, risk: Risk) -> float:
        """From this image alone. Zero if it was left out."""
        diagnoses = self.diagnoses or {}
        return min(1.0, sum(diagnoses.get(diagnosis, 0) for diagnosis in risk.diagnoses))


class Findings(Record):
    """A whole case. It carries its thresholds, so it can be read without the model."""

    images: tuple[ImageFindings, ...]
    risk: dict[Risk, Score] | None
    """None without a usable image."""
    patterns: dict[Pattern, Score] | None
    """None without a usable dermoscopic image."""
    signs: dict[Sign, Score] | None = None
    """None without a usable dermoscopic image, or from a model that knows no signs."""
    diagnoses: dict[Diagnosis, Probability] | None = None
    risk_without_context: dict[Risk, Score] | None = None
    """From all the images, with no age, sex or site."""
    risk_without_photographs: dict[Risk, Score] | None = None
    """From the dermoscopy and the context, where there are photographs too."""
    risk_by_modality: dict[Modality, dict[Risk, Score]] = Field(default_factory=dict)
    """Read it through `risk_alone`."""
    risk_rank: Probability | None = None
    """The share of the model's calibration cases whose risk of any cancer was lower."""

    @property
    def patterns_present(self) -> list[Pattern]:
        patterns = self.patterns or {}
        return [pattern for pattern in Pattern if pattern in patterns and patterns[pattern].reached]

    @property
    def bcc_rule(self) -> bool | None:
        return None if self.patterns is None else bcc_rule(self.patterns_present)

    @property
    def differential(self) -> list[Likelihood]:
        """Likeliest first: the first three diagnoses, and any other of 5% or more."""
        likelihoods = [Likelihood(*item) for item in (self.diagnoses or {}).items()]
        likelihoods.sort(key=lambda likelihood: -likelihood.probability)
        likely = sum(likelihood.probability >= _DIFFERENTIAL_FROM for likelihood in likelihoods)
        return likelihoods[: max(likely, _SHORTEST_DIFFERENTIAL)]

    def signs_for(self, risk: Risk) -> list[Sign]:
        """The reliable signs of that cancer which were seen, the clearest first.

        Asymmetry comes last. It is nearly always the clearest, and tells the reader least.
        """
        scores = self.signs or {}
        seen = [sign for sign in scores if scores[sign].reached and sign.reliable]
        seen.sort(key=lambda sign: (sign is Sign.ASYMMETRY, -scores[sign].probability))
        return [sign for sign in seen if risk in sign.risks]

    def risk_alone(self, modality: Modality) -> dict[Risk, Score] | None:
        """What the images of this kind would score if sent by themselves, with no context.

        Older findings lack these scores, and give each risk's highest in any one such image.
        """
        if modality in self.risk_by_modality:
            return self.risk_by_modality[modality]
        images = [image for image in self.images if image.diagnoses and image.modality is modality]
        if not images or self.risk is None:
            return None
        return {
            risk: score.model_copy(update={"probability": max(i.risk(risk) for i in images)})
            for risk, score in self.risk.items()
        }
