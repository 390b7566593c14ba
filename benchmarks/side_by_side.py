"""The paper's pipeline (A), a model server (B), the whole service (C) and its network alone (D).

They take turns, several times over, so that a machine whose speed drifts treats them alike.
"""

import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from statistics import median

import httpx

from benchmarks.harness import assess, heading, hospital, network_alone, row, running, seconds
from benchmarks.workloads import WORKLOADS, referrals
from scripts.servers import free_port
from triage.cores import CORES

SERVER_SETTINGS = [(8, 1), (1, CORES), (4, CORES)]
"""Batch size and workers. The best one counts, for each workload."""
_ROUNDS = 5
_WARM_UP_ROUNDS = 2
_SECONDS_EACH = 8


def run(images):
    from benchmarks.paper_pipeline import paper_pipeline

    with ExitStack() as stack:
        client = stack.enter_context(hospital())
        stack.enter_context(running("worker"))
        network, pixels = network_alone(images, client.service.settings.device)
        paper = paper_pipeline(client.service.settings.device)
        contenders = {
            "A": lambda cases: [paper(data) for data in _files(cases)],
            **{each: stack.enter_context(_model_server(*each)) for each in SERVER_SETTINGS},
            "C": partial(assess, client),
            "D": lambda cases: network([pixels] * len(_files(cases))),
        }
        results = {name: _take_turns(contenders, images, k) for name, k in WORKLOADS.items()}

    heading("Images a second", "A", "B", "C", "D", "C / A", "C / B", "C / D", "B's setting")
    for name, rates in results.items():
        best = max(SERVER_SETTINGS, key=lambda each, rates=rates: median(rates[each]))
        ratios = [_ratio(rates["C"], rates[other]) for other in ("A", best, "D")]
        row(name, *(median(rates[each]) for each in ("A", best, "C", "D")), *ratios, best)
    print(f"\nD is {network}.")


def _take_turns(contenders, images, kinds):
    """Each contender's images a second in each round. Its last rate sizes its next turn."""
    rates = defaultdict(list)
    case_counts = dict.fromkeys(contenders, 4 * CORES)
    for number in range(_WARM_UP_ROUNDS + _ROUNDS):
        next_turn_seconds = 2 if number == 0 else _SECONDS_EACH
        for name, work in contenders.items():
            cases = referrals(images, kinds, case_counts[name])
            cases_per_second = len(cases) / seconds(work, cases)
            case_counts[name] = max(CORES, round(cases_per_second * next_turn_seconds))
            if number >= _WARM_UP_ROUNDS:
                rates[name].append(cases_per_second * len(kinds))
    return rates


def _ratio(ours, theirs):
    ratios = [one / other for one, other in zip(ours, theirs, strict=True)]
    return f"{median(ratios):.3g} ({min(ratios):.3g} to {max(ratios):.3g})"


def _files(cases):
    return [attachment.source for case in cases for attachment in case.attachments]


@contextmanager
def _model_server(batch_size, workers):
    """Its processes are suspended between its turns, since they poll when idle."""
    port = free_port()
    program = [sys.executable, "-m", "benchmarks.model_server"]
    with (
        running(port, batch_size, workers, program=program) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as http,
        ThreadPoolExecutor(8 * CORES) as pool,
    ):
        _wait_for(http)
        processes = [server, *server.children(recursive=True)]

        def post(data):
            http.post("/predict", files={"image": data}).raise_for_status()

        def serve(cases):
            for process in processes:
                process.resume()
            list(pool.map(post, _files(cases)))
            for process in processes:
                process.suspend()

        serve([])
        yield serve


def _wait_for(http):
    for _ in range(600):
        with suppress(httpx.TransportError):
            if http.get("/health").is_success:
                return
        time.sleep(0.2)
    raise SystemExit("the model server did not start")
