"""Training the paper's configurations on a labelled folder, all on the same images."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import torch

from triage.arrays import Floats
from triage.bundle import Bundle
from triage.calibration import Calibration
from triage.colour.names import ColourSpace
from triage.errors import TableError
from triage.experiments.feature_cache import View, augmented, encoded
from triage.experiments.paper_trainer import fit, predict
from triage.inference.torch_runner import save_weights
from triage.modality import Modality
from triage.networks.devices import choose_device
from triage.networks.paper_configurations import Configuration
from triage.networks.paper_network import BACKBONE, PaperNetwork
from triage.training.calibration import fit_calibration, uncalibrated
from triage.training.dataset import LabelledImage, Split, in_split, read_labelled_folder
from triage.training.palette import learn_palette
from triage.training.predictions import ScoredImage
from triage.training.publication import count_by_source, publish


@dataclass(frozen=True)
class Plan:
    images: int | None = None
    """The size of a seeded random subset of the training images; None is all of them."""
    epochs: int = 10
    side: int = 256
    pretrained: bool = True


@dataclass(frozen=True)
class Trained:
    network: PaperNetwork
    plan: Plan
    training: Sequence[LabelledImage]
    validation: Sequence[ScoredImage]
    calibration: Calibration
    test: Sequence[ScoredImage]

    def write_bundle(self, out: Path) -> Bundle:
        return publish(
            out,
            save_weights(self.network),
            self.validation,
            self.calibration,
            backbone=BACKBONE,
            paper_configuration=self.network.configuration,
            side=self.plan.side,
            palette=self.network.palette,
            provenance={"recipe": vars(self.plan), "trained_on": count_by_source(self.training)},
        )


def train_configurations(
    folder: Path, configurations: Sequence[Configuration], plan: Plan, work: Path, device: str
) -> Iterator[Trained]:
    """Fits and calibrates on images with all seven labels, and scores all dermoscopy in `test`."""
    dermoscopy = [i for i in read_labelled_folder(folder) if i.modality is Modality.DERMOSCOPIC]
    graded = [image for image in dermoscopy if image.has_every_pattern_graded]
    if not graded:
        raise TableError(f"{folder} has no dermoscopic image with all seven patterns graded")
    training, validation = in_split(graded, Split.TRAIN), in_split(graded, Split.VAL)
    test = in_split(dermoscopy, Split.TEST)
    training = random.Random(0).sample(training, min(plan.images or len(training), len(training)))
    views = augmented(training)
    palette = cache(lambda space: learn_palette(training, space))
    work.mkdir(parents=True, exist_ok=True)

    def features(network: PaperNetwork, views: Sequence[View]) -> dict[str, Floats]:
        return {name: encoded(network, name, views, plan.side, work) for name in network.inputs}

    def score(network: PaperNetwork, images: Sequence[LabelledImage]) -> list[ScoredImage]:
        logits = predict(network, features(network, [View(image) for image in images]))
        return list(map(ScoredImage, images, logits))

    for configuration in configurations:
        # The same seed also gives every configuration the same frozen blocks, pretrained or not.
        torch.manual_seed(0)
        space = configuration.space or ColourSpace.CAM16_UCS
        network = PaperNetwork(configuration, palette(space), pretrained=plan.pretrained)
        network.to(choose_device(device), memory_format=torch.channels_last)  # type: ignore[call-overload]
        fit(network, features(network, views), [view.image for view in views], plan.epochs)
        scored = score(network, validation)
        calibration = fit_calibration(scored, uncalibrated(network.labels))
        yield Trained(network, plan, training, scored, calibration, score(network, test))
