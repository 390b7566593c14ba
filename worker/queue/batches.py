"""One batch: lease jobs, assess them together, and commit those whose lease still holds."""

import logging
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial

from triage.assessor import Assessor, PreparedImage
from triage.cores import CORES
from triage.errors import DeviceError, UnreadableImageError
from triage.findings import Findings
from triage.images.decoding import first_size
from triage.images.limits import MAX_CASE_PIXELS, MAX_PIXELS, OVER_THE_CASE_LIMIT, over_budget
from triage.images.quality import UNREADABLE_ADVICE, Flaw
from worker.cases import LOST_FILE, CaseImage
from worker.db import jobs
from worker.errors import DatabaseError, LostFileError, StorageError
from worker.queue.leases import renewing
from worker.queue.results import record_assessments, record_delay, record_failure
from worker.service import Service

MAX_ATTEMPTS = 4
_FIRST_BACKOFF = timedelta(seconds=1)
_LONGEST_BACKOFF = timedelta(minutes=1)
_COMMIT_RETRY_SECONDS = (0.5, 1, 2, 4, 8, 15)
# Leasing locks more rows than it takes. A second thread would skip them, and take later jobs first.
_LEASING = threading.Lock()
_OVER_BUDGET = Flaw(OVER_THE_CASE_LIMIT, "Send fewer or smaller pictures.")

_log = logging.getLogger(__name__)


def assess_batch(service: Service, assessor: Assessor, *, alone: bool = True) -> int:
    """Returns the number of jobs leased. `alone` is False if this process may hold others."""
    settings = service.settings
    database = service.database
    version = assessor.bundle.version
    lease = timedelta(seconds=settings.lease_seconds)
    with _LEASING:
        leased = database.write(
            lambda c: jobs.lease_batch(c, version, settings.batch_size, lease, alone=alone)
        )
    if not leased:
        return 0
    if leased[0].attempts > MAX_ATTEMPTS:
        _log.error("case_given_up", extra={"attempts": MAX_ATTEMPTS})
        database.write(partial(record_failure, job=leased[0]))
        return 1

    try:
        with renewing(database, leased, lease):
            started = time.perf_counter()
            results = _assess(service, assessor, leased)
            committed = _commit(service, results)
        seconds = round(time.perf_counter() - started, 3)
        counts = {"leased": len(leased), "committed": committed}
        _log.info("batch_assessed", extra={**counts, "seconds": seconds, "model": version})
    except DatabaseError:
        raise
    except DeviceError:
        _delay(service, leased, "cannot run the model")
        raise
    except Exception:
        _log.exception("batch_failed")
        delay = _backoff(leased[0].attempts - 1)
        database.write(partial(jobs.put_back, held=leased, delay=delay, blame=True))
    # Not SystemExit, which is how Celery ends a batch that hangs. That attempt must count.
    except KeyboardInterrupt:
        database.write(partial(jobs.put_back, held=leased, delay=timedelta(0), blame=False))
        raise
    return len(leased)


def _assess(
    service: Service, assessor: Assessor, leased: Sequence[jobs.Job]
) -> list[tuple[jobs.Job, Findings]]:
    def prepare(job: jobs.Job) -> list[PreparedImage] | None:
        try:
            return _prepare_case(service, assessor, job.case.images)
        except StorageError as error:
            _log.error("image_store_failed", extra={"cause": str(error)})
            return None

    new_jobs = [job for job in leased if not job.known]
    with ThreadPoolExecutor(CORES) as pool:
        prepared = list(pool.map(prepare, new_jobs))

    ready_jobs, ready_images, unreadable_jobs = [], [], []
    for job, images in zip(new_jobs, prepared, strict=True):
        if images is None:
            unreadable_jobs.append(job)
        else:
            ready_jobs.append(job)
            ready_images.append(images)
    if unreadable_jobs:
        cause = "cannot read its images (if they are lost, send them again)"
        _delay(service, unreadable_jobs, cause)

    findings = assessor.assess(ready_images, [job.case.context for job in ready_jobs])
    reused = [(job, job.known) for job in leased if job.known]
    return reused + list(zip(ready_jobs, findings, strict=True))


def _prepare_case(
    service: Service, assessor: Assessor, images: Sequence[CaseImage]
) -> list[PreparedImage]:
    """A lost file is left out if others are whole. If none is, the store may only be away."""
    prepared, lost = [], []
    left_out = _over_budget(service, images)
    for position, image in enumerate(images):
        if position in left_out:
            prepared.append(PreparedImage(image.modality, flaw=_OVER_BUDGET))
            continue
        try:
            prepared.append(_prepare(service, assessor, image))
        except LostFileError as error:
            lost.append(error)
            prepared.append(PreparedImage(image.modality, flaw=Flaw(LOST_FILE, "Send it again.")))
    if lost and len(lost) == sum(bool(image.digest) for image in images):
        raise lost[0]
    for each in lost:
        _log.error("stored_file_lost", extra={"cause": str(each)})
    return prepared


def _over_budget(service: Service, images: Sequence[CaseImage]) -> set[int]:
    """From headers, so that one case of huge pictures cannot hold up the queue."""
    if len(images) * MAX_PIXELS <= MAX_CASE_PIXELS:
        return set()
    return over_budget([_pixels_to_decode(service, image) for image in images])


def _pixels_to_decode(service: Service, image: CaseImage) -> int:
    if image.digest is None:
        return 0
    try:
        width, height = first_size(service.store.get_image(image.digest))
    except (UnreadableImageError, LostFileError):
        return 0
    return width * height


def _prepare(service: Service, assessor: Assessor, image: CaseImage) -> PreparedImage:
    if image.digest is None:
        return PreparedImage(image.modality, flaw=Flaw(image.problem or "", UNREADABLE_ADVICE))
    mask = service.store.get_image(image.mask) if image.mask else None
    return assessor.prepare(service.store.get_image(image.digest), image.modality, mask)


def _commit(service: Service, results: Sequence[tuple[jobs.Job, Findings]]) -> int:
    """Waits out a restart of the database, which would otherwise cost each case an attempt."""
    if not results:
        return 0
    work = partial(record_assessments, results=results)
    for pause in _COMMIT_RETRY_SECONDS:
        try:
            return service.database.write(work)
        except DatabaseError as error:
            _log.warning("commit_postponed", extra={"cause": str(error)})
            time.sleep(pause)
    return service.database.write(work)


def _delay(service: Service, held: Sequence[jobs.Job], cause: str) -> None:
    delay = _backoff(min(job.delays for job in held))
    service.database.write(lambda c: record_delay(c, held, delay, cause))


def _backoff(failures: int) -> timedelta:
    return min(_FIRST_BACKOFF * 2 ** min(failures, 16), _LONGEST_BACKOFF)
