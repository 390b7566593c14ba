"""Intake and the queue: one case, a backlog, and a live case during reprocessing."""

import io
import random
import sys
import time

from PIL import Image
from sqlalchemy import text

from benchmarks.harness import (
    assess,
    command,
    heading,
    hospital,
    p95,
    peak_gigabytes,
    row,
    running,
    scalar,
    seconds,
)
from benchmarks.workloads import WORKLOADS, referrals
from triage.cores import CORES
from worker.client import Attachment, Referral


def run(images):
    heading("Submission to row", "Seconds, p95", "The worker's peak memory, GB")
    _one_case(images)
    for name, kinds in (WORKLOADS | {"Two of 12 megapixels": ["phone", "phone"]}).items():
        row(f"During reprocessing: {name}", _during_reprocessing(images, kinds), "")
    print()
    heading("Backlog", "Intake, cases a second", "Seconds a case", "The worker's peak memory, GB")
    for count in (250 * CORES, 2500 * CORES):
        row(count, *_backlog(images, count))
    print()
    heading("With the network's answers replayed", "Images a second")
    _without_the_network(images)


def _one_case(images):
    with hospital() as client, running("worker") as worker:
        assess(client, referrals(images, ["dermoscopic", "clinical"], 20 * CORES))
        for name, kinds in WORKLOADS.items():
            waits = [seconds(assess, client, [r], 0.005) for r in referrals(images, kinds, 60)]
            row(f"Idle: {name}", p95(waits), peak_gigabytes(worker))
        # The most pixels that are accepted, in a form that cannot be decoded at reduced scale.
        huge = Image.open(io.BytesIO(images["clinical"][0])).convert("RGBA")
        huge = huge.resize((12_600, 9_450), Image.Resampling.NEAREST)
        file = io.BytesIO()
        huge.save(file, "PNG", compress_level=1)
        wait = seconds(assess, client, [Referral("largest", [Attachment(file.getvalue())])])
        row("Idle: a 119-megapixel PNG (one run)", wait, peak_gigabytes(worker))


def _during_reprocessing(images, kinds):
    with hospital() as client:
        stored = referrals(images, kinds, 40)
        archive = [Referral(f"C{n}", stored[n % 40].attachments) for n in range(1500 * CORES)]
        list(client.submit_many(archive))
        client.service.database.write(lambda c: c.execute(text("DELETE FROM jobs")))
        with running("worker"):
            assess(client, stored[:1])
            command("reprocess")
            waits = []
            for referral in referrals(images, kinds, 30):
                time.sleep(random.uniform(0, 0.4))
                waits.append(seconds(assess, client, [referral], 0.02))
            assert scalar(client, "SELECT 1 FROM passes LIMIT 1"), "the archive ran out"
            return p95(waits)


def _backlog(images, count):
    with hospital() as client, running("worker") as worker:
        assess(client, referrals(images, ["dermoscopic"], 20 * CORES))
        backlog = referrals(images, ["dermoscopic"], count)
        processes = worker.children()
        for process in processes:
            process.suspend()
        intake = seconds(list, client.submit_many(backlog))
        for process in processes:
            process.resume()
        draining = seconds(assess, client, [])
        return round(count / intake), draining / count, peak_gigabytes(worker)


def _without_the_network(images):
    program = [sys.executable, "-m", "benchmarks.replay"]
    with hospital() as client, running("worker", program=program):
        for name, kinds in WORKLOADS.items():
            count = (100 if "phone" in kinds else 500) * CORES
            assess(client, referrals(images, kinds, count // 2))
            taken = seconds(assess, client, referrals(images, kinds, count))
            row(name, count * len(kinds) / taken)
