"""Getting an attachment's bytes into the store. They are decoded later, by a worker."""

import stat
from dataclasses import replace
from os import PathLike
from pathlib import Path

from triage.errors import UnreadableImageError
from triage.images.limits import MAX_BYTES, check_bytes
from worker.cases import CaseImage
from worker.intake.fields import MAX_FIELD, storable
from worker.intake.referrals import Attachment, Source
from worker.intake.values import read_modality
from worker.storage.images import ImageStore

NOT_FOUND = "the file was not found"
_MAX_NAME = 300


def read_attachment(attachment: Attachment) -> bytes:
    """Raises UnreadableImageError if the file cannot be had."""
    return _read(attachment.source)


def store_attachment(attachment: Attachment, data: bytes, files: ImageStore) -> CaseImage:
    """A failing store raises."""
    path = _path_of(attachment)
    digest = files.put_image(data)
    mask = None
    if attachment.mask is not None:
        try:
            mask = files.put_image(_read(attachment.mask))
        except UnreadableImageError:
            # The image is assessed all the same, and the explanation says that the mask was not.
            mask = files.put_image(b"")
    return replace(_image(attachment, path.name if path else digest[:12]), digest=digest, mask=mask)


def unread_image(attachment: Attachment, problem: str) -> CaseImage:
    path = _path_of(attachment)
    # With no bytes to know it by, only its whole path tells it from another IMG_0001.jpg.
    return replace(_image(attachment, str(path.absolute()) if path else "upload"), problem=problem)


def name_of(attachment: Attachment) -> str:
    """For one that is not stored."""
    path = _path_of(attachment)
    return storable_name(attachment.name or (path.name if path else "an upload"))


def storable_name(name: str) -> str:
    return storable(name)[-_MAX_NAME:]


def _path_of(attachment: Attachment) -> Path | None:
    return Path(attachment.source) if isinstance(attachment.source, str | PathLike) else None


def _image(attachment: Attachment, default_name: str) -> CaseImage:
    return CaseImage(
        name=storable_name(attachment.name or default_name),
        modality=read_modality(attachment.modality),
        site=storable(attachment.site)[:MAX_FIELD] if attachment.site else None,
    )


def _read(source: Source) -> bytes:
    if isinstance(source, str | PathLike):
        return _read_file(Path(source))
    if not isinstance(source, bytes):
        # From the start, so that a submission can be repeated with the same file.
        if source.seekable():
            source.seek(0)
        source = source.read(MAX_BYTES + 1)
    check_bytes(len(source))
    return source


def _read_file(path: Path) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableImageError("it is not a file")
        check_bytes(status.st_size)
        return path.read_bytes()
    except (FileNotFoundError, ValueError):
        raise UnreadableImageError(NOT_FOUND) from None
    except OSError as error:
        raise UnreadableImageError(f"the file could not be read ({error.strerror})") from None
