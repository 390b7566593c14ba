"""Getting an attachment's bytes into the store. They are decoded later, by a worker."""

import stat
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


def store_attachment(attachment: Attachment, files: ImageStore) -> CaseImage:
    """A file that cannot be had is a problem on the image. A failing store raises."""
    path = Path(attachment.source) if isinstance(attachment.source, str | PathLike) else None
    digest = problem = mask = None
    try:
        digest = files.put_image(_read(attachment.source))
        name = path.name if path else digest[:12]
    except UnreadableImageError as error:
        problem = str(error)
        # With no bytes to know it by, only its whole path tells it from another IMG_0001.jpg.
        name = str(path.absolute()) if path else "upload"
    if digest and attachment.mask is not None:
        try:
            mask = files.put_image(_read(attachment.mask))
        except UnreadableImageError:
            # The image is assessed all the same, and the explanation says that the mask was not.
            mask = files.put_image(b"")
    return CaseImage(
        name=_storable_name(attachment.name or name),
        modality=read_modality(attachment.modality),
        digest=digest,
        problem=problem,
        mask=mask,
        site=storable(attachment.site)[:MAX_FIELD] if attachment.site else None,
    )


def name_of(attachment: Attachment) -> str:
    """For one that is not stored."""
    source = attachment.source
    file_name = Path(source).name if isinstance(source, str | PathLike) else "an upload"
    return _storable_name(attachment.name or file_name)


def _storable_name(name: str) -> str:
    return storable(name)[-_MAX_NAME:]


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
