"""Writing the outcome of jobs to their cases, if their leases still hold."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Connection

from triage.findings import Findings
from triage.priority import Priority
from triage.priority.risks import danger_of
from worker.cases import Assessment, Case, Status
from worker.clinical_settings import PolicyHistory, load_policy
from worker.db import cases, jobs
from worker.db.assessments import NewAssessment, append_assessments
from worker.db.database import now
from worker.placement import assessed_event, list_case, models_verdict, save_cases

MORE_DANGEROUS_BY = 0.25
"""A rise in danger that earns a second look even if the priority stays the same."""


def record_assessments(connection: Connection, results: Sequence[tuple[jobs.Job, Findings]]) -> int:
    """All are of one lease. Returns how many were committed."""
    ours = _finish(connection, [job for job, _ in results])
    at = now(connection)
    history = load_policy(connection)
    made = [
        (job, ours[job.case.case_id], Assessment(job.case.revision, job.model_version, findings))
        for job, findings in results
        if job.case.case_id in ours
    ]

    in_shadow = bool(results[0][0].shadow)
    if in_shadow:
        imagined = [replace(case, assessment=new, place=None) for _, case, new in made]
        listings = [list_case(case, history) for case in imagined]
    else:
        assessed = [_with_second_look(case, _assessed(case, new), history) for _, case, new in made]
        listings = save_cases(connection, assessed)
        cases.publish(connection, [assessed_event(listing) for listing in listings], at)

    rows = []
    for (job, case, assessment), listing in zip(made, listings, strict=True):
        if not job.known:
            own = models_verdict(replace(case, assessment=assessment), history.policy)
            rows.append(NewAssessment(assessment, own.priority, listing))
    append_assessments(connection, rows, at, in_shadow=in_shadow)
    return len(ours)


def record_failure(connection: Connection, job: jobs.Job) -> None:
    """Hands a case to a person, because assessing it keeps stopping the worker."""
    case = _finish(connection, [job]).get(job.case.case_id)
    if case is None or job.shadow:
        return
    problem = f"Its assessment broke off {job.attempts - 1} times, so a person must read it."
    failed = replace(
        case,
        status=Status.FAILED,
        problems=case.problems | {"assessment": problem},
        # While it is open, each night tries again: the machine may have been at fault.
        checked_by=job.model_version if case.closed_at else None,
    )
    (listing,) = save_cases(connection, [failed])
    at = now(connection)
    event = cases.Event(case.case_id, "given up", {"revision": case.revision})
    cases.append_events(connection, [event], at)
    cases.publish(connection, [assessed_event(listing)], at)


def record_delay(
    connection: Connection, held: Sequence[jobs.Job], delay: timedelta, cause: str
) -> None:
    """Puts jobs back through no fault of theirs, and tells the list why the cases wait."""
    locked = cases.lock_cases(connection, [job.case.case_id for job in held])
    jobs.put_back(connection, held, delay, blame=False)
    problem = {"assessment": f"The worker {cause}, and keeps trying."}
    waiting = [case for case in locked.values() if case.status is Status.WAITING]
    save_cases(connection, [replace(case, problems=case.problems | problem) for case in waiting])


def _finish(connection: Connection, held: Sequence[jobs.Job]) -> dict[str, Case]:
    locked = cases.lock_cases(connection, [job.case.case_id for job in held])
    return {case_id: locked[case_id] for case_id in jobs.finish(connection, held)}


def _assessed(case: Case, assessment: Assessment) -> Case:
    problems = {name: text for name, text in case.problems.items() if name != "assessment"}
    case = replace(case, problems=problems, checked_by=assessment.model_version)
    if assessment.findings.risk is not None:
        return replace(case, status=Status.ASSESSED, assessment=assessment)
    # Findings that say something stay current over findings that say nothing.
    earlier = case.assessment if case.findings and case.findings.risk else None
    return replace(case, status=Status.FAILED, assessment=earlier or assessment)


def _with_second_look(before: Case, after: Case, history: PolicyHistory) -> Case:
    """Flags a case that a person has dealt with, if the model now makes it look worse."""
    if not before.closed_at or before.histology or not (after.findings and after.findings.risk):
        return after
    # Worked out afresh, so that a rule or setting that is newer than the decision is no news.
    old = list_case(before, history).verdict
    new = models_verdict(after, history.policy)
    if old.danger is None:
        # It was closed before any model could assess it, and perhaps without being read.
        was_read = before.review is not None
        worse = new.priority is Priority.URGENT or (new.priority is Priority.SOON and was_read)
    else:
        seen = old.danger if before.danger_when_closed is None else before.danger_when_closed
        more_dangerous = danger_of(after.findings) > seen + MORE_DANGEROUS_BY
        worse = more_dangerous or new.priority.outranks(old.priority)
    if not worse:
        return after
    assert before.place
    why = (
        f"It was {before.place.priority} when it was closed, and is now {new.priority} "
        f"by model {after.checked_by}: {new.reason}."
    )
    return replace(after, second_look=why)
