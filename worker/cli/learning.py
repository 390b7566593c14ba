"""Commands on a labelled folder."""

import shutil
from pathlib import Path
from typing import Any

import click

from worker.cli.terminal import tell

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
_NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("folder", type=_FOLDER)
@click.option("--out", type=_NEW_FOLDER, default="model", show_default=True, help="The new bundle.")
@click.option("--backbone", metavar="NAME", help="A convolutional network's name in timm.")
@click.option("--side", type=click.IntRange(32, 1024), metavar="PIXELS", help="The input size.")
@click.option("--epochs", type=click.IntRange(1), metavar="N")
@click.option("--batch-size", type=click.IntRange(2), metavar="N")
@click.option("--learning-rate", type=click.FloatRange(0, 1, min_open=True), metavar="RATE")
@click.option("--seed", type=click.IntRange(0, 2**32), metavar="N")
@click.option(
    "--from-scratch", is_flag=True, help="Download no pretrained weights, and freeze nothing."
)
def train(folder: Path, out: Path, from_scratch: bool, **choices: Any) -> None:
    """Fit a model on a labelled folder, and write its bundle.

    FOLDER holds images.csv and, for the patterns, patterns.csv. The network is fitted on the train
    split, and its probabilities and thresholds on val. The defaults made the shipped model.
    After an interruption, the same command goes on from the last whole epoch.
    """
    from triage.learning import training
    from triage.learning.recipe import Recipe
    from worker.settings import load_settings

    given = {name: value for name, value in choices.items() if value is not None}
    if from_scratch:
        given |= {"pretrained": False, "frozen": ()}
    work = out / "checkpoints"
    bundle = training.train(folder, out, Recipe(**given), work, load_settings().device)
    shutil.rmtree(work)
    auc = bundle.description.validation_auc
    tell(f"Model {bundle.version} is in {out}. Cancer against benign on val: AUC {auc:.3f}.")
    tell(f"To use it, run `bcc-triage promote {out}`.")


COMMANDS = (train,)
