"""Ranking a photograph's features, and fitting the SVM on the best (Chang et al. 2013)."""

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
    """Its shape is (photographs, 91)."""
    malignant: Flags
    """Its shape is (photographs,)."""


def rank_features(training: Measured, count: int) -> list[int]:
    """Gives the columns of the first `count` features, best first, by recursive elimination.

    Each round fits the SVM, and drops the feature whose weight has the least magnitude.
    """
    scaled = StandardScaler().fit_transform(training.features[:, :count])
    elimination = RFE(_classifier(), n_features_to_select=1).fit(scaled, training.malignant)
    return [int(column) for column in elimination.ranking_.argsort()]


def fit_svm(training: Measured, columns: Sequence[int]) -> Svm:
    """Fits the SVM on these columns, each standardised to a mean of 0 and a variance of 1."""
    selected = training.features[:, columns]
    scaler = StandardScaler().fit(selected)
    fitted = _classifier().fit(scaler.transform(selected), training.malignant)
    terms = {
        NAMES[column]: Term(
            mean=scaler.mean_[i], spread=scaler.scale_[i], weight=fitted.coef_[0, i]
        )
        for i, column in enumerate(columns)
    }

    benign = training.features[~training.malignant]
    percentiles = np.percentile(benign, PERCENTILES, axis=0).round(5)  # (percentiles, 91)
    usual = {name: tuple(percentiles[:, NAMES.index(name)]) for name in PLAIN_WORDS}
    return Svm(terms=terms, intercept=fitted.intercept_[0], usual=usual)


def margins(svm: Svm, measured: Measured) -> Floats:
    return np.array([svm.margin(dict(zip(NAMES, row, strict=True))) for row in measured.features])


def best_svm(training: Measured, validation: Measured, ranking: Sequence[int]) -> Svm:
    """Fits an SVM on the top 1, 2, 3... features, and keeps the best by its validation AUC.

    As in the paper, it uses fewer features than a tenth of the number of training cancers.
    """
    cancers = int(training.malignant.sum())
    allowed = max(1, (cancers - 1) // _CANCERS_FOR_EACH_FEATURE)
    most = min(allowed, len(ranking))
    candidates = [fit_svm(training, ranking[:count]) for count in range(1, most + 1)]

    def validation_auc(svm: Svm) -> float:
        return float(roc_auc_score(validation.malignant, margins(svm, validation)))

    return max(candidates, key=validation_auc)


def leave_one_out(measured: Measured, columns: Sequence[int]) -> Floats:
    """Gives each photograph's margin from an SVM that was fitted on all the others."""
    scaled = StandardScaler().fit_transform(measured.features[:, columns])
    held_out_margins = np.empty(len(scaled))
    # cross_val_predict spends longer on checking and cloning than on these small fits.
    with config_context(assume_finite=True, skip_parameter_validation=True):
        for left_out, row in enumerate(scaled):
            others = np.arange(len(scaled)) != left_out
            fitted = _classifier().fit(scaled[others], measured.malignant[others])
            held_out_margins[left_out] = fitted.coef_[0] @ row + fitted.intercept_[0]
    return held_out_margins


def _classifier() -> LinearSVC:
    return LinearSVC(C=0.1, dual=False, tol=1e-3, class_weight="balanced")
