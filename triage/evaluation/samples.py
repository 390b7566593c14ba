"""Scored images as the samples that are measured: for each pattern, sign and risk, and the rule."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import numpy as np
from scipy.special import logit

from triage.arrays import Floats
from triage.calibration import Calibration
from triage.diagnoses import Diagnosis, Risk
from triage.evaluation.measures import Sample, number_lesions
from triage.patterns import Pattern
from triage.priority import suspects
from triage.signs import Sign
from triage.training.criterion_thresholds import rule_met
from triage.training.predictions import ScoredCase, ScoredImage, findings_of

_Criterion = TypeVar("_Criterion", Pattern, Sign)


def pattern_samples(
    images: Sequence[ScoredImage], calibration: Calibration
) -> dict[Pattern, Sample]:
    """Each holds the images on which that pattern was graded."""
    probability = _pattern_probabilities(images, calibration)
    patterns = calibration.labels.patterns
    return _graded_samples(images, patterns, probability, calibration.pattern_thresholds)


def sign_samples(images: Sequence[ScoredImage], calibration: Calibration) -> dict[Sign, Sample]:
    signs = calibration.labels.signs
    if not signs:
        return {}
    logits = np.array([image.logits.signs for image in images]).reshape(-1, len(signs))
    probability = calibration.sign_probabilities(logits)
    return _graded_samples(images, signs, probability, calibration.sign_thresholds)


def rule_sample(images: Sequence[ScoredImage], calibration: Calibration) -> Sample:
    """The rule against the diagnosis. Its score, for the ROC, is how far it is from flipping."""
    patterns = calibration.labels.patterns
    probability = _pattern_probabilities(images, calibration)
    thresholds = np.array([calibration.pattern_thresholds[pattern] for pattern in patterns])
    margin = logit(probability.clip(1e-9, 1 - 1e-9)) - logit(thresholds)
    network = patterns.index(Pattern.PIGMENT_NETWORK)
    sample = Sample(
        score=np.minimum(-margin[:, network], np.delete(margin, network, axis=1).max(1)),
        called=rule_met(probability >= thresholds, patterns),
        truth=np.array([image.label.diagnosis is Diagnosis.BCC for image in images]),
        lesion=number_lesions([image.label.group_id for image in images]),
    )
    return sample.where(np.array([image.label.has(Risk.BCC) is not None for image in images]))


def risk_samples(cases: Sequence[ScoredCase], calibration: Calibration) -> dict[Risk, Sample]:
    """A cancer whose kind is not known counts only towards the risk of any cancer."""
    found = [findings_of(case, calibration) for case in cases]
    lesion = number_lesions([case[0].label.group_id for case in cases])
    samples = {}
    for risk in calibration.labels.risks:
        truth = [case[0].label.has(risk) for case in cases]
        sample = Sample(
            score=np.array([(findings.risk or {})[risk].probability for findings in found]),
            called=np.array([suspects(findings, risk) for findings in found], bool),
            truth=np.array([has_it is True for has_it in truth], bool),
            lesion=lesion,
        )
        samples[risk] = sample.where(np.array([has_it is not None for has_it in truth], bool))
    return samples


def _pattern_probabilities(images: Sequence[ScoredImage], calibration: Calibration) -> Floats:
    count = len(calibration.labels.patterns)
    logits = np.array([image.logits.patterns for image in images]).reshape(-1, count)
    return calibration.pattern_probabilities(logits)


def _graded_samples(
    images: Sequence[ScoredImage],
    criteria: Sequence[_Criterion],
    probability: Floats,
    thresholds: Mapping[_Criterion, float],
) -> dict[_Criterion, Sample]:
    present = np.array([image.label.shows(criteria) for image in images]).reshape(probability.shape)
    lesion = number_lesions([image.label.group_id for image in images])
    samples = {}
    for criterion, score, label in zip(criteria, probability.T, present.T, strict=True):
        sample = Sample(score, score >= thresholds[criterion], label == 1, lesion)
        samples[criterion] = sample.where(~np.isnan(label))
    return samples
