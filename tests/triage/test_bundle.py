import json
import shutil

import pytest
import torch

from triage.assessor import Assessor
from triage.bundle import DESCRIPTION, SHIPPED, WEIGHTS, read_bundle
from triage.errors import BundleError
from triage.inference.torch_runner import load_network


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "bundle")


def edit(folder, **changes):
    description = json.loads((folder / DESCRIPTION).read_text())
    (folder / DESCRIPTION).write_text(json.dumps(description | changes))


def test_the_shipped_bundle_is_safetensors_and_json_under_60_mb():
    assert {path.name for path in SHIPPED.iterdir()} == {WEIGHTS, DESCRIPTION}
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 60_000_000


def test_the_version_follows_the_content_and_not_its_layout(folder):
    edit(folder)
    assert read_bundle(folder).version == read_bundle().version
    edit(folder, side=128)
    assert read_bundle(folder).version != read_bundle().version


def test_missing_weights_are_an_error(folder):
    (folder / WEIGHTS).unlink()
    with pytest.raises(BundleError, match="no model bundle"):
        read_bundle(folder)


def test_altered_weights_are_an_error(folder):
    with (folder / WEIGHTS).open("r+b") as weights:
        weights.seek(1_000_000)
        weights.write(b"altered")
    with pytest.raises(BundleError, match="damaged"):
        read_bundle(folder)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"validation_auc": 0.52}, "untrained"),
        ({"format": 99}, "format"),
        ({"backbone": "hf-hub:someone/model"}, "backbone"),
        ({"side": 128}, "another input size"),
        ({"calibration": {}}, "calibration"),
    ],
)
def test_a_bundle_that_cannot_be_trusted_never_runs(folder, change, cause):
    edit(folder, **change)
    with pytest.raises(BundleError, match=cause):
        Assessor(read_bundle(folder), "cpu")


def test_weights_of_another_backbone_do_not_load_into_torch(folder):
    edit(folder, backbone="resnet18")
    with pytest.raises(BundleError, match="do not fit"):
        load_network(read_bundle(folder), torch.device("cpu"))
