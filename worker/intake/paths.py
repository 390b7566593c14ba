"""The paths on a command line as referrals: images, manifests and folders of both."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from triage.errors import NoHeaderError, TableError
from worker.intake.fields import MAX_FIELD
from worker.intake.manifest import read_manifest
from worker.intake.referrals import Attachment, Referral, Remark

_MANIFESTS = {".csv", ".tsv"}
_SPREADSHEETS = {".xlsx", ".xls", ".ods", ".numbers"}
_TEXTS = {".txt", ".md", ".json", ".xml", ".xmp", ".log"}
_IMAGE_ENDINGS = ("_jpg", "_jpeg", "_png", "_webp", "_tif", "_tiff", "_bmp", "_heic", "_dcm")
_CLUTTER = {"thumbs.db", "desktop.ini", "__macosx", "@eadir"}


def read_paths(paths: Iterable[Path]) -> Iterator[Referral | Remark]:
    """An image is a case of its own, unless a manifest among these paths names it."""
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
    for path in loose:
        if path not in waiting and _real(path) not in in_manifests:
            yield _case_of_its_own(path)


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
        folders[:] = [f for f in folders if _wanted(f) and _real(Path(parent, f)) not in visited]
        yield from (Path(parent, name) for name in names if _wanted(name))


def _wanted(name: str) -> bool:
    return not name.startswith(".") and name.lower() not in _CLUTTER


def _real(path: str | Path) -> str:
    return os.path.realpath(os.fsdecode(path).replace("\0", ""))


def _case_of_its_own(path: Path) -> Referral:
    printable = "".join(c if c.isprintable() else "_" for c in path.stem.strip())
    # Room is left for the suffix that a repeated name gets.
    case_id = printable[: MAX_FIELD - 20] or "unnamed"
    return Referral(case_id, [Attachment(path)], origin=str(path), named_after_file=True)
