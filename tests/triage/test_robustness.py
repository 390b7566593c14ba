"""What the shipped model must withstand, on real lesions."""

import csv
from random import Random

import numpy as np
import pytest
from PIL import Image

from tests.builders import encode
from triage.context import Context
from triage.diagnoses import Diagnosis, Risk
from triage.evaluation.robustness import change_results
from triage.images.drawings import draw_lesion
from triage.priority import Policy, Priority, prioritise
from triage.training.augmentation import cameras, surroundings
from triage.training.dataset import Split, in_split
from triage.training.predictions import Scorer


@pytest.fixture
def scorer(assessor):
    model = assessor.bundle.description
    return Scorer(assessor.run, model.labels, model.side)


def priority(findings):
    return prioritise(findings, Context(), Policy()).priority


def test_no_change_refuses_an_urgent_melanoma_or_sends_it_to_routine(assessor, scorer, real_images):
    melanomas = [i for i in in_split(real_images, Split.TEST) if i.diagnosis is Diagnosis.MELANOMA]
    scored = scorer.score(Random(0).sample(melanomas, 24))
    results = change_results(scorer, scored, assessor.bundle.description.calibration)
    moves = [result.urgent_melanomas for result in results.values()]
    trials = sum(moved.before for moved in moves)
    assert trials > 250
    assert sum(moved.after[Priority.UNASSESSED] for moved in moves) <= 0.02 * trials
    assert sum(moved.after[Priority.ROUTINE] for moved in moves) <= 0.005 * trials


def test_pictures_drawn_by_other_code_keep_their_melanomas_out_of_routine(assessor, shared_data):
    folder = shared_data / "faults" / "pictures"
    with (folder / "manifest.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if "melanoma" in row["case_id"]]
    cases = [[assessor.prepare((folder / r["image"]).read_bytes(), r["modality"])] for r in rows]
    placed = dict(zip(map(str, rows), map(priority, assessor.assess(cases)), strict=True))
    assert set(placed.values()) <= {Priority.URGENT, Priority.SOON}, placed


def test_a_lesion_in_256_colours_keeps_its_priority(assessor, shared_data):
    lesion = Image.open(next((shared_data / "referrals" / "images").glob("R-001_2.*")))
    files = [encode(picture, "PNG") for picture in (lesion, lesion.quantize(256))]
    plain, reduced = assessor.assess([[assessor.prepare(file, "dermoscopic")] for file in files])
    assert priority(reduced) == priority(plain)
    assert reduced.risk[Risk.SCC].probability == pytest.approx(
        plain.risk[Risk.SCC].probability, abs=0.1
    )


def test_dark_skin_is_not_refused_even_when_it_is_darkened_further(assessor, scorer, real_images):
    darkest = [i for i in real_images if i.skin_tone in ("0", "1", "2") and i.split != Split.TRAIN]
    scored = scorer.score(darkest, cameras.darker_skin)
    refused = [image for image in scored if image.refused(assessor.bundle.description.calibration)]
    assert len(scored) > 150
    assert len(refused) <= 0.01 * len(scored)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("surround", ["round_field", "border", "screenshot", "wider_skin"])
def test_evidence_lines_up_with_the_original_whatever_surrounds_the_skin(assessor, surround, seed):
    lesion = draw_lesion("irregular", seed)
    around = getattr(surroundings, surround)(lesion, Random(seed))
    framed = around.around(lesion)
    plain, found = (
        case.images[0]
        for case in assessor.assess(
            [[assessor.prepare(encode(picture), "dermoscopic")] for picture in (lesion, framed)]
        )
    )
    expected = np.mean(plain.outline, axis=0) * lesion.size + around.corner
    centre = np.mean(found.outline, axis=0) * framed.size
    assert np.abs(centre - expected).max() < 30
    left, top, right, bottom = found.view.in_pixels(framed.size)
    assert left < centre[0] < right
    assert top < centre[1] < bottom
    assert found.evidence
