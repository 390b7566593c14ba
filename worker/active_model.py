"""Having the database's active model loaded, whichever one this package shipped with."""

import logging
from functools import partial
from typing import TYPE_CHECKING

from triage.bundle import Bundle, read_bundle
from worker.client import Client
from worker.store import models
from worker.store.bundles import get_bundle, put_bundle

if TYPE_CHECKING:
    from triage.assessor import Assessor

_log = logging.getLogger(__name__)


class ActiveModel:
    """Making one checks this machine's own bundle; torch is imported on first use."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._own = read_bundle(client.settings.model)
        self._loaded: Assessor | None = None
        with client.database.reading() as connection:
            active = models.active_version(connection)
        if active not in (None, self._own.version):
            _log.warning(
                "model %s stays active; to use %s instead, run `bcc-triage promote`",
                active,
                self._own.version,
            )

    def assessor(self) -> "Assessor":
        """Follows a promotion. With no active model yet, this machine's own becomes it."""
        with self._client.database.reading() as connection:
            version = models.active_version(connection)
        if version is None:
            self._adopt_own()
            first = partial(models.activate_if_first, version=self._own.version)
            version = self._client.database.write(first)
        if self._loaded is not None and self._loaded.bundle.version == version:
            return self._loaded
        if version == self._own.version:
            return self._adopt_own()
        return self._load(get_bundle(self._client.files, version))

    def _adopt_own(self) -> "Assessor":
        # Loaded first, so that a bundle which cannot run never becomes the active one.
        assessor = self._load(self._own)
        put_bundle(self._client.files, self._own)
        return assessor

    def _load(self, bundle: Bundle) -> "Assessor":
        self._loaded = None
        self._loaded = _load(bundle, self._client.settings.device)
        return self._loaded


def promote(client: Client, bundle: Bundle) -> None:
    """Every worker changes to `bundle` at its next batch. Assessments already made stay."""
    _load(bundle, "cpu")
    put_bundle(client.files, bundle)
    client.database.write(partial(models.activate, version=bundle.version))


def _load(bundle: Bundle, device: str) -> "Assessor":
    from triage.assessor import Assessor

    assessor = Assessor(bundle, device)
    _log.info("model_loaded version=%s device=%s", bundle.version, assessor.device)
    return assessor
