"""Writing the outcome of jobs to their cases, if their leases still hold."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import Connection

from worker.cases import Assessment, Case, Status
from worker.placing import list_case
from worker.settings import Settings
from worker.store import cases, jobs
from worker.store.database import now


def record_assessments(
    connection: Connection, results: Sequence[tuple[jobs.Job, Assessment]], settings: Settings
) -> int:
    """Returns how many were committed."""
    ours = _finish(connection, [job for job, _ in results])
    made = [
        (assessment, list_case(_assessed(ours[job.case_id], assessment), settings))
        for job, assessment in results
        if job.case_id in ours
    ]
    cases.append_assessments(connection, made, now(connection))
    cases.update_cases(connection, [listing for _, listing in made])
    return len(made)


def record_failure(connection: Connection, job: jobs.Job, settings: Settings) -> None:
    """Hands a case to a person, because assessing it keeps stopping the worker."""
    for case in _finish(connection, [job]).values():
        problem = f"Its assessment broke off {job.attempts - 1} times, so a person must read it."
        case = replace(case, status=Status.FAILED, problems=case.problems | {"assessment": problem})
        cases.update_cases(connection, [list_case(case, settings)])
        event = cases.Event(case.case_id, "given up", {"revision": case.revision})
        cases.append_events(connection, [event], now(connection))


def record_delay(
    connection: Connection, job: jobs.Job, delay: timedelta, settings: Settings
) -> None:
    """Puts a job back because the image store failed, and tells the list why the case waits."""
    case = cases.lock_cases(connection, [job.case_id])[job.case_id]
    jobs.put_back(connection, [job], delay, blame=False)
    if case.status is Status.WAITING:
        problem = "The worker cannot read its images from the store, and keeps trying."
        case = replace(case, problems=case.problems | {"assessment": problem})
        cases.update_cases(connection, [list_case(case, settings)])


def _finish(connection: Connection, held: Sequence[jobs.Job]) -> dict[str, Case]:
    locked = cases.lock_cases(connection, [job.case_id for job in held])
    return {case_id: locked[case_id] for case_id in jobs.finish(connection, held)}


def _assessed(case: Case, assessment: Assessment) -> Case:
    case = replace(case, problems={k: v for k, v in case.problems.items() if k != "assessment"})
    if assessment.findings.risk is not None:
        return replace(case, status=Status.ASSESSED, assessment=assessment)
    # Findings that say something stay current over findings that say nothing.
    earlier = case.assessment if case.assessment and case.assessment.findings.risk else None
    return replace(case, status=Status.FAILED, assessment=earlier or assessment)
