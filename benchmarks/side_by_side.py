"""The paper's pipeline (A), a model server (B), the whole service (C) and its network alone (D)."""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import httpx

from benchmarks.harness import assess, heading, hospital, row, running, seconds
from benchmarks.workloads import WORKLOADS, referrals
from scripts.servers import free_port
from triage.bundle import read_bundle
from triage.cores import CORES
from triage.images.decoding import decode
from triage.network.running import load_runner

SERVER_SETTINGS = [(8, 1), (1, CORES), (4, CORES)]
"""Batch size and workers. The best one counts, for each workload."""
_SECONDS_EACH, _RUNS = 8, 3


def run(images):
    from benchmarks.paper_pipeline import paper_pipeline

    def files(kinds, count):
        return [
            a.source for r in referrals(images, kinds, count // len(kinds)) for a in r.attachments
        ]

    def rates(prepare):
        """Median images a second for each workload. A short run warms up, and sizes the rest."""
        found = []
        for kinds in WORKLOADS.values():
            count, runs = 4 * CORES, []
            for _ in range(1 + _RUNS):
                runs.append(count / seconds(prepare(kinds, count)))
                count = 2 * max(CORES, round(runs[-1] * _SECONDS_EACH / 2))
            found.append(statistics.median(runs[1:]))
        return found

    def each(work, mapper=map):
        def prepare(kinds, count):
            data = files(kinds, count)
            return lambda: list(mapper(work, data))

        return prepare

    with hospital() as client:
        device = client.settings.device
        with running("worker"):
            assess(client, referrals(images, ["dermoscopic"], 4))
            c = rates(lambda k, n: partial(assess, client, referrals(images, k, n // len(k))))

    bundle = read_bundle()
    network, side = load_runner(bundle, device), bundle.description.side
    pixels = decode(images["dermoscopic"][0], side).pixels
    d = rates(lambda _, count: lambda: network([pixels] * count))
    a = rates(each(paper_pipeline(device)))

    served = {}
    for settings in SERVER_SETTINGS:
        port, program = free_port(), [sys.executable, "-m", "benchmarks.model_server"]
        with (
            running(port, *settings, program=program),
            httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
            ThreadPoolExecutor(8 * CORES) as pool,
        ):
            _wait_for(http)
            served[settings] = rates(each(partial(_post, http), pool.map))
    b = [max(column) for column in zip(*served.values(), strict=True)]

    heading("Images a second", "A", "B", "C", "D", "C / A", "C / B", "C / D")
    for name, *figures in zip(WORKLOADS, a, b, c, d, strict=True):
        row(name, *figures, *(figures[2] / figures[other] for other in (0, 1, 3)))
    print(f"\nD is {network}. B by batch size and workers:")
    for settings, figures in served.items():
        print(settings, *(f"{figure:.1f}" for figure in figures))


def _post(http, data):
    http.post("/predict", files={"image": data}).raise_for_status()


def _wait_for(http):
    for _ in range(600):
        with suppress(httpx.TransportError):
            if http.get("/health").is_success:
                return
        time.sleep(0.2)
    raise SystemExit("the model server did not start")
