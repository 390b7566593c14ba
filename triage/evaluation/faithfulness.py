"""Whether evidence maps tell the truth: hide the marked region, and see if the pattern goes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from tqdm import tqdm

from triage.arrays import Flags, Pixels
from triage.bundle import Description
from triage.images.evidence import evidence_map, marked_region
from triage.inference.runner import Runner
from triage.patterns import Pattern
from triage.training.pixels import read_pixels
from triage.training.predictions import ScoredImage


@dataclass(frozen=True)
class Faithfulness:
    """Means over the images in which the pattern was found. Each control hides the same shape."""

    count: int
    area: float
    """The marked region's share of the picture."""
    probability: float
    marked_hidden: float
    random_hidden: float
    """Moved anywhere."""
    turned_hidden: float
    """Turned about the centre, which is harder to beat: it tends to stay on the lesion."""


def faithfulness_results(
    run: Runner, scored: Sequence[ScoredImage], model: Description
) -> dict[Pattern, Faithfulness]:
    calibration, side, chance = model.calibration, model.side, np.random.default_rng(0)
    trials = defaultdict(list)
    for image in tqdm(scored, "Hiding evidence", unit="image", mininterval=1):
        before = calibration.pattern_probability(image.logits.patterns)
        for index, pattern in enumerate(Pattern):
            cells = image.logits.pattern_maps[index]
            if before[index] < calibration.pattern_thresholds[pattern] or not cells.size:
                continue
            marked = marked_region(evidence_map(cells), Image.new("1", (side, side), 1))
            moved = np.roll(marked, chance.integers(side, size=2), (0, 1))
            turned = np.rot90(marked, int(chance.integers(1, 4)))
            pixels = read_pixels(image.label, side)
            hidden = run([_hide(pixels, region) for region in (marked, moved, turned)])
            after = [calibration.pattern_probability(row.patterns)[index] for row in hidden]
            trials[pattern].append([marked.mean(), before[index], *after])
    return {
        pattern: Faithfulness(len(rows), *np.mean(rows, axis=0).round(3).tolist())
        for pattern in Pattern
        if (rows := trials[pattern])
    }


def _hide(pixels: Pixels, region: Flags) -> Pixels:
    """With the picture's median colour, which is usually skin."""
    return np.where(region[..., None], np.median(pixels, axis=(0, 1)).astype(np.uint8), pixels)
