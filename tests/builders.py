"""Inputs for tests, with only what matters to a test spelled out in it."""

import io
import time
from datetime import timedelta
from functools import cache, partial

from click.testing import CliRunner
from sqlalchemy import text

from triage.bundle import read_bundle
from triage.diagnoses import Diagnosis, Risk
from triage.findings import Findings, ImageFindings, Score
from triage.images.drawings import draw_lesion
from triage.patterns import Pattern
from triage.signs import Sign
from worker.cases import Action
from worker.cli import main
from worker.client import Attachment, Referral
from worker.clinical_settings import change_by_hand
from worker.db import jobs, models, reprocessing
from worker.maintenance.reprioritisation import reprioritise_open_cases
from worker.queue.results import record_assessments
from worker.review import decisions
from worker.review.decisions import AsSeen, Decision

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
        risk=scores(**risks),
        patterns=seen if dermoscopy else None,
    )


def scores(**risks):
    """Every threshold is 0.2, and a risk that is not named is 0.01."""
    return {risk: Score(probability=risks.get(risk, 0.01), threshold=0.2) for risk in Risk}


def with_signs(found, **probabilities):
    signs = {s: Score(probability=probabilities.get(s, 0.01), threshold=0.5) for s in Sign}
    return found.model_copy(update={"signs": signs})


def no_findings():
    image = ImageFindings(modality=None, problem="it is blank")
    return Findings(images=(image,), risk=None, patterns=None)


def seen_alone(modality, **shares):
    """One image's findings. What is not named goes to nevus."""
    diagnoses = dict.fromkeys(Diagnosis, 0) | {"nevus": 1 - sum(shares.values())} | shares
    return ImageFindings(modality=modality, diagnoses=diagnoses)


@cache
def palette():
    return read_bundle().description.palette


def give_role(client, version, role="active"):
    """To a model that exists only as a name."""
    client.service.database.write(partial(models.register, version=version, palette=palette()))
    client.service.database.write(lambda c: models.set_role(c, version, models.Role(role), "test"))


def lease_jobs(client, most=100, lease=MINUTE, version=None):
    if not client.service.database.read(models.active_version):
        client.service.database.write(
            partial(models.activate_if_first, version="test", palette=palette())
        )
    version = version or client.service.database.read(models.active_version)
    return client.service.database.write(
        partial(jobs.lease_batch, version=version, most=most, lease=lease)
    )


def record(client, leased, found):
    """Commits `found[case_id]` for each job, as a worker would."""
    results = [(job, job.known or found[job.case.case_id]) for job in leased]
    work = partial(record_assessments, results=results)
    return client.service.database.write(work)


def assess(client, **found):
    return record(client, lease_jobs(client), found)


def decide(client, case_id, action, diagnosis=None, reader="ada", **more):
    seen = _as_seen(client, case_id)
    decision = Decision(Action(action), diagnosis and Diagnosis(diagnosis), **more)
    client.service.database.write(lambda c: decisions.decide(c, seen, decision, reader))


def ask_colleague(client, case_id, diagnosis=None, reader="ada"):
    leaning = Decision(None, diagnosis and Diagnosis(diagnosis))
    seen = _as_seen(client, case_id)
    client.service.database.write(lambda c: decisions.ask_second_opinion(c, seen, leaning, reader))


def add_histology(client, case_id, diagnosis):
    found = Diagnosis(diagnosis)
    client.service.database.write(lambda c: decisions.add_histology(c, case_id, found, "", "ada"))


def _as_seen(client, case_id):
    case = client.case(case_id)
    return AsSeen(case_id, case["revision"], case["reviews"][-1]["id"] if case["reviews"] else None)


def change_settings(client, **settings):
    """As a person does by command. Returns the cases that moved."""
    client.service.database.write(partial(change_by_hand, settings=settings, actor="ada"))
    return reprioritise_open_cases(client.service)


def count(client, source):
    with client.service.database.reading() as connection:
        return connection.scalar(text(f"SELECT count(*) FROM {source}"))


def execute(client, statement, **values):
    client.service.database.write(lambda c: c.execute(text(statement), values))


def invoke(*arguments, input=None, **env):
    command = list(map(str, arguments))
    return CliRunner().invoke(main, command, input, env=env, catch_exceptions=False)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)


def listed(client):
    return [entry["case_id"] for entry in client.worklist()]


def stock(client, case_ids, **risks):
    list(client.submit_many([Referral(case_id, [Attachment(b"x")]) for case_id in case_ids]))
    assess(client, **dict.fromkeys(case_ids, findings(**risks)))


def queue(client, **selection):
    """Starts reprocessing, and queues all of it."""
    client.service.database.write(
        partial(reprocessing.start, selection=reprocessing.Selection(**selection))
    )
    while client.service.database.write(reprocessing.queue_next_page):
        pass


def ids(leased):
    return [job.case.case_id for job in leased]
