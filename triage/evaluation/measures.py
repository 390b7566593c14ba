"""How well a score and a call match the truth, with intervals bootstrapped by lesion."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from triage.arrays import Flags, Floats

RESAMPLES = 1000
CALIBRATION_BINS = 10
_RESAMPLES_AT_ONCE = 50


@dataclass(frozen=True)
class Estimate:
    """With its 95% interval."""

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
    """Four arrays of one length."""

    score: Floats
    called: Flags
    truth: Flags
    lesion: NDArray[np.int_]
    """From `number_lesions`. Samples over the same lesions are resampled alike."""

    def where(self, chosen: Flags) -> "Sample":
        return Sample(*(values[chosen] for values in vars(self).values()))


def number_lesions(group_ids: Sequence[str]) -> NDArray[np.int_]:
    return np.unique(group_ids, return_inverse=True)[1]


def measure(sample: Sample) -> Performance:
    truth, called = sample.truth, sample.called
    cells = np.stack([truth & called, truth & ~called, ~truth & called, ~truth & ~called], 1)
    draws = []
    with np.errstate(invalid="ignore"):
        for weights in _resamples(sample.lesion):
            tp, fn, fp, tn = (weights @ cells).T
            rates = [tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), (tp + tn) / weights.sum(1)]
            draws.append([_auc(sample, weights), *rates])
    tp, fn, fp, tn = cells.sum(0).tolist()
    estimates = map(_estimate, np.concatenate(draws, axis=1))
    return Performance(len(truth), tp + fn, (tp, fn, fp, tn), *estimates)


def mean_auc(samples: Sequence[Sample]) -> Estimate | None:
    """Over those that have both positives and negatives."""
    if not (usable := [sample for sample in samples if 0 < sample.truth.sum() < len(sample.truth)]):
        return None
    ends = np.cumsum([len(sample.truth) for sample in usable])
    draws = []
    for weights in _resamples(np.concatenate([sample.lesion for sample in usable])):
        parts = zip(usable, np.split(weights, ends[:-1], axis=1), strict=True)
        draws.append(np.mean([_auc(sample, part) for sample, part in parts], axis=0))
    return _estimate(np.concatenate(draws))


def resampled_aucs(sample: Sample) -> Floats:
    """The sample's own AUC, and then each resample's."""
    return np.concatenate([_auc(sample, weights) for weights in _resamples(sample.lesion)])


def reliability(sample: Sample) -> list[tuple[float, float, int]]:
    """For each tenth of the scale in use: the mean score, the share that was true, the count."""
    bins = np.minimum(sample.score * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return [
        (float(sample.score[inside].mean()), float(sample.truth[inside].mean()), int(inside.sum()))
        for inside in (bins == number for number in np.unique(bins))
    ]


def calibration_error(sample: Sample) -> float:
    """The expected calibration error over ten bins of equal width."""
    gaps = (abs(said - seen) * count for said, seen, count in reliability(sample))
    return round(sum(gaps) / len(sample.truth), 4)


def _resamples(lesion: NDArray[np.int_]) -> Iterator[Floats]:
    """How often each row is drawn, (resamples, rows). The first row is the sample itself."""
    yield np.ones((1, len(lesion)))
    names, index = np.unique(lesion, return_inverse=True)
    chance = np.random.default_rng(0)
    for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE if len(names) else 0):
        drawn = chance.multinomial(
            len(names), np.full(len(names), 1 / len(names)), _RESAMPLES_AT_ONCE
        )
        yield drawn[:, index].astype(float)


def _auc(sample: Sample, weights: Floats) -> Floats:
    """Mann-Whitney for each row of weights, a tie counting half. NaN without both classes."""
    order = np.argsort(sample.score[~sample.truth])
    negatives = sample.score[~sample.truth][order]
    up_to = np.pad(weights[:, ~sample.truth][:, order].cumsum(1), ((0, 0), (1, 0)))
    scores, positives = sample.score[sample.truth], weights[:, sample.truth]
    beaten = (
        up_to[:, negatives.searchsorted(scores)] + up_to[:, negatives.searchsorted(scores, "right")]
    ) / 2
    with np.errstate(invalid="ignore"):
        return np.asarray((positives * beaten).sum(1) / (positives.sum(1) * up_to[:, -1]))


def _estimate(draws: Floats) -> Estimate | None:
    if np.isnan(draws[0]):
        return None
    low, high = np.nanpercentile(draws, [2.5, 97.5])
    return Estimate(*(round(float(value), 4) for value in (draws[0], low, high)))
