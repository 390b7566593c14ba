"""Measures of a classifier, with 95% intervals from a bootstrap that resamples whole lesions.

A resample is held as weights, which say how many times each row was drawn. One matrix of weights
(resamples, rows) then gives a measure for many resamples at once.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from triage.arrays import Flags, Floats

RESAMPLES = 1000
CALIBRATION_BINS = 10
_RESAMPLES_AT_ONCE = 50


@dataclass(frozen=True)
class Estimate:
    """A value, with the ends of its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Performance:
    """A measure is None where it is undefined, as sensitivity is with no positives."""

    count: int
    positives: int
    confusion: tuple[int, int, int, int]
    """True positives, false negatives, false positives, true negatives."""
    auc: Estimate | None
    sensitivity: Estimate | None
    specificity: Estimate | None
    ppv: Estimate | None
    accuracy: Estimate | None


@dataclass(frozen=True)
class Sample:
    """What a classifier said of some rows, and the truth. The four arrays have one length."""

    score: Floats
    called: Flags
    """Whether the row was predicted to be positive."""
    truth: Flags
    lesion: NDArray[np.int_]
    """Each row's number from `number_lesions`. Samples of the same lesions get equal resamples."""

    def where(self, chosen: Flags) -> "Sample":
        return Sample(
            self.score[chosen], self.called[chosen], self.truth[chosen], self.lesion[chosen]
        )

    @property
    def has_both_classes(self) -> bool:
        return bool(0 < self.truth.sum() < len(self.truth))


class CalibrationBin(NamedTuple):
    mean_score: float
    share_true: float
    size: int


def number_lesions(group_ids: Sequence[str]) -> NDArray[np.int_]:
    return np.unique(group_ids, return_inverse=True)[1]


def measure(sample: Sample) -> Performance:
    truth, called = sample.truth, sample.called
    # Each row is in exactly one cell of the confusion matrix. The shape is (rows, 4).
    cells = np.stack([truth & called, truth & ~called, ~truth & called, ~truth & ~called], 1)
    draws = []
    with np.errstate(invalid="ignore"):
        for weights in _resamples(sample.lesion):
            tp, fn, fp, tn = (weights @ cells).T
            sensitivity = tp / (tp + fn)
            specificity = tn / (tn + fp)
            ppv = tp / (tp + fp)
            accuracy = (tp + tn) / weights.sum(1)
            draws.append([_auc(sample, weights), sensitivity, specificity, ppv, accuracy])
    aucs, sensitivities, specificities, ppvs, accuracies = np.concatenate(draws, axis=1)

    tp, fn, fp, tn = cells.sum(0).tolist()
    return Performance(
        count=len(truth),
        positives=tp + fn,
        confusion=(tp, fn, fp, tn),
        auc=_estimate(aucs),
        sensitivity=_estimate(sensitivities),
        specificity=_estimate(specificities),
        ppv=_estimate(ppvs),
        accuracy=_estimate(accuracies),
    )


def mean_auc(samples: Sequence[Sample]) -> Estimate | None:
    """Averages the AUCs of those samples that have both positives and negatives."""
    usable = [sample for sample in samples if sample.has_both_classes]
    if not usable:
        return None
    # The samples share lesions, so they are resampled together and then split again.
    lesions = np.concatenate([sample.lesion for sample in usable])
    boundaries = np.cumsum([len(sample.truth) for sample in usable])[:-1]
    draws = []
    for weights in _resamples(lesions):
        parts = np.split(weights, boundaries, axis=1)
        aucs = [_auc(sample, part) for sample, part in zip(usable, parts, strict=True)]
        draws.append(np.mean(aucs, axis=0))
    return _estimate(np.concatenate(draws))


def resampled_aucs(sample: Sample) -> Floats:
    """Gives the sample's own AUC, followed by each resample's."""
    return np.concatenate([_auc(sample, weights) for weights in _resamples(sample.lesion)])


def reliability(sample: Sample) -> list[CalibrationBin]:
    """Gives the points of a reliability diagram, over ten equal bins. Empty bins are left out."""
    bin_numbers = np.minimum(sample.score * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    bins = []
    for number in np.unique(bin_numbers):
        inside = bin_numbers == number
        mean_score = float(sample.score[inside].mean())
        share_true = float(sample.truth[inside].mean())
        bins.append(CalibrationBin(mean_score, share_true, int(inside.sum())))
    return bins


def calibration_error(sample: Sample) -> float:
    """Gives the expected calibration error: the bins' |mean score - share true|, by their sizes."""
    gaps = [abs(each.mean_score - each.share_true) * each.size for each in reliability(sample)]
    return round(sum(gaps) / len(sample.truth), 4)


def _resamples(lesion: NDArray[np.int_]) -> Iterator[Floats]:
    """Yields blocks of weights (resamples, rows). The first block is the sample itself."""
    yield np.ones((1, len(lesion)))
    lesions, lesion_of_row = np.unique(lesion, return_inverse=True)
    count = len(lesions)
    if count == 0:
        return
    rng = np.random.default_rng(0)
    equal_chances = np.full(count, 1 / count)
    for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
        times_drawn = rng.multinomial(count, equal_chances, _RESAMPLES_AT_ONCE)
        yield times_drawn[:, lesion_of_row].astype(float)


def _auc(sample: Sample, weights: Floats) -> Floats:
    """Gives the AUC (resamples,) under each row of weights, or NaN where a class is missing.

    It is the share of (positive, negative) pairs in which the positive scores higher, with a tie
    counting as a half. That is the Mann-Whitney statistic.
    """
    positive_scores = sample.score[sample.truth]
    positive_weights = weights[:, sample.truth]
    order = np.argsort(sample.score[~sample.truth])
    negative_scores = sample.score[~sample.truth][order]
    negative_weights = weights[:, ~sample.truth][:, order]

    # Column k holds the total weight of the k lowest negatives.
    cumulative = np.pad(negative_weights.cumsum(1), ((0, 0), (1, 0)))
    lower = cumulative[:, negative_scores.searchsorted(positive_scores, "left")]
    lower_or_tied = cumulative[:, negative_scores.searchsorted(positive_scores, "right")]
    beaten = (lower + lower_or_tied) / 2  # (resamples, positives)

    pairs_won = (positive_weights * beaten).sum(1)
    all_pairs = positive_weights.sum(1) * cumulative[:, -1]
    with np.errstate(invalid="ignore"):
        return np.asarray(pairs_won / all_pairs)


def _estimate(draws: Floats) -> Estimate | None:
    """Gives a percentile interval. The first draw is the sample's own value."""
    value = draws[0]
    if np.isnan(value):
        return None
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return Estimate(round(float(value), 4), round(float(low), 4), round(float(high), 4))
