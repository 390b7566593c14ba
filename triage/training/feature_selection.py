"""Ranking features by recursive elimination, and fitting the SVM on the best of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.feature_selection import RFE
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

from triage.arrays import Flags, Floats
from triage.features.photograph import NAMES
from triage.features.svm import PERCENTILES, Svm, Term
from triage.features.wording import PLAIN_WORDS

_CANCERS_FOR_EACH_FEATURE = 10


class Measured(NamedTuple):
    features: Floats
    """(photographs, 91)"""
    malignant: Flags


def rank_features(training: Measured, count: int) -> list[int]:
    """The first `count` features' columns, best first. The one of least weight goes each time."""
    scaled = StandardScaler().fit_transform(training.features[:, :count])
    elimination = RFE(_classifier(), n_features_to_select=1).fit(scaled, training.malignant)
    return [int(column) for column in elimination.ranking_.argsort()]


def fit_svm(training: Measured, columns: Sequence[int]) -> Svm:
    scaler = StandardScaler().fit(chosen := training.features[:, columns])
    fitted = _classifier().fit(scaler.transform(chosen), training.malignant)
    terms = zip(columns, scaler.mean_, scaler.scale_, fitted.coef_[0], strict=True)
    benign = np.percentile(training.features[~training.malignant], PERCENTILES, axis=0)
    return Svm(
        terms={NAMES[c]: Term(mean=mean, spread=spread, weight=w) for c, mean, spread, w in terms},
        intercept=fitted.intercept_[0],
        usual={name: tuple(benign[:, NAMES.index(name)].round(5)) for name in PLAIN_WORDS},
    )


def margins(svm: Svm, measured: Measured) -> Floats:
    return np.array([svm.margin(dict(zip(NAMES, row, strict=True))) for row in measured.features])


def best_svm(training: Measured, validation: Measured, ranking: Sequence[int]) -> Svm:
    """Of the top 1, 2, 3... features, with fewer than a tenth as many as there are cancers."""
    most = max(1, (int(training.malignant.sum()) - 1) // _CANCERS_FOR_EACH_FEATURE)
    candidates = (fit_svm(training, ranking[: n + 1]) for n in range(min(most, len(ranking))))
    return max(
        candidates, key=lambda s: roc_auc_score(validation.malignant, margins(s, validation))
    )


def leave_one_out(measured: Measured, columns: Sequence[int]) -> Floats:
    """Each photograph's margin from an SVM that was fitted on all the others."""
    scaled = StandardScaler().fit_transform(measured.features[:, columns])
    found = np.empty(len(scaled))
    # cross_val_predict spends longer on checking and cloning than on these small fits.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for left_out, row in enumerate(scaled):
            others = np.arange(len(scaled)) != left_out
            fitted = _classifier().fit(scaled[others], measured.malignant[others])
            found[left_out] = fitted.coef_[0] @ row + fitted.intercept_[0]
    return found


def _classifier() -> LinearSVC:
    return LinearSVC(C=0.1, dual=False, tol=1e-3, class_weight="balanced")
