import json
import os
import shutil
import tempfile
import uuid
from pathlib import Path

import psycopg
import pytest
from hypothesis import HealthCheck, settings

from scripts.servers import Postgres, Redis
from triage.bundle import DESCRIPTION, SHIPPED
from worker.client import Client
from worker.db.database import Database
from worker.db.schema import migrate
from worker.settings import load_settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_settings(monkeypatch, tmp_path):
    """No test may reach a database or folder that the developer's shell names."""
    for name in [name for name in os.environ if name.upper().startswith("TRIAGE_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TRIAGE_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the real images in ../shared/data are not here")
    return folder


def running(kind):
    # Not under tmp_path, which the user that Postgres runs as may not be able to enter.
    server = kind(Path(tempfile.mkdtemp(prefix="bcc-triage-test-")))
    try:
        server.start()
        yield server
    finally:
        server.stop()
        shutil.rmtree(server.folder)


@pytest.fixture(scope="session")
def postgres():
    yield from running(Postgres)


@pytest.fixture
def redis():
    yield from running(Redis)


@pytest.fixture
def empty_postgres(postgres):
    name = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(postgres.url(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return postgres.url(name)


@pytest.fixture
def postgres_url(empty_postgres):
    database = Database(load_settings(database_url=empty_postgres).database)
    migrate(database)
    database.close()
    return empty_postgres


@pytest.fixture(params=["sqlite", "postgres"])
def client(request):
    url = request.getfixturevalue("postgres_url") if request.param == "postgres" else None
    with Client(database_url=url) as client:
        yield client


@pytest.fixture(scope="session")
def assessor():
    from triage.assessor import Assessor
    from triage.bundle import read_bundle

    return Assessor(read_bundle(), "cpu")


@pytest.fixture
def other_bundle(tmp_path):
    """The shipped weights, with a threshold at which every case is urgent."""
    folder = shutil.copytree(SHIPPED, tmp_path / "other-bundle")
    description = json.loads((folder / DESCRIPTION).read_text())
    for thresholds in description["calibration"]["risk_thresholds"].values():
        thresholds["melanoma"] = 0
    (folder / DESCRIPTION).write_text(json.dumps(description))
    return folder
