"""What one process needs to run the service: its settings, database, image store and broker."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

from worker.clinical_settings import adopt_environment
from worker.db.schema import open_database
from worker.settings import Settings, load_settings
from worker.storage.images import ImageStore

if TYPE_CHECKING:
    from worker.broker import Broker


class Service:
    """Threads may share one. Each process needs its own: connections cannot cross a fork."""

    def __init__(self, settings: Settings | None = None, *, adopt: bool = True) -> None:
        """Without `adopt`, clinical settings in the environment are not offered to the database."""
        self.settings = settings or load_settings()
        self.database = open_database(self.settings.database)
        self.store = ImageStore(self.settings.store_location, self.database)
        if adopt:
            adopt_environment(self.database, self.settings.clinical)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def wake_worker(self) -> bool:
        """Returns False if there is no broker, or if it did not answer."""
        return self._broker is not None and self._broker.wake_worker()

    @cached_property
    def _broker(self) -> "Broker | None":
        if self.settings.broker_url is None:
            return None
        from worker.broker import Broker  # Celery is slow to import, and reading needs none

        return Broker(self.settings.broker_url)
