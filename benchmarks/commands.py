"""Each command, timed whole from the shell, on a short list and a long one."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.harness import command, heading, hospital, review, row, seconds, with_settings
from benchmarks.workloads import referrals
from triage.bundle import DESCRIPTION, SHIPPED, read_bundle

SIZES = (100, 1000)


def run(images):
    heading("From cold, on SQLite", "Seconds")
    for count in (1, 100):
        with tempfile.TemporaryDirectory() as scratch, with_settings(TRIAGE_DATA_DIR=scratch):
            row(f"`run`, {count}", seconds(command, "run", _files(images, count, Path(scratch))))
    print()
    short, long = (dict(_every_command(images, count)) for count in SIZES)
    heading("On Postgres", *(f"{count:,} cases" for count in SIZES))
    for name in short:
        row(f"`{name}`", short[name], long[name])


def _every_command(images, count):
    with hospital(broker=False) as client, tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        inputs = _files(images, count, folder)
        other_bundle = _another_bundle(folder)
        placeholders = {
            "FOLDER": inputs,
            "CASE": next(inputs.iterdir()).stem,
            "OUT": folder / "out",
            "BUNDLE": other_bundle,
            "VERSION": read_bundle(other_bundle).version,
        }

        def timed(*lines):
            for line in lines:
                arguments = [placeholders.get(word, word) for word in line.split()]
                yield line, seconds(command, *arguments)

        yield from timed("--help", "migrate", "submit FOLDER", "run FOLDER", "worklist")
        yield from timed("worklist --format json", "worklist --format csv", "show CASE")
        yield from timed("close CASE", "reopen CASE", "account add portal --role intake")
        yield from timed("token add portal", "grant reports", "doctor", "doctor --only images")
        yield from timed("shadow BUNDLE", "reprocess --dry-run", "reprocess", "models")
        for entry in client.worklist():
            review(client, entry["case_id"])
        yield from timed("compare", "promote VERSION", "rollback", "export OUT", "erase --yes CASE")


def _files(images, count, scratch):
    folder = scratch / "referrals"
    folder.mkdir()
    for referral in referrals(images, ["dermoscopic"], count):
        (folder / f"{referral.case_id}.jpg").write_bytes(referral.attachments[0].source)
    return folder


def _another_bundle(scratch):
    folder = shutil.copytree(SHIPPED, scratch / "bundle")
    copy = read_bundle().description.model_copy(update={"provenance": {}})
    (folder / DESCRIPTION).write_text(copy.model_dump_json())
    return folder
