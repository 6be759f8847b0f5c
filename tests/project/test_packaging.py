"""The built package carries everything that it needs. Its dependencies come from this environment."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PARTS = (
    "pipeline",
    "ontology",
    "shapes",
    "reports",
    "corpus",
    "pyproject.toml",
    "README.md",
    "LICENSE",
    ".gitattributes",
)


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def copy(tmp_path):
    for name in PARTS:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, tmp_path / "copy" / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, tmp_path / "copy" / name)
    return tmp_path / "copy"


def wheel(copy):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", copy.parent, copy)
    return next(copy.parent.glob("*.whl"))


def git_url(copy):
    for step in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "Copy"],
    ):
        run("git", *step, cwd=copy)
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_installed_package_runs_the_demo_without_the_checkout(copy, tmp_path, package):
    if package is git_url and not shutil.which("git"):
        pytest.skip("git is not installed")
    site = tmp_path / "site"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-index",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
        package(copy),
    )
    shutil.rmtree(copy)
    there = {"cwd": tmp_path, "env": {**os.environ, "PYTHONPATH": str(site)}}
    assert str(site) in run(
        sys.executable, "-c", "from holdgraph.model.bundled import bundled; print(bundled())", **there
    )
    program = site / "bin" / "holdgraph"
    said = run(sys.executable, program, "demo", stdin=subprocess.DEVNULL, **there)
    summaries, _, ending = said.partition("Hold WH-25-03 waits to be settled")
    assert "must be pulled" in summaries
    # As after `make demo`, this program is not on the PATH.
    assert f"  cd holdgraph-demo/office\n  {program} serve\n" in ending
    assert (tmp_path / "holdgraph-demo" / "report.html").stat().st_size > 10_000
