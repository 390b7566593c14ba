import json
import os
import re
import subprocess
from datetime import datetime
from pathlib import Path

import pytest

from scripts.servers import find_program
from tests.builders import invoke
from worker.maintenance.metrics import exposition
from worker.maintenance.nightly import run_if_due

DOCKER = Path(__file__).parents[2] / "docker"


def compose_config(**secrets):
    if not (program := find_program("docker-compose")):
        pytest.skip(
            "docker-compose is not installed; scripts/install-servers.sh gets it with micromamba"
        )
    command = [program, "--env-file", os.devnull, "--profile", "*", "config", "--format", "json"]
    return subprocess.run(command, cwd=DOCKER, env=secrets, capture_output=True, text=True)


def test_compose_has_no_default_secret():
    assert "POSTGRES_PASSWORD" in compose_config(REDIS_PASSWORD="x").stderr
    assert "REDIS_PASSWORD" in compose_config(POSTGRES_PASSWORD="x").stderr


def test_compose_publishes_only_on_loopback_and_runs_commands_that_exist():
    result = compose_config(POSTGRES_PASSWORD="x", REDIS_PASSWORD="y")
    assert result.returncode == 0, result.stderr
    services = json.loads(result.stdout)["services"]
    ports = [(name, p["host_ip"]) for name, s in services.items() for p in s.get("ports", [])]
    assert ports == [("dicom-receiver", "127.0.0.1"), ("web", "127.0.0.1")]
    assert {name for name, s in services.items() if "healthcheck" not in s} == {"migrate"}
    for service in (s for s in services.values() if s["image"].startswith("bcc-triage")):
        assert invoke(*service["command"], "--help").exit_code == 0


def test_compose_builds_a_cpu_image_and_a_gpu_image_from_stages_that_exist():
    result = compose_config(POSTGRES_PASSWORD="x", REDIS_PASSWORD="y")
    services = json.loads(result.stdout)["services"]
    targets = {s["image"]: s["build"]["target"] for s in services.values() if "build" in s}
    assert targets == {"bcc-triage": "cpu", "bcc-triage-gpu": "gpu"}
    assert services["worker-gpu"]["image"] == "bcc-triage-gpu"
    stages = re.findall(r"^FROM .* AS (\S+)$", (DOCKER / "Dockerfile").read_text(), re.MULTILINE)
    assert "gpu" in stages
    assert stages[-1] == "cpu"


def test_each_alert_uses_a_metric_that_exists_and_is_explained(client):
    run_if_due(client.service, datetime(2027, 1, 1, 2))
    rules, offered = (
        (DOCKER / "alerts.yaml").read_text(),
        client.service.database.read(exposition).decode(),
    )
    assert set(re.findall(r"triage_\w+", rules)) <= set(re.findall(r"triage_\w+", offered))
    manual = (DOCKER.parent / "docs" / "operations.md").read_text()
    assert all(name in manual for name in re.findall(r"alert: (\w+)", rules))
