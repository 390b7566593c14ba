"""The models that a worker has loaded. The database says which ones they should be."""

import logging
import tempfile
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from triage.bundle import Bundle, read_bundle
from triage.errors import DeviceError, TriageError, cause_of
from worker.db import models
from worker.service import Service
from worker.storage.bundles import get_bundle, put_bundle

if TYPE_CHECKING:
    from triage.assessor import Assessor

_log = logging.getLogger(__name__)


class ModelCache:
    """The constructor checks this machine's own bundle. A network is loaded on first use."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self.own = read_bundle(service.settings.model)
        self._loaded: dict[str, Assessor] = {}
        self._loading = threading.Lock()

    def warn_unless_active(self) -> None:
        """Warns if this machine's own model is not the one that assesses cases."""
        database = self._service.database
        active = database.read(models.active_version)
        if active in (None, self.own.version):
            return
        own_is_shipped = self._service.settings.model is None
        known_versions = {model["version"] for model in database.read(models.all_models)}
        if own_is_shipped and self.own.version in known_versions:
            return  # somebody has chosen another model over it
        cause = f"model {active} is; to use {self.own.version}, run `bcc-triage promote`"
        _log.warning("own_model_is_not_active", extra={"cause": cause})

    def serving(self) -> dict[str, models.Role]:
        """The active model, then the shadows. If none is active, this machine's own becomes so."""
        roles = self._service.database.read(models.serving)
        if models.Role.ACTIVE not in roles.values():
            self._activate_own_model()
            roles = self._service.database.read(models.serving)
        for version in self._loaded.keys() - roles.keys():
            self.unload(version)
        return roles

    def assessor(self, version: str) -> "Assessor":
        with self._loading:
            assessor = self._loaded.get(version) or self._load(version)
            self._loaded[version] = assessor
            return assessor

    def unload(self, version: str) -> None:
        self._loaded.pop(version, None)

    def _load(self, version: str) -> "Assessor":
        device = self._service.settings.device
        if version == self.own.version:
            return load(self.own, device)
        with tempfile.TemporaryDirectory() as folder:
            bundle = get_bundle(self._service.store, version, Path(folder))
            return load(bundle, device)

    def _activate_own_model(self) -> None:
        # It is loaded first, so that a bundle which cannot run never becomes the active one.
        self.assessor(self.own.version)
        put_bundle(self._service.store, self.own)
        palette = self.own.description.palette
        activate = partial(models.activate_if_first, version=self.own.version, palette=palette)
        self._service.database.write(activate)


def load(bundle: Bundle, device: str) -> "Assessor":
    from triage.assessor import Assessor

    try:
        assessor = Assessor(bundle, device)
    except TriageError:
        raise
    # Such as a GPU with no room for it. No case is involved yet, so the text is safe to log.
    except Exception as error:
        raise DeviceError(
            f"model {bundle.version} could not be loaded: {cause_of(error)}"
        ) from error
    _log.info("model_loaded", extra={"model": bundle.version, "device": str(assessor.run)})
    return assessor
