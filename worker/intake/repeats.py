"""Telling a referral that was sent before from a new one, by fingerprints that are stored."""

import hashlib
import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from triage.priority import Policy, prioritise
from worker.cases import Case, CaseImage
from worker.intake.fields import Details

_FIELDS_OF_0_1 = {"patient_id", "age", "sex", "site", "note", "referrer_urgent"}
_NAMES_OF_0_1 = {*_FIELDS_OF_0_1, "referred_at", "modality", "row", "images"}
_URGENT = "referrer_urgent"


def fingerprint(details: Details, images: Sequence[CaseImage]) -> str:
    """The same for the same submission, whenever it is sent. Stored, so it must not change."""
    names = [sorted(details.problems), sorted(details.settled)]
    more = [details.unclear, details.other_fields, details.problems.get("images")]
    return _digest([details.context.given, *names, _pictures(images), *more])


def was_sent_to_release_0_1(
    case: Case, details: Details, images: Sequence[CaseImage], seen: Collection[str], policy: Policy
) -> bool:
    """Whether this repeats a referral from before the upgrade, and need not be taken again.

    That release passed over columns that are now read. They are taken up for an open case. They
    reopen a closed one only if they raise it, so an old manifest does not reopen the archive.
    """
    is_read_alike = any(each in seen for each in _fingerprints_of_0_1(details, images))
    if not is_read_alike:
        readings = _with_less_understood(case, details, images)
        if not any(each in seen for less in readings for each in _fingerprints_of_0_1(*less)):
            return False
    context = details.context
    changes_urgency = (context.referrer_urgent and not case.context.referrer_urgent) or (
        _URGENT in case.guessed and _URGENT in details.settled
    )
    if is_read_alike and context.given.keys() <= _FIELDS_OF_0_1 and not changes_urgency:
        return True
    if not (case.closed_at and case.place):
        return False
    return not prioritise(case.findings, context, policy).priority.outranks(case.place.priority)


def holds(case: Case, image: CaseImage) -> bool:
    return any(_identity(known) == _identity(image) for known in case.images)


def suffixed(case_id: str, image: CaseImage) -> str:
    """For a file whose name is taken. The same file always gets the same id."""
    return f"{case_id}-{hashlib.sha256(_identity(image).encode()).hexdigest()[:10]}"


def _with_less_understood(
    case: Case, details: Details, images: Sequence[CaseImage]
) -> Iterator[tuple[Details, Sequence[CaseImage]]]:
    """The referral as that release may have read it, knowing fewer headings and only English."""
    misread = (case.problems.keys() & details.settled & _NAMES_OF_0_1) - {_URGENT}
    doubted = ((details.renamed & _NAMES_OF_0_1) | misread) - {_URGENT}
    if not doubted:
        return
    held = {name: getattr(case.context, name) for name in doubted & _FIELDS_OF_0_1}
    context = replace(details.context, **held)
    unread = misread | {name for name, value in held.items() if value is None}
    unlabelled = [replace(image, modality=None) for image in images]
    # The case does not show whether these two were read, so each is tried both ways.
    for unknown in (set(), {"referred_at"}, {"modality"}, {"referred_at", "modality"}):
        if unknown <= doubted:
            lost = unread | unknown
            problems = dict.fromkeys((details.problems.keys() - lost) | misread, "")
            less = replace(
                details, context=context, problems=problems, settled=details.settled - lost
            )
            yield less, unlabelled if "modality" in lost else images


def _fingerprints_of_0_1(details: Details, images: Sequence[CaseImage]) -> Iterator[str]:
    """That release may have read the urgency in any way, or passed over its column."""
    given = {name: value for name, value in details.context.given.items() if name in _FIELDS_OF_0_1}
    problems = (details.problems.keys() & _NAMES_OF_0_1) - {_URGENT}
    settled = (details.settled & _NAMES_OF_0_1) - {_URGENT}
    readings = (
        (False, problems, settled),
        (False, problems, settled | {_URGENT}),
        (True, problems, settled | {_URGENT}),
        (True, problems | {_URGENT}, settled),
    )
    pictures = _pictures(images)
    for urgent, with_problems, without in readings:
        yield _digest([given | {_URGENT: urgent}, sorted(with_problems), sorted(without), pictures])


def _pictures(images: Sequence[CaseImage]) -> list[tuple[str, str, str]]:
    return sorted((_identity(image), str(image.modality), str(image.mask)) for image in images)


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, default=str).encode()).hexdigest()


def _identity(image: CaseImage) -> str:
    return image.digest or f"{image.name}: {image.problem}"
