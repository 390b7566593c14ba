"""What a referral does to the case that it names."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from dateutil.relativedelta import relativedelta

from worker.cases import MAX_IMAGES, Case, CaseImage, Status
from worker.errors import ConflictError
from worker.intake.attachments import NOT_FOUND
from worker.intake.fields import MAX_OTHER_FIELDS, Details

_YEARS_A_CASE_LASTS = 10


def revise(case: Case, details: Details, images: Sequence[CaseImage], now: datetime) -> Case:
    """The next revision, or the very same `case` if the referral tells nothing new."""
    old, new = case.context, details.context
    if old.patient_id and new.patient_id and old.patient_id != new.patient_id:
        raise ConflictError(f"case {case.case_id!r} belongs to another patient id")

    revised = _with_problems(case, details)
    revised = _with_fields(revised, details)
    revised = _with_age_from_birth(revised, details)
    if _may_be_another_patient(case, revised):
        doubt = "Its age or sex has changed, so check that it is all one patient."
        revised = _with_problem(revised, "patient_id", doubt)

    sent_at = _time_of(case, details, now)
    dated = [replace(image, revision=case.revision + 1, sent_at=sent_at) for image in images]
    merged = _merged_images(case, dated, new.site)
    revised = replace(revised, images=tuple(merged[:MAX_IMAGES]))
    left_out = merged[MAX_IMAGES:]
    if left_out:
        revised = _with_problem(
            revised, "images", too_many_images(len(left_out), left_out[-1].name)
        )

    is_news = revised != case or left_out or counts_though_repeated(case, details, images)
    if case.revision and not is_news:
        return case
    if case.closed_at:
        revised = replace(revised, closed_at=None, referred_again_at=sent_at, clock_restarted=True)
    held_before = {image.digest for image in case.images}
    is_retaken = any(image.digest and image.digest not in held_before for image in revised.images)
    return replace(
        revised,
        revision=case.revision + 1,
        status=Status.WAITING,
        problems={name: text for name, text in revised.problems.items() if name != "assessment"},
        checked_by=None,
        retake_due_at=None if is_retaken or left_out else case.retake_due_at,
    )


def counts_though_repeated(case: Case, details: Details, images: Sequence[CaseImage]) -> bool:
    """Whether it is dated after the case was closed, or brings back a file that the store lost."""
    if case.closed_at:
        return "referred_at" in details.settled and details.referred_at > case.closed_at
    is_assessed = case.status is not Status.WAITING
    return is_assessed and any(image.digest in case.lost_files for image in images)


def too_many_images(count: int, last_name: str) -> str:
    which = last_name if count == 1 else f"{count} images, the last of them {last_name}"
    return (
        f"More than {MAX_IMAGES} images were sent, so the model has not seen {which}. "
        "Send what was left out under a new case id."
    )


def _time_of(case: Case, details: Details, now: datetime) -> datetime:
    """A later referral often repeats the first one's date, and then its arrival stands in."""
    if not case.revision or details.referred_at > (case.closed_at or case.waiting_since):
        return details.referred_at
    return now


def _with_problems(case: Case, details: Details) -> Case:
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
    return replace(case, problems=problems, referred_at=referred_at)


def _with_problem(case: Case, name: str, text: str) -> Case:
    return replace(case, problems=case.problems | {name: text})


def _with_fields(case: Case, details: Details) -> Case:
    """An empty field keeps its value. Urgency is not taken back, unless it was only our guess."""
    old = case.context
    news: dict[str, Any] = details.context.given
    urgency_is_given = "referrer_urgent" in (*details.settled, *details.problems)
    is_firmly_urgent = old.referrer_urgent and "referrer_urgent" not in case.guessed
    if is_firmly_urgent or not urgency_is_given:
        del news["referrer_urgent"]
    # A guess that only repeats what was clearly said before leaves it clear.
    new_guesses = {
        name
        for name in details.guessed & news.keys()
        if name in case.guessed or news[name] != getattr(old, name)
    }

    other_fields = case.other_fields | details.other_fields
    if len(other_fields) > MAX_OTHER_FIELDS:
        doubt = f"It has over {MAX_OTHER_FIELDS} fields that we do not know. The rest are left out."
        case = _with_problem(case, "other_fields", doubt)
    return replace(
        case,
        context=replace(old, **news),
        guessed=(case.guessed - news.keys()) | new_guesses,
        other_fields=dict(list(other_fields.items())[:MAX_OTHER_FIELDS]),
    )


def _with_age_from_birth(case: Case, details: Details) -> Case:
    """If the referral also gives an age and the two disagree, the younger is taken."""
    born, stated = details.context.date_of_birth, details.context.age
    if born is None:
        return case
    age = max(0, relativedelta(details.referred_at.astimezone().date(), born).years)
    guessed = case.guessed - {"age"}
    if stated is not None and "age" not in details.guessed:
        if abs(age - stated) > 1:
            doubt = f"The age ({stated}) and the date of birth ({born}) disagree."
            case = _with_problem(case, "age", doubt)
        age = min(age, stated)
    return replace(case, context=replace(case.context, age=age), guessed=guessed)


def _may_be_another_patient(before: Case, after: Case) -> bool:
    old, new = before.context, after.context
    if old.sex and new.sex != old.sex:
        return True
    if old.age is None or new.age is None or "age" in before.guessed:
        return False
    return abs(new.age - old.age) > _YEARS_A_CASE_LASTS


def _merged_images(case: Case, sent: Sequence[CaseImage], site: str | None) -> list[CaseImage]:
    merged = list(case.images)
    is_one_site = site is not None and "; " not in site
    for image in sent:
        _add(merged, replace(image, site=image.site or site) if is_one_site else image)
    # Another site with no new image corrects the old one. With one, it may be another lesion.
    if is_one_site and len(merged) == len(case.images) and len(case.lesion_sites) == 1:
        return [replace(image, site=site) for image in merged]
    return merged


def _add(images: list[CaseImage], new: CaseImage) -> None:
    for position, known in enumerate(images):
        if new.digest and known.digest == new.digest:
            images[position] = replace(
                known,
                modality=new.modality or known.modality,
                mask=new.mask or known.mask,
                site=new.site or known.site,
            )
            return
    for position, known in enumerate(images):
        if _same_file(known, new) and not known.digest:
            has_changed = new.problem != known.problem
            latest = new if has_changed else known
            images[position] = replace(latest, modality=new.modality or known.modality)
            return
    # A file that we already hold may since have been cleared from the sender's folder.
    was_cleared = new.problem == NOT_FOUND and any(_same_file(known, new) for known in images)
    if not was_cleared:
        images.append(new)


def _same_file(one: CaseImage, other: CaseImage) -> bool:
    """An unnamed file is known by its whole path if it could not be read, and else by its name."""
    shorter, longer = sorted((one.name, other.name), key=len)
    return shorter == longer or (longer.startswith("/") and longer.endswith(f"/{shorter}"))
