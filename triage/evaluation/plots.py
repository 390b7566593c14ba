"""The report's ROC, calibration and confusion plots, as SVG data URLs."""

import base64
import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import roc_curve

from triage.calibration import Calibration
from triage.evaluation.measures import Sample, measure, reliability
from triage.evaluation.results import by_labeller, dermoscopy_in
from triage.evaluation.samples import pattern_samples, risk_samples, rule_sample
from triage.training.predictions import ScoredImage, arrivals

_FEWEST_IN_A_BIN = 5


def draw_plots(scored: Sequence[ScoredImage], calibration: Calibration) -> dict[str, str]:
    """Gives the plots under the keys `patterns/LABELLER`, `risks/FORM` and `rule`.

    The last is left out if there is no dermoscopy.
    """
    plots = {}
    for labeller, images in by_labeller(scored).items():
        by_pattern = pattern_samples(images, calibration)
        samples = {pattern.label: sample for pattern, sample in by_pattern.items()}
        plots[f"patterns/{labeller}"] = _roc_and_calibration(samples)
    for form, cases in arrivals(scored).items():
        by_risk = risk_samples(cases, calibration)
        samples = {risk.label: sample for risk, sample in by_risk.items()}
        plots[f"risks/{form}"] = _roc_and_calibration(samples)
    dermoscopy = dermoscopy_in(scored)
    if dermoscopy:
        plots["rule"] = _roc_and_confusion(rule_sample(dermoscopy, calibration))
    return plots


def _figure() -> tuple[Figure, Sequence[Axes]]:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    return figure, list(figure.subplots(1, 2))


def _roc_and_calibration(samples: Mapping[str, Sample]) -> str:
    figure, (left, right) = _figure()
    for colour, sample in _roc(left, samples):
        bins = [each for each in reliability(sample) if each.size >= _FEWEST_IN_A_BIN]
        mean_scores = [each.mean_score for each in bins]
        shares_true = [each.share_true for each in bins]
        right.plot(mean_scores, shares_true, marker=".", color=colour)
    right.plot([0, 1], [0, 1], ":", color="grey")
    right.set(title="Calibration", xlabel="Probability given", ylabel="Share that was true")
    return _data_url(figure)


def _roc_and_confusion(sample: Sample) -> str:
    figure, (left, right) = _figure()
    _roc(left, {"BCC rule": sample})
    _confusion(right, sample)
    return _data_url(figure)


def _roc(axes: Axes, samples: Mapping[str, Sample]) -> list[tuple[str, Sample]]:
    """Draws each sample that has both classes, and returns those samples with their colours."""
    drawn = []
    for number, (name, sample) in enumerate(samples.items()):
        if not sample.has_both_classes:
            continue
        colour = f"C{number}"
        false_positive_rates, sensitivities, _ = roc_curve(sample.truth, sample.score)
        axes.plot(false_positive_rates, sensitivities, color=colour, label=name)
        false_positive_rate = sample.called[~sample.truth].mean()
        sensitivity = sample.called[sample.truth].mean()
        axes.plot(false_positive_rate, sensitivity, "o", color=colour)
        drawn.append((colour, sample))
    axes.set(
        title="ROC (dots: the thresholds in use)", xlabel="1 - specificity", ylabel="Sensitivity"
    )
    if drawn:
        axes.legend(loc="lower right", frameon=False)
    return drawn


def _confusion(axes: Axes, sample: Sample) -> None:
    counts = np.reshape(measure(sample).confusion, (2, 2))
    axes.imshow(counts, cmap="Blues", vmin=0, vmax=2 * max(1, counts.max()))
    for (row, column), count in np.ndenumerate(counts):
        axes.text(column, row, str(count), ha="center", va="center", size=14)
    axes.set_xticks([0, 1], ["Rule met", "Rule not met"])
    axes.set_yticks([0, 1], ["BCC", "Not BCC"])
    axes.set(title="Confusion")


def _data_url(figure: Figure) -> str:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()
