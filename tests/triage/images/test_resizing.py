import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from triage.images.drawings import draw_lesion
from triage.images.resizing import resized

LESION = draw_lesion("irregular")
sizes = st.tuples(st.integers(1, 700), st.integers(1, 700))


@given(sizes, sizes)
def test_resizing_agrees_with_pillows_bicubic_but_for_rounding(before, after):
    image = LESION.resize(before)
    ours = np.asarray(resized(image, after), int)
    assert np.abs(ours - image.resize(after, Image.Resampling.BICUBIC)).max() <= 2
