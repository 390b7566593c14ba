"""Where in an image a pattern, a sign or a risk was seen.

A pattern's or a sign's logit is the logarithm of the mean of exp(map), so exp(map) is exactly how
much each cell adds to its odds. A diagnosis's logit is the sum of its map. Neither needs a second
pass or a gradient to find.
"""

import numpy as np
from PIL import Image

from triage.arrays import Flags, Floats
from triage.findings import EvidenceMap

MARKED_SHARE = 0.8


def criterion_evidence(logits: Floats) -> EvidenceMap:
    """From a pattern's or a sign's map (rows, columns)."""
    return _as_levels(np.exp(logits - logits.max()))


def risk_evidence(cancer: Floats, benign: Floats) -> EvidenceMap:
    """From two diagnoses' maps. If no cell favours the cancer, those least against it are shown."""
    in_favour = cancer - benign
    if in_favour.max() <= 0:
        in_favour = in_favour - in_favour.min()
    return _as_levels(in_favour.clip(0))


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


def _as_levels(weights: Floats) -> EvidenceMap:
    levels = np.rint(255 * weights / (weights.max() or 1)).astype(int)
    return tuple(map(tuple, levels.tolist()))
