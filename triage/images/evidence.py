"""Where in an image a pattern was seen.

A pattern's logit is the logarithm of the mean of exp(map). So exp(map) is exactly how much each
cell adds to the odds, and needs no second pass or gradient to find.
"""

import numpy as np
from PIL import Image

from triage.arrays import Flags, Floats
from triage.findings import EvidenceMap

MARKED_SHARE = 0.8


def evidence_map(logits: Floats) -> EvidenceMap:
    """From one pattern's map of logits (rows, columns) to cells from 0 to 255, the strongest."""
    cells = np.rint(255 * np.exp(logits - logits.max())).astype(int)
    return tuple(map(tuple, cells.tolist()))


def marked_region(evidence: EvidenceMap, lesion: Image.Image) -> Flags:
    """The least area that holds 80% of the evidence within `lesion`, a one-bit mask of the view."""
    cells = Image.fromarray(np.array(evidence, np.float32))
    weights = np.asarray(cells.resize(lesion.size, Image.Resampling.BICUBIC)).clip(0)
    weights = weights * np.asarray(lesion)
    strongest_first = np.sort(weights, axis=None)[::-1]
    held = strongest_first.cumsum(dtype=float)
    weakest = strongest_first[held.searchsorted(MARKED_SHARE * held[-1])]
    region: Flags = (weights >= weakest) & (weights > 0)
    return region
