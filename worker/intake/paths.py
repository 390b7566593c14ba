"""The paths on a command line as referrals: images, manifests, and folders or ZIP files."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from triage.errors import NoHeaderError, TableError
from triage.images.formats import SIGNATURE_BYTES, Format, format_of
from triage.images.limits import MAX_DICOM_HEADER_BYTES
from worker.intake.archives import Allowance, ArchiveError, is_clutter, unpack
from worker.intake.attachments import name_of
from worker.intake.dicom_tags import DicomTags, read_tags
from worker.intake.fields import MAX_FIELD
from worker.intake.manifest import read_manifest
from worker.intake.referrals import Attachment, Referral, Remark
from worker.intake.studies import StudyImage, study_referrals

_MANIFESTS = {".csv", ".tsv"}
_SPREADSHEETS = {".xlsx", ".xls", ".ods", ".numbers"}
_TEXTS = {".txt", ".md", ".json", ".xml", ".xmp", ".log", ".aae"}
_IMAGE_ENDINGS = ("_jpg", "_jpeg", "_png", "_webp", "_tif", "_tiff", "_bmp", "_heic", "_dcm")
_VIDEOS = {".mov", ".mp4"}
_DEEPEST_ZIP = 3


def read_paths(paths: Iterable[Path], scratch: Path) -> Iterator[Referral | Remark]:
    """An image is a case of its own, unless a manifest names it or it is part of a DICOM study.

    ZIP files are unpacked under `scratch`, which must last until the referrals are submitted.
    """
    return _read_paths(paths, scratch, None, 0)


def _read_paths(
    paths: Iterable[Path], scratch: Path, allowance: Allowance | None, depth: int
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

    loose, in_manifests, held_back = [], set(), set()
    for path, asked_for in sorted(files.items()):
        suffix = path.suffix.lower()
        if suffix in _MANIFESTS or (asked_for and suffix == ".txt"):
            try:
                for item in read_manifest(path):
                    if isinstance(item, Referral):
                        in_manifests |= {
                            _real(f)
                            for a in item.attachments
                            for f in (a.source, a.mask)
                            if isinstance(f, Path)
                        }
                    yield item
            except TableError as error:
                refused = asked_for or _is_meant_as_a_manifest(error)
                held_back |= {path.parent} if refused else set()
                yield Remark(str(error), refusal=refused)
        elif suffix in _SPREADSHEETS:
            yield Remark(f'{path} was not read; save a manifest as "CSV UTF-8"', refusal=True)
        elif suffix in _TEXTS and not asked_for:
            yield Remark(f"{path} is not an image, and was passed over")
        else:
            loose.append(path)

    # Without their manifest they would lose their urgency, and be listed twice once it is mended.
    waiting = {path for path in loose if not files[path] and held_back.intersection(path.parents)}
    if waiting:
        yield Remark(f"{len(waiting)} files beside that manifest wait for it", refusal=True)
    stills = {path.with_suffix("") for path in files if path.suffix.lower() not in _VIDEOS | _TEXTS}
    study_images = []
    for path in loose:
        if path in waiting or _real(path) in in_manifests:
            continue
        suffix = path.suffix.lower()
        tags = _dicom_tags(path)
        if suffix == ".zip" and not tags:
            yield from _read_zip(path, scratch, allowance or Allowance(), depth + 1)
        elif suffix in _VIDEOS and path.with_suffix("") in stills and not files[path]:
            yield Remark(f"{path} is the video of a Live Photo, and was passed over")
        elif tags and not tags.may_hold_pictures:
            yield Remark(f"{path} is a DICOM file but not an image", refusal=files[path])
        elif tags and tags.study_uid:
            study_images.append(StudyImage(Attachment(path), tags, str(path), _id_from_name(path)))
        else:
            yield Referral(
                _id_from_name(path), [Attachment(path)], origin=str(path), named_after_file=True
            )
    yield from study_referrals(study_images)


def _read_zip(
    path: Path, scratch: Path, allowance: Allowance, depth: int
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

    for item in _read_paths([folder], scratch, allowance, depth):
        if isinstance(item, Remark):
            yield replace(item, message=as_sent(item.message))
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


def _is_meant_as_a_manifest(error: TableError) -> bool:
    """Another table in the folder is none of our business, unless it half fits and names images."""
    if not isinstance(error, NoHeaderError):
        return True
    names_images = any(cell.endswith(_IMAGE_ENDINGS) for cell in error.cells)
    return names_images and bool(error.cells & {"case_id", "image"})


def _walk(folder: Path, unreadable: list[OSError]) -> Iterator[Path]:
    visited = set()
    for parent, folders, names in os.walk(folder, onerror=unreadable.append, followlinks=True):
        visited.add(_real(parent))
        folders[:] = [
            f for f in folders if not is_clutter(f) and _real(Path(parent, f)) not in visited
        ]
        yield from (Path(parent, name) for name in names if not is_clutter(name))


def _real(path: str | Path) -> str:
    return os.path.realpath(os.fsdecode(path).replace("\0", ""))


def _id_from_name(path: Path) -> str:
    printable = "".join(c if c.isprintable() else "_" for c in path.stem.strip())
    # Room is left for the suffix that a repeated name gets.
    return printable[: MAX_FIELD - 20] or "unnamed"
