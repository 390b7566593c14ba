"""Exporting diagnosed cases as a labelled folder, which `train`, `calibrate` and `evaluate` read.

The folder names no patient or case, and its images carry no metadata. They are still patients'
images, and must be protected as such.
"""

import csv
import hmac
import secrets
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from triage.errors import TableError, UnreadableImageError
from triage.images.decoding import decode_to_fit
from triage.modality import CLOSE_UPS, Modality
from triage.patterns import Pattern
from triage.sites import Region, region_of
from worker.db import audit, key_values, reviews
from worker.db.reviews import DiagnosedCase
from worker.service import Service

_LONGER_SIDE = 1024
_CASES_AT_ONCE = 200
_SPLITS = ["train"] * 6 + ["val"] * 2 + ["test"] * 2
_GRADES = {True: 3, False: 0, None: ""}
"""The grade in patterns.csv for a pattern that the reader found, ruled out or left untouched."""


class _ImageRow(NamedTuple):
    image_id: str
    image: str
    case_id: str
    group_id: str
    split: str
    source: str
    modality: Modality
    diagnosis: str
    confirmed_by: str
    age: int | None
    sex: str | None
    site: Region | None


def export(service: Service, out: Path, split: str | None = None) -> tuple[int, int]:
    """Writes the folder, and returns the numbers of cases and of images in it.

    Unless `split` names one for them all, each patient falls in the same split in every export.
    """
    if out.exists() and any(out.iterdir()):
        raise TableError(f"{out} is not empty; name another folder")
    out.mkdir(mode=0o700, parents=True, exist_ok=True)
    (out / "images").mkdir(mode=0o700)
    database = service.database
    new_key = secrets.token_hex()
    key = database.write(partial(key_values.get_or_set, name="export key", value=new_key))
    database.write(partial(audit.record, actor=audit.local_user(), action="exported"))

    images: list[_ImageRow] = []
    patterns: list[list[object]] = []
    for diagnosed in _diagnosed_cases(service):
        rows = list(_write_images(service, diagnosed, out, key, split))
        images += rows
        patterns += _pattern_rows(diagnosed, rows)
    _write_table(out / "patterns.csv", ["image_id", "labelled_by", *Pattern], patterns)
    _write_table(out / "images.csv", _ImageRow._fields, images)
    return len({row.case_id for row in images}), len(images)


def _diagnosed_cases(service: Service) -> Iterator[DiagnosedCase]:
    """Leaves out any case with several sites, because its diagnosis could be of any of them."""
    read_page = partial(reviews.diagnosed_cases, limit=_CASES_AT_ONCE)
    page = service.database.read(partial(read_page, after=0))
    while page:
        yield from (each for each in page if len(each.case.lesion_sites) <= 1)
        page = service.database.read(partial(read_page, after=page[-1].arrival))


def _write_images(
    service: Service, diagnosed: DiagnosedCase, out: Path, key: str, split: str | None
) -> Iterator[_ImageRow]:
    """Writes the case's usable close-ups, except any that came after the reader's decision."""
    case = diagnosed.case
    context = case.context
    name = "c" + _pseudonym(key, f"case {case.case_id}")
    group = "p" + _pseudonym(key, f"patient {context.patient_id}") if context.patient_id else name
    split = split or _split_of(group)
    for number, (image, seen) in enumerate(case.images_with_findings(), start=1):
        modality = image.modality or (seen.modality if seen else None)
        is_unread = image.revision > (diagnosed.reviewed_revision or case.revision)
        if not image.digest or not modality or modality not in CLOSE_UPS:
            continue
        if is_unread or (seen and seen.problem):
            continue
        try:
            picture = decode_to_fit(service.store.get_image(image.digest), _LONGER_SIDE)
        except UnreadableImageError:
            continue
        path = f"images/{name}-{number}.jpg"
        picture.save(out / path, quality=97, subsampling=0)
        yield _ImageRow(
            image_id=f"{name}-{number}",
            image=path,
            case_id=name,
            group_id=group,
            split=split,
            source="own",
            modality=modality,
            diagnosis=diagnosed.diagnosis,
            confirmed_by="histopathology" if case.histology else "reader",
            age=context.age,
            sex=context.sex,
            site=region_of(context.site),
        )


def _pattern_rows(diagnosed: DiagnosedCase, images: Sequence[_ImageRow]) -> list[list[object]]:
    """Gives each dermoscopic image the reader's answers, which are about the case as a whole.

    With several images, a pattern that is present may be in only one, so only "absent" is kept.
    """
    image_ids = [row.image_id for row in images if row.modality is Modality.DERMOSCOPIC]
    answers = {
        pattern: present
        for pattern, present in diagnosed.patterns.items()
        if not present or len(image_ids) == 1
    }
    grades = [_GRADES[answers.get(pattern)] for pattern in Pattern]
    return [[image_id, "readers", *grades] for image_id in image_ids if answers]


def _split_of(group_id: str) -> str:
    """After its first letter a group's id is a keyed hash, so this is random but repeatable."""
    return _SPLITS[int(group_id[1:], 16) % len(_SPLITS)]


def _pseudonym(key: str, text: str) -> str:
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()[:16]


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
