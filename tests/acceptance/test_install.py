"""The wheel with its base dependencies and nothing else, as a plain `pip install` leaves it."""

import ast
import json
import subprocess
import sys
import tomllib
import venv
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.builders import jpeg

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]

FAKE_NVIDIA_DRIVER = """
import ctypes

class CDLL(ctypes.CDLL):
    def __init__(self, name, *arguments, **options):
        super().__init__(None if name == "libcuda.so.1" else name, *arguments, **options)

ctypes.CDLL = CDLL
"""


def base_distributions():
    """The names of the base dependencies, and of all that they depend on."""
    seen = set()
    waiting = [Requirement(line) for line in PROJECT["dependencies"]]
    while waiting:
        requirement = waiting.pop()
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras}:
            if (name, extra) in seen:
                continue
            seen.add((name, extra))
            for needed in map(Requirement, metadata.requires(name) or []):
                if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                    waiting.append(needed)
    return {name for name, _ in seen}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def base_python(wheel, tmp_path_factory):
    """A new environment. Its dependencies are links into this one, so nothing is downloaded."""
    environment = tmp_path_factory.mktemp("base")
    venv.create(environment, symlinks=True)
    site_packages = next(environment.glob("lib/python*/site-packages"))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site_packages)
    for distribution in map(metadata.distribution, base_distributions()):
        for name in {file.parts[0] for file in distribution.files} - {"..", "__pycache__"}:
            if not (site_packages / name).exists():
                (site_packages / name).symlink_to(distribution.locate_file(name))
    return environment / "bin" / "python"


@pytest.fixture
def run(base_python, tmp_path, monkeypatch):
    """Runs a command. Modules in `tmp_path` can be imported, and those in the repository cannot."""
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))

    def run(*arguments):
        command = [base_python, "-m", "worker", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)

    return run


def test_the_base_needs_none_of_the_large_packages():
    assert not base_distributions() & {"torch", "timm", "scikit-learn", "matplotlib", "s3fs"}


def test_every_package_that_the_source_imports_is_declared():
    imported = set()
    for folder in ("migrations", "triage", "worker"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text())):
                if isinstance(node, ast.Import):
                    imported.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    imported.add(node.module)
    packages = {name.partition(".")[0] for name in imported}
    packages -= {*sys.stdlib_module_names, "triage", "worker"}

    extras = PROJECT["optional-dependencies"]
    lines = PROJECT["dependencies"] + extras["gpu"] + extras["train"] + extras["s3"]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    providers = metadata.packages_distributions()
    for package in packages:
        assert declared.intersection(map(canonicalize_name, providers[package])), package


def test_the_wheel_installs_only_its_two_packages(wheel):
    with zipfile.ZipFile(wheel) as archive:
        folders = {Path(name).parts[0] for name in archive.namelist()}
    assert {name for name in folders if not name.endswith(".dist-info")} == {"triage", "worker"}


def test_the_base_migrates_and_assesses(run, empty_postgres, monkeypatch):
    monkeypatch.setenv("TRIAGE_DATABASE_URL", empty_postgres)
    assert run("migrate").returncode == 0
    assert run("worklist").stdout == "No case is open.\n"
    result = run("run", "--examples", "--format", "json")
    assert result.returncode == 0, result.stderr
    assert sum(entry["status"] == "assessed" for entry in json.loads(result.stdout)) == 6


def test_the_base_can_import_everything_that_serves(base_python, tmp_path):
    program = """
import importlib, pkgutil, triage.images, worker
for package in (triage.images, worker):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        if module.name != "worker.__main__" and not module.name.startswith("worker.migrations"):
            importlib.import_module(module.name)
"""
    subprocess.run([base_python, "-c", program], cwd=tmp_path, check=True)


@pytest.mark.parametrize(
    ("command", "settings", "extra"),
    [
        *[(f"{name} .", {}, "train") for name in ("train", "calibrate", "evaluate")],
        *[(f"{name} .", {}, "train") for name in ("paper", "photographs")],
        ("worker", {"TRIAGE_DEVICE": "cuda"}, "gpu"),
        ("worklist", {"TRIAGE_IMAGE_STORE": "s3://lesions/triage"}, "s3"),
    ],
)
def test_a_missing_extra_is_named_in_one_line(run, monkeypatch, command, settings, extra):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    result = run(*command.split())
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert f'pip install ".[{extra}]"' in line


@pytest.mark.parametrize(("device", "warnings"), [("auto", 1), ("cpu", 0)])
def test_a_machine_with_a_gpu_and_no_gpu_extra_is_told_so(
    run, tmp_path, monkeypatch, device, warnings
):
    (tmp_path / "sitecustomize.py").write_text(FAKE_NVIDIA_DRIVER)
    (tmp_path / "A.jpg").write_bytes(jpeg())
    monkeypatch.setenv("TRIAGE_DEVICE", device)
    result = run("run", "A.jpg", "--format", "json")
    assert json.loads(result.stdout)[0]["status"] == "assessed"
    assert result.stderr.count("NVIDIA GPU needs the [gpu] extra") == warnings
