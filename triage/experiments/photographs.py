"""The paper's experiment on a labelled folder, and its SVM against our network, in Markdown."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from tqdm import tqdm

from triage.arrays import Floats
from triage.bundle import Bundle
from triage.diagnoses import Diagnosis, Risk
from triage.errors import BundleError, TableError
from triage.evaluation.comparisons import delong, paired_bootstrap
from triage.evaluation.markdown import table
from triage.evaluation.measures import Sample, measure, number_lesions
from triage.evaluation.results import by_source
from triage.features.photograph import BASELINE, NAMES
from triage.modality import Modality
from triage.training import feature_selection
from triage.training.dataset import Split, in_split, read_labelled_folder
from triage.training.feature_selection import Measured, margins
from triage.training.pixels import require_files
from triage.training.predictions import ScoredImage, scorer_for
from triage.training.probabilities import MIN_EXAMPLES
from triage.training.svm import has_both_classes, measure_photographs

_SETS = (BASELINE, len(NAMES))


@dataclass(frozen=True)
class _Part:
    images: Sequence[ScoredImage]
    measured: Measured

    def sample(self, score: Floats) -> Sample:
        lesions = number_lesions([image.label.group_id for image in self.images])
        return Sample(score, score >= 0, self.measured.malignant, lesions)


def run_experiment(bundle: Bundle, folder: Path, out: Path, device: str = "auto") -> str:
    """Ranks and fits on train, leaves one out and chooses on val, and reports on test."""
    if bundle.description.paper_configuration:
        raise BundleError("this model finds no outlines; use one that `train` made")
    photographs = [i for i in read_labelled_folder(folder) if i.modality is Modality.CLINICAL]
    if not photographs:
        raise TableError(f"{folder} has no image whose modality is clinical")
    require_files(photographs)
    out.mkdir(parents=True, exist_ok=True)
    scorer = scorer_for(bundle, device)
    parts = []
    for split in Split:
        scored = scorer.score(in_split(photographs, split))
        parts.append(_Part(scored, measure_photographs(scored, scorer.side)))
        if not has_both_classes(parts[-1].measured):
            raise TableError(f"{split} needs {MIN_EXAMPLES} photographs each of cancers and others")
    text = "\n\n".join(_sections(bundle, out, *parts)) + "\n"
    (out / "results.md").write_text(text, "utf-8")
    return text


def _sections(bundle: Bundle, out: Path, train: _Part, val: _Part, test: _Part) -> Iterator[str]:
    rankings = {count: feature_selection.rank_features(train.measured, count) for count in _SETS}
    left_out = {
        count: [
            feature_selection.leave_one_out(val.measured, ranking[: n + 1])
            for n in tqdm(range(count), f"Leaving one out, of {count}", mininterval=1)
        ]
        for count, ranking in rankings.items()
    }
    curves = {c: [roc_auc_score(val.measured.malignant, m) for m in left_out[c]] for c in _SETS}
    _plot(curves, left_out, val, out / "leave-one-out.svg")
    svms = {c: feature_selection.best_svm(train.measured, val.measured, rankings[c]) for c in _SETS}
    validated, tested = (margins(svms[len(NAMES)], part.measured) for part in (val, test))

    yield "### Each feature's own AUC, on train, in the order of recursive elimination"
    own = [roc_auc_score(train.measured.malignant, f) for f in train.measured.features.T]
    ranked = enumerate(rankings[len(NAMES)], start=1)
    yield table(
        ["Rank", "Feature", "AUC"], [[r, NAMES[c], max(own[c], 1 - own[c])] for r, c in ranked]
    )

    yield "### Leave-one-out AUC on val, by the number of features"
    rows = [[n + 1, *(curves[c][n] if n < c else "" for c in _SETS)] for n in range(len(NAMES))]
    yield table(["Features", *(f"From {count}" for count in _SETS)], rows)

    yield "### 73 features against 91, on test"
    baseline, proposed = samples = [test.sample(margins(svms[c], test.measured)) for c in _SETS]
    yield table(
        ["From", "Kept", "AUC"],
        [[c, len(svms[c].terms), measure(s).auc] for c, s in zip(_SETS, samples, strict=True)],
    )
    exact = delong(proposed.truth, baseline.score, proposed.score)
    resampled = paired_bootstrap(baseline, proposed)
    yield f"Gain {exact.value:+.3f}: p = {exact.p:.3g} by DeLong, {resampled.p:.3g} by bootstrap."

    yield "### Accuracy by diagnosis, on test, at the cut that was best on val"
    false, true, cuts = roc_curve(val.measured.malignant, validated)
    right = (tested >= cuts[np.argmax(true - false)]) == test.measured.malignant
    diagnoses = np.array([image.label.diagnosis for image in test.images])
    groups = {d.label: right[diagnoses == d] for d in Diagnosis if d in diagnoses} | {"all": right}
    yield table(
        ["Diagnosis", "Lesions", "Right"], [[n, len(r), r.mean()] for n, r in groups.items()]
    )

    yield "### The SVM, the network and both: AUC"
    yield _against_the_network(bundle, {"val": (val, validated), "test": (test, tested)})


def _against_the_network(bundle: Bundle, splits: dict[str, tuple[_Part, Floats]]) -> str:
    """Both together is a logistic regression on the two, fitted on val."""

    def both(part: _Part, svm: Floats) -> Floats:
        calibration = bundle.description.calibration
        cancer = [image.findings(calibration).risk(Risk.MALIGNANT) for image in part.images]
        return np.stack([svm, logit(np.clip(cancer, 1e-6, 1 - 1e-6))], 1)

    stacked = LogisticRegression().fit(both(*splits["val"]), splits["val"][0].measured.malignant)
    rows = []
    for name, (part, svm) in splits.items():
        scores = [*(pair := both(part, svm)).T, stacked.decision_function(pair)]
        sources = [image.label.source for image in part.images]
        for source, own in by_source(range(len(sources)), sources.__getitem__).items():
            chosen = np.isin(range(len(sources)), own)
            rows.append(
                [name, source, *(measure(part.sample(s).where(chosen)).auc for s in scores)]
            )
    return table(["Split", "Source", "SVM", "Network", "Both"], rows)


def _plot(
    curves: dict[int, list[float]], left_out: dict[int, list[Floats]], val: _Part, file: Path
) -> None:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    by_count, roc = figure.subplots(1, 2)
    for count, aucs in curves.items():
        by_count.plot(range(1, count + 1), aucs, label=f"from {count} features")
        best = int(np.argmax(aucs))
        rates = roc_curve(val.measured.malignant, left_out[count][best])[:2]
        roc.plot(*rates, label=f"the best {best + 1} of {count}")
    by_count.set(xlabel="Features", ylabel="Leave-one-out AUC")
    roc.set(xlabel="1 - specificity", ylabel="Sensitivity")
    for axes in (by_count, roc):
        axes.legend(frameon=False)
    figure.savefig(file, metadata={"Date": None})
