"""Each command, the client and the queue, on small inputs and large ones."""

import io
import os
import statistics
import tempfile
from pathlib import Path
from unittest.mock import patch

import numpy as np
from PIL import Image

from benchmarks.harness import (
    assess,
    command,
    heading,
    hospital,
    p95,
    peak_gigabytes,
    row,
    running,
    seconds,
)
from benchmarks.workloads import referrals
from triage.photograph.features import photograph_features
from worker.client import Attachment, Referral


def run(images):
    heading("What", "Seconds")
    _features(images)
    with tempfile.TemporaryDirectory() as scratch, patch.dict(os.environ, TRIAGE_DATA_DIR=scratch):
        for count in (1, 100):
            (folder := Path(scratch, str(count))).mkdir()
            for referral in referrals(images, ["dermoscopic"], count):
                (folder / f"{referral.case_id}.jpg").write_bytes(referral.attachments[0].source)
            row(f"`run`, {count} from cold, on SQLite", seconds(command, "run", folder))
        row("`--help`", _median(command, "--help"))
        row("`worklist`, those", _median(command, "worklist"))
        row("`doctor`", seconds(command, "doctor"))
    with hospital() as client:
        _queue(client, images)
        backlog = referrals(images, ["dermoscopic"], 5000)
        row("`Client.submit_many`, 5,000 cases", seconds(lambda: list(client.submit_many(backlog))))
        one = iter(referrals(images, ["dermoscopic"], 5))
        row("`Client.submit`", _median(lambda: list(client.submit_many([next(one)]))))
        for form in ("table", "json", "csv"):
            row(
                f"`worklist --format {form}`, those", _median(command, "worklist", "--format", form)
            )
        row("`show`", _median(command, "show", backlog[0].case_id))
        row("`reprocess --dry-run`", seconds(command, "reprocess", "--dry-run"))
        row("`erase`", seconds(command, "erase", "--yes", backlog[0].case_id))


def _median(work, *arguments):
    return statistics.median(seconds(work, *arguments) for _ in range(3))


def _features(images):
    for kind in ("clinical", "phone"):
        pixels = np.asarray(Image.open(io.BytesIO(images[kind][0])))
        rows, columns = np.ogrid[-1 : 1 : len(pixels) * 1j, -1 : 1 : pixels.shape[1] * 1j]
        taken = _median(photograph_features, pixels, np.hypot(rows, columns) < 0.7)
        row(f"The 91 features, {pixels.shape[1]} x {len(pixels)}", taken)


def _queue(client, images):
    with running("worker") as worker:
        assess(client, referrals(images, ["dermoscopic", "clinical"], 20))
        waits = [
            seconds(assess, client, [r], 0.005) for r in referrals(images, ["dermoscopic"], 60)
        ]
        row("One case on an idle worker, submission to row, p95", p95(waits))
        row("(The worker's peak memory so far, GB)", peak_gigabytes(worker))
        # The most pixels that are accepted, in a form that cannot be decoded at reduced scale.
        huge = (
            Image.open(io.BytesIO(images["clinical"][0])).convert("RGBA").resize((12_600, 9_450), 0)
        )
        huge.save(file := io.BytesIO(), "PNG", compress_level=1)
        largest = Referral("largest", [Attachment(file.getvalue())])
        row("One 119-megapixel PNG, submission to row", seconds(assess, client, [largest]))
        row("(The worker's peak memory with it, GB)", peak_gigabytes(worker))
