import csv
import random

import numpy as np
import pytest
import skimage
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.builders import encode, jpeg, seen_alone
from triage.context import Context
from triage.diagnoses import Risk
from triage.fusion import fuse
from triage.labels import ALL_LABELS
from triage.modality import CLOSE_UPS
from triage.priority import prioritise
from triage.sites import Sites
from triage.training.calibration import uncalibrated
from triage.training.synthetic_negatives import draw_negative


def risks(findings):
    return [findings.risk[risk].probability for risk in Risk]


def test_a_result_does_not_depend_on_its_batch_mates(assessor):
    case = [assessor.prepare(jpeg("bcc"), "dermoscopic")]
    others = [[assessor.prepare(data, "clinical")] for data in (jpeg(), b"junk", jpeg("irregular"))]
    (alone,) = assessor.assess([case])
    together = assessor.assess([*others, [], case])
    assert together[-1] == alone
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
    calibration = uncalibrated(ALL_LABELS)
    views = [seen_alone("dermoscopic", bcc=0.8), *[seen_alone("dermoscopic", bcc=0.01)] * 5]
    assert risks(fuse(views, Context(), calibration))[0] == pytest.approx(0.8, abs=1e-4)
    both = fuse([*views, seen_alone("clinical", bcc=0.2)], Context(), calibration)
    assert risks(both)[0] == pytest.approx(0.5, abs=1e-3)


@given(
    st.none() | st.integers(0, 125),
    st.sampled_from([None, "female", "male", "other"]),
    st.sampled_from([None, "nose", "calf", "back", "unheard of"]),
    st.floats(0.11, 1),
)
def test_no_context_takes_a_suspected_melanoma_out_of_urgent(assessor, age, sex, site, risk):
    context, calibration = (
        Context(age=age, sex=sex, site=site),
        assessor.bundle.description.calibration,
    )
    images = [seen_alone("dermoscopic", melanoma=risk), seen_alone("clinical", melanoma=0.001)]
    assert prioritise(fuse(images, context, calibration), context, Sites()).priority == "urgent"


def test_age_bears_on_the_risks_but_youth_never_lowers_melanomas(assessor):
    case = [assessor.prepare(jpeg("mole"), "dermoscopic")]
    young, unknown, old = assessor.assess([case] * 3, [Context(age=a) for a in (25, None, 80)])
    assert risks(young)[0] < risks(unknown)[0] < risks(old)[0]
    assert sum(risks(young)[:-1]) == pytest.approx(risks(young)[-1], abs=1e-5)
    assert young.risk[Risk.MELANOMA] == unknown.risk[Risk.MELANOMA]


def test_a_photograph_is_outlined_and_measured_and_a_supplied_mask_is_used(assessor):
    mask = Image.new("1", (300, 225))
    mask.paste(1, (30, 45, 150, 90))
    masks = [None, encode(mask, "PNG"), encode(mask.resize((50, 200)), "PNG"), b"junk"]
    found = assessor.assess([[assessor.prepare(jpeg("irregular"), "clinical", m)] for m in masks])
    own, supplied, *unfit = (case.images[0] for case in found)
    assert np.mean(own.outline, axis=0) == pytest.approx([0.5, 0.5], abs=0.1)
    assert np.min(supplied.outline, axis=0) == pytest.approx([0.1, 0.2], abs=0.01)
    assert np.max(supplied.outline, axis=0) == pytest.approx([0.5, 0.4], abs=0.01)
    assert "compactness" in supplied.measurements.notable
    assert (supplied.outline_supplied, unfit) == (True, [own, own])
    assert risks(found[0]) == risks(found[1])


@given(
    st.sampled_from(["clinical", "dermoscopic"]),
    st.integers(443, 457),
    st.tuples(st.sampled_from([0, 300, 599]), st.sampled_from([0, 200, 442])),
    st.tuples(*[st.sampled_from([1, 3, 40, 600])] * 2),
)
def test_a_mask_of_any_shape_and_nearly_the_right_size_is_used(
    assessor, modality, height, corner, extent
):
    mask = Image.new("1", (600, height))
    mask.paste(1, (*corner, *np.add(corner, extent)))
    (found,) = assessor.assess([[assessor.prepare(jpeg(), modality, encode(mask, "PNG"))]])
    assert found.images[0].outline_supplied


def test_pictures_that_are_not_skin_are_left_out_with_advice(assessor):
    chance = random.Random(99)
    files = [encode(Image.fromarray(draw_negative(chance, 400))) for _ in range(8)]
    files.append(encode(Image.fromarray(skimage.data.astronaut())))
    for found in assessor.assess([[assessor.prepare(data)] for data in files]):
        assert found.risk is None
        assert found.images[0].advice


def test_landscapes_and_test_cards_are_mostly_refused_and_never_routine(assessor, shared_data):
    paths = [path for path in (shared_data / "formats").iterdir() if path.suffix != ".csv"]
    found = assessor.assess([[assessor.prepare(path.read_bytes())] for path in paths])
    assessed = [case for case in found if case.risk]
    assert len(assessed) <= 0.2 * len(paths)
    assert all(case.images[0].unfamiliar for case in assessed)


@given(
    st.lists(
        st.tuples(st.sampled_from(CLOSE_UPS), st.floats(0, 0.5), st.floats(0, 0.5)), min_size=1
    ),
    st.integers(0, 100),
)
def test_each_modalitys_own_risks_are_what_it_would_score_alone(assessor, shares, age):
    calibration = assessor.bundle.description.calibration
    images = [seen_alone(kind, melanoma=melanoma, bcc=bcc) for kind, melanoma, bcc in shares]
    found = fuse(images, Context(age=age, site="nose"), calibration)
    for kind in CLOSE_UPS:
        alone = fuse([image for image in images if image.modality == kind], Context(), calibration)
        assert found.risk_alone(kind) == alone.risk
    likelihoods = dict(found.differential)
    assert list(likelihoods.values()) == sorted(likelihoods.values(), reverse=True)
    for cancer in likelihoods.keys() & set(Risk):
        assert likelihoods[cancer] == found.risk[cancer].probability


def test_the_differential_names_benign_lesions_too(assessor):
    (found,) = assessor.assess([[assessor.prepare(jpeg("mole"), "dermoscopic")]])
    assert found.differential[0].diagnosis == "nevus"
    assert len(found.differential) >= 3


def test_a_melanoma_is_explained_by_its_signs_and_each_has_a_map(assessor):
    (found,) = assessor.assess([[assessor.prepare(jpeg("irregular"), "dermoscopic")]])
    named = found.signs_for(Risk.MELANOMA)
    assert named
    assert set(named) <= set(found.images[0].evidence)
    assert all(sign.reliable for sign in named)
    assert named[0].label in prioritise(found, Context(), Sites()).reason


def test_a_photograph_has_a_map_for_the_risk_that_raised_it(assessor):
    (found,) = assessor.assess([[assessor.prepare(jpeg("irregular"), "clinical")]])
    assert found.risk[Risk.MELANOMA].reached
    assert Risk.MELANOMA in found.images[0].evidence
    assert found.signs is None


def test_an_overview_beside_a_close_up_is_kept_with_no_advice(assessor):
    room = encode(Image.fromarray(draw_negative(random.Random(1), 400)))
    close_up = assessor.prepare(jpeg(), "dermoscopic")
    cases = [[close_up, assessor.prepare(room, kind)] for kind in ("overview", "clinical", None)]
    (alone,) = assessor.assess([[close_up]])
    for found in assessor.assess(cases):
        overview = found.images[1]
        assert (overview.modality, overview.problem, overview.advice) == ("overview", None, None)
        assert found.risk == alone.risk
    (only,) = assessor.assess([cases[0][1:]])
    assert (only.risk, only.images[0].advice) == (None, "Send a close-up of the lesion.")
