"""Commands on a labelled folder."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from triage.diagnoses import Risk
from triage.networks.paper_configurations import Configuration
from worker.cli.terminal import printable, tell

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", type=_FOLDER)
@click.option("--out", type=_NEW_FOLDER, default="model", show_default=True, help="The new bundle.")
@click.option("--backbone", metavar="NAME", help="A convolutional network's name in timm.")
@click.option("--side", type=click.IntRange(32, 1024), metavar="PIXELS", help="The input size.")
@click.option("--epochs", type=click.IntRange(1), metavar="N", help="A third as many follow.")
@click.option("--batch-size", type=click.IntRange(2), metavar="N")
@click.option("--learning-rate", type=click.FloatRange(0, 1, min_open=True), metavar="RATE")
@click.option("--seed", type=click.IntRange(0, 2**32), metavar="N")
@click.option(
    "--pseudo-labels",
    type=click.FloatRange(0, 1),
    default=0,
    metavar="WEIGHT",
    help="In the second round, also learn the first one's patterns on ungraded dermoscopy.",
)
@click.option(
    "--from-scratch", is_flag=True, help="Download no pretrained weights, and freeze nothing."
)
def train(
    folder: Path,
    out: Path,
    epochs: int | None,
    learning_rate: float | None,
    pseudo_labels: float,
    from_scratch: bool,
    **choices: Any,
) -> None:
    """Fit a model on a labelled folder, and write its bundle.

    FOLDER holds images.csv and, for the patterns, patterns.csv. The network is fitted on the train
    split, and its probabilities and thresholds on val. The defaults made the shipped model.
    After an interruption, the same command goes on from the last whole epoch.
    """
    from triage.training import pipeline
    from triage.training.recipe import Recipe
    from worker.settings import load_settings

    given = {name: value for name, value in choices.items() if value is not None}
    recipe = Recipe(**given, pretrained=not from_scratch)
    recipe = recipe.adjusted(epochs, learning_rate, pseudo_labels)
    work = out / "checkpoints"
    bundle = pipeline.train(folder, out, recipe, work, load_settings().device)
    shutil.rmtree(work)
    auc = bundle.description.validation_auc
    tell(f"Model {bundle.version} is in {out}. Cancer against benign on val: AUC {auc:.3f}.")
    tell(f"To use it, run `bcc-triage promote {out}`.")


def _split_option(default: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    choices = click.Choice(["train", "val", "test", "all"], case_sensitive=False)
    return click.option("--split", type=choices, default=default, show_default=True)


_model_option = click.option(
    "--model", type=Path, metavar="BUNDLE", help="By default TRIAGE_MODEL, or else the shipped one."
)


@click.command()
@click.argument("folder", type=_FOLDER)
@click.option("--out", type=_NEW_FOLDER, default="model", show_default=True, help="The new bundle.")
@_model_option
@_split_option("val")
@click.option(
    "--sensitivity",
    "sensitivities",
    type=(click.Choice([risk.value for risk in Risk]), click.FloatRange(0.5, 1)),
    multiple=True,
    metavar="RISK SHARE",
    help="Another target for one risk's threshold, such as: melanoma 0.95",
)
def calibrate(
    folder: Path,
    out: Path,
    model: Path | None,
    split: str,
    sensitivities: Sequence[tuple[str, float]],
) -> None:
    """Refit probabilities and thresholds to your own patients.

    The weights stay as they are. A threshold rises only if FOLDER has enough cancers to show
    that it keeps its sensitivity; otherwise it can only fall.
    """
    from triage.bundle import read_bundle
    from triage.training.dataset import Split
    from triage.training.pipeline import recalibrate
    from worker.settings import load_settings

    settings = load_settings()
    old = read_bundle(model or settings.model)
    wanted = {Risk(risk): share for risk, share in sensitivities}
    new = recalibrate(
        old, folder, out, None if split == "all" else Split(split), wanted, settings.device
    )
    for form, thresholds in new.description.calibration.risk_thresholds.items():
        for risk, after in thresholds.items():
            before = old.description.calibration.risk_thresholds[form][risk]
            change = "as it was" if after == before else f"was {before:.3f}"
            tell(f"Threshold for {risk.label} ({form}): {after:.3f}, {change}")
    tell(f"Model {new.version} is in {out}. `evaluate` it on other cases, then `promote` it.")


@click.command()
@click.argument("folder", type=_FOLDER)
@click.option(
    "--out", type=_NEW_FOLDER, default="report", show_default=True, help="For the report."
)
@_model_option
@_split_option("test")
@click.option(
    "--stress",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="Also test N dermoscopic images under other cameras, and with their evidence hidden.",
)
def evaluate(folder: Path, out: Path, model: Path | None, split: str, stress: int) -> None:
    """Measure a model on a labelled folder, and write a report."""
    from triage.bundle import read_bundle
    from triage.evaluation import report
    from triage.priority import Priority
    from triage.training.dataset import Split
    from worker.settings import load_settings

    settings = load_settings()
    bundle = read_bundle(model or settings.model)
    chosen = None if split == "all" else Split(split)
    result = report.evaluate(bundle, folder, out, chosen, stress, settings.device)
    for form, sources in result.risks.items():
        for source, risks in sources.items():
            aucs = [f"{r} {auc.value:.3f}" for r, x in risks.items() if (auc := x.performance.auc)]
            click.echo(printable(f"AUC, {form}, {source}: {', '.join(aucs) or 'too few cases'}"))
    for source, rows in result.placements.items():
        cancers = {risk.label: rows[risk].counts for risk in Risk if risk in rows}
        left = [f"{name} {n[Priority.ROUTINE]} of {sum(n.values())}" for name, n in cancers.items()]
        click.echo(printable(f"Cancers in routine, {source}: {', '.join(left) or 'none to place'}"))
    tell(f"The report is {out / 'report.html'}.")


@click.command()
@click.argument("folder", type=_FOLDER)
@click.option(
    "--out",
    type=_NEW_FOLDER,
    default="paper",
    show_default=True,
    help="For the bundles and the cache.",
)
@click.option(
    "--only",
    type=click.Choice([configuration.value for configuration in Configuration]),
    multiple=True,
    metavar="NAME",
    help=f"Just these, of: {', '.join(Configuration)}.",
)
@click.option("--images", type=click.IntRange(8), metavar="N", help="Train all on one subset of N.")
@click.option("--epochs", type=click.IntRange(1), default=10, show_default=True, metavar="N")
@click.option(
    "--side", type=click.IntRange(32, 1024), default=256, show_default=True, metavar="PIXELS"
)
def paper(folder: Path, out: Path, only: Sequence[str], **choices: Any) -> None:
    """Train and compare the dermoscopy paper's eight networks.

    It prints Tables 2 to 4 of Serrano et al. 2022, with our figures on the test split beside the
    published ones. Each network is also written as a bundle that a worker can serve. The frozen
    layers' output is cached for the next run.
    """
    from triage.experiments.comparison import compare_configurations
    from triage.experiments.dermoscopy import Plan
    from worker.settings import load_settings

    chosen = [c for c in Configuration if c in only or not only]
    device = load_settings().device
    click.echo(compare_configurations(folder, out, chosen, Plan(**choices), device, tell), nl=False)


@click.command()
@click.argument("folder", type=_FOLDER)
@click.option(
    "--out", type=_NEW_FOLDER, default="report", show_default=True, help="For the tables and plot."
)
@_model_option
def photographs(folder: Path, out: Path, model: Path | None) -> None:
    """Run the photograph paper's experiment, and compare its SVM with the network.

    It prints, after Chang et al. 2013, each feature's AUC, the AUC by number of features, 73
    features against 91, and the accuracy by diagnosis. The model supplies the outlines, except
    where images.csv names a mask.
    """
    from triage.bundle import read_bundle
    from triage.experiments.photographs import run_experiment
    from worker.settings import load_settings

    settings = load_settings()
    bundle = read_bundle(model or settings.model)
    click.echo(run_experiment(bundle, folder, out, settings.device), nl=False)
    tell(f"These tables, and the leave-one-out curves, are in {out}.")


COMMANDS = (train, calibrate, evaluate, paper, photographs)
