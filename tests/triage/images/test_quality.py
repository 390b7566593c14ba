import numpy as np
import pytest
from PIL import Image, ImageFilter

from tests.builders import encode
from triage.images.decoding import decode
from triage.images.drawings import draw_lesion
from triage.images.quality import flaw_in

LESION = draw_lesion("bcc")


def flaw(image):
    return flaw_in(decode(encode(image, "BMP"), 256))


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (LESION.resize((80, 60)), "too small"),
        (Image.new("RGB", (300, 300), "tan"), "blank"),
        (LESION.point(lambda value: value // 10), "too dark"),
        (LESION.point(lambda value: 3 * value), "overexposed"),
        (LESION.convert("L"), "no colour"),
        (LESION.filter(ImageFilter.GaussianBlur(8)), "blurred"),
    ],
)
def test_a_picture_with_nothing_to_assess_is_turned_away(image, cause):
    assert cause in flaw(image).cause
    assert not flaw(image).readable


@pytest.mark.parametrize(
    "image",
    [LESION.point(lambda value: value // 5), LESION.filter(ImageFilter.BoxBlur((12, 0)))],
    ids=["dim", "shaken"],
)
def test_a_doubtful_picture_is_assessed_and_marked_unfamiliar(assessor, image):
    (found,) = assessor.assess([[assessor.prepare(encode(image, "BMP"), "dermoscopic")]])
    assert flaw(image).readable
    assert found.risk
    assert found.images[0].unfamiliar


def test_dark_skin_and_a_dermatoscopes_black_rim_are_not_flaws():
    assert flaw(LESION.point(lambda value: value * 0.4)) is None
    y, x = np.ogrid[-225:225, -300:300]
    assert flaw(Image.fromarray(LESION * (np.hypot(x, y) < 220)[..., None])) is None


def test_real_referrals_are_seldom_turned_away(assessor, shared_data):
    paths = list((shared_data / "referrals" / "images").iterdir())
    found = assessor.assess([[assessor.prepare(path.read_bytes())] for path in paths])
    assert sum(case.risk is None for case in found) <= 0.01 * len(paths)
