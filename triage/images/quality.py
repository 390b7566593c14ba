"""Pictures that decode, but on which the network's answer would mean nothing."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from triage.arrays import Floats
from triage.images.decoding import Picture

MIN_SIDE = 96

# Each limit lies beyond nearly every training image, those of the darkest skin included.
_MIN_CONTRAST = 1.0
_MIN_CHROMA = 4.0
_DARKEST = 60
_CLIPPED, _MOST_CLIPPED = 250, 0.4
_FINE, _COARSE = 96, 24
_MIN_SHARPNESS, _MIN_DETAIL = 0.27, 1.5


class Flaw(NamedTuple):
    cause: str
    advice: str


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


def flaw_in(picture: Picture) -> Flaw | None:
    """Judged on the middle, since a dermatoscope leaves the rim dark and out of focus."""
    if min(picture.size) < MIN_SIDE:
        return TOO_SMALL
    rim = len(picture.pixels) // 8
    middle = picture.pixels[rim:-rim, rim:-rim]
    sample = np.ascontiguousarray(middle[::4, ::4].reshape(-1, 3).T, np.float32)
    least, most = sample.min(0), sample.max(0)
    if sample.std(1).max() < _MIN_CONTRAST:
        return BLANK
    if (most < _DARKEST).mean() > 0.9:
        return DARK
    if (sample.sum(0) - least - most >= _CLIPPED).mean() > _MOST_CLIPPED:
        return WHITE
    if (most - least).mean() < _MIN_CHROMA:
        return GREY
    return BLURRED if len(middle) >= _FINE and _is_blurred(Image.fromarray(middle)) else None


def refusal(flaw: Flaw | None, strangeness: float, limit: float) -> Flaw | None:
    """Why an image that has been through the network is left out, if it is."""
    return flaw or (NOT_SKIN if strangeness > limit else None)


def _is_blurred(image: Image.Image) -> bool:
    """Fine detail against coarse, which does not depend on contrast and so on skin tone.

    The worst direction counts, since a shaking hand blurs only along its path.
    """
    grey = image.convert("L")
    fine, coarse = (_curvature(grey.resize((s, s), Image.Resampling.BOX)) for s in (_FINE, _COARSE))
    return bool(fine.mean() < _MIN_DETAIL or (fine < _MIN_SHARPNESS * coarse).any())


def _curvature(image: Image.Image) -> Floats:
    """The root mean square of the second difference, in four directions."""
    g = np.asarray(image, np.float32)
    sums = [g[:-2, 1:-1] + g[2:, 1:-1], g[1:-1, :-2] + g[1:-1, 2:]]
    sums += [g[:-2, :-2] + g[2:, 2:], g[:-2, 2:] + g[2:, :-2]]
    return np.asarray(np.sqrt(np.square(np.array(sums) - 2 * g[1:-1, 1:-1]).mean((1, 2))))
