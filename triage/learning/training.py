"""From a labelled folder to a model bundle: a new model, or an old one calibrated afresh."""

from collections.abc import Mapping
from pathlib import Path

import safetensors.torch

from triage.bundle import WEIGHTS, Bundle
from triage.colour.names import ColourSpace
from triage.devices import choose_device
from triage.diagnoses import Risk
from triage.inference import load_network, save_weights
from triage.learning.calibrating import SENSITIVITIES, fit_calibration
from triage.learning.dataset import Split, in_split, read_labelled_folder
from triage.learning.fitting import fit_network
from triage.learning.palettes import learn_palette
from triage.learning.pixels import require_files
from triage.learning.publishing import by_source, check_can_publish, publish
from triage.learning.recipe import Recipe
from triage.learning.scoring import score_images


def train(folder: Path, out: Path, recipe: Recipe, work: Path, device: str = "auto") -> Bundle:
    """Fits on `train` and calibrates on `val`. The `test` images are never opened."""
    images = read_labelled_folder(folder)
    training, validation = in_split(images, Split.TRAIN), in_split(images, Split.VAL)
    check_can_publish(out, validation)
    require_files(training + validation)

    network = fit_network(training, recipe, choose_device(device), work)
    weights = save_weights(network)
    # Calibrate the rounded weights, since those are what a worker will run.
    network.load_state_dict(safetensors.torch.load(weights))
    scored = score_images(network, validation, recipe.side)
    return publish(
        out,
        weights,
        scored,
        fit_calibration(scored),
        backbone=recipe.backbone,
        side=recipe.side,
        palette=learn_palette(training, ColourSpace.CAM16_UCS),
        provenance={"recipe": recipe.model_dump(mode="json"), "trained_on": by_source(training)},
    )


def recalibrate(
    bundle: Bundle,
    folder: Path,
    out: Path,
    split: Split | None = Split.VAL,
    sensitivities: Mapping[Risk, float] | None = None,
    device: str = "auto",
) -> Bundle:
    """The same weights, with probabilities and thresholds fitted to other patients."""
    old = bundle.description
    images = in_split([i for i in read_labelled_folder(folder) if old.reads(i.modality)], split)
    check_can_publish(out, images)
    require_files(images)
    scored = score_images(load_network(bundle, choose_device(device)), images, old.side)
    wanted = {**SENSITIVITIES, **(sensitivities or {})}
    calibration = fit_calibration(scored, old.calibration, wanted)
    kept = {name: value for name, value in old if name != "calibration"}
    kept["provenance"] = old.provenance | {"calibrated_from": bundle.version}
    return publish(out, (bundle.folder / WEIGHTS).read_bytes(), scored, calibration, wanted, **kept)
