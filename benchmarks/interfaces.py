"""Times each command, and the queue, on a small list and a long one.

    python -m benchmarks.interfaces [MANIFEST]

Without a manifest it uses the drawn examples.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from scripts.servers import Postgres, Redis
from worker.client import Client
from worker.examples import draw_lesion, write_examples

COMMAND = [sys.executable, "-m", "worker"]
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LONG_LIST = 10_000


def seconds(*arguments, repeats=1):
    def once():
        started = time.perf_counter()
        subprocess.run([*COMMAND, *map(str, arguments)], check=True, **QUIET)
        return time.perf_counter() - started

    return statistics.median(once() for _ in range(repeats))


def report(name, value, unit="s"):
    print(f"| {name} | {value:.2f} {unit} |", flush=True)


def one_case(client, case_id, image):
    started = time.perf_counter()
    client.submit(case_id, image)
    while client.case(case_id)["status"] == "waiting":
        time.sleep(0.01)
    return time.perf_counter() - started


def time_the_queue(manifest, scratch):
    worker = subprocess.Popen([*COMMAND, "worker"], **QUIET)
    try:
        draw_lesion("bcc").save(small := scratch / "small.jpg")
        # The most pixels that are accepted, in a form that cannot be decoded at reduced scale.
        huge = draw_lesion("bcc").convert("RGBA").resize((12_600, 9_450), 0)
        huge.save(largest := scratch / "largest.png", compress_level=1)
        with Client() as client:
            one_case(client, "warm-up", small)
            report("`run`, through Redis, a warm worker and Postgres", seconds("run", manifest))
            waits = [one_case(client, f"single-{number}", small) for number in range(20)]
            report("One case, from the client to its row, median", statistics.median(waits))
            report("The same, for a 119-megapixel PNG", one_case(client, "largest", largest))
        family = [psutil.Process(worker.pid), *psutil.Process(worker.pid).children()]
        statuses = [Path(f"/proc/{process.pid}/status").read_text() for process in family]
        peak = sum(int(status.split("VmHWM:")[1].split()[0]) for status in statuses)
        report("The worker's peak memory, that PNG included", peak * 1024 / 1e9, "GB")
    finally:
        worker.terminate()
        worker.wait()


def time_a_long_list(scratch):
    for number in range(LONG_LIST):
        (scratch / f"{number}.jpg").write_bytes(os.urandom(40_000))
    rows = [f"L-{number},{number}.jpg,back,2025-01-01" for number in range(LONG_LIST)]
    (manifest := scratch / "long.csv").write_text(
        "\n".join(["case_id,image,site,referred_at", *rows])
    )
    report(f"`submit`, {LONG_LIST:,} cases of 40 kB", seconds("submit", manifest))
    for form in ("table", "json", "csv"):
        taken = seconds("worklist", "--format", form, repeats=3)
        report(f"`worklist --format {form}`, all of those", taken)
    report("`show`, among those", seconds("show", "L-5", repeats=3))


def main():
    for name in [name for name in os.environ if name.startswith("TRIAGE_")]:
        del os.environ[name]
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        manifest = sys.argv[1] if sys.argv[1:] else write_examples(scratch)
        os.environ["TRIAGE_DATA_DIR"] = str(scratch / "embedded")
        report("`--help`", seconds("--help", repeats=5))
        report("`run`, in one process on SQLite, from cold", seconds("run", manifest))
        report("`worklist`, SQLite", seconds("worklist", repeats=5))

        for name, kind in (("TRIAGE_DATABASE_URL", Postgres), ("TRIAGE_BROKER_URL", Redis)):
            server = kind(Path(tempfile.mkdtemp()))
            stack.callback(shutil.rmtree, server.folder)
            server.start()
            stack.callback(server.stop)
            os.environ[name] = server.url()
        os.environ["TRIAGE_DATA_DIR"] = str(scratch / "served")
        seconds("migrate")
        time_the_queue(manifest, scratch)
        report("`worklist`, Postgres", seconds("worklist", repeats=5))
        time_a_long_list(scratch)


if __name__ == "__main__":
    main()
