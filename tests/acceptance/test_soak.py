"""Random faults on real processes. In full: SOAK_CASES=5000 SOAK_FAULTS=50 pytest -s -k soak"""

import os
import random
import signal
import threading
import time
from collections import Counter
from contextlib import suppress

import psutil
import pytest
from celery import Celery
from redis import Redis

from scripts.servers import Postgres
from tests.builders import count, invoke, jpeg, wait_until
from tests.conftest import running
from triage.errors import TriageError
from worker.broker import QUEUE, TASK
from worker.client import Attachment, Client, Referral

CASES = int(os.environ.get("SOAK_CASES", 400))
FAULTS = int(os.environ.get("SOAK_FAULTS", 9))
LEASE = 2


@pytest.fixture
def own_postgres():
    yield from running(Postgres)


class Faults:
    def __init__(self, service, client, postgres, redis, chance):
        self.service = service
        self.client = client
        self.postgres = postgres
        self.redis = redis
        self.chance = chance
        self.workers = [service.start("worker") for _ in range(2)]

    def _replace_a_worker(self, end):
        worker = self.workers.pop(self.chance.randrange(2))
        end(worker)
        self.service.kill(worker)
        self.workers.append(self.service.start("worker"))

    def kill_a_worker(self):
        self._replace_a_worker(lambda worker: None)

    def stop_a_worker(self):
        self._replace_a_worker(lambda worker: worker.terminate() or worker.wait(90))

    def kill_a_workers_child(self):
        for child in psutil.Process(self.chance.choice(self.workers).pid).children():
            child.kill()

    def freeze_a_worker(self):
        worker = self.chance.choice(self.workers)
        os.killpg(worker.pid, signal.SIGSTOP)
        time.sleep(LEASE + 1)
        os.killpg(worker.pid, signal.SIGCONT)

    def flush_redis(self):
        with Redis.from_url(self.redis.url()) as broker:
            broker.flushall()

    def restart_redis(self):
        self.redis.stop()
        self.redis.start()

    def deliver_messages_again(self):
        with Celery(broker=self.redis.url(), set_as_current=False) as app:
            for _ in range(20):
                app.send_task(TASK, queue=QUEUE, ignore_result=True)

    def crash_postgres(self):
        self.postgres.stop("immediate")
        self.postgres.start()

    def unmount_the_store(self):
        share = self.client.service.settings.data_dir
        away = share.with_name("away")
        share.unlink()
        share.symlink_to(away)
        time.sleep(1)
        share.unlink()
        share.symlink_to(share.with_name("mounted"))


def test_soak_loses_no_case_and_assesses_none_twice(
    service, own_postgres, redis, monkeypatch, tmp_path
):
    for name in ("mounted", "away"):
        (tmp_path / name).mkdir()
    (tmp_path / "data").symlink_to(tmp_path / "mounted")
    settings = {
        "DATABASE_URL": own_postgres.url(),
        "BROKER_URL": redis.url(),
        "LEASE_SECONDS": LEASE,
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"TRIAGE_{name}", str(value))
    invoke("migrate")
    client, chance, images = Client(), random.Random(0), [jpeg(k) for k in ("mole", "bcc")]
    client.service.store.check()

    def assessed():
        with suppress(TriageError):
            return count(client, "assessments")
        return 0

    def send_until_acknowledged():
        for start in range(0, CASES, 10):
            # Only a little ahead of the workers, so that intake meets the faults too.
            wait_until(lambda start=start: assessed() >= start - 100, 300)
            numbers = range(start, min(CASES, start + 10))
            batch = [Referral(f"S{n}", [Attachment(images[n % 2] + b"%d" % n)]) for n in numbers]
            while True:
                with suppress(TriageError):
                    list(client.submit_many(batch))
                    break
                time.sleep(0.2)

    service.start("scheduler")
    faults = Faults(service, client, own_postgres, redis, chance)
    kinds = [name for name in vars(Faults) if not name.startswith("_")]
    plan = chance.sample((kinds * FAULTS)[:FAULTS], FAULTS)
    intake = threading.Thread(target=send_until_acknowledged, daemon=True)
    intake.start()
    for number, fault in enumerate(plan, start=1):
        wait_until(lambda number=number: assessed() >= CASES * number / (FAULTS + 2), 300)
        time.sleep(chance.uniform(0, 0.2))
        getattr(faults, fault)()
    intake.join()
    wait_until(lambda: count(client, "jobs") == 0, 300)

    print(f"{CASES} cases, under {dict(Counter(plan))}")
    entries = client.worklist()
    assert {e["case_id"] for e in entries if e["risk"]} == {f"S{n}" for n in range(CASES)}
    assert {(e["status"], e["revision"], len(e["problems"])) for e in entries} == {
        ("assessed", 1, 0)
    }
    assert count(client, "assessments") == count(client, "feed") == CASES
    assert len(list((tmp_path / "mounted").glob("images/*/" + "?" * 64))) == CASES
    client.service.database.close()
