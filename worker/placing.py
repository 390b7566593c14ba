"""A case's place on the list, and what the list says about it."""

from dataclasses import dataclass, replace
from itertools import zip_longest

from triage.explanation import explain
from triage.findings import ImageFindings
from triage.priority import prioritise
from worker.cases import Case, CaseImage, Place, Status
from worker.settings import Settings

NO_IMAGE = "The referral has no image."


@dataclass(frozen=True)
class Listing:
    """A case, placed and put into words."""

    case: Case
    place: Place
    images: list[dict[str, str | None]]
    explanation: str


def list_case(case: Case, settings: Settings) -> Listing:
    """Called on every change, by intake and by workers alike."""
    findings = case.assessment.findings if case.assessment else None
    verdict = prioritise(findings, case.context, settings.sites)
    due_at = case.referred_at + settings.time_to_read(verdict.priority)
    place = never_lower(case.place, Place(verdict.priority, verdict.reason, verdict.danger, due_at))
    images = [
        _describe(image, seen)
        for image, seen in zip_longest(case.images, findings.images if findings else ())
    ]

    heading = place.priority.capitalize()
    sentences = [f"{heading}: {place.reason}."]
    if place.held:
        sentences = [
            f"{heading}, kept from an earlier assessment: {place.reason}.",
            f"The latest alone would be {verdict.priority}: {verdict.reason}.",
        ]
    if verdict.also:
        sentences.append(f"Also: {verdict.also}.")
    if case.assessment:
        if case.assessment.revision < case.revision:
            yet = "yet " if case.status is Status.WAITING else ""
            sentences.append(f"The referral has changed, and has not {yet}been assessed again.")
        sentences += explain(case.assessment.findings, case.context, settings.sites)
    sentences += [
        f"Image {number} ({image['name']}) was left out: {image['problem']}."
        for number, image in enumerate(images, start=1)
        if image["problem"]
    ]
    sentences += [] if case.images else [NO_IMAGE]
    sentences += [case.problems[name] for name in sorted(case.problems)]
    return Listing(case, place, images, " ".join(sentences))


def never_lower(old: Place | None, new: Place) -> Place:
    """Once a case has been assessed, only a person may lower or postpone it."""
    if old is None or old.danger is None:
        return new
    best = replace(old, held=True) if old.priority.order < new.priority.order else new
    return replace(
        best, danger=max(old.danger, new.danger or 0), due_at=min(old.due_at, new.due_at)
    )


def _describe(image: CaseImage, seen: ImageFindings | None) -> dict[str, str | None]:
    return {
        "name": image.name,
        "modality": image.modality or (seen.modality if seen else None),
        "problem": image.problem or (seen.problem if seen else None),
    }
