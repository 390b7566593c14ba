"""The commands on a labelled folder, each on a small part of it and on ten times as much."""

import csv
import tempfile
import zlib
from pathlib import Path

from benchmarks.harness import command, heading, row, seconds

RUNS = {
    "train": ("train", ["--epochs", 1], (50, 5)),
    "calibrate": ("val", [], (10, 1)),
    "evaluate": ("test", [], (10, 1)),
}
"""The split that it works through, its options, and one lesion in how many is kept."""


def run(lesions):
    if lesions is None:
        print("Not timed: name a labelled folder with LESIONS.")
        return
    heading("Command", "Images", "Seconds")
    for name, (split, options, sampling_rates) in RUNS.items():
        for one_in in sampling_rates:
            with tempfile.TemporaryDirectory() as scratch:
                folder = Path(scratch)
                images = _write_sample(lesions.absolute(), folder, one_in)
                taken = seconds(command, name, folder, "--out", folder / "out", *options)
                row(name, sum(image["split"] == split for image in images), taken)


def _write_sample(lesions, folder, one_in):
    images = []
    for image in _read(lesions / "images.csv"):
        lesion_id = image.get("group_id") or image["image_id"]
        if zlib.crc32(lesion_id.encode()) % one_in == 0:
            paths = {name: lesions / image[name] for name in ("image", "mask") if image.get(name)}
            images.append(image | paths)
    kept = {image["image_id"] for image in images}
    patterns = [line for line in _read(lesions / "patterns.csv") if line["image_id"] in kept]
    for name, lines in (("images.csv", images), ("patterns.csv", patterns)):
        if lines:
            with (folder / name).open("w", newline="") as file:
                csv.writer(file).writerows([lines[0], *(line.values() for line in lines)])
    return images


def _read(table):
    return csv.DictReader(table.read_text("utf-8-sig").splitlines()) if table.exists() else ()
