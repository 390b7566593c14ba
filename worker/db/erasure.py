"""Deleting cases, and then the stored files that no other case needs."""

import hashlib
from collections.abc import Callable, Collection
from datetime import datetime

from sqlalchemy import Connection, delete, select, update

from worker.db import audit as trail
from worker.db.cases import lock_cases
from worker.db.database import Lock, insert_or_ignore, lock
from worker.db.tables import audit, cases, images, loose_images

_AT_ONCE = 100


def erase_cases(connection: Connection, case_ids: Collection[str], actor: str) -> list[str]:
    """Returns those that existed. Their files are only marked, so a crash cannot strand them."""
    known = lock_cases(connection, case_ids)
    mark_loose(connection, {f for c in known.values() for image in c.images for f in image.files})
    connection.execute(delete(cases).where(cases.c.case_id.in_(known)))
    for case_id in known:
        trail.record(connection, actor, "erased", case_id)
        # A case id is often a hospital number.
        stand_in = f"erased-{hashlib.sha256(case_id.encode()).hexdigest()[:12]}"
        connection.execute(update(audit).where(audit.c.case_id == case_id).values(case_id=stand_in))
    return list(known)


def erase_closed_before(connection: Connection, moment: datetime, actor: str) -> int:
    """One page of them. A case that waits for a second look is kept."""
    expired = (cases.c.closed_at < moment) & cases.c.second_look.is_(None)
    query = select(cases.c.case_id).where(expired).limit(_AT_ONCE).with_for_update(skip_locked=True)
    return len(erase_cases(connection, connection.scalars(query).all(), actor))


def mark_loose(connection: Connection, digests: Collection[str]) -> None:
    if digests:
        rows = [{"digest": digest} for digest in sorted(digests)]
        connection.execute(insert_or_ignore(connection, loose_images), rows)


def delete_loose(connection: Connection, delete_image: Callable[[str], None]) -> int:
    """One page of them, under the lock that intake shares while it commits a case."""
    lock(connection, Lock.IMAGES)
    loose = set(connection.scalars(select(loose_images.c.digest).limit(_AT_ONCE)))
    needed = [
        select(column).where(column.in_(loose)) for column in (images.c.digest, images.c.mask)
    ]
    for digest in loose.difference(*map(connection.scalars, needed)):
        delete_image(digest)
    connection.execute(delete(loose_images).where(loose_images.c.digest.in_(loose)))
    return len(loose)


def empty_the_log(connection: Connection) -> None:
    """Outside a transaction. SQLite's would keep deleted rows until they were overwritten."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
