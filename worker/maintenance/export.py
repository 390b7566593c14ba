"""Diagnosed cases as a labelled folder, which `train`, `calibrate` and `evaluate` read.

It names no patient or case, and its images carry no metadata. They are still patients' images.
"""

import csv
import hmac
import secrets
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from triage.errors import TableError, UnreadableImageError
from triage.images.decoding import decode_to_fit
from triage.modality import Modality
from triage.patterns import Pattern
from triage.sites import region_of
from worker.db import audit, key_values, reviews
from worker.db.audit import local_user
from worker.db.database import Entry
from worker.service import Service

_COLUMNS = (
    *("image_id", "image", "case_id", "group_id", "split", "source", "modality", "diagnosis"),
    *("confirmed_by", "age", "sex", "site"),
)
_LONGER_SIDE = 1024
_SPLITS = ["train"] * 6 + ["val"] * 2 + ["test"] * 2
_GRADES = {True: 3, False: 0, None: ""}


def export(service: Service, out: Path, split: str | None = None) -> tuple[int, int]:
    """Returns the numbers of cases and images. A patient is in the same split every time."""
    if out.exists() and any(out.iterdir()):
        raise TableError(f"{out} is not empty; name another folder")
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    (out / "images").mkdir(mode=0o700)
    key = service.database.write(
        partial(key_values.settle, name="export key", value=secrets.token_hex())
    )
    service.database.write(partial(audit.record, actor=local_user(), action="exported"))

    def pseudonym(text: str) -> str:
        return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()[:16]

    images, patterns, case_count = [], [], 0
    for case in _cases(service):
        name = "c" + pseudonym(f"case {case['case_id']}")
        group = "p" + pseudonym(f"patient {case['patient_id']}") if case["patient_id"] else name
        written = list(_write_images(service, case, out / "images", name))
        case_count += bool(written)
        about = [name, group, split or _SPLITS[int(group[1:], 16) % len(_SPLITS)], "own"]
        facts_known = [case["diagnosis"], "histopathology" if case["histology"] else "reader"]
        facts_known += [case["age"], case["sex"], region_of(case["site"])]
        images += [[i, f"images/{i}.jpg", *about, kind, *facts_known] for i, kind in written]
        patterns += _pattern_rows(case, [i for i, kind in written if kind == Modality.DERMOSCOPIC])
    for table, rows in (
        ("patterns.csv", [["image_id", "labelled_by", *Pattern], *patterns]),
        ("images.csv", [_COLUMNS, *images]),
    ):
        with (out / table).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return case_count, len(images)


def _cases(service: Service) -> Iterator[Entry]:
    after = 0
    while page := list(
        service.database.read(partial(reviews.labelled_cases, after=after, limit=200))
    ):
        yield from page
        after = page[-1]["arrival"]


def _write_images(
    service: Service, case: Entry, folder: Path, name: str
) -> Iterator[tuple[str, str]]:
    """Those that are usable and of a known kind."""
    pairs = zip(case["images"], case["image_notes"], strict=True)
    for number, (image, note) in enumerate(pairs, start=1):
        if image.digest and note["modality"] and not note["problem"]:
            try:
                picture = decode_to_fit(service.store.get_image(image.digest), _LONGER_SIDE)
            except UnreadableImageError:
                continue
            picture.save(folder / f"{name}-{number}.jpg", quality=97, subsampling=0)
            yield f"{name}-{number}", note["modality"]


def _pattern_rows(case: Entry, image_ids: list[str]) -> list[list[object]]:
    """A reader answers for the case. With several images, only "absent" is true of each."""
    answers = case["patterns"] if case["reviewed_revision"] == case["revision"] else {}
    answers = {p: seen for p, seen in answers.items() if not seen or len(image_ids) == 1}
    grades = [_GRADES[answers.get(pattern)] for pattern in Pattern]
    return [[image_id, "readers", *grades] for image_id in image_ids if answers]
