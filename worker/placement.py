"""A case's place on the list. Every write of a case goes through `save_cases`, which sets it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import starmap

from sqlalchemy import Connection

from triage.context import Context
from triage.explanation import explain, explain_priority
from triage.findings import ImageFindings
from triage.priority import Policy, Verdict, prioritise
from triage.priority.facts import CaseRecord, Facts
from triage.priority.order import head_start_days
from triage.priority.phrases import said_under
from triage.priority.verdict import still_standing
from triage.priority.wording import listed
from worker.cases import Case, CaseImage, ImageNote, Listing, Place, Status
from worker.clinical_settings import PolicyHistory, hold_policy
from worker.db import cases

NO_IMAGE = "The referral has no image."


def save_cases(connection: Connection, changed: Sequence[Case]) -> list[Listing]:
    """Prioritises each case under the database's clinical settings, and stores it.

    The caller holds the lock on each case that exists already.
    """
    if not changed:
        return []
    history = hold_policy(connection)
    listings = [list_case(case, history) for case in changed]
    cases.write_listings(connection, listings)
    return listings


def list_case(case: Case, history: PolicyHistory) -> Listing:
    """What `save_cases` would store."""
    policy, old = history.policy, case.place
    record = _record_of(case)
    earlier = list(old.lasting_reasons) if old else []
    old_policy = history.replaced_by_a_person(old.policy_version) if old else None
    if old_policy:
        facts = Facts(case.findings, case.context, record, policy)
        earlier = still_standing(earlier, facts, old_policy)
    verdict = prioritise(case.findings, case.context, policy, record, earlier)

    due_at = policy.due(verdict.priority, case.waiting_since)
    if not old_policy:
        due_at = _not_postponed(due_at, case, verdict)
    if old and verdict.priority.outranks(old.priority):
        # The reader who was content to wait for a picture did not know this.
        case = replace(case, retake_due_at=None)

    place = Place(
        priority=verdict.priority,
        reason=verdict.reason,
        danger=verdict.danger,
        due_at=due_at,
        overdue_key=due_at - timedelta(days=head_start_days(verdict.danger)),
        held=verdict.held,
        lasting_reasons=verdict.lasting,
        policy_version=history.version,
    )
    notes = [_image_note(image, seen) for image, seen in case.images_with_findings()]
    explanation = " ".join([*explain_priority(verdict), *_explain_case(case, policy)])
    return Listing(case, place, verdict, notes, explanation)


def models_verdict(case: Case, policy: Policy) -> Verdict:
    """From the findings and what the model is told, apart from all that people said and did."""
    told = Context(age=case.context.age, sex=case.context.sex, site=case.context.site)
    return prioritise(case.findings, told, policy)


def assessed_event(listing: Listing) -> cases.Event:
    """For the feed."""
    case = listing.case
    detail = {
        "revision": case.revision,
        "status": case.status,
        "priority": listing.place.priority,
        "reason": listing.place.reason,
        "model_version": case.assessment and case.assessment.model_version,
    }
    return cases.Event(case.case_id, "assessed", detail)


def _record_of(case: Case) -> CaseRecord:
    is_stale = case.assessment is not None and case.assessment.revision < case.revision
    given_up = is_stale and case.status is Status.FAILED and "assessment" in case.problems
    return CaseRecord(
        histology=case.histology,
        readers_diagnosis=case.review.diagnosis if case.review else None,
        readers_suspicion=case.suspicion,
        referred_before=case.seen_before or case.referred_again_at is not None,
        image_unread=given_up or "images" in case.problems or bool(case.lost_files),
        image_sites=tuple(case.lesion_sites),
        other_texts=tuple(starmap(said_under, case.other_fields.items())),
        guessed=case.guessed,
    )


def _not_postponed(due_at: datetime, case: Case, verdict: Verdict) -> datetime:
    """Settings that came from a process's environment must not put a case off."""
    old = case.place
    if old is None or case.clock_restarted or old.priority.outranks(verdict.priority):
        return due_at
    return min(due_at, old.due_at)


def _explain_case(case: Case, policy: Policy) -> Iterator[str]:
    if case.assessment:
        if case.assessment.revision < case.revision:
            yet = "yet " if case.status is Status.WAITING else ""
            yield f"The referral has changed, and has not {yet}been assessed again."
        yield from explain(case.assessment.findings, case.context, policy.sites)
    sites = case.lesion_sites
    if len(sites) > 1:
        yield f"It names several sites ({listed(sites)}), so it may hold several lesions."
    for number, (image, seen) in enumerate(case.images_with_findings(), start=1):
        yield from _explain_image(f"Image {number} ({image.name})", image, seen)
    if not case.images:
        yield NO_IMAGE
    yield from (case.problems[name] for name in sorted(case.problems))
    if case.other_fields:
        yield f"The referral also gives {listed(sorted(case.other_fields))}, shown with the case."


def _explain_image(title: str, image: CaseImage, seen: ImageFindings | None) -> Iterator[str]:
    if image.problem:
        yield f"{title} was left out: {image.problem}."
    elif seen and seen.problem:
        yield f"{title} was left out: {seen.problem}. {seen.advice or ''}".strip()
    elif seen and seen.diagnoses and image.mask and not seen.outline_supplied:
        yield f"{title} came with a mask that could not be used, so the model outlined it."


def _image_note(image: CaseImage, seen: ImageFindings | None) -> ImageNote:
    return ImageNote(
        name=image.name,
        modality=image.modality or (seen.modality if seen else None),
        problem=image.problem or (seen.problem if seen else None),
        advice=seen.advice if seen else None,
        sent_at=image.sent_at.isoformat(timespec="seconds") if image.sent_at else None,
    )
