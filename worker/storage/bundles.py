"""Model bundles, kept beside the images so that any worker can load the active one."""

import tempfile
from pathlib import Path

from triage.bundle import FILES, Bundle, read_bundle
from worker.errors import StorageError
from worker.storage.images import ImageStore


def put_bundle(files: ImageStore, bundle: Bundle) -> None:
    files.check()
    for name in FILES:
        files.backend.write(f"bundles/{bundle.version}/{name}", (bundle.folder / name).read_bytes())


def get_bundle(files: ImageStore, version: str, folder: Path) -> Bundle:
    """Copies it into `folder`, since the store may be a bucket, or a share that can go away."""
    for name in FILES:
        (folder / name).write_bytes(files.backend.read(f"bundles/{version}/{name}"))
    if (bundle := read_bundle(folder)).version != version:
        raise StorageError(f"model {version} has changed since it was stored")
    return bundle


def check_stored(files: ImageStore, version: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        get_bundle(files, version, Path(folder))
