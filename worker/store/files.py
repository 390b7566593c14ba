"""The image store: files written durably, images under the hash of their content."""

import hashlib
import os
import stat
import uuid
from contextlib import suppress
from pathlib import Path

from worker.errors import StorageError


class FileStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def put_image(self, data: bytes) -> str:
        """Returns the digest once the bytes would survive a power cut."""
        digest = hashlib.sha256(data).hexdigest()
        self.put(self._image_path(digest), data)
        return digest

    def get_image(self, digest: str) -> bytes:
        try:
            data = self._image_path(digest).read_bytes()
        except OSError as error:
            raise StorageError(f"cannot read {error.filename}: {error.strerror}") from error
        if hashlib.sha256(data).hexdigest() != digest:
            raise StorageError(f"{self._image_path(digest)} has changed since it was stored")
        return data

    def _image_path(self, digest: str) -> Path:
        return self.folder / "images" / digest[:2] / digest

    def put(self, path: Path, data: bytes) -> None:
        """Whole or not at all. `path` is under the store's folder."""
        unfinished = path.with_name(f"{uuid.uuid4().hex}.part")
        try:
            # Comparing, and not merely finding the file, lets a resubmission repair a damaged copy.
            if path.exists() and path.read_bytes() == data:
                return
            _make_folder(path.parent)
            with unfinished.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
            _sync(path.parent)
        except OSError as error:
            with suppress(OSError):
                unfinished.unlink()
            raise StorageError(f"cannot write to {self.folder}: {error.strerror}") from error


def _make_folder(folder: Path) -> None:
    """Closed to other users, unless the folder above is shared with a group (setgid)."""
    if not folder.is_dir():
        _make_folder(folder.parent)
        shared = folder.parent.stat().st_mode & stat.S_ISGID
        folder.mkdir(mode=0o770 if shared else 0o700, exist_ok=True)
        _sync(folder.parent)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
