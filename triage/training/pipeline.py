"""From labelled folders to a model bundle: a new model, or an old one calibrated afresh."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random

import safetensors.numpy
from pydantic import JsonValue

from triage.bundle import WEIGHTS, Bundle
from triage.calibration import Calibration
from triage.colour.names import ColourSpace
from triage.diagnoses import Risk
from triage.errors import TableError
from triage.inference.onnx_runner import OnnxRunner
from triage.inference.torch_runner import TorchRunner, save_weights
from triage.labels import Labels
from triage.modality import CLOSE_UPS, Modality
from triage.networks.devices import choose_device
from triage.networks.lesion_network import LesionNetwork
from triage.networks.onnx_export import export_graph
from triage.training.appearance import fit_appearance
from triage.training.augmentation.changes import any_change
from triage.training.calibration import fit_calibration, uncalibrated
from triage.training.dataset import LabelledImage, Split, in_split, read_labelled_folders
from triage.training.palette import learn_palette
from triage.training.pixels import require_files
from triage.training.predictions import ScoredImage, Scorer, of_modality, scorer_for
from triage.training.probabilities import MIN_EXAMPLES, context_effects
from triage.training.publication import check_can_publish, count_by_source, publish
from triage.training.recipe import Recipe
from triage.training.risk_thresholds import SENSITIVITIES
from triage.training.starting_point import new_network
from triage.training.svm import learn_svm, measure_photographs
from triage.training.trainer import fit_network

_PHOTOGRAPHS_FOR_THE_SVM = 2000


def train(
    folders: Sequence[Path],
    out: Path,
    recipe: Recipe,
    work: Path,
    start: Bundle | None = None,
    device: str = "auto",
) -> Bundle:
    """Fits on `train` and calibrates on `val`. The `test` images are never opened."""
    images = read_labelled_folders(folders)
    unknown = set(recipe.held_out) - {image.source for image in images}
    if unknown:
        raise TableError(f"there is no source {min(unknown)} to hold out")
    images = [image for image in images if image.source not in recipe.held_out]
    training, validation = in_split(images, Split.TRAIN), in_split(images, Split.VAL)
    check_can_publish(out, validation)
    require_files(training + validation)

    network = new_network(recipe, choose_device(device), start)
    fit_network(network, training, recipe, work)
    return finish(network, training, validation, recipe, start, out)


def finish(
    network: LesionNetwork,
    training: Sequence[LabelledImage],
    validation: Sequence[LabelledImage],
    recipe: Recipe,
    start: Bundle | None,
    out: Path,
) -> Bundle:
    """Everything that is fitted once the backbone has been."""
    side, labels = recipe.side, network.labels
    fit_appearance(network, training, side)
    weights = save_weights(network, export_graph(network, side))
    # Calibrate what a worker on this machine would run.
    on_a_gpu = network.mean.is_cuda
    run = TorchRunner(network) if on_a_gpu else OnnxRunner(safetensors.numpy.load(weights), side)
    scorer = Scorer(run, labels, side)
    scored = scorer.score(validation)

    changed = _changed_cancers(scorer, validation)
    first_guess = _first_calibration(labels, training, recipe, start)
    calibration = fit_calibration(scored, first_guess, changed=changed)

    photographs = [image for image in training if image.modality is Modality.CLINICAL]
    photographs = Random(0).sample(photographs, min(len(photographs), _PHOTOGRAPHS_FOR_THE_SVM))
    svm = learn_svm(
        measure_photographs(scorer.score(photographs), side),
        measure_photographs(of_modality(scored, Modality.CLINICAL), side),
    )
    provenance: dict[str, JsonValue] = {
        "recipe": recipe.model_dump(mode="json"),
        "trained_on": dict(count_by_source(training)),
    }
    if start:
        provenance["started_from"] = {"version": start.version, **start.description.provenance}
    return publish(
        out,
        weights,
        scored,
        calibration,
        backbone=recipe.backbone,
        side=side,
        palette=learn_palette(training, ColourSpace.CAM16_UCS),
        svm=svm,
        provenance=provenance,
    )


def recalibrate(
    bundle: Bundle,
    folders: Sequence[Path],
    out: Path,
    split: Split | None = Split.VAL,
    sensitivities: Mapping[Risk, float] | None = None,
    device: str = "auto",
) -> Bundle:
    """The same weights, with probabilities and thresholds fitted to other patients."""
    old = bundle.description
    images = [image for image in read_labelled_folders(folders) if old.reads(image.modality)]
    images = in_split(images, split)
    check_can_publish(out, images)
    require_files(images)
    scorer = scorer_for(bundle, device)
    # A worker would leave these out, and a stray picture would widen what counts as skin.
    scored = [image for image in scorer.score(images) if not image.refused(old.calibration)]
    if len({image.label.group_id for image in scored}) < MIN_EXAMPLES:
        raise TableError(f"calibration needs usable images of {MIN_EXAMPLES} lesions or more")
    changed = _changed_cancers(scorer, [image.label for image in scored])
    changed = [image for image in changed if not image.refused(old.calibration)]
    wanted = {**SENSITIVITIES, **(sensitivities or {})}
    calibration = fit_calibration(scored, old.calibration, wanted, changed)
    kept = {name: value for name, value in old if name != "calibration"}
    kept["provenance"] = old.provenance | {"calibrated_from": bundle.version}
    return publish(out, (bundle.folder / WEIGHTS).read_bytes(), scored, calibration, wanted, **kept)


def _first_calibration(
    labels: Labels, training: Sequence[LabelledImage], recipe: Recipe, start: Bundle | None
) -> Calibration:
    """What `val` has too few examples to fit stays as the starting model had it."""
    calibration = uncalibrated(labels)
    if start and start.description.labels == labels:
        calibration = start.description.calibration
    afresh = {
        "context_effects": context_effects(training, labels),
        "sign_weight": recipe.sign_weight,
        # The heads that give these scores have just been fitted again.
        "doubtful_skin_limit": None,
        "unfamiliar_limit": None,
        "usual_scores": {},
    }
    return calibration.model_copy(update=afresh)


def _changed_cancers(scorer: Scorer, images: Sequence[LabelledImage]) -> list[ScoredImage]:
    """Every image of a cancer, each under one of the named changes."""
    changed = []
    for modality in CLOSE_UPS:
        cancers = [i for i in images if i.diagnosis.malignant and i.modality is modality]
        changed += scorer.score(cancers, partial(any_change, modality), "Changed pictures")
    return changed
