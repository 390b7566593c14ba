import math
import shutil
from dataclasses import replace

import pytest
import torch
from click.testing import CliRunner

from tests.builders import jpeg
from triage.assessor import Assessor
from triage.bundle import read_bundle
from triage.diagnoses import Risk
from triage.errors import TableError
from triage.modality import Modality
from triage.networks.lesion_network import LesionNetwork
from triage.training import trainer
from triage.training.dataset import Split, in_split, read_labelled_folder
from triage.training.pipeline import train
from triage.training.targets import targets_for
from worker.cli import main


def test_train_makes_a_bundle_that_has_learned_without_opening_test(labelled_folder, tmp_path):
    folder = shutil.copytree(labelled_folder, tmp_path / "labelled")
    for image in in_split(read_labelled_folder(folder), Split.TEST):
        image.path.unlink()
    options = "--backbone test_resnet --from-scratch --side 64 --epochs 20 --batch-size 12"
    command = ["train", str(folder), "--out", str(tmp_path / "model"), "--learning-rate", "0.003"]
    result = CliRunner().invoke(main, command + options.split())
    assert result.exit_code == 0, result.output
    assert "Round 2, epoch 6 of 6" in result.stderr

    assessor = Assessor(read_bundle(tmp_path / "model"), "cpu")
    cases = [[assessor.prepare(jpeg(kind, 99), "dermoscopic")] for kind in ("irregular", "mole")]
    irregular, mole = (found.risk[Risk.MELANOMA].probability for found in assessor.assess(cases))
    assert irregular > mole
    assert "holds a model already" in CliRunner().invoke(main, command).stderr


def test_an_interrupted_run_resumes_to_the_same_weights(
    labelled_folder, tiny_recipe, tmp_path, monkeypatch
):
    images = in_split(read_labelled_folder(labelled_folder), Split.TRAIN)
    recipe, cpu = tiny_recipe, torch.device("cpu")
    straight = trainer.fit_network(images, recipe, cpu, tmp_path / "straight")
    augment, steps = trainer.augment, []

    def interrupt_the_eighth_step(*arguments):
        steps.append(1)
        if len(steps) == 8:
            raise KeyboardInterrupt
        return augment(*arguments)

    monkeypatch.setattr(trainer, "augment", interrupt_the_eighth_step)
    with pytest.raises(KeyboardInterrupt):
        trainer.fit_network(images, recipe, cpu, tmp_path / "resumed")
    resumed = trainer.fit_network(images, recipe, cpu, tmp_path / "resumed")
    assert len(steps) == 8 + 3 + 3
    torch.testing.assert_close(resumed.state_dict(), straight.state_dict())


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,a.png,train,clinical,wart,", "line 2: diagnosis is 'wart'"),
        ("a,a.png,train,clinical,bcc,\na,b.png,train,clinical,bcc,", "line 3: .* repeated"),
        ("a,a.png,train,clinical,bcc,g\nb,b.png,val,clinical,bcc,g", "g is in two splits"),
        ("a,a.png,train,clinical,bcc,", "no usable image whose split is val"),
        ("a,a.png,train,clinical,bcc,\nb,b.png,val,clinical,bcc,", "cancers and benign"),
    ],
)
def test_a_faulty_folder_is_refused_before_any_training(tmp_path, tiny_recipe, rows, cause):
    (tmp_path / "images.csv").write_text(
        f"image_id,image,split,modality,diagnosis,group_id\n{rows}"
    )
    with pytest.raises(TableError, match=cause):
        train(tmp_path, tmp_path / "model", tiny_recipe, tmp_path / "work")


def test_readings_are_averaged_and_an_empty_cell_is_unknown(labelled_folder, tmp_path):
    shutil.copy(labelled_folder / "images.csv", tmp_path)
    header = (labelled_folder / "patterns.csv").read_text().splitlines()[0]
    (tmp_path / "patterns.csv").write_text(f"{header}\nmole0,0,1,,,,,\nmole0,2,0,,,,,\n")
    assert str(read_labelled_folder(tmp_path)[0].patterns[:3]) == "(1.0, 0.0, nan)"


def test_pseudo_labels_fill_only_what_was_not_graded(labelled_folder, tiny_recipe):
    graded, other = read_labelled_folder(labelled_folder)[:2]
    images = [graded, replace(other, grades=(0, *[math.nan] * 6))]
    images.append(replace(other, grades=(math.nan,) * 7, modality=Modality.CLINICAL))
    network = LesionNetwork(tiny_recipe.backbone)
    targets = targets_for(images, network, 64, tiny_recipe.rounds[1])
    torch.testing.assert_close(
        targets.pattern_weights[:, :2], torch.tensor([[1, 1], [1, 0.3], [0, 0]])
    )
    assert targets.patterns[1, 0] == 0 < targets.patterns[1, 1]
