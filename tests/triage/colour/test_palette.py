import numpy as np
import pytest
import torch

from triage.colour.clustering import find_palette, merge_centres
from triage.colour.names import ColourSpace
from triage.colour.palette import Palette, PaletteColour
from triage.colour.quantisation import centres_of, main_colours, paint, quantise
from triage.colour.spaces import srgb_to


def test_the_closest_centres_merge_first():
    centres = np.array([[0, 0, 0], [1, 0, 0], [10, 0, 0], [13, 0, 0], [50, 0, 0]], float)
    merged, threshold = merge_centres(centres, keep=3)
    assert (sorted(merged[:, 0]), threshold) == ([0.5, 11.5, 50], 3)


@pytest.mark.parametrize("space", ColourSpace)
def test_seven_patterns_give_twenty_colours_and_pixels_take_the_nearest(space):
    pixels = np.random.default_rng(0).integers(40, 220, (7, 300, 3), dtype=np.uint8)
    palette, srgb = find_palette(list(pixels), space), torch.from_numpy(pixels)
    assert len(palette.colours) == 20
    distances = (srgb_to(space, srgb)[..., None, :] - centres_of(palette, srgb)).norm(dim=-1)
    assert torch.equal(quantise(srgb, palette), distances.argmin(-1))
    assert torch.equal(quantise(paint(torch.arange(20), palette), palette), torch.arange(20))


def test_a_lesions_main_colours_come_largest_first_without_the_rare_ones():
    named = {"#e0b0a0": (224, 176, 160), "#603010": (96, 48, 16), "#404060": (64, 64, 96)}
    colours = [PaletteColour(centre=centre, srgb=name) for name, centre in named.items()]
    palette = Palette(space="rgb", colours=colours, merge_threshold=0)
    pixels = np.repeat(np.array([*named.values()], np.uint8) + 3, [4, 26, 70], axis=0)
    assert [*main_colours(pixels, palette).items()] == [("#404060", 0.7), ("#603010", 0.26)]
