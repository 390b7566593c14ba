"""What a referral does to the case that it names."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

from triage.context import Context
from worker.cases import MAX_IMAGES, Case, CaseImage, Status
from worker.errors import ConflictError
from worker.intake.fields import Details

TOO_MANY_IMAGES = f"More than {MAX_IMAGES} images were sent, and the rest were left out."
_YEARS_A_CASE_LASTS = 10


def revise(case: Case, details: Details, images: Sequence[CaseImage]) -> Case:
    """The next revision, or the very same `case` if the referral tells nothing new.

    A field that the referral leaves empty keeps its value, and urgency is never taken back.
    """
    old, new = case.context, details.context
    if old.patient_id and new.patient_id and old.patient_id != new.patient_id:
        raise ConflictError(f"case {case.case_id!r} belongs to another patient id")
    urgent = old.referrer_urgent or new.referrer_urgent
    context = replace(Context(**old.given | new.given), referrer_urgent=urgent)

    problems = {name: text for name, text in case.problems.items() if name not in details.settled}
    referred_at = case.referred_at
    if "referred_at" in case.problems and "referred_at" in details.settled:
        referred_at = min(referred_at, details.referred_at)
    # The referral time is the first referral's, so a later one's date raises no doubt about it.
    problems |= {
        name: text
        for name, text in details.problems.items()
        if name != "referred_at" or not case.revision
    }

    sexes, ages = {old.sex, new.sex} - {None}, [a for a in (old.age, new.age) if a is not None]
    if len(sexes) > 1 or max(ages, default=0) - min(ages, default=0) > _YEARS_A_CASE_LASTS:
        problems["patient_id"] = "Its age or sex has changed, so check that it is all one patient."

    merged = list(case.images)
    for image in images:
        _add(merged, image)
    if len(merged) > MAX_IMAGES:
        problems["images"] = TOO_MANY_IMAGES

    revised = replace(
        case,
        referred_at=referred_at,
        context=context,
        images=tuple(merged[:MAX_IMAGES]),
        problems=problems,
    )
    if case.revision and revised == case:
        return case
    problems.pop("assessment", None)
    retaken = {image.digest for image in revised.images} - {None, *(i.digest for i in case.images)}
    return replace(
        revised,
        revision=case.revision + 1,
        status=Status.WAITING,
        closed_at=None,
        checked_by=None,
        retake_due_at=None if retaken else case.retake_due_at,
    )


def fingerprint(details: Details, images: Sequence[CaseImage]) -> str:
    """The same for the same submission, whenever it is sent. Stored, so it must not change."""
    pictures = sorted((_identity(image), str(image.modality), str(image.mask)) for image in images)
    content = [details.context.given, sorted(details.problems), sorted(details.settled), pictures]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def holds(case: Case, image: CaseImage) -> bool:
    return any(_identity(known) == _identity(image) for known in case.images)


def suffixed(case_id: str, image: CaseImage) -> str:
    """For a file whose name is taken. The same file always gets the same id."""
    return f"{case_id}-{hashlib.sha256(_identity(image).encode()).hexdigest()[:10]}"


def _identity(image: CaseImage) -> str:
    return image.digest or f"{image.name}: {image.problem}"


def _add(images: list[CaseImage], new: CaseImage) -> None:
    for position, known in enumerate(images):
        if new.digest and known.digest == new.digest:
            images[position] = replace(
                known, modality=new.modality or known.modality, mask=new.mask or known.mask
            )
            return
    for position, known in enumerate(images):
        if _same_file(known, new) and not known.digest:
            images[position] = replace(new, modality=new.modality or known.modality)
            return
    # A file that we already hold may since have been cleared from the sender's folder.
    if new.digest or not any(_same_file(known, new) for known in images):
        images.append(new)


def _same_file(one: CaseImage, other: CaseImage) -> bool:
    """An unnamed file is known by its whole path if it could not be read, and else by its name."""
    shorter, longer = sorted((one.name, other.name), key=len)
    return shorter == longer or (longer.startswith("/") and longer.endswith(f"/{shorter}"))
