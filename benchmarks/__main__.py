"""python -m benchmarks [PART...] [--images MANIFEST]: prints Markdown tables of timings."""

import os
from pathlib import Path

import click

from benchmarks import archive, interfaces, side_by_side
from benchmarks.workloads import originals

PARTS = {"side-by-side": side_by_side, "interfaces": interfaces, "archive": archive}


@click.command()
@click.argument("parts", type=click.Choice(list(PARTS)), nargs=-1)
@click.option("--images", type=Path, metavar="MANIFEST", help="Real referrals. Else drawn ones.")
def main(parts, images):
    for name in [
        name for name in os.environ if name.startswith("TRIAGE_") and name != "TRIAGE_DEVICE"
    ]:
        del os.environ[name]
    for name in parts or PARTS:
        print(f"\n## {name}\n", flush=True)
        PARTS[name].run(originals(images))


if __name__ == "__main__":
    main()
