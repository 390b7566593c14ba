"""How a model holds up on another dermatoscope: other white balance, exposure, scale and JPEG."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np
from PIL import Image

from triage.arrays import Pixels
from triage.bundle import Description
from triage.diagnoses import Risk
from triage.evaluation.measures import Estimate, Performance, mean_auc
from triage.evaluation.results import main_risk_results
from triage.evaluation.samples import pattern_samples
from triage.inference.runner import Runner
from triage.training.predictions import ScoredImage, by_case, score_images


def _gain(red: float, green: float, blue: float, pixels: Pixels) -> Pixels:
    """On sRGB values, where 1.1 is a quarter more light."""
    return np.asarray((pixels * np.array([red, green, blue])).round().clip(0, 255), np.uint8)


def _zoom(factor: float, pixels: Pixels) -> Pixels:
    side = len(pixels)
    margin = round(side * (1 / factor - 1) / 2)
    if margin > 0:
        framed = np.pad(pixels, ((margin, margin), (margin, margin), (0, 0)), "reflect")
    else:
        framed = pixels[-margin:margin, -margin:margin]
    return np.asarray(Image.fromarray(framed).resize((side, side), Image.Resampling.BICUBIC))


def _jpeg(quality: int, pixels: Pixels) -> Pixels:
    """At the network's own size, which is harsher than on a camera's full-size file."""
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", quality=quality)
    return np.asarray(Image.open(file))


SHIFTS: dict[str, Callable[[Pixels], Pixels]] = {
    "warmer (red +10%, blue -10%)": partial(_gain, 1.1, 1, 0.9),
    "cooler (red -10%, blue +10%)": partial(_gain, 0.9, 1, 1.1),
    "darker (-25%)": partial(_gain, 0.75, 0.75, 0.75),
    "brighter (+20%)": partial(_gain, 1.2, 1.2, 1.2),
    "closer (x1.4)": partial(_zoom, 1.4),
    "farther (x0.7)": partial(_zoom, 0.7),
    "JPEG quality 50": partial(_jpeg, 50),
}


@dataclass(frozen=True)
class ShiftResult:
    patterns_mean_auc: Estimate | None
    risks: dict[Risk, Performance]
    """At the unchanged thresholds, so a drift in the probabilities shows as lost sensitivity."""
    refused: float


def shift_results(
    run: Runner, unshifted: Sequence[ScoredImage], model: Description
) -> dict[str, ShiftResult]:
    def result(scored: Sequence[ScoredImage]) -> ShiftResult:
        return ShiftResult(
            mean_auc(list(pattern_samples(scored, model.calibration).values())),
            main_risk_results(by_case(scored), model.calibration),
            fmean(bool(image.refused(model.calibration)) for image in scored),
        )

    images = [image.label for image in unshifted]
    return {"none": result(unshifted)} | {
        name: result(score_images(run, images, model.side, shift, f"Shift: {name}"))
        for name, shift in SHIFTS.items()
    }
