"""Scored images as the samples that are measured: one for each pattern, the rule, and each risk."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit

from triage.arrays import Floats
from triage.calibration import Calibration
from triage.diagnoses import Diagnosis, Risk
from triage.evaluation.measures import Sample, number_lesions
from triage.patterns import Pattern
from triage.priority import suspects
from triage.training.predictions import ScoredImage, findings_of
from triage.training.thresholds import rule_met


def pattern_samples(
    images: Sequence[ScoredImage], calibration: Calibration
) -> dict[Pattern, Sample]:
    """Each holds the images on which that pattern was graded."""
    probability, thresholds = _patterns(images, calibration)
    labels = np.array([image.label.patterns for image in images]).reshape(-1, len(Pattern))
    lesion = number_lesions([image.label.group_id for image in images])
    return {
        pattern: Sample(score, score >= threshold, label == 1, lesion).where(~np.isnan(label))
        for pattern, score, threshold, label in zip(
            Pattern, probability.T, thresholds, labels.T, strict=True
        )
    }


def rule_sample(images: Sequence[ScoredImage], calibration: Calibration) -> Sample:
    """The rule against the diagnosis. Its score, for the ROC, is how far it is from flipping."""
    probability, thresholds = _patterns(images, calibration)
    margin = logit(probability.clip(1e-9, 1 - 1e-9)) - logit(thresholds)
    network = list(Pattern).index(Pattern.PIGMENT_NETWORK)
    return Sample(
        score=np.minimum(-margin[:, network], np.delete(margin, network, axis=1).max(1)),
        called=rule_met(probability >= thresholds),
        truth=np.array([image.label.diagnosis is Diagnosis.BCC for image in images]),
        lesion=number_lesions([image.label.group_id for image in images]),
    )


def risk_samples(
    cases: Sequence[Sequence[ScoredImage]], calibration: Calibration
) -> dict[Risk, Sample]:
    found = [findings_of(case, calibration) for case in cases]
    lesion = number_lesions([case[0].label.group_id for case in cases])
    return {
        risk: Sample(
            score=np.array([(findings.risk or {})[risk].probability for findings in found]),
            called=np.array([suspects(findings, risk) for findings in found]),
            truth=np.array([case[0].label.diagnosis in risk.diagnoses for case in cases]),
            lesion=lesion,
        )
        for risk in Risk
    }


def _patterns(images: Sequence[ScoredImage], calibration: Calibration) -> tuple[Floats, Floats]:
    logits = np.array([image.logits.patterns for image in images]).reshape(-1, len(Pattern))
    thresholds = np.array([calibration.pattern_thresholds[pattern] for pattern in Pattern])
    return calibration.pattern_probability(logits), thresholds
