"""Taking referrals in: bytes to the store, then the case and its job in one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum
from functools import partial

from sqlalchemy import Connection

from triage.csv_tables import keyword
from worker.cases import Case, CaseImage
from worker.clinical_settings import load_policy
from worker.db import cases, erasure, jobs
from worker.db.database import Database, Lock, lock, now
from worker.errors import ConflictError, ReferralError, StorageError
from worker.intake import studies
from worker.intake.dicom_tags import STUDY_UID, DicomTags
from worker.intake.fields import REFERRAL_FIELDS, Details, read_case_id, read_details
from worker.intake.referrals import Referral
from worker.intake.repeats import fingerprint, holds, suffixed, was_sent_to_release_0_1
from worker.intake.revisions import counts_though_repeated, revise, too_many_images
from worker.intake.tagged_cases import OTHER_PATIENT, with_tags
from worker.intake.unpacking import store_attachments
from worker.placement import NO_IMAGE, save_cases
from worker.service import Service
from worker.settings import Settings
from worker.storage.images import ImageStore

# Enough to overlap the waits for the disk, and few enough to hold the largest files in memory.
_WRITERS = 4
# Transactions start small and double, so that workers need not wait for the first.
_FEWEST_AT_ONCE, _MOST_AT_ONCE = 32, 256


class Outcome(StrEnum):
    NEW = "new"
    REVISED = "revised"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Receipt:
    """The case is committed."""

    case_id: str
    outcome: Outcome
    revision: int
    closed: bool
    problems: tuple[str, ...]
    """Those that intake can see. Whether an image decodes is known once it is assessed."""
    holds_every_image: bool = True
    """False if the case had no room for one of this referral's images."""


@dataclass(frozen=True)
class _Stored:
    referral: Referral
    images: list[CaseImage]
    tags: dict[str, DicomTags]
    is_whole: bool
    """False if it had more images than a case can hold."""

    @property
    def possible_ids(self) -> list[str]:
        case_id = self.referral.case_id
        if self.referral.lesion:
            return [*studies.possible_ids(case_id, self.referral.lesion), *self.file_case_ids]
        if self.referral.named_after_file:
            return [case_id, suffixed(case_id, self.images[0])]
        return [case_id]

    @property
    def file_case_ids(self) -> list[str]:
        """Those under which release 0.1 would have listed a study's files."""
        names = self.referral.lesion.file_case_ids if self.referral.lesion else ()
        pairs = zip(names, self.images, strict=False)
        return [each for name, image in pairs for each in (name, suffixed(name, image))]


def submit_many(
    service: Service, referrals: Sequence[Referral]
) -> Iterator[Receipt | ReferralError]:
    """Submits as it is iterated, and yields each referral's answer once it is committed."""
    broker_is_up = True
    done = 0
    while done < len(referrals):
        chunk_size = min(_MOST_AT_ONCE, _FEWEST_AT_ONCE + done)
        chunk = referrals[done : done + chunk_size]
        done += len(chunk)
        answers = submit(chunk, service.database, service.store, service.settings)
        broker_is_up = broker_is_up and service.wake_worker()
        yield from answers


def submit(
    referrals: Sequence[Referral], database: Database, files: ImageStore, settings: Settings
) -> list[Receipt | ReferralError]:
    """One answer for each referral, in order. One that is refused does not affect the others."""
    files.check()
    with ThreadPoolExecutor(_WRITERS) as pool:
        stored = list(pool.map(partial(_store, files=files, settings=settings), referrals))
    digests = {f for x in stored if isinstance(x, _Stored) for i in x.images for f in i.files}

    def commit(connection: Connection) -> list[Receipt | ReferralError]:
        # Until now, erasing another case with the same bytes could have deleted them.
        lock(connection, Lock.IMAGES, shared=True)
        if not files.has_images(digests):
            raise StorageError("an image left the store as it was submitted; send it again")
        return _commit(connection, stored, digests)

    files.check()
    return database.write(commit)


def _store(referral: Referral, files: ImageStore, settings: Settings) -> _Stored | ReferralError:
    try:
        case_id = referral.case_id if referral.named_after_file else read_case_id(referral.case_id)
    except ReferralError as error:
        return error
    unknown = {name for row in referral.rows for name in row} - set(REFERRAL_FIELDS)
    if unknown:
        return ReferralError(f"there is no field called {min(unknown)!r}")

    unpacked = store_attachments(list(dict.fromkeys(referral.attachments)), files)
    problems = dict(referral.problems)
    if unpacked.left_out:
        problems["images"] = too_many_images(len(unpacked.left_out), unpacked.left_out[-1])
    if unpacked.unread:
        problems["archive"] = unpacked.unread_problem
    date_order = referral.date_order or settings.date_order
    referral = replace(referral, case_id=case_id, date_order=date_order, problems=problems)
    return _Stored(referral, unpacked.images, unpacked.tags, not unpacked.left_out)


def _commit(
    connection: Connection, stored: Sequence[_Stored | ReferralError], digests: set[str]
) -> list[Receipt | ReferralError]:
    batch = _Batch(connection, [item for item in stored if isinstance(item, _Stored)])
    answers: list[Receipt | ReferralError] = []
    for item in stored:
        try:
            answers.append(batch.take(item) if isinstance(item, _Stored) else item)
        except ConflictError as conflict:
            answers.append(conflict)
    batch.save(digests)
    return answers


class _Batch:
    """The cases that some referrals name, locked, and revised in memory until they are saved."""

    def __init__(self, connection: Connection, items: Sequence[_Stored]) -> None:
        self._connection = connection
        self._at = now(connection)
        self._policy = load_policy(connection).policy
        wanted = {case_id for item in items for case_id in item.possible_ids}
        self._before = cases.lock_cases(connection, wanted)
        self._cases = dict(self._before)
        self._seen = cases.load_submissions(connection, self._before.keys())
        self._new_submissions: list[tuple[str, str]] = []
        self._history: list[cases.Event] = []

    def take(self, item: _Stored) -> Receipt:
        listed = _listed_by_release_0_1(item, self._cases)
        if listed:
            is_closed = bool(listed.closed_at)
            return Receipt(listed.case_id, Outcome.UNCHANGED, listed.revision, is_closed, ())

        details = read_details(item.referral, self._at, self._policy.terms)
        case_id = _choose_id(item, self._cases)
        sender = item.referral.sender
        old = self._cases.get(case_id) or Case(case_id, details.referred_at, sender=sender)
        if sender and old.sender != sender:
            raise ConflictError(f"case {case_id!r} belongs to another sender")
        case = revise(old, details, item.images, self._at)
        if case is not old and item.tags:
            case = with_tags(case, item.tags, self._at, is_study=bool(item.referral.lesion))
        problems = _problems(case, details, item.images)

        # Yesterday's manifest, sent again, must not undo today's or reopen the case.
        is_repeat = self._note_submission(old, details, item.images)
        if is_repeat and case is not old and not counts_though_repeated(old, details, item.images):
            case = old
            problems += ("It repeats an earlier referral, so the details sent since then stay.",)

        outcome = Outcome.UNCHANGED
        if case is not old:
            outcome = Outcome.REVISED if old.revision else Outcome.NEW
            self._cases[case_id] = case
            self._history.append(_event(old, case))
        is_whole = item.is_whole and all(holds(case, i) for i in item.images if i.digest)
        return Receipt(case_id, outcome, case.revision, bool(case.closed_at), problems, is_whole)

    def save(self, digests: set[str]) -> None:
        """`digests` are those of all the files that came with the referrals."""
        connection = self._connection
        changed = [c for c in self._cases.values() if c is not self._before.get(c.case_id)]
        if changed:
            listings = save_cases(connection, _marked_if_seen_before(connection, changed))
            cases.save_images(connection, changed)
            cases.append_events(connection, self._history, self._at)
            cases.publish(connection, _reopenings(self._history), self._at)
            jobs.enqueue(connection, listings, self._at)
        cases.append_submissions(connection, self._new_submissions)
        # The files of a refused referral, and a mask that was replaced, must not be kept for ever.
        sent_or_held = digests | _files_of(self._before.values())
        erasure.mark_loose(connection, sent_or_held - _files_of(self._cases.values()))

    def _note_submission(self, case: Case, details: Details, images: Sequence[CaseImage]) -> bool:
        """Returns whether it has been sent before."""
        seen = self._seen[case.case_id]
        own = fingerprint(details, images)
        if own in seen:
            return True
        is_repeat = bool(seen) and was_sent_to_release_0_1(
            case, details, images, seen, self._policy
        )
        seen.add(own)
        self._new_submissions.append((case.case_id, own))
        return is_repeat


def _marked_if_seen_before(connection: Connection, changed: Sequence[Case]) -> list[Case]:
    """A lesion often comes back under a new case id, with the same patient id and site."""
    new = [case for case in changed if case.place is None and case.context.site]
    patients = {case.context.patient_id for case in new if case.context.patient_id}
    closed = {
        (lesion.patient_id, keyword(lesion.site))
        for lesion in cases.closed_lesions(connection, patients)
    }
    returning = {
        case.case_id
        for case in new
        if (case.context.patient_id, keyword(case.context.site or "")) in closed
    }
    return [replace(c, seen_before=True) if c.case_id in returning else c for c in changed]


def _files_of(held: Iterable[Case]) -> set[str]:
    return {digest for case in held for image in case.images for digest in image.files}


def _listed_by_release_0_1(item: _Stored, known: dict[str, Case]) -> Case | None:
    """One of the cases that hold a study's files, if they all are held and all were closed.

    So an old folder that is sent again does not bring the archive back under new ids.
    """
    closed = [known[i] for i in item.file_case_ids if i in known and known[i].closed_at]
    # An accession number may also be a file's name, and then that case is the study's own.
    closed = [case for case in closed if STUDY_UID not in case.other_fields]
    is_held = closed and all(any(holds(case, image) for case in closed) for image in item.images)
    return closed[0] if is_held else None


def _choose_id(item: _Stored, known: dict[str, Case]) -> str:
    if item.referral.lesion:
        return studies.choose_id(item.referral.case_id, item.referral.lesion, known)
    plain, fallback = item.possible_ids[0], item.possible_ids[-1]
    if plain == fallback or plain not in known or holds(known[plain], item.images[0]):
        return plain
    return fallback


def _problems(case: Case, details: Details, images: Sequence[CaseImage]) -> tuple[str, ...]:
    """This referral's own, and not those that earlier ones left on the case."""
    return (
        *(f"{image.name}: {image.problem}." for image in images if image.problem),
        *([] if case.images else [NO_IMAGE]),
        *(
            text
            for name, text in case.problems.items()
            if name in (*details.problems, "images", "patient_id", OTHER_PATIENT)
        ),
    )


def _reopenings(history: Sequence[cases.Event]) -> list[cases.Event]:
    """For the feed, which is not told the patient's details."""
    reopened = [each for each in history if each.event == "reopened"]
    return [each._replace(detail={"revision": each.detail["revision"]}) for each in reopened]


def _event(old: Case, new: Case) -> cases.Event:
    """Holds the whole context, so that what a later revision replaces is not lost."""
    event = "reopened" if old.closed_at else "revised" if old.revision else "referred"
    fields = {
        name: value.isoformat() if isinstance(value, date) else value
        for name, value in new.context.given.items()
    }
    detail = {"revision": new.revision, "images": len(new.images), **fields}
    if new.other_fields:
        detail["other_fields"] = new.other_fields
    return cases.Event(new.case_id, event, detail)
