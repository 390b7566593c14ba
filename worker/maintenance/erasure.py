"""Erasing cases with their images: on request, and when the retention period ends."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial

from worker.db import erasure
from worker.db.database import now
from worker.service import Service


def erase(service: Service, case_ids: Collection[str], actor: str) -> list[str]:
    """Returns those that existed. If it is cut short, the next erasure deletes the files left."""
    service.store.check()
    erased = service.database.write(partial(erasure.erase_cases, case_ids=case_ids, actor=actor))
    _delete_files(service)
    return erased


def erase_expired(service: Service, actor: str) -> int:
    """Erases the cases closed for longer than the retention period, if one is set."""
    service.store.check()
    total = 0
    if service.settings.retention_days:
        cutoff = service.database.read(now) - timedelta(days=service.settings.retention_days)
        erase_page = partial(erasure.erase_closed_before, moment=cutoff, actor=actor)
        while erased := service.database.write(erase_page):
            total += erased
    _delete_files(service)
    return total


def _delete_files(service: Service) -> None:
    delete_page = partial(erasure.delete_loose, delete_image=service.store.delete_image)
    while service.database.write(delete_page):
        pass
    service.database.read(erasure.empty_the_log)
