"""Calls to `triage` from Python."""

import io
from statistics import median

import numpy as np
from PIL import Image

from benchmarks.harness import heading, row, seconds
from triage.assessor import Assessor
from triage.bundle import read_bundle
from triage.features.photograph import photograph_features


def run(images):
    assessor = Assessor(read_bundle())
    heading("A photograph, in seconds", "`prepare`", "`assess`", "The 91 features, at full size")
    for data in (images["clinical"][0], images["phone"][0]):
        pixels = np.asarray(Image.open(io.BytesIO(data)))
        height, width, _ = pixels.shape
        x, y = np.meshgrid(np.linspace(-1, 1, width), np.linspace(-1, 1, height))
        oval_mask = np.hypot(x, y) < 0.7
        row(
            f"{width} x {height}",
            _median(assessor.prepare, data, "clinical"),
            _median(assessor.assess, [[assessor.prepare(data, "clinical")]]),
            _median(photograph_features, pixels, oval_mask),
        )


def _median(work, *arguments):
    return median(seconds(work, *arguments) for _ in range(15))
