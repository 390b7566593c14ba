"""The image store: images under the hash of their content, in a folder or a bucket."""

import hashlib
import uuid
from collections.abc import Collection
from functools import partial

from worker.errors import StorageError
from worker.store import facts
from worker.store.database import Database
from worker.store.volumes import open_volume

_MARKER = "store-id"


class FileStore:
    def __init__(self, location: str, database: Database) -> None:
        self.location = location
        self.volume = open_volume(location)
        self._database = database
        self._id: str | None = None

    def check(self) -> None:
        """Raises unless this is the database's own store. The first use makes it so.

        An unmounted share is an empty folder, and what is written there vanishes with the remount.
        """
        self._id = self._id or self._database.read(partial(facts.get, name=_MARKER))
        if self._id is None:
            self.volume.prepare()
            # Named by the id, so that two first users cannot overwrite each other's.
            self.volume.write(f"{_MARKER}/{(new := uuid.uuid4().hex)}", b"Do not remove.\n")
            self._id = self._database.write(partial(facts.settle, name=_MARKER, value=new))
        if self.volume.missing([f"{_MARKER}/{self._id}"]):
            raise StorageError(
                f"{self.location} is not this database's image store: it has no "
                f"{_MARKER}/{self._id}. Is it mounted, and is TRIAGE_IMAGE_STORE right?"
            )

    def put_image(self, data: bytes) -> str:
        """Returns the digest once the bytes would survive a power cut."""
        digest = hashlib.sha256(data).hexdigest()
        self.volume.write(_name(digest), data)
        return digest

    def get_image(self, digest: str) -> bytes:
        data = self.volume.read(_name(digest))
        if hashlib.sha256(data).hexdigest() != digest:
            raise StorageError(f"{self.location}/{_name(digest)} has changed since it was stored")
        return data

    def has_images(self, digests: Collection[str]) -> bool:
        return not self.volume.missing([_name(digest) for digest in digests])

    def delete_image(self, digest: str) -> None:
        self.volume.delete(_name(digest))


def _name(digest: str) -> str:
    return f"images/{digest[:2]}/{digest}"
