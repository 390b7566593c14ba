"""Whether a hospital's images and risks are still like those that the model was calibrated on."""

from collections.abc import Sequence
from dataclasses import dataclass

from triage.findings import Findings

FEWEST_FOR_DRIFT = 50
"""With fewer images or cases than this, chance alone could move a share past its limit."""


@dataclass(frozen=True)
class DriftCheck:
    """A share of recent images or cases, beside what calibration leads us to expect."""

    name: str
    hits: int
    total: int
    expected: float
    limit: float
    warning: str

    @property
    def drifted(self) -> bool:
        return self.total >= FEWEST_FOR_DRIFT and self.hits / self.total > self.limit


def check_drift(recent: Sequence[Findings]) -> list[DriftCheck]:
    """A check is left out if these findings hold nothing to make it with."""
    images = [image for case in recent for image in case.images]
    refused = [bool(image.problem) for image in images if image.problem or image.diagnoses]
    ranked = [image for image in images if image.out_of_distribution_rank is not None]
    unusual = [(image.out_of_distribution_rank or 0) >= 0.9 for image in ranked]
    risk_ranks = [case.risk_rank for case in recent if case.risk_rank is not None]
    checks = [
        _check(
            "Images refused",
            refused,
            expected=0.01,
            limit=0.1,
            warning="Many images are being refused. Look at how they are taken and sent.",
        ),
        _check(
            "Images among the most unusual tenth",
            unusual,
            expected=0.1,
            limit=0.4,
            warning="Your images are unlike those that the model was calibrated on.",
        ),
        _check(
            "Risks in the lower half",
            [rank < 0.5 for rank in risk_ranks],
            expected=0.5,
            limit=0.85,
            warning="Risks are lower than in calibration. Your lesions may be more often benign, "
            "or the model may be missing cancers in your images.",
        ),
        _check(
            "Risks in the upper half",
            [rank >= 0.5 for rank in risk_ranks],
            expected=0.5,
            limit=0.85,
            warning="Risks are higher than in calibration, so more cases than usual are raised.",
        ),
    ]
    return [check for check in checks if check.total]


def _check(
    name: str, flags: Sequence[bool], *, expected: float, limit: float, warning: str
) -> DriftCheck:
    return DriftCheck(name, sum(flags), len(flags), expected, limit, warning)
