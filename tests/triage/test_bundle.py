import json
import shutil

import pytest
import torch

from tests.builders import jpeg
from triage.assessor import Assessor
from triage.bundle import DESCRIPTION, SHIPPED, WEIGHTS, read_bundle
from triage.context import Context
from triage.diagnoses import Risk
from triage.errors import BundleError
from triage.findings import Findings
from triage.inference.torch_runner import TorchRunner, load_network
from triage.priority import prioritise
from triage.sites import Sites
from triage.training.pipeline import recalibrate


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


def test_a_format_1_bundle_serves_on_both_runtimes_and_can_be_calibrated(
    format_1_bundle, labelled_folder, tmp_path
):
    assessor = Assessor(format_1_bundle, "cpu")
    image = assessor.prepare(jpeg("bcc"), "dermoscopic")
    (found,) = assessor.assess([[image]])
    assert found.differential[0].diagnosis == "bcc"
    assert found.signs is None

    in_torch = TorchRunner(load_network(format_1_bundle, torch.device("cpu")), float32=True)
    (exact,), (fast,) = (run([image.original.whole.pixels]) for run in (in_torch, assessor.run))
    assert exact.diagnoses == pytest.approx(fast.diagnoses, abs=0.01)
    assert exact.not_skin == pytest.approx(fast.not_skin, abs=0.01)

    again = recalibrate(format_1_bundle, [labelled_folder], tmp_path / "again")
    assert Assessor(again, "cpu").assess([[image]])[0].differential[0].diagnosis == "bcc"


def test_outputs_are_named_by_the_bundle_and_not_by_the_order_of_the_code(assessor, folder):
    calibration = json.loads((folder / DESCRIPTION).read_text())["calibration"]
    names = calibration["labels"]["diagnoses"]
    bcc, scc = names.index("bcc"), names.index("scc")
    names[bcc], names[scc] = names[scc], names[bcc]
    calibration["labels"]["patterns"].reverse()
    edit(folder, calibration=calibration)
    relabelled = Assessor(read_bundle(folder), "cpu")
    case = [assessor.prepare(jpeg("bcc"), "dermoscopic")]
    (plain,), (swapped,) = assessor.assess([case]), relabelled.assess([case])
    assert swapped.risk["scc"].probability == plain.risk["bcc"].probability
    assert swapped.images[0].patterns["spoke_wheel"] == plain.images[0].patterns["ulceration"]


def test_stored_findings_that_lack_a_later_pattern_or_diagnosis_still_read(assessor):
    (found,) = assessor.assess([[assessor.prepare(jpeg("bcc"), "dermoscopic")]])
    stored = found.model_dump(mode="json")
    del stored["patterns"]["spoke_wheel"], stored["images"][0]["diagnoses"]["other_malignant"]
    del stored["risk"]["other_malignant"]
    older = Findings.model_validate(stored)
    assert older.bcc_rule
    assert older.images[0].risk(Risk.MALIGNANT) > 0.5
    assert prioritise(older, Context(), Sites()).priority != "routine"
