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
        rows, columns = np.ogrid[-1 : 1 : len(pixels) * 1j, -1 : 1 : pixels.shape[1] * 1j]
        row(
            f"{pixels.shape[1]} x {len(pixels)}",
            _median(assessor.prepare, data, "clinical"),
            _median(assessor.assess, [[assessor.prepare(data, "clinical")]]),
            _median(photograph_features, pixels, np.hypot(rows, columns) < 0.7),
        )


def _median(work, *arguments):
    return median(seconds(work, *arguments) for _ in range(15))
