import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.builders import encode
from triage.findings import WHOLE, Box
from triage.images.framing import close_up, skin_field
from triage.images.originals import read_original

CELLS = 64


def logits_of(box):
    left, top, right, bottom = box.in_pixels((CELLS, CELLS))
    logits = np.full((CELLS, CELLS), -5, np.float32)
    logits[top:bottom, left:right] = 5
    return logits


def holds(outer, inner):
    slack = 1 / CELLS + 1e-9
    starts = outer.left <= inner.left + slack and outer.top <= inner.top + slack
    return starts and outer.right >= inner.right - slack and outer.bottom >= inner.bottom - slack


boxes = st.builds(
    lambda left, top, width, height: Box(left, top, min(1, left + width), min(1, top + height)),
    *[st.floats(0, 0.9)] * 2,
    *[st.floats(0.02, 1)] * 2,
)
sizes = st.tuples(*[st.integers(1, 6000)] * 2)


@given(boxes, boxes, sizes)
def test_no_crop_cuts_the_lesion_or_leaves_the_frame(skin, within, size):
    lesion = skin.part(within)
    field = skin_field(logits_of(skin), logits_of(lesion), size)
    for box in (field, close_up(logits_of(lesion), size, 0.5)):
        assert holds(WHOLE, box)
        assert holds(box, lesion)


def test_a_picture_that_is_all_skin_or_has_none_is_left_whole():
    lesion = logits_of(Box(0.4, 0.4, 0.6, 0.6))
    assert skin_field(logits_of(WHOLE), lesion, (600, 450)) == WHOLE
    assert skin_field(-logits_of(WHOLE), lesion, (600, 450)) == WHOLE


def test_the_skin_that_bears_the_lesion_is_chosen_over_a_larger_patch():
    small, large = Box(0, 0, 0.25, 0.25), Box(0.5, 0.5, 1, 1)
    skin = np.maximum(logits_of(small), logits_of(large))
    assert skin_field(skin, logits_of(Box(0.1, 0.1, 0.15, 0.15)), (900, 900)) == small


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_part_is_cut_from_the_upright_picture(orientation):
    corners = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [255, 255, 0]]], np.uint8)
    exif = Image.Exif()
    exif[0x0112] = orientation
    stored = Image.fromarray(corners).resize((1600, 1200), Image.Resampling.NEAREST)
    original = read_original(encode(stored, exif=exif), 64)
    part = original.part(Box(0.6, 0.1, 0.9, 0.4))
    assert np.abs(part.pixels - original.whole.pixels[16, 48].astype(int)).max() < 8
    assert part.size == tuple(round(0.3 * side) for side in original.whole.size)
