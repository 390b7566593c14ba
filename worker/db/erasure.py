"""Deleting cases, and then the stored files that no other case needs.

A file is *loose* when a case has let go of it. Loose files are marked in the same transaction,
and deleted from the store afterwards, so a crash cannot leave a file that nothing knows about.
"""

import hashlib
from collections.abc import Callable, Collection
from datetime import datetime

from sqlalchemy import Connection, delete, select, update

from worker.db import audit as trail
from worker.db.cases import lock_cases
from worker.db.database import Lock, insert_or_ignore, lock
from worker.db.tables import audit, cases, images, loose_images

_PAGE_SIZE = 100


def erase_cases(connection: Connection, case_ids: Collection[str], actor: str) -> list[str]:
    """Deletes the cases and marks their files as loose. Returns the ids of those that existed."""
    known = lock_cases(connection, case_ids)
    their_images = [image for case in known.values() for image in case.images]
    mark_loose(connection, {digest for image in their_images for digest in image.files})
    connection.execute(delete(cases).where(cases.c.case_id.in_(known)))
    for case_id in known:
        trail.record(connection, actor, "erased", case_id)
        # A case id is often a hospital number, so the audit trail must not keep it.
        pseudonym = f"erased-{hashlib.sha256(case_id.encode()).hexdigest()[:12]}"
        its_rows = update(audit).where(audit.c.case_id == case_id)
        connection.execute(its_rows.values(case_id=pseudonym))
    return list(known)


def erase_closed_before(connection: Connection, moment: datetime, actor: str) -> int:
    """Erases one page of such cases, and returns how many. One that needs a second look is kept."""
    expired = connection.scalars(
        select(cases.c.case_id)
        .where(cases.c.closed_at < moment, cases.c.second_look.is_(None))
        .limit(_PAGE_SIZE)
        .with_for_update(skip_locked=True)
    ).all()
    return len(erase_cases(connection, expired, actor))


def mark_loose(connection: Connection, digests: Collection[str]) -> None:
    if digests:
        rows = [{"digest": digest} for digest in sorted(digests)]
        connection.execute(insert_or_ignore(connection, loose_images), rows)


def delete_loose(connection: Connection, delete_image: Callable[[str], None]) -> int:
    """Deletes those of one page of loose files that no case needs. Returns the page's length."""
    # Intake shares this lock while it commits, so no case can take up a file as it is deleted.
    lock(connection, Lock.IMAGES)
    loose = set(connection.scalars(select(loose_images.c.digest).limit(_PAGE_SIZE)))
    still_needed: set[str] = set()
    for column in (images.c.digest, images.c.mask):
        still_needed.update(connection.scalars(select(column).where(column.in_(loose))))
    for digest in loose - still_needed:
        delete_image(digest)
    connection.execute(delete(loose_images).where(loose_images.c.digest.in_(loose)))
    return len(loose)


def empty_the_log(connection: Connection) -> None:
    """Truncates SQLite's write-ahead log, which would otherwise keep copies of deleted rows.

    It must be called outside a transaction.
    """
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").all()
