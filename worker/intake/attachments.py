"""Getting an attachment's bytes into the store. They are decoded later, by a worker."""

import stat
from pathlib import Path

from triage.errors import UnreadableImageError
from triage.images.limits import MAX_BYTES
from worker.cases import CaseImage
from worker.intake.fields import read_modality, storable
from worker.intake.referrals import Attachment
from worker.store.files import FileStore

_MAX_NAME = 300


def store_attachment(attachment: Attachment, files: FileStore) -> CaseImage:
    """A file that cannot be had is a problem on the image. A failing store raises."""
    source = attachment.source if isinstance(attachment.source, bytes) else Path(attachment.source)
    modality = read_modality(attachment.modality)
    try:
        digest, problem = files.put_image(_read(source)), None
        name = source.name if isinstance(source, Path) else digest[:12]
    except UnreadableImageError as error:
        digest, problem = None, str(error)
        # With no bytes to know it by, only its whole path tells it from another IMG_0001.jpg.
        name = str(source.absolute()) if isinstance(source, Path) else "upload"
    return CaseImage(storable(attachment.name or name)[-_MAX_NAME:], modality, digest, problem)


def _read(source: Path | bytes) -> bytes:
    if isinstance(source, bytes):
        _check_size(len(source))
        return source
    try:
        status = source.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableImageError("it is not a file")
        _check_size(status.st_size)
        return source.read_bytes()
    except (FileNotFoundError, ValueError):
        raise UnreadableImageError("the file was not found") from None
    except OSError as error:
        raise UnreadableImageError(f"the file could not be read ({error.strerror})") from None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise UnreadableImageError(f"it has {size:,} bytes, over the limit of {MAX_BYTES:,}")
