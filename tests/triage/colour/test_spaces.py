import colour
import numpy as np
import pytest
import torch

from triage.colour.clustering import VIEWING
from triage.colour.names import ColourSpace
from triage.colour.spaces import srgb_to

LEVELS = [0, 1, 2, 10, 11, *range(15, 256, 8)]
CUBE = np.stack(np.meshgrid(LEVELS, LEVELS, LEVELS), -1).astype(np.uint8)


@pytest.mark.parametrize(
    ("space", "reference"),
    [
        (ColourSpace.CIELAB, colour.XYZ_to_Lab),
        (ColourSpace.CAM16_UCS, lambda xyz: colour.XYZ_to_CAM16UCS(xyz, **VIEWING)),
    ],
)
@pytest.mark.parametrize("kind", [np.array, torch.tensor])
def test_the_whole_cube_agrees_with_colour_science(space, reference, kind):
    ours = np.asarray(srgb_to(space, kind(CUBE)))
    assert np.linalg.norm(ours - reference(colour.sRGB_to_XYZ(CUBE / 255)), axis=-1).max() < 0.01


def test_published_values():
    red, white = torch.tensor([255, 0, 0]), torch.tensor([255, 255, 255])
    assert srgb_to(ColourSpace.CIELAB, red).tolist() == pytest.approx(
        [53.24, 80.09, 67.2], abs=0.05
    )
    assert srgb_to(ColourSpace.CAM16_UCS, white)[0].item() == pytest.approx(100, abs=0.01)
