import csv
import io
import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from PIL import Image

from tests.builders import assess, findings, invoke, jpeg
from triage.signs import Sign
from worker.accounts import Role
from worker.cli import main
from worker.client import Client


def test_a_row_with_no_case_sets_the_exit_status_and_a_problem_does_not(tmp_path):
    manifest = tmp_path / "m.csv"
    manifest.write_text("case_id,image,age\nA,gone.jpg,old\n")
    assert invoke("submit", manifest).exit_code == 0
    manifest.write_text("case_id,image\n,a.jpg\nB,gone.jpg\n")
    result = invoke("submit", manifest)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "line 2: it names no case" in result.stderr
    entries = json.loads(invoke("worklist", "--format", "json").stdout)
    assert [entry["case_id"] for entry in entries] == ["A", "B"]
    assert entries[0]["due_at"].endswith("Z")


def test_users_text_stays_text_in_a_terminal_and_a_spreadsheet():
    with Client() as client:
        client.submit("=1+1", b"x", site="nose\x1b[2J", note="@SUM(A1)\nsecond, line")
        assess(client, **{"=1+1": findings(bcc=0.9)})
    (row,) = csv.DictReader(io.StringIO(invoke("worklist", "--format", "csv").stdout))
    assert (row["case_id"], row["note"]) == ("'=1+1", "'@SUM(A1)\nsecond, line")
    assert row["risk_bcc"] == "0.9"
    for command in (["worklist"], ["show", "=1+1"]):
        shown = CliRunner().invoke(main, command, color=True).stdout
        assert "nose [2J" in " ".join(shown.split())
        assert "\x1b[2J" not in shown


def test_close_show_and_reopen():
    with Client() as client:
        client.submit("A", b"x")
    assert invoke("close", "A", "--reason", "withdrawn").exit_code == 0
    assert invoke("worklist").stdout == "No case is open.\n"
    assert "withdrawn" in invoke("show", "A").stdout
    invoke("reopen", "A")
    assert json.loads(invoke("show", "A", "--format", "json").stdout)["rank"] == 1


def test_show_draws_the_evidence_for_each_pattern_found(tmp_path):
    (tmp_path / "A.jpg").write_bytes(jpeg("bcc"))
    (tmp_path / "m.csv").write_text("case_id,image,modality\nA,A.jpg,dermoscopic")
    (entry,) = json.loads(invoke("run", tmp_path / "m.csv", "--format", "json").stdout)
    assert "Main colours" in invoke("show", "A", "--evidence", tmp_path / "seen").stdout
    found = {f"image-1-{name}" for name, pattern in entry["patterns"].items() if pattern["present"]}
    drawn = {path.stem for path in (tmp_path / "seen").iterdir()}
    assert drawn - {f"image-1-{sign}" for sign in Sign} == found | {"image-1-outline"}
    with Image.open(next((tmp_path / "seen").iterdir())) as picture:
        assert picture.size == (600, 450)


def test_examples_are_marked_as_drawn_and_stay_off_the_real_list():
    entries = json.loads(invoke("run", "--examples", "--format", "json").stdout)
    assert all(entry["case_id"].startswith("DRAWN-") for entry in entries)
    assert {entry["priority"] for entry in entries} >= {"urgent", "unassessed", "soon"}
    assert invoke("worklist", "--format", "json").stdout == "[]\n"


@pytest.mark.parametrize(
    ("command", "env", "cause"),
    [
        ("worklist", {"DATABASE_URL": "mysql://u:hunter2@localhost/d"}, "TRIAGE_DATABASE_URL"),
        ("worklist", {"DATABASE_URL": "hunter2"}, "TRIAGE_DATABASE_URL"),
        ("worklist", {"DATABASE_URL": "postgresql://u:a@hunter2@localhost/d"}, "%40"),
        ("worklist", {"BROKER_URL": "amqp://:hunter2@localhost"}, "TRIAGE_BROKER_URL"),
        ("worklist", {"BROKER_URL": "redis://:hunter2@localhost"}, "without TRIAGE_DATABASE_URL"),
        ("worklist", {"BROKER_URL": "redis://:hunter2@localhost?db=1"}, "takes no options"),
        ("worklist", {"DATABSE_URL": "hunter2"}, "TRIAGE_DATABASE_URL is"),
        ("worklist", {"DB_URL": "hunter2"}, "TRIAGE_DATABASE_URL is"),
        ("worklist", {"SOON_DAYS": "60"}, "must not shrink"),
        ("worklist", {"LEASE_SECONDS": "soon"}, "TRIAGE_LEASE_SECONDS"),
        ("worklist", {"URGENT_DAYS": "30"}, "must not shrink"),
        ("worklist", {"IMAGE_STORE": "ftp://u:hunter2@localhost"}, "must be a folder"),
        ("worklist", {"DATA_DIR": "/dev/null/data"}, "cannot make the database"),
        ("worker", {"DEVICE": "gpu"}, "TRIAGE_DEVICE"),
        ("worker", {"MODEL": "no-such-folder"}, "no model bundle"),
        ("worker", {"REPROCESS_AT": "midnightish"}, "TRIAGE_REPROCESS_AT"),
        ("rollback", {}, "none to go back to"),
        ("reprocess --case B", {}, "there is no case 'B'"),
        ("grant reports", {}, "SQLite has no roles"),
        ("scheduler", {}, "TRIAGE_BROKER_URL is not set"),
        ("show B", {}, "there is no case 'B'"),
    ],
)
def test_a_mistake_is_one_clear_line_without_secrets(command, env, cause):
    result = invoke(*command.split(), **{f"TRIAGE_{name}": value for name, value in env.items()})
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert cause in result.stderr
    assert "hunter2" not in result.stderr


def test_an_unreachable_database_is_one_clear_line(redis):
    redis.stop()
    result = invoke(
        "migrate", TRIAGE_DATABASE_URL=f"postgresql://u:hunter2@127.0.0.1:{redis.port}/d"
    )
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert "Connection refused" in result.stderr
    assert "hunter2" not in result.stderr


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import worker.cli", {"torch", "sqlalchemy", "pydantic", "celery"}),
        (
            "import worker.client, worker.intake.paths, worker.cli.views",
            {"torch", "numpy", "celery"},
        ),
        ("import worker.tasks, worker.web.app", {"torch"}),
        ("import triage.assessor", {"torch", "worker", "sqlalchemy", "celery"}),
    ],
)
def test_each_part_imports_only_what_it_needs(code, unwanted):
    program = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not unwanted.intersection(loaded)


def test_the_roles_that_help_lists_without_importing_them_are_the_real_ones():
    assert f"[{'|'.join(Role)}]" in invoke("account", "add", "--help").stdout
