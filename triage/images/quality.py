"""What is wrong with a picture's exposure, colour or focus, judged from its pixels alone.

Each check has two limits. Past the first the picture is doubtful: it is assessed, and its case is
kept out of `routine`. Past the second it cannot be read. Colour and focus are measured against the
picture's own brightness, so darker skin does not move them.
"""

from typing import NamedTuple

import numpy as np
from PIL import Image

from triage.arrays import Floats, Pixels
from triage.images.decoding import Picture

MIN_SIDE = 96


class Flaw(NamedTuple):
    cause: str
    advice: str
    readable: bool = False


class _Limits(NamedTuple):
    doubtful: float
    unreadable: float


UNREADABLE_ADVICE = "Send it again, as the camera's own JPEG."
NOT_SKIN = Flaw("it does not look like a close-up of skin", "Send a close-up of the lesion.")
TOO_SMALL = Flaw(f"it is too small, under {MIN_SIDE} pixels across", UNREADABLE_ADVICE)
BLANK = Flaw("it is blank", NOT_SKIN.advice)
DARK = Flaw("it is too dark", "Retake it in daylight or under a lamp.")
WHITE = Flaw(
    "it is mostly white: overexposed, or not skin", "Retake it in softer light, with no flash."
)
GREY = Flaw("it has no colour", "Send a colour picture of the lesion, with no filter.")
BLURRED = Flaw("it is blurred", "Hold the camera still, focus on the lesion, and retake it.")

_LEAST_CONTRAST = 1.0
_CLIPPED_LEVEL = 250
_LEAST_BRIGHTNESS = _Limits(doubtful=52, unreadable=28)
_LEAST_SHARE_UNCLIPPED = _Limits(doubtful=0.6, unreadable=0.15)
_LEAST_SATURATION = _Limits(doubtful=0.04, unreadable=0.015)
_LEAST_SHARPNESS = _Limits(doubtful=0.27, unreadable=0.23)
_LEAST_DETAIL = _Limits(doubtful=0.008, unreadable=0.02)
"""Little detail alone is doubtful. Low sharpness is unreadable only with little detail too."""
_FINE, _COARSE = 96, 24


def flaw_in(picture: Picture) -> Flaw | None:
    """Judged on the middle, since a dermatoscope leaves the rim dark and out of focus."""
    if min(picture.size) < MIN_SIDE:
        return TOO_SMALL
    rim = len(picture.pixels) // 8
    middle = picture.pixels[rim:-rim, rim:-rim]
    channels = np.ascontiguousarray(middle[::4, ::4].reshape(-1, 3).T, np.float32)
    if channels.std(1).max() < _LEAST_CONTRAST:
        return BLANK

    least, most = channels.min(0), channels.max(0)
    median = channels.sum(0) - least - most
    brightness = float(most.mean())
    found = [
        _if_below(DARK, float(np.quantile(most, 0.9)), _LEAST_BRIGHTNESS),
        _if_below(WHITE, float((median < _CLIPPED_LEVEL).mean()), _LEAST_SHARE_UNCLIPPED),
        _if_below(GREY, float((most - least).mean()) / brightness, _LEAST_SATURATION),
        _blur_in(middle, brightness),
    ]
    return min(filter(None, found), key=lambda flaw: flaw.readable, default=None)


def _if_below(flaw: Flaw, value: float, limits: _Limits) -> Flaw | None:
    if value >= limits.doubtful:
        return None
    return flaw._replace(readable=value >= limits.unreadable)


def _blur_in(pixels: Pixels, brightness: float) -> Flaw | None:
    """Sharpness is fine detail over coarse, in the worst direction: a hand shakes along one."""
    if len(pixels) < _FINE:
        return None
    grey = Image.fromarray(pixels).convert("L")
    fine = _curvature(grey.resize((_FINE, _FINE), Image.Resampling.BOX))
    coarse = _curvature(grey.resize((_COARSE, _COARSE), Image.Resampling.BOX))
    sharpness = (fine / coarse.clip(1e-3)).min()
    detail = fine.mean() / brightness
    if sharpness < _LEAST_SHARPNESS.unreadable and detail < _LEAST_DETAIL.unreadable:
        return BLURRED
    if sharpness < _LEAST_SHARPNESS.doubtful or detail < _LEAST_DETAIL.doubtful:
        return BLURRED._replace(readable=True)
    return None


def _curvature(image: Image.Image) -> Floats:
    """The root mean square of the second difference, in four directions."""
    levels = np.asarray(image, np.float32)
    opposite_neighbours = [
        levels[:-2, 1:-1] + levels[2:, 1:-1],
        levels[1:-1, :-2] + levels[1:-1, 2:],
        levels[:-2, :-2] + levels[2:, 2:],
        levels[:-2, 2:] + levels[2:, :-2],
    ]
    second_differences = np.array(opposite_neighbours) - 2 * levels[1:-1, 1:-1]
    return np.asarray(np.sqrt(np.square(second_differences).mean((1, 2))))
