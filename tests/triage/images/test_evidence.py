import numpy as np
from PIL import Image

from tests.builders import encode
from triage.images.drawings import draw_lesion
from triage.images.evidence import evidence_map, marked_region


def test_the_marked_region_is_round_the_strongest_cell():
    logits = np.full((4, 4), -9.0)
    logits[0, 3] = 2
    region = marked_region(evidence_map(logits), Image.new("1", (80, 40), 1))
    assert region[5, 70]
    assert not region[20:].any()
    assert not region[:, :40].any()


def test_evidence_follows_the_lesion_and_is_kept_only_for_patterns_found(assessor):
    lesion = np.asarray(draw_lesion("bcc"))[:420, :500]
    skin = np.pad(lesion[:, :80], ((0, 0), (320, 0), (0, 0)), "symmetric")
    picture = Image.fromarray(np.hstack([skin[:, :320], lesion]))
    (found,) = assessor.assess([[assessor.prepare(encode(picture), "dermoscopic")]])
    (image,) = found.images
    assert list(image.evidence) == found.patterns_present != []
    for cells in map(np.array, image.evidence.values()):
        assert cells[:, len(cells) // 2 :].sum() > 0.8 * cells.sum()
    assert 0.7 < sum(image.colours.values()) < 1.05
