import numpy as np
import pytest
import torch

from tests.builders import jpeg
from triage.assessor import Assessor
from triage.bundle import read_bundle
from triage.experiments.comparison import compare_configurations
from triage.experiments.dermoscopy import Plan, train_configurations
from triage.experiments.feature_cache import augmented
from triage.inference.torch_runner import TorchRunner
from triage.networks.paper_configurations import Configuration
from triage.networks.paper_network import PaperNetwork
from triage.patterns import Pattern
from triage.training.dataset import read_labelled_folder
from triage.training.pixels import read_pixels

TRIPLE = Configuration.TRIPLE_CAM16_CCM
PLAN = Plan(images=16, epochs=2, side=32, pretrained=False)


@pytest.mark.parametrize("configuration", Configuration)
def test_only_the_last_block_learns_and_only_from_the_patterns(configuration):
    with torch.device("meta"):
        network = PaperNetwork(configuration, read_bundle().description.palette)
    network.to_empty(device="cpu")
    assert (
        len(network.inputs) == ["single", "dual", "triple"].index(configuration.split("-")[0]) + 1
    )
    assert not any(parameter.requires_grad for parameter in network.frozen.parameters())
    sizes = dict.fromkeys(network.picture_inputs, (2, 512, 2, 2))
    sizes |= {"glcm": (2, 100), "ccm-cam16": (2, 140), "ccm-cielab": (2, 140)}
    logits = network.classify({name: torch.zeros(sizes[name]) for name in network.inputs})
    assert logits.patterns.shape == (2, 7)
    logits.diagnoses.sum().backward()
    assert all(parameter.grad is None for parameter in network.last_blocks.parameters())


def test_augmentation_turns_and_flips_but_never_recolours(labelled_folder):
    views = augmented(read_labelled_folder(labelled_folder)[:1])
    assert [view.quarter_turns for view in views] == [0, 1, 2, 3]
    assert len({np.sort(view.pixels(32), axis=None).tobytes() for view in views}) == 1


@pytest.mark.parametrize("configuration", [TRIPLE, Configuration.TRIPLE_CIELAB_GLCM])
def test_cached_features_give_what_the_whole_network_gives(
    labelled_folder, tmp_path, configuration
):
    plan = Plan(images=8, epochs=1, side=32, pretrained=False)
    (trained,) = train_configurations(labelled_folder, [configuration], plan, tmp_path, "cpu")
    cached = trained.test[0]
    (whole,) = TorchRunner(trained.network)([read_pixels(cached.label, 32)])
    np.testing.assert_allclose(whole.patterns, cached.logits.patterns, atol=0.02)


def test_the_comparison_prints_its_tables_and_leaves_a_bundle_to_serve(
    labelled_folder, tmp_path, monkeypatch
):
    # With nothing downloaded the frozen blocks are random, so the bundle would rightly be refused.
    monkeypatch.setattr("triage.bundle.MIN_VALIDATION_AUC", 0)
    tables = compare_configurations(labelled_folder, tmp_path, [Configuration.SINGLE, TRIPLE], PLAN)
    assert [line[4:11] for line in tables.splitlines() if "###" in line] == [
        f"Table {number}" for number in (2, 3, 4)
    ]
    assert next(line for line in tables.splitlines() if f"{TRIPLE} | **av" in line).endswith(
        "(0.92) |"
    )

    assessor = Assessor(read_bundle(tmp_path / TRIPLE), "cpu")
    cases = [
        [assessor.prepare(jpeg("bcc"), modality)] for modality in ("dermoscopic", "clinical", None)
    ]
    dermoscopy, *others = assessor.assess(cases)
    assert list(dermoscopy.patterns) == list(Pattern)
    assert [found.risk for found in others] == [None, None]
