"""One batch: claim jobs, assess them together, commit those that are still ours."""

import logging
import time
import traceback
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial

from triage.assessor import Assessor, PreparedImage
from worker.cases import Assessment, CaseImage
from worker.client import Client
from worker.errors import DatabaseError, StorageError
from worker.leases import renewing
from worker.results import record_assessments, record_delay, record_failure
from worker.store import jobs

MAX_ATTEMPTS = 4
_AFTER_A_CRASH = timedelta(seconds=1)
_AFTER_A_STORAGE_FAULT = timedelta(seconds=15)

_log = logging.getLogger(__name__)


def assess_batch(
    client: Client, assessor: Assessor, more_waiting: Callable[[], object] = lambda: None
) -> int:
    """Returns the number of jobs claimed. `more_waiting` is called first if the batch is full."""
    settings, database = client.settings, client.database
    lease = timedelta(seconds=settings.lease_seconds)
    claimed = database.write(partial(jobs.claim, most=settings.batch_size, lease=lease))
    if not claimed:
        return 0
    if claimed[0].attempts > MAX_ATTEMPTS:
        _log.error("case_given_up attempts=%d", MAX_ATTEMPTS)
        database.write(partial(record_failure, job=claimed[0], settings=settings))
        return 1

    try:
        with renewing(database, claimed, lease):
            if len(claimed) == settings.batch_size:
                more_waiting()
            _assess(client, assessor, claimed)
    except DatabaseError:
        raise
    except Exception as error:
        # The exception's text could quote a case; its type and place are enough to find it.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        _log.error("batch_failed error=%s at=%s:%s", type(error).__name__, frame[0], frame[1])
        database.write(partial(jobs.put_back, held=claimed, delay=_AFTER_A_CRASH, blame=True))
    except (KeyboardInterrupt, SystemExit):
        database.write(partial(jobs.put_back, held=claimed, delay=timedelta(0), blame=False))
        raise
    return len(claimed)


def _assess(client: Client, assessor: Assessor, claimed: Sequence[jobs.Job]) -> None:
    started = time.perf_counter()
    ready, prepared = [], []
    for job in claimed:
        try:
            prepared.append([_prepare(client, assessor, image) for image in job.images])
            ready.append(job)
        except StorageError as error:
            _log.error("image_store_failed cause=%s", error)
            client.database.write(
                partial(
                    record_delay, job=job, delay=_AFTER_A_STORAGE_FAULT, settings=client.settings
                )
            )
    if not ready:
        return
    results = [
        (job, Assessment(job.revision, assessor.bundle.version, findings))
        for job, findings in zip(ready, assessor.assess(prepared), strict=True)
    ]
    committed = client.database.write(
        partial(record_assessments, results=results, settings=client.settings)
    )
    _log.info(
        "batch_assessed claimed=%d committed=%d seconds=%.2f",
        len(claimed),
        committed,
        time.perf_counter() - started,
    )


def _prepare(client: Client, assessor: Assessor, image: CaseImage) -> PreparedImage:
    if image.digest is None:
        return PreparedImage(image.modality, problem=image.problem)
    return assessor.prepare(client.files.get_image(image.digest), image.modality)
