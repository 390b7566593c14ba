"""Results on scored images: patterns, signs, the rule and risks, by source and subgroup."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from triage.calibration import Calibration
from triage.diagnoses import Diagnosis, Risk
from triage.evaluation.measures import Estimate, Performance, calibration_error, mean_auc, measure
from triage.evaluation.samples import pattern_samples, risk_samples, rule_sample, sign_samples
from triage.modality import Modality
from triage.patterns import BCC_PATTERNS, Pattern
from triage.signs import Sign
from triage.training.dataset import LabelledImage
from triage.training.predictions import ScoredCase, ScoredImage, by_case, grouped, of_modality

_Item = TypeVar("_Item")

ALL = "all"
_AGE_BANDS = {18: "0-17", 40: "18-39", 60: "40-59", 80: "60-79", 1000: "80 and over"}
_MAIN_RISKS = (Risk.BCC, Risk.MELANOMA, Risk.MALIGNANT)


@dataclass(frozen=True)
class PatternResults:
    each: dict[Pattern, Performance]
    mean_auc: Estimate | None
    mean_auc_among_bcc: Estimate | None
    """Of the six BCC patterns. High only if they are more than the diagnosis in disguise."""


@dataclass(frozen=True)
class SignResults:
    each: dict[Sign, Performance]
    mean_auc: Estimate | None


@dataclass(frozen=True)
class RiskResult:
    performance: Performance
    calibration_error: float


def dermoscopy_in(scored: Sequence[ScoredImage]) -> list[ScoredImage]:
    return of_modality(scored, Modality.DERMOSCOPIC)


def by_labeller(scored: Sequence[ScoredImage]) -> dict[str, list[ScoredImage]]:
    """A model's labels and clinicians' are never pooled."""
    graded = [image for image in dermoscopy_in(scored) if image.label.graded_by]
    return grouped(graded, lambda image: image.label.graded_by)


def pattern_results(images: Sequence[ScoredImage], calibration: Calibration) -> PatternResults:
    samples = pattern_samples(images, calibration)
    in_bcc = pattern_samples([i for i in images if i.label.diagnosis is Diagnosis.BCC], calibration)
    return PatternResults(
        each={pattern: measure(sample) for pattern, sample in samples.items()},
        mean_auc=mean_auc(list(samples.values())),
        mean_auc_among_bcc=mean_auc([in_bcc[each] for each in BCC_PATTERNS if each in in_bcc]),
    )


def sign_results(images: Sequence[ScoredImage], calibration: Calibration) -> SignResults:
    samples = sign_samples(images, calibration)
    each = {sign: measure(sample) for sign, sample in samples.items() if sample.truth.size}
    return SignResults(each, mean_auc(list(samples.values())))


def rule_results(scored: Sequence[ScoredImage], calibration: Calibration) -> dict[str, Performance]:
    groups = by_source(dermoscopy_in(scored), lambda image: image.label.source)
    return {source: measure(rule_sample(images, calibration)) for source, images in groups.items()}


def risk_results(
    cases: Sequence[ScoredCase], calibration: Calibration
) -> dict[str, dict[Risk, RiskResult]]:
    """By source, since the source alone can predict the diagnosis.

    A source that holds only cancers of unknown kind is measured only on the risk of any cancer.
    """
    return {
        source: {
            risk: RiskResult(measure(sample), calibration_error(sample))
            for risk, sample in risk_samples(group, calibration).items()
            if sample.truth.size
        }
        for source, group in by_source(cases, lambda case: case[0].label.source).items()
    }


def main_risk_results(
    cases: Sequence[ScoredCase], calibration: Calibration
) -> dict[Risk, Performance]:
    """The three risks that the report shows for each subgroup and each change."""
    samples = risk_samples(cases, calibration)
    return {risk: measure(samples[risk]) for risk in _MAIN_RISKS}


def subgroup_results(
    scored: Sequence[ScoredImage], calibration: Calibration
) -> dict[str, dict[str, dict[Risk, Performance]]]:
    """Whole cases by skin tone, age and site."""

    def by(trait: Callable[[LabelledImage], str | None]) -> dict[str, dict[Risk, Performance]]:
        groups = grouped(by_case(scored), lambda case: trait(case[0].label) or "not given")
        return {name: main_risk_results(cases, calibration) for name, cases in groups.items()}

    return {
        "skin tone": by(lambda label: label.skin_tone),
        "age": by(age_band),
        "site": by(lambda label: label.site),
    }


def age_band(label: LabelledImage) -> str | None:
    age = label.age
    return next((band for end, band in _AGE_BANDS.items() if age is not None and age < end), None)


def by_source(items: Sequence[_Item], source: Callable[[_Item], str]) -> dict[str, list[_Item]]:
    groups = grouped(items, source)
    return groups | {ALL: list(items)} if len(groups) > 1 else groups
