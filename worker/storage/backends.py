"""Where the image store keeps its files. Every failure is a StorageError."""

import os
import stat
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from triage.errors import cause_of
from triage.extras import require_extra
from worker.errors import StorageError

_S3_TIMEOUTS = {"connect_timeout": 5, "read_timeout": 20, "retries": {"max_attempts": 1}}


def open_backend(location: str) -> "FolderBackend | S3Backend":
    return S3Backend(location) if "://" in location else FolderBackend(Path(location))


class FolderBackend:
    def __init__(self, root: Path) -> None:
        self.root = root

    def prepare(self) -> None:
        with self._as_storage_error("write to"):
            _make_folder(self.root)

    def write(self, name: str, data: bytes) -> None:
        """Writes atomically, and returns once the file would survive a power cut."""
        path = self.root / name
        unfinished = path.with_name(f"{uuid.uuid4().hex}.part")
        with self._as_storage_error("write to"):
            # Comparing, and not merely finding the file, lets a resubmission repair a damaged copy.
            if path.exists() and path.read_bytes() == data:
                return
            _make_folder(path.parent)
            try:
                with unfinished.open("wb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
                unfinished.replace(path)
            except OSError:
                unfinished.unlink(missing_ok=True)
                raise
            _sync(path.parent)

    def read(self, name: str) -> bytes:
        with self._as_storage_error(f"read {name} in"):
            return (self.root / name).read_bytes()

    def has_all(self, names: Sequence[str]) -> bool:
        return all(os.path.exists(f"{self.root}/{name}") for name in names)

    def delete(self, name: str) -> None:
        path = self.root / name
        with self._as_storage_error("delete from"), suppress(FileNotFoundError):
            path.unlink()
            _sync(path.parent)

    @contextmanager
    def _as_storage_error(self, doing: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StorageError(f"cannot {doing} {self.root}: {error.strerror}") from error


class S3Backend:
    """S3, or a server that speaks it. The endpoint and keys are in the usual AWS_ variables."""

    def __init__(self, url: str) -> None:
        require_extra("s3", "an image store on S3")
        import fsspec  # with its S3 client, half a second that a folder can do without

        self.url = url
        options = {"use_listings_cache": False, "config_kwargs": _S3_TIMEOUTS}
        self._filesystem, self._root = fsspec.url_to_fs(url, **options)
        self._filesystem.retries = 2

    def prepare(self) -> None:
        """The bucket is its owner's to make, with their rules for access and encryption."""

    def write(self, name: str, data: bytes) -> None:
        with self._as_storage_error("write to"):
            self._filesystem.pipe_file(f"{self._root}/{name}", data)

    def read(self, name: str) -> bytes:
        with self._as_storage_error(f"read {name} in"):
            return bytes(self._filesystem.cat_file(f"{self._root}/{name}"))

    def has_all(self, names: Sequence[str]) -> bool:
        with self._as_storage_error("read"), ThreadPoolExecutor(8) as pool:
            try:
                list(pool.map(self._filesystem.info, [f"{self._root}/{name}" for name in names]))
            except FileNotFoundError:
                return False
        return True

    def delete(self, name: str) -> None:
        with self._as_storage_error("delete from"), suppress(FileNotFoundError):
            self._filesystem.rm_file(f"{self._root}/{name}")

    @contextmanager
    def _as_storage_error(self, doing: str) -> Iterator[None]:
        try:
            yield
        # s3fs turns some of botocore's and aiohttp's errors into OSError, and passes the rest on.
        except Exception as error:
            raise StorageError(f"cannot {doing} {self.url}: {cause_of(error)}") from error


def _make_folder(folder: Path) -> None:
    """It is closed to other users, unless its parent is shared with a group (setgid)."""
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
