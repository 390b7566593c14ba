"""The paths on a command line as referrals: images, manifests, and folders or ZIP files."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from triage.images.formats import SIGNATURE_BYTES, Format, format_of
from triage.images.limits import MAX_DICOM_HEADER_BYTES
from triage.local_terms import NO_TERMS, LocalTerms
from worker.intake.archives import Allowance, ArchiveError, is_clutter, unpack
from worker.intake.attachments import name_of
from worker.intake.dicom_tags import DicomTags, read_tags
from worker.intake.fields import id_from_name
from worker.intake.folder_tables import FolderTables, is_a_table, real_path
from worker.intake.referrals import Attachment, Referral, Remark
from worker.intake.studies import StudyImage, study_referrals

_TEXTS = {".txt", ".md", ".json", ".xml", ".xmp", ".log", ".aae"}
_VIDEOS = {".mov", ".mp4"}
_DEEPEST_ZIP = 3


def read_paths(
    paths: Iterable[Path], scratch: Path, terms: LocalTerms = NO_TERMS
) -> Iterator[Referral | Remark]:
    """An image is a case of its own, unless a manifest names it or it is part of a DICOM study.

    ZIP files are unpacked under `scratch`, which must last until the referrals are submitted.
    """
    return _read_paths(paths, scratch, terms, None, 0)


def _read_paths(
    paths: Iterable[Path], scratch: Path, terms: LocalTerms, allowance: Allowance | None, depth: int
) -> Iterator[Referral | Remark]:
    """`allowance` and `depth` are those of the ZIP file that the paths came from, if any."""
    files: dict[Path, bool] = {}
    for path in paths:
        if os.path.isdir(path):
            unreadable: list[OSError] = []
            found = list(_walk(path, unreadable))
            files = dict.fromkeys(found, False) | files
            for error in unreadable:
                yield Remark(f"cannot read {error.filename}: {error.strerror}", refusal=True)
            if not found:
                yield Remark(f"{path} holds no files")
        elif os.path.lexists(path):
            files[path] = True
        else:
            yield Remark(f"{path} does not exist", refusal=True)

    tables = FolderTables(terms)
    yield from tables.read({path: files[path] for path in files if is_a_table(path)})
    loose = []
    for path, asked_for in sorted(files.items()):
        suffix = path.suffix.lower()
        if is_a_table(path):
            continue
        if suffix == ".numbers":
            yield Remark(f"{path} was not read; export a manifest as CSV or Excel", refusal=True)
        elif suffix in _TEXTS and not asked_for:
            yield Remark(f"{path} is not an image, and was passed over")
        else:
            loose.append(path)

    # Without their manifest they would lose their urgency, and be listed twice once it is mended.
    held_back = tables.held_back
    waiting = {path for path in loose if not files[path] and held_back.intersection(path.parents)}
    if waiting:
        yield Remark(f"{len(waiting)} files beside that manifest wait for it", refusal=True)
    stills = {path.with_suffix("") for path in files if path.suffix.lower() not in _VIDEOS | _TEXTS}
    study_images = []
    for path in loose:
        if path in waiting or tables.claims(path):
            continue
        suffix = path.suffix.lower()
        tags = _dicom_tags(path)
        if suffix == ".zip" and not tags:
            yield from _read_zip(path, scratch, terms, allowance or Allowance(), depth + 1)
        elif suffix in _VIDEOS and path.with_suffix("") in stills and not files[path]:
            yield Remark(f"{path} is the video of a Live Photo, and was passed over")
        elif tags and not tags.may_hold_pictures:
            yield Remark(f"{path} is a DICOM file but not an image", refusal=files[path])
        elif tags and tags.study_uid:
            study_images.append(StudyImage(Attachment(path), tags, str(path), id_from_name(path)))
        else:
            yield Referral(
                id_from_name(path), [Attachment(path)], origin=str(path), named_after_file=True
            )
    yield from study_referrals(study_images)


def _read_zip(
    path: Path, scratch: Path, terms: LocalTerms, allowance: Allowance, depth: int
) -> Iterator[Referral | Remark]:
    """As its folder would be read. Without all its files a manifest could be lost, so none go."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    try:
        if depth > _DEEPEST_ZIP:
            raise ArchiveError(f"it lies inside {_DEEPEST_ZIP} other ZIP files")
        unpack(path, folder, allowance)
    except ArchiveError as error:
        yield Remark(f"{path}: {error}", refusal=True)
        return

    def as_sent(text: str) -> str:
        return text.replace(str(folder), str(path))

    def named(attachment: Attachment) -> Attachment:
        """A name that is the same each time, which the path under `scratch` is not."""
        return replace(attachment, name=name_of(attachment))

    for item in _read_paths([folder], scratch, terms, allowance, depth):
        if isinstance(item, Remark):
            yield item.reworded(as_sent)
        else:
            attachments = [named(attachment) for attachment in item.attachments]
            yield replace(item, origin=as_sent(item.origin), attachments=attachments)


def _dicom_tags(path: Path) -> DicomTags | None:
    """A file that cannot be read gets its problem when it is stored."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            start = file.read(SIGNATURE_BYTES)
            if format_of(start) is not Format.DICOM:
                return None
            return read_tags(start + file.read(MAX_DICOM_HEADER_BYTES))
    except OSError:
        return None


def _walk(folder: Path, unreadable: list[OSError]) -> Iterator[Path]:
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=unreadable.append, followlinks=True):
        visited.add(real_path(parent))
        folders[:] = [
            f for f in folders if not is_clutter(f) and real_path(Path(parent, f)) not in visited
        ]
        yield from (Path(parent, name) for name in names if not is_clutter(name))
