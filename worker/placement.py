"""A case's place on the list, and what the list says about it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest

from triage.diagnoses import Diagnosis
from triage.explanation import explain
from triage.findings import Findings, ImageFindings
from triage.priority import known_cancer, prioritise
from worker.cases import Case, CaseImage, Listing, Place, Status
from worker.settings import Settings

NO_IMAGE = "The referral has no image."


def list_case(case: Case, settings: Settings) -> Listing:
    """Called on every change, by intake and by workers alike."""
    findings = case.assessment.findings if case.assessment else None
    verdict = prioritise(findings, case.context, settings.sites)
    place = Place(verdict.priority, verdict.reason, verdict.danger, case.referred_at)
    place = _with_what_people_found(case, never_lower(case.place, place))
    if case.place and place.priority.order < case.place.priority.order:
        # The reader who was content to wait for a picture did not know this.
        case = replace(case, retake_due_at=None)
    place = replace(place, due_at=case.referred_at + settings.time_to_read(place.priority))
    pairs = list(zip_longest(case.images, findings.images if findings else ()))

    heading = place.priority.capitalize()
    sentences = [f"{heading}: {place.reason}."]
    if place.held:
        sentences = [
            f"{heading}, kept from an earlier assessment: {place.reason}.",
            f"The latest alone would be {verdict.priority}: {verdict.reason}.",
        ]
    elif place.reason != verdict.reason:
        sentences.append(f"The referral alone would be {verdict.priority}: {verdict.reason}.")
    if verdict.also:
        sentences.append(f"Also: {verdict.also}.")
    if case.assessment:
        if case.assessment.revision < case.revision:
            yet = "yet " if case.status is Status.WAITING else ""
            sentences.append(f"The referral has changed, and has not {yet}been assessed again.")
        sentences += explain(case.assessment.findings, case.context, settings.sites)
    for number, (image, seen) in enumerate(pairs, start=1):
        sentences += _remarks(f"Image {number} ({image.name})", image, seen)
    sentences += [] if case.images else [NO_IMAGE]
    sentences += [case.problems[name] for name in sorted(case.problems)]
    return Listing(case, place, verdict, [_describe(*pair) for pair in pairs], " ".join(sentences))


def relisted(case: Case, settings: Settings, past: Callable[[], Sequence[Findings]]) -> Listing:
    """Under changed settings. Those are a person's decision, so they may lower a case too.

    It goes no lower than any of its `past` findings would put it under the same settings.
    """
    listing = list_case(case, settings)
    if not case.place or case.place.held or not listing.place.held:
        return listing
    verdicts = [prioritise(found, case.context, settings.sites) for found in past() if found.risk]
    highest = min([listing.own, *verdicts], key=lambda verdict: verdict.priority.order)
    place = replace(case.place, priority=highest.priority, reason=highest.reason)
    return list_case(replace(case, place=place), settings)


def never_lower(old: Place | None, new: Place) -> Place:
    """Once a case has been assessed, only a person may lower it, and so postpone it."""
    if old is None or old.danger is None:
        return new
    best = replace(old, held=True) if old.priority.order < new.priority.order else new
    return replace(best, danger=max(old.danger, new.danger or 0))


def _with_what_people_found(case: Case, place: Place) -> Place:
    found, basis = case.histology, "histology found"
    if not found:
        found, basis = case.suspicion, "a reader suspects"
    if case.closed_at or not found or not Diagnosis(found).malignant:
        return place
    theirs = known_cancer(Diagnosis(found), basis)
    if theirs.priority.order > place.priority.order:
        return place
    return Place(
        theirs.priority, theirs.reason, max(theirs.danger or 0, place.danger or 0), place.due_at
    )


def _remarks(title: str, image: CaseImage, seen: ImageFindings | None) -> Iterator[str]:
    if image.problem:
        yield f"{title} was left out: {image.problem}."
    elif seen and seen.problem:
        yield f"{title} was left out: {seen.problem}. {seen.advice or ''}".strip()
    elif seen and image.mask and not seen.outline_supplied:
        yield f"{title} came with a mask that could not be used, so the model outlined it."


def _describe(image: CaseImage, seen: ImageFindings | None) -> dict[str, str | None]:
    return {
        "name": image.name,
        "modality": image.modality or (seen.modality if seen else None),
        "problem": image.problem or (seen.problem if seen else None),
        "advice": seen.advice if seen else None,
    }
