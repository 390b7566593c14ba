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
        (LESION.point(lambda value: value // 5), "too dark"),
        (LESION.point(lambda value: 2 * value), "overexposed"),
        (LESION.convert("L"), "no colour"),
        (LESION.filter(ImageFilter.GaussianBlur(8)), "blurred"),
        (LESION.filter(ImageFilter.BoxBlur((25, 0))), "blurred"),
    ],
)
def test_a_picture_with_nothing_to_assess_is_turned_away(image, cause):
    assert cause in flaw(image).cause


def test_dark_skin_and_a_dermatoscopes_black_rim_are_not_flaws():
    assert flaw(LESION.point(lambda value: value * 0.4)) is None
    y, x = np.ogrid[-225:225, -300:300]
    assert flaw(Image.fromarray(LESION * (np.hypot(x, y) < 220)[..., None])) is None


def test_real_referrals_are_seldom_turned_away(assessor, shared_data):
    paths = list((shared_data / "referrals" / "images").iterdir())
    found = assessor.assess([[assessor.prepare(path.read_bytes())] for path in paths])
    assert sum(case.risk is None for case in found) <= 0.021 * len(paths)
