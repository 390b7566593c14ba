import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from tests.builders import invoke, jpeg
from triage.assessor import Assessor
from triage.bundle import read_bundle
from triage.diagnoses import Diagnosis, Risk
from triage.errors import TableError
from triage.labels import ALL_LABELS
from triage.modality import Modality
from triage.patterns import Pattern
from triage.signs import Sign
from triage.training import trainer
from triage.training.dataset import Split, in_split, read_labelled_folder
from triage.training.pipeline import train
from triage.training.sampling import epoch_order
from triage.training.starting_point import new_network
from triage.training.targets import targets_for
from worker.cli import main

CPU = torch.device("cpu")


def test_train_makes_a_bundle_that_has_learned_without_opening_test(labelled_folder, tmp_path):
    folder = shutil.copytree(labelled_folder, tmp_path / "labelled")
    for image in in_split(read_labelled_folder(folder), Split.TEST):
        image.path.unlink()
    options = "--backbone test_resnet --from-scratch --side 64 --epochs 20 --batch-size 12"
    command = ["train", str(folder), "--out", str(tmp_path / "model"), "--learning-rate", "0.003"]
    result = CliRunner().invoke(main, command + options.split())
    assert result.exit_code == 0, result.output
    assert "Epoch 20 of 20" in result.stderr

    assessor = Assessor(read_bundle(tmp_path / "model"), "cpu")
    cases = [[assessor.prepare(jpeg(kind, 99), "dermoscopic")] for kind in ("irregular", "mole")]
    irregular, mole = (found.risk[Risk.MELANOMA].probability for found in assessor.assess(cases))
    assert irregular > mole
    assert "holds a model already" in CliRunner().invoke(main, command).stderr


def test_train_continues_from_a_format_1_bundle_on_several_folders(
    labelled_folder, format_1_bundle, tmp_path
):
    other = shutil.copytree(labelled_folder, tmp_path / "other")
    unseen = shutil.copytree(labelled_folder, tmp_path / "unseen")
    table = (other / "images.csv").read_text()
    (other / "images.csv").write_text(
        table.replace(",nevus\n", ",Benign\n").replace(",bcc\n", ",malignant\n")
    )
    for image in read_labelled_folder(unseen):
        image.path.unlink()
    options = ["--start", format_1_bundle.folder, "--hold-out", "unseen", "--epochs", 2]
    result = invoke("train", labelled_folder, other, unseen, "--out", tmp_path / "model", *options)
    assert result.exit_code == 0, result.output
    model = read_bundle(tmp_path / "model").description
    assert model.labels == ALL_LABELS
    assert model.provenance["trained_on"] == {labelled_folder.name: 36, "other": 36}
    assert model.provenance["started_from"]["version"] == format_1_bundle.version


def test_training_on_keeps_the_thresholds_that_val_has_no_examples_for(
    labelled_folder, tiny_recipe, tmp_path
):
    recipe = tiny_recipe.model_copy(update={"epochs": 20, "pseudo_label_weight": 0})
    first = train([labelled_folder], tmp_path / "first", recipe, tmp_path / "work")
    ungraded = shutil.copytree(labelled_folder, tmp_path / "ungraded")
    (ungraded / "signs.csv").unlink()
    # Twenty steps, of which the warm-up would be exactly one.
    recipe = recipe.model_copy(update={"epochs": 10, "batch_size": 18, "learning_rate": 1e-4})
    second = train([ungraded], tmp_path / "second", recipe, tmp_path / "work", first)
    before, after = (bundle.description.calibration.sign_thresholds for bundle in (first, second))
    assert after == before
    assert after[Sign.BLUE_WHITE_VEIL] < 1


def test_a_bundles_rows_are_taken_over_by_name(format_1_bundle, tiny_recipe):
    description = format_1_bundle.description
    labels = description.labels.model_copy(update={"diagnoses": description.labels.diagnoses[::-1]})
    calibration = description.calibration.model_copy(update={"labels": labels})
    reversed_model = description.model_copy(update={"calibration": calibration})
    plain, turned = (
        new_network(tiny_recipe, CPU, replace(format_1_bundle, description=model)).diagnoses.weight
        for model in (description, reversed_model)
    )
    torch.testing.assert_close(turned, plain.flip(0))


def test_an_interrupted_run_resumes_to_the_same_weights(
    labelled_folder, tiny_recipe, tmp_path, monkeypatch
):
    images = in_split(read_labelled_folder(labelled_folder), Split.TRAIN)
    images = [replace(image, grades={}) for image in images[:10]] + images[10:]
    monkeypatch.setattr(trainer, "STEPS_BETWEEN_CHECKPOINTS", 4)

    def fit(work):
        network = new_network(tiny_recipe, CPU)
        trainer.fit_network(network, images, tiny_recipe, tmp_path / work)
        return network.state_dict()

    straight = fit("straight")
    step, steps = trainer.Trainer.step, []

    def interrupt_the_tenth_step(*arguments):
        steps.append(1)
        if len(steps) == 10:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(trainer.Trainer, "step", interrupt_the_tenth_step)
    with pytest.raises(KeyboardInterrupt):
        fit("resumed")
    torch.testing.assert_close(fit("resumed"), straight)
    assert len(steps) == 10 + 4


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,a.png,train,clinical,lump,", "line 2: diagnosis is 'lump'"),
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
        train([tmp_path], tmp_path / "model", tiny_recipe, tmp_path / "work")


def test_readings_are_averaged_across_both_tables_and_an_empty_cell_is_unknown(
    labelled_folder, tmp_path
):
    shutil.copy(labelled_folder / "images.csv", tmp_path)
    (tmp_path / "patterns.csv").write_text(f"image_id,{','.join(Pattern)}\nmole0,0,1\nmole0,1,0\n")
    (tmp_path / "signs.csv").write_text(f"image_id,pigment_network,{','.join(Sign)}\nmole0,2,3\n")
    assert read_labelled_folder(tmp_path)[0].grades == {
        Pattern.PIGMENT_NETWORK: 1,
        Pattern.ULCERATION: 0.5,
        Sign.BLUE_WHITE_VEIL: 3,
    }


def test_pseudo_labels_fill_only_what_was_not_graded(labelled_folder):
    graded, other = read_labelled_folder(labelled_folder)[:2]
    images = [graded, replace(other, grades={Pattern.PIGMENT_NETWORK: 0})]
    images.append(replace(other, grades={}, modality=Modality.CLINICAL))
    targets = targets_for(images, ALL_LABELS)
    targets = targets.with_pseudo_labels(torch.full_like(targets.criteria, 0.6), ALL_LABELS, 0.3)
    weights = torch.tensor([[1, 1], [1, 0.3], [0, 0]])
    torch.testing.assert_close(targets.criterion_weights[:, :2], weights)
    assert targets.criteria[1, :2].tolist() == pytest.approx([0, 0.6])


def test_a_sources_own_mix_of_diagnoses_is_not_the_networks_to_learn(labelled_folder):
    image = read_labelled_folder(labelled_folder)[0]
    rich = [
        replace(image, source="rich", diagnosis=Diagnosis(d)) for d in ["melanoma"] * 9 + ["nevus"]
    ]
    poor = [
        replace(image, source="poor", diagnosis=Diagnosis(d)) for d in ["nevus"] * 9 + ["melanoma"]
    ]
    offsets = targets_for(rich * 20 + poor * 20, ALL_LABELS).source_offsets
    melanoma = ALL_LABELS.diagnoses.index(Diagnosis.MELANOMA)
    assert offsets[0, melanoma] > 0.3 > -0.3 > offsets[-1, melanoma]


@given(st.lists(st.floats(0.1, 5), min_size=1, max_size=60), st.integers(0, 99))
def test_an_epoch_draws_each_image_as_often_as_asked_to_within_one(weights, seed):
    draws = np.array(weights) / np.mean(weights)
    counts = np.bincount(epoch_order(draws, [seed]), minlength=len(draws))
    assert np.abs(counts - draws).max() <= 1
