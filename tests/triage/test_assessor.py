import csv

import pytest
import torch

from tests.builders import jpeg
from triage.devices import choose_device
from triage.diagnoses import Risk
from triage.errors import DeviceError
from triage.findings import ImageFindings
from triage.learning.calibrating import UNCALIBRATED


def risks(findings):
    return [findings.risk[risk].probability for risk in Risk]


def test_a_result_does_not_depend_on_its_batch_mates(assessor):
    case = [assessor.prepare(jpeg("bcc"), "dermoscopic")]
    others = [[assessor.prepare(data, "clinical")] for data in (jpeg(), b"junk", jpeg("irregular"))]
    (alone,) = assessor.assess([case])
    together = assessor.assess([*others, [], case])
    assert risks(together[-1]) == pytest.approx(risks(alone), abs=1e-4)
    assert [found.risk is not None for found in together] == [True, False, True, False, True]
    assert "not a JPEG" in together[1].images[0].problem


def test_the_rule_never_runs_on_a_photograph(assessor):
    (found,) = assessor.assess([[assessor.prepare(jpeg("bcc"), "clinical")]])
    assert (found.patterns, found.bcc_rule) == (None, None)
    assert found.risk[Risk.MALIGNANT].probability >= found.risk[Risk.BCC].probability


def test_the_shipped_model_tells_a_drawn_bcc_from_a_drawn_mole(assessor):
    bcc, mole = assessor.assess(
        [[assessor.prepare(jpeg(k), "dermoscopic")] for k in ("bcc", "mole")]
    )
    assert (bcc.bcc_rule, mole.bcc_rule) == (True, False)
    assert bcc.risk[Risk.BCC].probability > 5 * mole.risk[Risk.BCC].probability


def test_the_kind_of_a_real_image_is_recognised(assessor, shared_data):
    with (shared_data / "referrals" / "referrals.csv").open() as file:
        rows = list(csv.DictReader(file))[:30]
    cases = [
        [assessor.prepare((shared_data / "referrals" / r["image"]).read_bytes())] for r in rows
    ]
    guesses = [found.images[0].modality for found in assessor.assess(cases)]
    assert sum(guess == row["modality"] for guess, row in zip(guesses, rows, strict=True)) >= 28


def test_good_views_do_not_dilute_a_worrying_one_of_the_same_kind():
    def view(modality, risk):
        return ImageFindings(modality=modality, risk=dict.fromkeys(Risk, risk))

    views = [view("dermoscopic", 0.8), *[view("dermoscopic", 0.0)] * 5]
    assert risks(UNCALIBRATED.read_case(views))[0] == 0.8
    assert risks(UNCALIBRATED.read_case([*views, view("clinical", 0.4)]))[0] == 0.6


def test_a_gpu_that_is_not_there_is_an_error():
    with pytest.raises(DeviceError):
        choose_device(f"cuda:{torch.cuda.device_count()}")
