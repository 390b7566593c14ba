"""Writes this folder. It runs on the code of commit 5a0d8e9; see README.md."""

import csv
import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from datetime import timedelta
from pathlib import Path
from unittest.mock import patch

from PIL import Image, ImageDraw

from scripts.servers import Postgres, find_program
from tests.builders import claim, decide, invoke
from triage.dermoscopy.patterns import Pattern
from triage.diagnoses import Diagnosis
from triage.images.drawings import draw_lesion
from worker.accounts import issue_token
from worker.client import Client
from worker.reading import reviewing
from worker.store import passes
from worker.store.feed import read_feed

HERE = Path(__file__).resolve().parent
REFERRALS = HERE / "referrals"
PASSWORD = "correct horse battery"

HEADER = "case_id,image,modality,patient_id,age,sex,site,note,referrer_urgent,referred_at,mask"
FIRST = """
urgent,irregular-1.jpg,dermoscopic,P1,59,F,calf,"Growing, says Müller",,2026-12-01T09:00Z,
nose,bcc-2.jpg,dermoscopic,P2,74,M,nose,,,2026-12-01T10:00Z,
nose,bcc-3.jpg,clinical,,,,,,,,
routine,mole-4.jpg,dermoscopic,P3,34,F,back,,no,2026-12-02T09:00Z,mask.png
child,mole-5.jpg,,P4,9,M,arm,,,2026-12-02T10:00Z,
marked,mole-6.jpg,dermoscopic,P5,45,F,shoulder,,yes,2026-12-02T11:00Z,
damaged,cut-short.jpg,dermoscopic,P6,elderly,,thigh,,,2026-12-03T09:00Z,
no-image,,,P7,80,M,scalp,,,2026-12-03T10:00Z,
discharged,mole-7.jpg,dermoscopic,P3,34,F,arm,,,2026-12-03T11:00Z,
biopsied,irregular-8.jpg,dermoscopic,P8,66,M,back,,,2026-12-04T09:00Z,
missed,mole-9.jpg,dermoscopic,P9,51,F,back,,,2026-12-04T10:00Z,
retake,mole-10.jpg,dermoscopic,P10,48,M,chest,,,2026-12-04T11:00Z,
opinion,mole-11.jpg,dermoscopic,P11,40,F,back,,,2026-12-05T09:00Z,
withdrawn,mole-12.jpg,dermoscopic,P12,29,M,leg,,,2026-12-05T10:00Z,
revised,irregular-13.jpg,dermoscopic,P13,62,F,arm,,,2026-12-05T11:00Z,
"""
LATER = """
leased,bcc-14.jpg,dermoscopic,P14,70,M,chest,,yes,2026-12-06T09:00Z,
waiting,irregular-15.jpg,dermoscopic,P15,55,F,back,,,2026-12-06T10:00Z,
revised,mole-16.jpg,dermoscopic,P13,,,,A second picture,,,
"""
LABELS = {
    "mole": ("nevus", [3, 0, 0, 0, 0, 0, 0]),
    "bcc": ("bcc", [0, 0, 3, 2, 0, 0, 3]),
    "irregular": ("melanoma", [2, 0, 0, 0, 0, 0, 0]),
}


def run(*arguments, **options):
    result = invoke(*arguments, **options)
    assert result.exit_code == 0, result.output


def draw(kind, seed):
    return draw_lesion(kind, seed).resize((400, 300))


def write_referrals():
    REFERRALS.mkdir()
    for name, rows in (("first.csv", FIRST), ("later.csv", LATER)):
        (REFERRALS / name).write_text(HEADER + rows, "utf-8")
    for kind, seed in re.findall(r"(\w+)-(\d+)\.jpg", FIRST + LATER):
        draw(kind, int(seed)).save(REFERRALS / f"{kind}-{seed}.jpg", quality=80)
    (REFERRALS / "cut-short.jpg").write_bytes((REFERRALS / "mole-4.jpg").read_bytes()[:2000])
    mask = Image.new("1", (400, 300))
    ImageDraw.Draw(mask).ellipse((130, 90, 270, 210), fill=1)
    mask.save(REFERRALS / "mask.png")


def train_tiny_bundle(folder):
    images = [["image_id", "image", "split", "modality", "diagnosis"]]
    patterns = [["image_id", *Pattern]]
    for kind, (diagnosis, grades) in LABELS.items():
        for seed in range(36):
            name = f"{kind}{seed}"
            draw(kind, seed).save(folder / f"{name}.jpg", quality=80)
            split = ("train", "val")[seed % 2]
            images.append([name, f"{name}.jpg", split, "dermoscopic", diagnosis])
            patterns.append([name, *grades])
    for name, rows in (("images.csv", images), ("patterns.csv", patterns)):
        with (folder / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    options = "--backbone test_resnet --from-scratch --side 64 --epochs 20 --batch-size 12"
    run("train", folder, "--out", folder / "model", "--learning-rate", "0.003", *options.split())
    return folder / "model"


def read_cases(client):
    def write(work, *arguments):
        client.database.write(lambda c: work(c, *arguments, "ada", client.settings))

    decide(client, "discharged", "clinic", "nevus")
    decide(client, "discharged", "discharge", "nevus", reply="Benign.", patterns={"ulceration": False})
    decide(client, "biopsied", "biopsy", "melanoma")
    write(reviewing.add_histology, "biopsied", Diagnosis.MELANOMA, "Breslow 0.8 mm")
    decide(client, "missed", "discharge", "nevus")
    write(reviewing.add_histology, "missed", Diagnosis.MELANOMA, "")
    decide(client, "retake", "retake", "bcc", reply="Closer, please.")
    leaning = reviewing.Decision(None, Diagnosis.MELANOMA, "Is this regression?")
    write(reviewing.ask_second_opinion, reviewing.AsSeen("opinion", 1), leaning)
    client.close_case("withdrawn", "seen in clinic")


def use_the_service(tiny_bundle, expected_file):
    run("migrate")
    run("account", "add", "ada", "--role", "admin", input=PASSWORD)
    run("account", "add", "portal", "--role", "intake")
    run("run", REFERRALS / "first.csv")
    with Client() as client:
        with patch("secrets.token_urlsafe", return_value="example"):
            client.database.write(lambda c: issue_token(c, "ada"))
        read_cases(client)
        run("promote", tiny_bundle)
        run("reprocess", "--case", "nose")
        run("submit", REFERRALS / "later.csv")
        claim(client, most=1, lease=timedelta(0))  # as a worker that was killed leaves it
        client.database.write(lambda c: passes.start(c, passes.Selection()))
        feed, _, _ = client.database.write(lambda c: read_feed(c, 0, 1000, None))

    case_ids = sorted({row.split(",")[0] for row in (FIRST + LATER).splitlines() if row})
    cases = [json.loads(invoke("show", name, "--format", "json").stdout) for name in case_ids]
    for case in cases:
        for assessment in case["assessments"]:
            del assessment["findings"]  # the database dumps hold them
    events = [[event["cursor"], event["case_id"], event["event"]] for event in feed]
    expected_file.write_text(json.dumps({"cases": cases, "feed": events}) + "\n")


def main():
    scratch = Path(tempfile.mkdtemp())
    write_referrals()
    tiny_bundle = train_tiny_bundle(scratch)
    os.environ.update(TRIAGE_DATA_DIR=str(scratch), TRIAGE_IMAGE_STORE=str(HERE / "store"))

    use_the_service(tiny_bundle, HERE / "sqlite.json")
    statements = sqlite3.connect(scratch / "triage.sqlite").iterdump()
    (HERE / "sqlite.sql").write_text("\n".join(statements) + "\n", "utf-8")

    postgres = Postgres(Path(tempfile.mkdtemp()))
    postgres.start()
    try:
        os.environ["TRIAGE_DATABASE_URL"] = postgres.url()
        use_the_service(tiny_bundle, HERE / "postgres.json")
        options = ["--inserts", "--no-owner", "--no-privileges", postgres.url()]
        dump = subprocess.check_output([find_program("pg_dump"), *options], text=True)
    finally:
        postgres.stop()
    # Comments go, and so do the backslash commands that only psql understands.
    lines = [line for line in dump.splitlines() if line and not line.startswith(("--", "\\"))]
    (HERE / "postgres.sql").write_text("\n".join(lines) + "\n", "utf-8")

    for bundle in (HERE / "store" / "bundles").iterdir():
        if (bundle / "weights.safetensors").stat().st_size > 10_000_000:
            shutil.rmtree(bundle)


if __name__ == "__main__":
    main()
