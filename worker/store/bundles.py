"""Model bundles, kept beside the images so that any worker can load the active one."""

from triage.bundle import DESCRIPTION, WEIGHTS, Bundle, read_bundle
from worker.errors import StorageError
from worker.store.files import FileStore


def put_bundle(files: FileStore, bundle: Bundle) -> None:
    for name in (WEIGHTS, DESCRIPTION):
        data = (bundle.folder / name).read_bytes()
        files.put(files.folder / "bundles" / bundle.version / name, data)


def get_bundle(files: FileStore, version: str) -> Bundle:
    bundle = read_bundle(files.folder / "bundles" / version)
    if bundle.version != version:
        raise StorageError(f"{bundle.folder} has changed since it was stored")
    return bundle
