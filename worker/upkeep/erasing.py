"""Erasing cases with their images: on request, and when the retention period ends."""

from collections.abc import Collection
from datetime import timedelta
from functools import partial

from worker.client import Client
from worker.store import erasure
from worker.store.database import now


def erase(client: Client, case_ids: Collection[str], actor: str) -> list[str]:
    """Returns those that existed. If it is cut short, the next erasure deletes the files left."""
    client.files.check()
    erased = client.database.write(partial(erasure.erase_cases, case_ids=case_ids, actor=actor))
    _delete_files(client)
    return erased


def erase_expired(client: Client, actor: str) -> int:
    """Cases closed for longer than the retention period, if one is set. Never an open one."""
    client.files.check()
    total = 0
    if days := client.settings.retention_days:
        moment = client.database.read(now) - timedelta(days)
        page = partial(erasure.erase_closed_before, moment=moment, actor=actor)
        while erased := client.database.write(page):
            total += erased
    _delete_files(client)
    return total


def _delete_files(client: Client) -> None:
    while client.database.write(partial(erasure.delete_loose, files=client.files)):
        pass
    client.database.read(erasure.empty_the_log)
