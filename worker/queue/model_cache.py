"""Having the database's models loaded, whichever one this package shipped with."""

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
    """Making one checks this machine's own bundle. A network is loaded on first use."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self.own = read_bundle(service.settings.model)
        self._loaded: dict[str, Assessor] = {}
        self._loading = threading.Lock()

    def warn_unless_active(self) -> None:
        """Not if it is the shipped model, and somebody has already chosen another over it."""
        roles = {m["version"]: m["role"] for m in self._service.database.read(models.all_models)}
        active = next((version for version in roles if roles[version] == models.Role.ACTIVE), None)
        passed_over = self.own.version in roles and not self._service.settings.model
        if active not in (None, self.own.version) and not passed_over:
            cause = f"model {active} is; to use {self.own.version}, run `bcc-triage promote`"
            _log.warning("own_model_is_not_active", extra={"cause": cause})

    def serving(self) -> dict[str, models.Role]:
        """The active model and the shadows. With no active one, this machine's own becomes it."""
        database, own = self._service.database, self.own
        if models.Role.ACTIVE not in (roles := database.read(models.serving)).values():
            # Loaded first, so that a bundle which cannot run never becomes the active one.
            self.assessor(own.version)
            put_bundle(self._service.store, own)
            palette = own.description.palette
            database.write(partial(models.activate_if_first, version=own.version, palette=palette))
            roles = database.read(models.serving)
        for version in self._loaded.keys() - roles.keys():
            self.unload(version)
        return roles

    def assessor(self, version: str) -> "Assessor":
        with self._loading:
            if not (assessor := self._loaded.get(version)):
                with tempfile.TemporaryDirectory() as folder:
                    bundle = self.own
                    if version != bundle.version:
                        bundle = get_bundle(self._service.store, version, Path(folder))
                    assessor = self._loaded[version] = load(bundle, self._service.settings.device)
            return assessor

    def unload(self, version: str) -> None:
        self._loaded.pop(version, None)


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
