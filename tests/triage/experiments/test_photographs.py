import csv

import numpy as np
import pytest
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.preprocessing import scale

from tests.builders import invoke
from triage.features.photograph import NAMES
from triage.training import feature_selection


def measured(count, seed):
    """Only features 80 and 5 say anything."""
    chance = np.random.default_rng(seed)
    features, malignant = chance.normal(size=(count, 91)), np.arange(count) % 2 == 0
    features[:, [80, 5]] += np.outer(malignant, [2, 1.2])
    return feature_selection.Measured(features * 10 + 3, malignant)


def test_elimination_finds_the_features_that_matter_and_the_svm_keeps_few():
    training = measured(300, 0)
    ranking = feature_selection.rank_features(training, 91)
    assert (ranking[:2], feature_selection.rank_features(training, 73)[0]) == ([80, 5], 5)
    svm = feature_selection.best_svm(training, measured(300, 1), ranking)
    assert 2 <= len(svm.terms) < 15
    assert next(iter(svm.terms)) == NAMES[80]
    fresh = measured(300, 2)
    assert ((feature_selection.margins(svm, fresh) > 0) == fresh.malignant).mean() > 0.8


def test_leave_one_out_is_scikit_learns():
    features, malignant = few = measured(30, 0)
    expected = cross_val_predict(
        feature_selection._classifier(),
        scale(features[:, [5, 80]]),
        malignant,
        cv=LeaveOneOut(),
        method="decision_function",
    )
    assert feature_selection.leave_one_out(few, [5, 80]) == pytest.approx(expected)


def test_one_command_prints_the_papers_results(labelled_folder, tmp_path, monkeypatch):
    monkeypatch.setattr(
        feature_selection, "leave_one_out", lambda m, columns: m.features[:, columns[0]]
    )
    with (labelled_folder / "images.csv").open() as file:
        header, *rows = csv.reader(file)
    with (tmp_path / "images.csv").open("w", newline="") as file:
        photographs = [[i, labelled_folder / f, split, "clinical", d] for i, f, split, _, d in rows]
        csv.writer(file).writerows([header, *photographs])
    result = invoke("photographs", tmp_path, "--out", tmp_path / "out")
    assert result.stdout == (tmp_path / "out" / "results.md").read_text()
    assert all(f"| {name} |" in result.stdout for name in NAMES)
    assert "by DeLong" in result.stdout
    assert "| melanoma | 12 |" in result.stdout
    assert (tmp_path / "out" / "leave-one-out.svg").exists()
