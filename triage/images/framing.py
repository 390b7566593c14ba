"""Where in a frame the skin is, and the lesion on it, from the network's maps of both."""

import numpy as np
from scipy import ndimage

from triage.arrays import Flags, Floats
from triage.findings import WHOLE, Box
from triage.images.frames import Size
from triage.images.segmentation import lesion_cells

_LEAST_SKIN = 0.02
"""A smaller share of the frame is more likely a speck of something else."""
_WORTH_CROPPING_BELOW = 0.8
_LONGEST_SHAPE, _USUAL_SHAPE = 1.6, 4 / 3
_LESION_MARGIN = 1.15
_MOST_ENLARGEMENT = 4
_FEWEST_PIXELS = 128


def skin_field(skin: Floats, outline: Floats, size: Size) -> Box:
    """The box around the skin that bears the lesion, in about the shape of an ordinary picture.

    It leaves out the dark around a round field, a border, the rest of a screenshot or a drape.
    `skin` and `outline` are square maps of logits, and `size` is the frame's width and height.
    """
    on_skin = skin > 0
    if on_skin.mean() < _LEAST_SKIN:
        return WHOLE
    # Text and buttons can look like small lesions, so those on the skin come first.
    lesion = lesion_cells(outline + np.minimum(skin, 0))
    patches, _ = ndimage.label(ndimage.binary_opening(on_skin, np.ones((3, 3))) | lesion)
    patch = patches == patches[lesion][0]
    if patch.mean() < _LEAST_SKIN:
        return WHOLE
    field = _less_elongated(_bounds(patch), _bounds(lesion), size)
    if min(field.width * size[0], field.height * size[1]) < _FEWEST_PIXELS:
        return WHOLE
    return field if field.width * field.height < _WORTH_CROPPING_BELOW else WHOLE


def lesion_span(outline: Floats, size: Size) -> float:
    """The lesion's longest extent, as a share of the picture's shorter side."""
    lesion = _bounds(lesion_cells(outline))
    return max(lesion.width * size[0], lesion.height * size[1]) / min(size)


def close_up(outline: Floats, size: Size, span: float) -> Box:
    """A square around the lesion, which it spans by this share if the pixels allow."""
    shorter = min(size)
    side = shorter * lesion_span(outline, size) / span
    side = min(shorter, max(side, shorter / _MOST_ENLARGEMENT, _FEWEST_PIXELS))
    return _window(side / size[0], side / size[1], _bounds(lesion_cells(outline)), WHOLE)


def _bounds(cells: Flags) -> Box:
    rows, columns = ndimage.find_objects(cells.view(np.uint8))[0]
    height, width = cells.shape
    return Box(columns.start / width, rows.start / height, columns.stop / width, rows.stop / height)


def _less_elongated(field: Box, lesion: Box, size: Size) -> Box:
    """The network sees every picture as a square, and a long one would distort the lesion."""
    shape = (field.width * size[0]) / (field.height * size[1])
    if shape > _LONGEST_SHAPE:
        return _window(field.width * _USUAL_SHAPE / shape, field.height, lesion, field)
    if 1 / shape > _LONGEST_SHAPE:
        return _window(field.width, field.height * _USUAL_SHAPE * shape, lesion, field)
    return field


def _window(width: float, height: float, lesion: Box, limits: Box) -> Box:
    """Centred on the lesion, widened if that is needed to hold it, and moved within `limits`."""
    width = min(limits.width, max(width, lesion.width * _LESION_MARGIN))
    height = min(limits.height, max(height, lesion.height * _LESION_MARGIN))
    x, y = lesion.locate(0.5, 0.5)
    left = max(limits.left, min(x - width / 2, limits.right - width))
    top = max(limits.top, min(y - height / 2, limits.bottom - height))
    return Box(left, top, min(1, left + width), min(1, top + height))
