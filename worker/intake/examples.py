"""Referrals of drawn lesions, for trying the product with no patient's images."""

import csv
from pathlib import Path

from triage.images.drawings import draw_lesion


def write_examples(folder: Path) -> Path:
    """Draws a few referrals into `folder`, and returns their manifest."""
    referrals = [
        ("DRAWN-mole", "mole", "34", "back", ""),
        ("DRAWN-bcc", "bcc", "68", "chest", ""),
        ("DRAWN-bcc-on-nose", "bcc", "74", "nose", ""),
        ("DRAWN-child", "mole", "9", "arm", ""),
        ("DRAWN-irregular", "irregular", "59", "calf", ""),
        ("DRAWN-marked-urgent", "mole", "45", "shoulder", "yes"),
        ("DRAWN-cut-short", "mole", "52", "thigh", ""),
    ]
    manifest = folder / "examples.csv"
    with manifest.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["case_id", "image", "modality", "age", "site", "referrer_urgent", "note"])
        for seed, (case_id, kind, *context) in enumerate(referrals, start=1):
            image = folder / f"{case_id}.jpg"
            draw_lesion(kind, seed).save(image, quality=92)
            table.writerow([case_id, image.name, "dermoscopic", *context, "Drawn, not a patient"])
    image.write_bytes(image.read_bytes()[:4000])
    return manifest
