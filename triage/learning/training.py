"""From a labelled folder to a model bundle."""

import hashlib
from collections import Counter
from pathlib import Path

import safetensors.torch
from sklearn.metrics import roc_auc_score

from triage.bundle import DESCRIPTION, Bundle, Description, write_bundle
from triage.devices import choose_device
from triage.diagnoses import Risk
from triage.errors import BundleError, TableError
from triage.inference import save_weights
from triage.learning.calibrating import SENSITIVITIES, fit_calibration
from triage.learning.dataset import Split, in_split, read_labelled_folder
from triage.learning.fitting import fit_network
from triage.learning.recipe import Recipe
from triage.learning.scoring import by_case, risks_of, score_images


def train(folder: Path, out: Path, recipe: Recipe, work: Path, device: str = "auto") -> Bundle:
    """Fits on `train` and calibrates on `val`. The `test` images are never opened."""
    if (out / DESCRIPTION).exists():
        raise BundleError(f"{out} holds a model already; name another folder, or remove it")
    images = read_labelled_folder(folder)
    training, validation = in_split(images, Split.TRAIN), in_split(images, Split.VAL)
    if len({image.diagnosis in Risk.MALIGNANT.diagnoses for image in validation}) < 2:
        raise TableError("the val split needs both cancers and benign lesions")
    if missing := [image for image in training + validation if not image.path.is_file()]:
        raise TableError(f"{missing[0].path} is in images.csv but does not exist")

    network = fit_network(training, recipe, choose_device(device), work)
    weights = save_weights(network)
    # Calibrate the rounded weights, since those are what a worker will run.
    network.load_state_dict(safetensors.torch.load(weights))
    scored = score_images(network, validation, recipe.side)
    calibration = fit_calibration(scored)

    probability, truth = risks_of(by_case(scored), calibration)
    malignant = list(Risk).index(Risk.MALIGNANT)
    description = Description(
        backbone=recipe.backbone,
        side=recipe.side,
        weights_sha256=hashlib.sha256(weights).hexdigest(),
        calibration=calibration,
        validation_auc=round(roc_auc_score(truth[:, malignant], probability[:, malignant]), 4),
        provenance={
            "recipe": recipe.model_dump(mode="json"),
            "trained_on": dict(Counter(image.source for image in training)),
            "calibrated_on": dict(Counter(image.source for image in validation)),
            "sensitivities": {str(risk): value for risk, value in SENSITIVITIES.items()},
        },
    )
    return write_bundle(out, description, weights)
