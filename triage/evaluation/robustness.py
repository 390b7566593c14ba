"""How cases move when their pictures are changed: other cameras, marks and surroundings."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from triage.calibration import Calibration
from triage.context import Context
from triage.diagnoses import Diagnosis, Risk
from triage.evaluation.measures import Performance
from triage.evaluation.results import main_risk_results
from triage.priority import Policy, Priority, prioritise
from triage.training.augmentation.changes import CHANGES
from triage.training.predictions import ScoredImage, Scorer, findings_as_served


@dataclass(frozen=True)
class Moved:
    """Counts of images, each sent by itself, that had one priority before the change."""

    before: int
    after: dict[Priority, int]
    """`unassessed` is refused."""


@dataclass(frozen=True)
class ChangeResult:
    urgent_melanomas: Moved
    routine_benign: Moved
    risks: dict[Risk, Performance]
    """At the unchanged thresholds, so a drift in the probabilities shows as lost sensitivity."""
    refused: int
    unfamiliar: int
    images: int


def stress_sample(scored: Sequence[ScoredImage], count: int) -> list[ScoredImage]:
    """Half are melanomas if there are enough, since those are what a change must not hide."""
    shuffled = Random(0).sample(scored, len(scored))
    melanomas = [image for image in shuffled if image.label.diagnosis is Diagnosis.MELANOMA]
    others = [image for image in shuffled if image.label.diagnosis is not Diagnosis.MELANOMA]
    return (melanomas[: max(count // 2, count - len(others))] + others)[:count]


def change_results(
    scorer: Scorer, unchanged: Sequence[ScoredImage], calibration: Calibration
) -> dict[str, ChangeResult]:
    results = {"none": _compare(unchanged, unchanged, calibration)}
    for name, change in CHANGES.items():
        before = [image for image in unchanged if image.label.modality in change.modalities]
        if before:
            after = scorer.score([image.label for image in before], change.apply, name)
            results[name] = _compare(before, after, calibration)
    return results


def _compare(
    before: Sequence[ScoredImage], after: Sequence[ScoredImage], calibration: Calibration
) -> ChangeResult:
    melanomas, benign = [], []
    for old, new in zip(before, after, strict=True):
        priority = _priority(old, calibration)
        if old.label.diagnosis is Diagnosis.MELANOMA and priority is Priority.URGENT:
            melanomas.append(_priority(new, calibration))
        elif not old.label.diagnosis.malignant and priority is Priority.ROUTINE:
            benign.append(_priority(new, calibration))
    assessed = [image for image in after if not image.refused(calibration)]
    return ChangeResult(
        urgent_melanomas=_moved(melanomas),
        routine_benign=_moved(benign),
        risks=main_risk_results([[image] for image in after], calibration),
        refused=len(after) - len(assessed),
        unfamiliar=sum(image.findings(calibration).unfamiliar for image in assessed),
        images=len(after),
    )


def _priority(image: ScoredImage, calibration: Calibration) -> Priority:
    return prioritise(findings_as_served([image], calibration), Context(), Policy()).priority


def _moved(priorities: Sequence[Priority]) -> Moved:
    return Moved(len(priorities), {priority: priorities.count(priority) for priority in Priority})
