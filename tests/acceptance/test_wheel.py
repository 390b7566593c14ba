import json
import subprocess
import sys
import zipfile
from pathlib import Path


def test_the_wheel_alone_migrates_and_runs(empty_postgres, tmp_path, monkeypatch):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=Path(__file__).parents[2], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(installed := tmp_path / "installed")
    monkeypatch.setenv("TRIAGE_DATABASE_URL", empty_postgres)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")

    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=installed, text=True)

    assert python("-c", "import triage; print(triage.__file__)").startswith(str(installed))
    python("-m", "worker", "migrate")
    assert python("-m", "worker", "worklist") == "No case is open.\n"
    entries = json.loads(python("-m", "worker", "run", "--examples", "--format", "json"))
    assert sum(entry["status"] == "assessed" for entry in entries) == 6
