import json
import shutil

import pytest

from tests.builders import invoke, jpeg
from triage.bundle import read_bundle


@pytest.fixture
def folder(labelled_folder, tmp_path):
    """A hospital's own, with a site column and a source whose name needs escaping."""
    folder = shutil.copytree(labelled_folder, tmp_path / "own")
    header, *rows = (folder / "images.csv").read_text().splitlines()
    lines = [f"{header},Source,Age", *(f"{row},<b>clinic</b>,45" for row in rows[::2])]
    (folder / "images.csv").write_text("\n".join(lines))
    for table in (folder / "patterns.csv", folder / "signs.csv"):
        header, *rows = table.read_text().splitlines()
        table.write_text("\n".join([header, *rows[::2]]))
    return folder


def test_evaluate_writes_json_and_one_page(folder, tmp_path):
    assert invoke("evaluate", folder, "--out", tmp_path / "report", "--stress", 4).exit_code == 0
    report = json.loads((tmp_path / "report" / "report.json").read_text())
    bcc = report["risks"]["dermoscopy"]["<b>clinic</b>"]["bcc"]["performance"]
    assert (report["images"], bcc["positives"]) == (18, 6)
    assert 0.8 < bcc["auc"]["value"] <= bcc["auc"]["high"]
    assert report["subgroups"]["age"]["40-59"]["bcc"]["count"] == 18
    assert report["shifts"]["a screenshot"]["urgent_melanomas"]["after"]["urgent"] == 2
    assert report["signs"]["unnamed"]["each"]["irregular_blotch"]["positives"] == 6
    assert report["unseen_sources"] == ["<b>clinic</b>"]
    assert all(0 < hidden["area"] < 1 for hidden in report["faithfulness"].values())
    assert sum(report["placements"]["<b>clinic</b>"]["bcc"]["counts"].values()) == 6
    assert report["screening"]["spoiled"]["greyscale"]["refused"] == 4
    page = (tmp_path / "report" / "report.html").read_text()
    assert "&lt;b&gt;clinic" in page
    assert page.count("data:image/svg+xml") == 3
    assert "http" not in page


def test_the_clinic_reads_melanomas_sooner_in_our_order_than_by_the_rule(folder, tmp_path):
    result = invoke("evaluate", folder, "--out", tmp_path / "report", "--split", "all")
    assert result.exit_code == 0, result.output
    assert "BCC 0 of 18" in result.stdout
    report = json.loads((tmp_path / "report" / "report.json").read_text())
    days = {
        o: d["melanoma"]["mean"]
        for o, d in report["capacity"]["simulations"]["<b>clinic</b>"]["days"].items()
    }
    assert days["perfect"] <= days["ours"] < days["the BCC rule alone"]


def test_calibrate_keeps_the_weights_and_refits_what_it_has_cases_for(folder, tmp_path):
    (folder / "patterns.csv").unlink()
    (folder / "signs.csv").unlink()
    options = ["--split", "all", "--sensitivity", "melanoma", 0.99]
    result = invoke("calibrate", folder, "--out", tmp_path / "model", *options)
    assert result.exit_code == 0, result.output
    said = result.stderr
    old, new = read_bundle().description, read_bundle(tmp_path / "model").description
    assert new.weights_sha256 == old.weights_sha256
    assert new.provenance["sensitivities"]["melanoma"] == 0.99
    before, after = old.calibration.risk_thresholds, new.calibration.risk_thresholds
    assert after["dermoscopy"] != before["dermoscopy"]
    assert all(after["dermoscopy"][risk] <= before["dermoscopy"][risk] for risk in ("bcc", "scc"))
    assert after["photograph"] == before["photograph"]
    assert new.calibration.pattern_thresholds == old.calibration.pattern_thresholds
    assert "as it was" in said


@pytest.mark.parametrize("diagnoses", [["malignant"], ["malignant", "benign"], ["benign"]])
def test_a_source_that_holds_one_kind_of_lesion_is_evaluated(diagnoses, tmp_path):
    (tmp_path / "lesion.jpg").write_bytes(jpeg())
    rows = [f"{name},lesion.jpg,test,dermoscopic,{name},{name}" for name in diagnoses]
    header = "image_id,image,split,modality,diagnosis,source"
    (tmp_path / "images.csv").write_text("\n".join([header, *rows]))
    result = invoke("evaluate", tmp_path, "--out", tmp_path / "report")
    assert result.exit_code == 0, result.output
    report = json.loads((tmp_path / "report" / "report.json").read_text())
    for source in diagnoses:
        assert report["risks"]["dermoscopy"][source]["malignant"]["performance"]["count"] == 1
