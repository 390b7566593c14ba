"""From a labelled folder to a model bundle: a new model, or an old one calibrated afresh."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import safetensors.numpy

from triage.bundle import WEIGHTS, Bundle
from triage.colour.names import ColourSpace
from triage.diagnoses import Risk
from triage.errors import TableError
from triage.inference.onnx_runner import OnnxRunner
from triage.inference.runner import load_runner
from triage.inference.torch_runner import TorchRunner, save_weights
from triage.modality import Modality
from triage.networks.devices import choose_device
from triage.networks.lesion_network import LesionNetwork
from triage.networks.onnx_export import export_graph
from triage.training.appearance import fit_appearance
from triage.training.calibration import SENSITIVITIES, UNCALIBRATED, fit_calibration
from triage.training.dataset import LabelledImage, Split, in_split, read_labelled_folder
from triage.training.outlining import fit_outline
from triage.training.palette import learn_palette
from triage.training.pixels import require_files
from triage.training.predictions import of_modality, score_images
from triage.training.probabilities import MIN_EXAMPLES, context_effects
from triage.training.publication import check_can_publish, count_by_source, publish
from triage.training.recipe import Recipe
from triage.training.svm import learn_svm, measure_photographs
from triage.training.trainer import fit_network


def train(folder: Path, out: Path, recipe: Recipe, work: Path, device: str = "auto") -> Bundle:
    """Fits on `train` and calibrates on `val`. The `test` images are never opened."""
    images = read_labelled_folder(folder)
    training, validation = in_split(images, Split.TRAIN), in_split(images, Split.VAL)
    check_can_publish(out, validation)
    require_files(training + validation)

    network = fit_network(training, recipe, choose_device(device), work)
    return _finish(network, training, validation, recipe, out)


def _finish(
    network: LesionNetwork,
    training: Sequence[LabelledImage],
    validation: Sequence[LabelledImage],
    recipe: Recipe,
    out: Path,
) -> Bundle:
    """Everything that is fitted once the backbone has been."""
    side = recipe.side
    fit_outline(network, training, side)
    fit_appearance(network, training, side)
    weights = save_weights(network, export_graph(network, side))
    # Calibrate what a worker on this machine would run.
    on_a_gpu = network.mean.is_cuda
    run = TorchRunner(network) if on_a_gpu else OnnxRunner(safetensors.numpy.load(weights), side)
    scored = score_images(run, validation, side)
    photographs = [image for image in training if image.modality is Modality.CLINICAL]
    start = UNCALIBRATED.model_copy(update={"context_effects": context_effects(training)})
    return publish(
        out,
        weights,
        scored,
        fit_calibration(scored, start),
        backbone=recipe.backbone,
        side=side,
        palette=learn_palette(training, ColourSpace.CAM16_UCS),
        svm=learn_svm(
            measure_photographs(score_images(run, photographs, side), side),
            measure_photographs(of_modality(scored, Modality.CLINICAL), side),
        ),
        provenance={
            "recipe": recipe.model_dump(mode="json"),
            "trained_on": count_by_source(training),
        },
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
    scored = score_images(load_runner(bundle, device), images, old.side)
    # A worker would leave these out, and a stray picture would widen what counts as skin.
    scored = [image for image in scored if not image.refused(old.calibration)]
    if len({image.label.group_id for image in scored}) < MIN_EXAMPLES:
        raise TableError(f"calibration needs usable images of {MIN_EXAMPLES} lesions or more")
    wanted = {**SENSITIVITIES, **(sensitivities or {})}
    calibration = fit_calibration(scored, old.calibration, wanted)
    kept = {name: value for name, value in old if name != "calibration"}
    kept["provenance"] = old.provenance | {"calibrated_from": bundle.version}
    return publish(out, (bundle.folder / WEIGHTS).read_bytes(), scored, calibration, wanted, **kept)
