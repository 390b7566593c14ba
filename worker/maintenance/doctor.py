"""Checking each thing that the service depends on, as this machine sees it."""

import io
import socket
import tempfile
import uuid
from collections.abc import Callable, Collection, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from redis import Redis, RedisError

from triage.bundle import Bundle, read_bundle
from triage.errors import TriageError
from worker.db import cases, models, workers
from worker.db.database import Database, now
from worker.errors import StorageError
from worker.queue.model_cache import load
from worker.service import Service
from worker.settings import Settings
from worker.storage.bundles import check_stored, get_bundle


class Check(NamedTuple):
    name: str
    passed: bool
    message: str


def examine(settings: Settings, only: Collection[str] = ()) -> Iterator[Check]:
    """A check that fails does not stop the others."""
    service = cache(lambda: Service(settings))
    with tempfile.TemporaryDirectory() as folder:

        @cache
        def bundle() -> Bundle:
            own = read_bundle(settings.model)
            active = service().database.read(models.active_version)
            return get_bundle(service().store, active, Path(folder)) if active else own

        usual_checks: dict[str, Callable[[], str]] = {
            "database": lambda: _database(settings),
            "schema": lambda: f"{service().database.name} is up to date",
            "broker": lambda: _broker(settings),
            "storage": lambda: _storage(service()),
            "model": lambda: _models(service(), bundle()),
            "device": lambda: _device(bundle(), settings.device),
            "workers": lambda: _workers(service()),
        }
        all_checks = usual_checks | {
            "this-worker": lambda: _this_worker(service()),
            "images": lambda: _images(service()),
        }
        for name in only or usual_checks:
            try:
                yield Check(name, True, all_checks[name]())
            except (TriageError, RedisError) as error:
                yield Check(name, False, str(error))


def _database(settings: Settings) -> str:
    database = Database(settings.database)
    database.read(now)
    database.close()
    return database.name


def _broker(settings: Settings) -> str:
    if settings.broker_url is None:
        return "none is set, so workers poll the database"
    with Redis.from_url(settings.broker_url, socket_timeout=3, socket_connect_timeout=3) as broker:
        broker.ping()
    return "answers"


def _storage(service: Service) -> str:
    store = service.store
    store.check()
    digest = store.put_image(uuid.uuid4().bytes)
    store.get_image(digest)
    store.delete_image(digest)
    return f"{store.location} can be written, read and erased"


def _models(service: Service, active: Bundle) -> str:
    serving = service.database.read(models.serving)
    shadows = [version for version in serving if version != active.version]
    for version in shadows:
        check_stored(service.store, version)
    return f"whole: {', '.join([active.version, *shadows])}"


def _images(service: Service) -> str:
    """Reads every stored image, as one should after a restore."""
    service.store.check()
    count = 0
    lost = set()
    with service.database.reading() as connection:
        for case_id, digest in cases.stored_files(connection):
            count += 1
            try:
                service.store.get_image(digest)
            except StorageError:
                lost.add(case_id)
    if lost:
        raise StorageError(f"restore, or send again, the images of: {', '.join(sorted(lost))}")
    return f"all {count:,} are whole"


def _device(bundle: Bundle, device: str) -> str:
    from triage.images.drawings import draw_lesion
    from triage.modality import Modality

    assessor = load(bundle, device)
    file = io.BytesIO()
    draw_lesion("mole").save(file, "PNG")
    image = assessor.prepare(file.getvalue(), Modality.DERMOSCOPIC)
    assessor.assess([[image]])
    return f"{assessor.run} ran the model"


def _workers(service: Service) -> str:
    alive = service.database.read(workers.live_workers)
    unserved = service.database.read(workers.unserved_jobs)
    if alive and unserved:
        raise TriageError(f"{unserved} jobs wait for a model that no live worker can run")
    if not alive and (service.settings.broker_url or unserved):
        raise TriageError("none has reported in the last minute; start `bcc-triage worker`")
    return f"processes heard from in the last minute: {len(alive)}"


def _this_worker(service: Service) -> str:
    alive = service.database.read(workers.live_workers)
    if not any(name.startswith(f"{socket.gethostname()}:") for name in alive):
        raise TriageError("no worker on this machine has reported in the last minute")
    return "alive"
