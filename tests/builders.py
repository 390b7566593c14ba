"""Inputs for tests, with only what matters to a test spelled out in it."""

import io
from datetime import timedelta
from functools import cache, partial

from triage.dermoscopy.patterns import Pattern
from triage.diagnoses import Risk
from triage.findings import Findings, ImageFindings, Score
from worker.cases import Assessment
from worker.examples import draw_lesion
from worker.results import record_assessments
from worker.store import jobs, models

MINUTE = timedelta(minutes=1)


def encode(image, form="JPEG", **options):
    file = io.BytesIO()
    image.save(file, form, **options)
    return file.getvalue()


@cache
def jpeg(kind="mole", seed=0):
    return encode(draw_lesion(kind, seed), quality=92)


def findings(patterns=(), *, dermoscopy=True, **risks):
    """Every threshold is 0.2. A risk that is not named is 0.01, and a named pattern is 0.9."""
    seen = {p: Score(probability=0.9 if p in patterns else 0.01, threshold=0.2) for p in Pattern}
    return Findings(
        images=(ImageFindings(modality="dermoscopic" if dermoscopy else "clinical"),),
        risk={risk: Score(probability=risks.get(risk, 0.01), threshold=0.2) for risk in Risk},
        patterns=seen if dermoscopy else None,
    )


def no_findings():
    image = ImageFindings(modality=None, problem="it is blank")
    return Findings(images=(image,), risk=None, patterns=None)


def claim(client, most=100, lease=MINUTE):
    return client.database.write(partial(jobs.claim, most=most, lease=lease))


def record(client, claimed, found):
    """Commits `found[case_id]` for each job, as a worker would."""
    client.database.write(partial(models.activate_if_first, version="test"))
    results = [(job, Assessment(job.revision, "test", found[job.case_id])) for job in claimed]
    work = partial(record_assessments, results=results, settings=client.settings)
    return client.database.write(work)


def assess(client, **found):
    return record(client, claim(client), found)


def listed(client):
    return [entry["case_id"] for entry in client.worklist()]
