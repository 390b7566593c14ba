"""Checking each thing that the service depends on, as this machine sees it."""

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
from worker.assessing.loaded_models import load
from worker.client import Client
from worker.errors import StorageError
from worker.settings import Settings
from worker.store import cases, models, workers
from worker.store.bundles import check_stored, get_bundle
from worker.store.database import Database, now


class Check(NamedTuple):
    name: str
    passed: bool
    says: str


def examine(settings: Settings, only: Collection[str] = ()) -> Iterator[Check]:
    """A check that fails does not stop the others."""
    client = cache(lambda: Client(**dict(settings)))
    with tempfile.TemporaryDirectory() as folder:

        @cache
        def bundle() -> Bundle:
            own = read_bundle(settings.model)
            active = client().database.read(models.active_version)
            return get_bundle(client().files, active, Path(folder)) if active else own

        checks: dict[str, Callable[[], str]] = {
            "database": lambda: _database(settings),
            "schema": lambda: f"{client().database.name} is up to date",
            "broker": lambda: _broker(settings),
            "storage": lambda: _storage(client()),
            "model": lambda: _models(client(), bundle()),
            "device": lambda: _device(bundle(), settings.device),
            "workers": lambda: _workers(client()),
        }
        asked_for = checks | {
            "this-worker": lambda: _this_worker(client()),
            "images": lambda: _images(client()),
        }
        for name in only or checks:
            try:
                yield Check(name, True, asked_for[name]())
            except (TriageError, RedisError) as error:
                yield Check(name, False, str(error))


def _database(settings: Settings) -> str:
    (database := Database(settings.database)).read(now)
    database.close()
    return database.name


def _broker(settings: Settings) -> str:
    if settings.broker_url is None:
        return "none is set, so workers poll the database"
    with Redis.from_url(settings.broker_url, socket_timeout=3, socket_connect_timeout=3) as broker:
        broker.ping()
    return "answers"


def _storage(client: Client) -> str:
    files = client.files
    files.check()
    files.get_image(digest := files.put_image(uuid.uuid4().bytes))
    files.delete_image(digest)
    return f"{files.location} can be written, read and erased"


def _models(client: Client, active: Bundle) -> str:
    shadows = [v for v in client.database.read(models.serving) if v != active.version]
    for version in shadows:
        check_stored(client.files, version)
    return f"whole: {', '.join([active.version, *shadows])}"


def _images(client: Client) -> str:
    """Reads every stored image, as one should after a restore."""
    client.files.check()
    count, lost = 0, set()
    with client.database.reading() as connection:
        for case_id, digest in cases.stored_files(connection):
            count += 1
            try:
                client.files.get_image(digest)
            except StorageError:
                lost.add(case_id)
    if lost:
        raise StorageError(f"restore, or send again, the images of: {', '.join(sorted(lost))}")
    return f"all {count:,} are whole"


def _device(bundle: Bundle, device: str) -> str:
    from triage.images.drawings import draw_lesion
    from triage.modality import Modality

    assessor = load(bundle, device)
    with tempfile.TemporaryFile() as file:
        draw_lesion("mole").save(file, "PNG")
        file.seek(0)
        assessor.assess([[assessor.prepare(file.read(), Modality.DERMOSCOPIC)]])
    return f"{assessor.run} ran the model"


def _workers(client: Client) -> str:
    alive = client.database.read(workers.live_workers)
    if alive and (unserved := client.database.read(workers.unserved_jobs)):
        raise TriageError(f"{unserved} jobs wait for a model that no live worker can run")
    if not alive and (client.settings.broker_url or client.database.read(workers.unserved_jobs)):
        raise TriageError("none has reported in the last minute; start `bcc-triage worker`")
    return f"processes heard from in the last minute: {len(alive)}"


def _this_worker(client: Client) -> str:
    alive = client.database.read(workers.live_workers)
    if not any(name.startswith(f"{socket.gethostname()}:") for name in alive):
        raise TriageError("no worker on this machine has reported in the last minute")
    return "alive"
