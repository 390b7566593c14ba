"""python -m benchmarks [PART...]: prints Markdown tables of timings."""

import os
from functools import cache
from pathlib import Path

import click

from benchmarks import archive, commands, job_queue, library, receiver, side_by_side, training
from benchmarks.workloads import originals

PARTS = {
    "side-by-side": side_by_side,
    "queue": job_queue,
    "receiver": receiver,
    "library": library,
    "commands": commands,
    "archive": archive,
    "training": training,
}


@click.command()
@click.argument("parts", type=click.Choice(list(PARTS)), nargs=-1)
@click.option("--images", type=Path, metavar="MANIFEST", help="Real referrals. Else drawn ones.")
@click.option("--lesions", type=Path, metavar="FOLDER", help="A labelled folder, for `training`.")
def main(parts, images, lesions):
    for name in set(os.environ) - {"TRIAGE_DEVICE", "TRIAGE_PROCESSES"}:
        if name.startswith("TRIAGE_"):
            del os.environ[name]
    files = cache(lambda: originals(images))
    for name in parts or PARTS:
        print(f"\n## {name}\n", flush=True)
        PARTS[name].run(lesions if name == "training" else files())


if __name__ == "__main__":
    main()
