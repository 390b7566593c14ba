"""Model bundles, kept beside the images so that any worker can load the active one."""

import tempfile
from pathlib import Path

from triage.bundle import FILES, Bundle, read_bundle
from worker.errors import StorageError
from worker.storage.images import ImageStore


def put_bundle(store: ImageStore, bundle: Bundle) -> None:
    store.check()
    for name in FILES:
        store.backend.write(f"bundles/{bundle.version}/{name}", (bundle.folder / name).read_bytes())


def get_bundle(store: ImageStore, version: str, folder: Path) -> Bundle:
    """Copies it into `folder`, since the store may be a bucket, or a share that can go away."""
    for name in FILES:
        (folder / name).write_bytes(store.backend.read(f"bundles/{version}/{name}"))
    bundle = read_bundle(folder)
    if bundle.version != version:
        raise StorageError(f"model {version} has changed since it was stored")
    return bundle


def check_stored(store: ImageStore, version: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        get_bundle(store, version, Path(folder))
