"""Writing the outcome of jobs to their cases, if their leases still hold."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Connection

from triage.findings import Findings
from triage.priority import Priority
from worker.cases import Assessment, Case, Listing, Status
from worker.db import cases, jobs
from worker.db.assessments import append_assessments
from worker.db.database import now
from worker.placement import list_case
from worker.settings import Settings

MORE_DANGEROUS_BY = 0.25
"""A rise in danger that earns a second look even if the priority stays the same."""


def record_assessments(
    connection: Connection, results: Sequence[tuple[jobs.Job, Findings]], settings: Settings
) -> int:
    """All are of one claim. Returns how many were committed."""
    ours, at = _finish(connection, [job for job, _ in results]), now(connection)
    in_shadow, listings, new = bool(results[0][0].shadow), [], []
    for job, findings in results:
        if case := ours.get(job.case.case_id):
            assessment = Assessment(job.case.revision, job.model_version, findings)
            if in_shadow:
                listing = list_case(replace(case, assessment=assessment, place=None), settings)
            else:
                listing = _with_second_look(case, list_case(_assessed(case, assessment), settings))
                listings.append(listing)
            new += [] if job.known else [(assessment, listing)]
    append_assessments(connection, new, at, in_shadow=in_shadow)
    cases.update_cases(connection, listings)
    cases.publish(connection, [news_of(listing) for listing in listings], at)
    return len(ours)


def record_failure(connection: Connection, job: jobs.Job, settings: Settings) -> None:
    """Hands a case to a person, because assessing it keeps stopping the worker."""
    for case in _finish(connection, [job]).values():
        if job.shadow:
            continue
        problem = f"Its assessment broke off {job.attempts - 1} times, so a person must read it."
        # While it is open, each night tries again: the machine may have been at fault.
        case = replace(
            case,
            status=Status.FAILED,
            problems=case.problems | {"assessment": problem},
            checked_by=job.model_version if case.closed_at else None,
        )
        cases.update_cases(connection, [listing := list_case(case, settings)])
        event = cases.Event(case.case_id, "given up", {"revision": case.revision})
        cases.append_events(connection, [event], at := now(connection))
        cases.publish(connection, [news_of(listing)], at)


def record_delay(
    connection: Connection,
    held: Sequence[jobs.Job],
    delay: timedelta,
    cause: str,
    settings: Settings,
) -> None:
    """Puts jobs back through no fault of theirs, and tells the list why the cases wait."""
    locked = cases.lock_cases(connection, [job.case.case_id for job in held])
    jobs.put_back(connection, held, delay, blame=False)
    problem = {"assessment": f"The worker {cause}, and keeps trying."}
    waiting = [case for case in locked.values() if case.status is Status.WAITING]
    told = [replace(case, problems=case.problems | problem) for case in waiting]
    cases.update_cases(connection, [list_case(case, settings) for case in told])


def _finish(connection: Connection, held: Sequence[jobs.Job]) -> dict[str, Case]:
    locked = cases.lock_cases(connection, [job.case.case_id for job in held])
    return {case_id: locked[case_id] for case_id in jobs.finish(connection, held)}


def _assessed(case: Case, assessment: Assessment) -> Case:
    problems = {name: text for name, text in case.problems.items() if name != "assessment"}
    case = replace(case, problems=problems, checked_by=assessment.model_version)
    if assessment.findings.risk is not None:
        return replace(case, status=Status.ASSESSED, assessment=assessment)
    # Findings that say something stay current over findings that say nothing.
    earlier = case.assessment if case.assessment and case.assessment.findings.risk else None
    return replace(case, status=Status.FAILED, assessment=earlier or assessment)


def _with_second_look(before: Case, listing: Listing) -> Listing:
    """Flags a case that a person has dealt with, if it now looks worse than it did to them."""
    old, new = before.place, listing.own
    if not (old and before.closed_at) or before.histology or new.danger is None:
        return listing
    if old.danger is None:
        # It was closed before any model could assess it, and perhaps without being read.
        worse = new.priority is Priority.URGENT or (
            new.priority is Priority.SOON and bool(before.review_id)
        )
    else:
        worse = (
            new.priority.order < old.priority.order or new.danger > old.danger + MORE_DANGEROUS_BY
        )
    if not worse:
        # Later models are measured against what the person saw, or small rises would add up unseen.
        return replace(listing, place=replace(listing.place, danger=old.danger))
    why = (
        f"It was {old.priority} when it was closed, and is now {new.priority} "
        f"by model {listing.case.checked_by}: {new.reason}."
    )
    return replace(listing, case=replace(listing.case, second_look=why))


def news_of(listing: Listing) -> cases.Event:
    case = listing.case
    detail = {
        "revision": case.revision,
        "status": case.status,
        "priority": listing.place.priority,
        "reason": listing.place.reason,
        "model_version": case.assessment and case.assessment.model_version,
    }
    return cases.Event(case.case_id, "assessed", detail)
