"""The image store: images under the hash of their content, in a folder or a bucket."""

import hashlib
import uuid
from collections.abc import Collection
from functools import partial

from worker.db import key_values
from worker.db.database import Database
from worker.errors import LostFileError, StorageError
from worker.storage.backends import open_backend

_MARKER = "store-id"


class ImageStore:
    def __init__(self, location: str, database: Database) -> None:
        self.location = location
        self.backend = open_backend(location)
        self._database = database
        self._id: str | None = None

    def check(self) -> None:
        """Raises unless this is the database's own store. The first use makes it so.

        An unmounted share is an empty folder, and what is written there vanishes with the remount.
        """
        self._id = self._id or self._database.read(partial(key_values.get, name=_MARKER))
        if self._id is None:
            self.backend.prepare()
            new_id = uuid.uuid4().hex
            # The marker is named by its id, so that two first users cannot overwrite each other's.
            self.backend.write(f"{_MARKER}/{new_id}", b"Do not remove.\n")
            self._id = self._database.write(
                partial(key_values.get_or_set, name=_MARKER, value=new_id)
            )
        if not self.backend.has_all([f"{_MARKER}/{self._id}"]):
            raise StorageError(
                f"{self.location} is not this database's image store: it has no "
                f"{_MARKER}/{self._id}. Is it mounted, and is TRIAGE_IMAGE_STORE right?"
            )

    def put_image(self, data: bytes) -> str:
        """Returns the digest once the bytes would survive a power cut."""
        digest = hashlib.sha256(data).hexdigest()
        self.backend.write(_name(digest), data)
        return digest

    def get_image(self, digest: str) -> bytes:
        try:
            data = self.backend.read(_name(digest))
        except StorageError as error:
            if isinstance(error.__cause__, FileNotFoundError):
                raise LostFileError(str(error)) from error
            raise
        if hashlib.sha256(data).hexdigest() != digest:
            raise LostFileError(f"{self.location}/{_name(digest)} has changed since it was stored")
        return data

    def has_images(self, digests: Collection[str]) -> bool:
        return self.backend.has_all([_name(digest) for digest in digests])

    def delete_image(self, digest: str) -> None:
        self.backend.delete(_name(digest))


def _name(digest: str) -> str:
    return f"images/{digest[:2]}/{digest}"
