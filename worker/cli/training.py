"""Commands on labelled folders: training, calibration, evaluation and the papers' experiments."""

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


_folders_argument = click.argument("folders", type=_FOLDER, nargs=-1, required=True)


@click.command()
@_folders_argument
@click.option("--out", type=_NEW_FOLDER, default="model", show_default=True, help="The new bundle.")
@click.option(
    "--start",
    metavar="BUNDLE",
    help="Continue from this bundle's weights. `shipped` is the model that came with the product.",
)
@click.option(
    "--hold-out",
    "held_out",
    multiple=True,
    metavar="SOURCE",
    help="Neither train nor calibrate on this source, so that `evaluate` shows a new clinic.",
)
@click.option("--backbone", metavar="NAME", help="A convolutional network's name in timm.")
@click.option("--side", type=click.IntRange(32, 1024), metavar="PIXELS", help="The input size.")
@click.option("--epochs", type=click.IntRange(1), metavar="N")
@click.option("--batch-size", type=click.IntRange(2), metavar="N")
@click.option("--learning-rate", type=click.FloatRange(0, 1, min_open=True), metavar="RATE")
@click.option("--seed", type=click.IntRange(0, 2**32), metavar="N")
@click.option(
    "--pseudo-labels",
    "pseudo_label_weight",
    type=click.FloatRange(0, 1),
    metavar="WEIGHT",
    help="In the second half, also learn the network's own grades for ungraded dermoscopy.",
)
@click.option(
    "--from-scratch", is_flag=True, help="Download no pretrained weights, and freeze nothing."
)
def train(
    folders: Sequence[Path], out: Path, start: str | None, from_scratch: bool, **choices: Any
) -> None:
    """Fit a model on labelled folders, and write its bundle.

    Each folder holds images.csv and, optionally, patterns.csv and signs.csv. The network is fitted
    on the train split, and its probabilities and thresholds on val. After an interruption, the
    same command goes on from the last checkpoint.
    """
    from triage.bundle import read_bundle
    from triage.training import pipeline
    from triage.training.recipe import Recipe
    from worker.settings import load_settings

    given = {name: value for name, value in choices.items() if value is not None}
    earlier = None
    if start:
        earlier = read_bundle(None if start == "shipped" else Path(start))
        given = {"backbone": earlier.description.backbone, "side": earlier.description.side} | given
    recipe = Recipe(**given, pretrained=not from_scratch)
    work = out / "checkpoints"
    bundle = pipeline.train(folders, out, recipe, work, earlier, load_settings().device)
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
@_folders_argument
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
    folders: Sequence[Path],
    out: Path,
    model: Path | None,
    split: str,
    sensitivities: Sequence[tuple[str, float]],
) -> None:
    """Refit probabilities and thresholds to your own patients.

    The weights stay as they are. A threshold rises only if FOLDERS have enough cancers to show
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
        old, folders, out, None if split == "all" else Split(split), wanted, settings.device
    )
    for form, thresholds in new.description.calibration.risk_thresholds.items():
        for risk, after in thresholds.items():
            before = old.description.calibration.risk_thresholds[form][risk]
            change = "as it was" if after == before else f"was {before:.3f}"
            tell(f"Threshold for {risk.label} ({form}): {after:.3f}, {change}")
    tell(f"Model {new.version} is in {out}. `evaluate` it on other cases, then `promote` it.")


@click.command()
@_folders_argument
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
    help="Also test N images under other cameras, marks and frames, and with evidence hidden.",
)
@click.option(
    "--mix",
    metavar="KIND=SHARE,...",
    help="Your referrals, in shares or counts, such as: bcc=32,melanoma=3,benign=65",
)
@click.option("--referrals-a-day", type=int, default=100, show_default=True, metavar="N")
@click.option("--read-a-day", type=int, default=85, show_default=True, metavar="N")
def evaluate(
    folders: Sequence[Path],
    out: Path,
    model: Path | None,
    split: str,
    stress: int,
    mix: str | None,
    **rates: int,
) -> None:
    """Measure a model on labelled folders, and write a report.

    The report also simulates a clinic with your mix of lesions and your reading rate, and shows
    what each choice of sensitivity would cost it.
    """
    from triage.bundle import read_bundle
    from triage.evaluation import report
    from triage.evaluation.clinic import ORDINARY_MIX, Clinic, read_mix
    from triage.priority import Priority
    from triage.training.dataset import Split
    from worker.settings import load_settings

    settings = load_settings()
    bundle = read_bundle(model or settings.model)
    chosen = None if split == "all" else Split(split)
    shares = read_mix(mix) if mix else ORDINARY_MIX
    clinic = Clinic(shares, rates["referrals_a_day"], rates["read_a_day"])
    result = report.evaluate(bundle, folders, out, clinic, chosen, stress, settings.device)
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
