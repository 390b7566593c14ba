"""Taking referrals in: bytes to the store, then the case and its job in one transaction."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial

from sqlalchemy import Connection

from worker.cases import MAX_IMAGES, Case, CaseImage
from worker.db import cases, erasure, jobs
from worker.db.database import Database, Lock, lock, now
from worker.errors import ConflictError, ReferralError, StorageError
from worker.intake.attachments import store_attachment
from worker.intake.fields import CONTEXT_FIELDS, Details, read_case_id, read_details
from worker.intake.referrals import Referral
from worker.intake.revisions import TOO_MANY_IMAGES, fingerprint, holds, revise, suffixed
from worker.placement import NO_IMAGE, list_case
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


@dataclass(frozen=True)
class _Stored:
    referral: Referral
    images: list[CaseImage]

    @property
    def possible_ids(self) -> list[str]:
        case_id = self.referral.case_id
        if self.referral.named_after_file:
            return [case_id, suffixed(case_id, self.images[0])]
        return [case_id]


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
        return _commit(connection, stored, digests, settings)

    files.check()
    return database.write(commit)


def _store(referral: Referral, files: ImageStore, settings: Settings) -> _Stored | ReferralError:
    try:
        case_id = referral.case_id if referral.named_after_file else read_case_id(referral.case_id)
        if unknown := {name for row in referral.rows for name in row} - {*CONTEXT_FIELDS}:
            raise ReferralError(f"there is no field called {min(unknown)!r}")
    except ReferralError as error:
        return error
    attachments = list(dict.fromkeys(referral.attachments))
    excess = {"images": TOO_MANY_IMAGES} if len(attachments) > MAX_IMAGES else {}
    referral = replace(
        referral,
        case_id=case_id,
        date_order=referral.date_order or settings.date_order,
        problems={**referral.problems, **excess},
    )
    return _Stored(referral, [store_attachment(a, files) for a in attachments[:MAX_IMAGES]])


def _commit(
    connection: Connection,
    stored: Sequence[_Stored | ReferralError],
    digests: set[str],
    settings: Settings,
) -> list[Receipt | ReferralError]:
    at = now(connection)
    wanted = {i for item in stored if isinstance(item, _Stored) for i in item.possible_ids}
    before = cases.lock_cases(connection, wanted)
    known = dict(before)
    seen_before = cases.load_submissions(connection, before.keys())
    seen = set(seen_before)
    answers: list[Receipt | ReferralError] = []
    history = []
    for item in stored:
        if isinstance(item, ReferralError):
            answers.append(item)
            continue
        details = read_details(item.referral, at)
        case_id = _choose_id(item, known)
        sender = item.referral.sender
        old = known.get(case_id) or Case(case_id, details.referred_at, sender=sender)
        try:
            if sender and old.sender != sender:
                raise ConflictError(f"case {case_id!r} belongs to another sender")
            case = revise(old, details, item.images)
        except ReferralError as conflict:
            answers.append(conflict)
            continue
        problems = _problems(case, details, item.images)
        # Yesterday's manifest, sent again, must not undo today's or reopen the case.
        submission = (case_id, fingerprint(details, item.images))
        if submission in seen and case is not old:
            case = old
            problems += ("It repeats an earlier referral, so the details sent since then stay.",)
        seen.add(submission)
        known[case_id] = case
        outcome = Outcome.REVISED if old.revision else Outcome.NEW
        if case is old:
            outcome = Outcome.UNCHANGED
        else:
            history.append(_event(old, case))
        answers.append(Receipt(case_id, outcome, case.revision, bool(case.closed_at), problems))

    if changed := [case for case_id, case in known.items() if case is not before.get(case_id)]:
        listings = [list_case(case, settings) for case in changed]
        cases.insert_cases(connection, [x for x in listings if x.case.case_id not in before])
        cases.update_cases(connection, [x for x in listings if x.case.case_id in before])
        cases.save_images(connection, changed)
        cases.append_events(connection, history, at)
        jobs.enqueue(connection, changed, at)
    cases.append_submissions(connection, seen - seen_before)
    # The files of a refused referral, and a mask that was replaced, must not be kept for ever.
    erasure.mark_loose(
        connection, (digests | _files_of(before.values())) - _files_of(known.values())
    )
    return answers


def _files_of(held: Iterable[Case]) -> set[str]:
    return {digest for case in held for image in case.images for digest in image.files}


def _choose_id(item: _Stored, known: dict[str, Case]) -> str:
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
            if name in (*details.problems, "images", "patient_id")
        ),
    )


def _event(old: Case, new: Case) -> cases.Event:
    """Holds the whole context, so that what a later revision replaces is not lost."""
    event = "reopened" if old.closed_at else "revised" if old.revision else "referred"
    return cases.Event(
        new.case_id,
        event,
        {"revision": new.revision, "images": len(new.images), **new.context.given},
    )
