"""The report's ROC, calibration and confusion plots, as SVG data URLs."""

import base64
import io
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.metrics import confusion_matrix, roc_curve

from triage.calibration import Calibration
from triage.evaluation.measures import Sample, reliability
from triage.evaluation.results import by_labeller, dermoscopy_in
from triage.evaluation.samples import pattern_samples, risk_samples, rule_sample
from triage.training.predictions import ScoredImage, arrivals

_FEWEST_IN_A_BIN = 5


def draw_plots(scored: Sequence[ScoredImage], calibration: Calibration) -> dict[str, str]:
    """Under the keys `patterns/LABELLER`, `risks/FORM` and, with any dermoscopy, `rule`."""
    plots = {}
    for labeller, images in by_labeller(scored).items():
        samples = {p.label: sample for p, sample in pattern_samples(images, calibration).items()}
        plots[f"patterns/{labeller}"] = _curves(samples)
    for form, cases in arrivals(scored).items():
        samples = {risk.label: sample for risk, sample in risk_samples(cases, calibration).items()}
        plots[f"risks/{form}"] = _curves(samples)
    if dermoscopy := dermoscopy_in(scored):
        figure, (left, right) = _figure()
        sample = rule_sample(dermoscopy, calibration)
        _roc(left, {"BCC rule": sample})
        _confusion(right, sample)
        plots["rule"] = _data_url(figure)
    return plots


def _figure() -> tuple[Figure, Sequence[Axes]]:
    figure = Figure(figsize=(10, 4.4), layout="constrained")
    return figure, list(figure.subplots(1, 2))


def _curves(samples: Mapping[str, Sample]) -> str:
    figure, (left, right) = _figure()
    for line, sample in _roc(left, samples):
        points = np.array([p for p in reliability(sample) if p[2] >= _FEWEST_IN_A_BIN]).reshape(
            -1, 3
        )
        right.plot(points[:, 0], points[:, 1], marker=".", color=line)
    right.plot([0, 1], [0, 1], ":", color="grey")
    right.set(title="Calibration", xlabel="Probability given", ylabel="Share that was true")
    return _data_url(figure)


def _roc(axes: Axes, samples: Mapping[str, Sample]) -> list[tuple[str, Sample]]:
    """Returns those that have both classes, each with its colour."""
    drawn = []
    for number, (name, sample) in enumerate(samples.items()):
        if 0 < sample.truth.sum() < len(sample.truth):
            colour, called = f"C{number}", sample.called
            axes.plot(*roc_curve(sample.truth, sample.score)[:2], color=colour, label=name)
            axes.plot(called[~sample.truth].mean(), called[sample.truth].mean(), "o", color=colour)
            drawn.append((colour, sample))
    axes.set(
        title="ROC (dots: the thresholds in use)", xlabel="1 - specificity", ylabel="Sensitivity"
    )
    if drawn:
        axes.legend(loc="lower right", frameon=False)
    return drawn


def _confusion(axes: Axes, sample: Sample) -> None:
    counts = confusion_matrix(sample.truth, sample.called, labels=[True, False])
    axes.imshow(counts, cmap="Blues", vmin=0, vmax=2 * counts.max())
    for (row, column), count in np.ndenumerate(counts):
        axes.text(column, row, str(count), ha="center", va="center", size=14)
    axes.set_xticks([0, 1], ["Rule met", "Rule not met"])
    axes.set_yticks([0, 1], ["BCC", "Not BCC"])
    axes.set(title="Confusion")


def _data_url(figure: Figure) -> str:
    figure.savefig(file := io.BytesIO(), format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()
