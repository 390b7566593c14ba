import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.builders import encode
from triage.findings import Box, ImageFindings
from triage.images.drawings import draw_lesion
from triage.images.evidence import criterion_evidence, marked_region
from triage.images.overlays import evidence_layer, outline_layer
from triage.patterns import Pattern


def test_the_marked_region_is_round_the_strongest_cell():
    logits = np.full((4, 4), -9.0)
    logits[0, 3] = 2
    region = marked_region(criterion_evidence(logits), Image.new("1", (80, 40), 1))
    assert region[5, 70]
    assert not region[20:].any()
    assert not region[:, :40].any()


def test_evidence_follows_the_lesion_and_is_kept_only_for_patterns_found(assessor):
    lesion = np.asarray(draw_lesion("bcc"))[:420, :500]
    skin = np.pad(lesion[:, :80], ((0, 0), (320, 0), (0, 0)), "symmetric")
    picture = Image.fromarray(np.hstack([skin[:, :320], lesion]))
    (found,) = assessor.assess([[assessor.prepare(encode(picture), "dermoscopic")]])
    (image,) = found.images
    assert [name for name in image.evidence if isinstance(name, Pattern)] == found.patterns_present
    assert found.patterns_present
    for name in image.evidence:
        left, _, _, _ = evidence_layer(image, name, picture.size).getbbox()
        assert left > 320
    assert 0.7 < sum(image.colours.values()) < 1.05


@given(st.integers(0, 2**32), st.floats(0, 0.3), st.floats(0.7, 1))
def test_marked_evidence_never_leaves_the_lesion(seed, start, end):
    image = ImageFindings(
        modality="dermoscopic",
        view=Box(start, start, end, end),
        evidence={
            "regression": criterion_evidence(np.random.default_rng(seed).normal(size=(8, 8)))
        },
        outline=((0.4, 0.3), (0.6, 0.3), (0.6, 0.7), (0.4, 0.7)),
    )
    left, top, right, bottom = evidence_layer(image, "regression", (200, 100)).getbbox()
    line = 3
    assert 80 - line <= left < right <= 120 + line
    assert 30 - line <= top < bottom <= 70 + line


SQUARE = ((0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9))


@given(st.integers(2, 5), st.integers(2, 5))
def test_evidence_inside_the_lesion_is_drawn_where_it_lies(row, column):
    logits = np.full((8, 8), -9.0)
    logits[row, column] = 2
    evidence = {"regression": criterion_evidence(logits)}
    image = ImageFindings(modality="dermoscopic", evidence=evidence, outline=SQUARE)
    left, top, right, bottom = evidence_layer(image, "regression", (160, 160)).getbbox()
    assert abs((left + right) / 2 - (20 * column + 10)) <= 2
    assert abs((top + bottom) / 2 - (20 * row + 10)) <= 2


def test_the_outline_is_one_line_that_covers_none_of_the_lesion():
    drawn = np.asarray(outline_layer(SQUARE, (100, 100)).getchannel("A"))
    assert drawn[50, 9]
    assert not drawn[10:90, 10:90].any()


def test_an_outline_of_one_point_is_drawn():
    assert outline_layer(((0.5, 0.5),), (100, 100)).getbbox()
