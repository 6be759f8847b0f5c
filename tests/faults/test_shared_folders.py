"""Read-only workspaces and folders that a group shares, as other users really meet them."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import pytest

import holdgraph
from holdgraph import Workspace

pytestmark = pytest.mark.skipif(os.name != "posix" or os.geteuid(), reason="only root can start another user's process")

FIRST, SECOND, GROUP = 61_001, 61_002, 61_000
# Runs each command, or asks for each page, and prints how all of them ended.
SESSION = """
import contextlib, io, json, pathlib, sys
from holdgraph.cli import main

def command(arguments):
    sys.argv[1:], out = arguments, io.TextIOWrapper(io.BytesIO(), write_through=True)
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(out):
        try:
            main()
        except SystemExit as stopped:
            return stopped.code or 0, out.buffer.getvalue().decode()

def page(address):
    from starlette.testclient import TestClient
    from holdgraph.web.app import create_app
    from holdgraph.web.configuration import Configuration

    app = create_app(Configuration(pathlib.Path("holdgraph-workspace").absolute()))
    with TestClient(app, "http://localhost") as site:
        found = site.get(address)
    return found.status_code, found.text

print(json.dumps([page(step) if isinstance(step, str) else command(step) for step in json.load(sys.stdin)]))
"""
CHECK = "check", "boxes.csv", "--holds", "holds.csv", "--as-of", "2026-08", "--format", "json"
QUERY, ASK = ("query", "records", "--format", "csv"), ("ask", "What does hold H1 cover?")
BOXES = "series_id,record_category,related_project,record_closed,retention_period\nB1,permits,Dunlin,2010-01,2 years\n"


@pytest.fixture(scope="module")
def python():
    """One that another user may run, which one in root's home is not."""
    for each in sys.executable, f"/usr/bin/python3.{sys.version_info.minor}":
        with suppress(OSError):
            tried = subprocess.run([each, "-c", "import holdgraph"], user=FIRST, env=environment(), cwd="/")
            if not tried.returncode:
                return each
    pytest.skip("no other user can read this Python, or the package")


def environment(**more):
    places = [str(Path(holdgraph.__file__).parents[1]), *(each for each in sys.path if each.endswith("-packages"))]
    return {"PYTHONPATH": os.pathsep.join(places), "HOLDGRAPH_DEBUG": "1", **more}


@pytest.fixture
def folder():
    with tempfile.TemporaryDirectory() as top:  # pytest's own is closed to other users
        Path(top).chmod(0o755)
        (Path(top) / "temp").mkdir()
        (Path(top) / "temp").chmod(0o1777)
        (made := Path(top, "records")).mkdir()
        (made / "boxes.csv").write_text(BOXES)
        (made / "holds.csv").write_text("hold_id,status,scope\nH1,active,All records of the Dunlin project\n")
        yield made


@pytest.fixture
def session(python, folder):
    def run(user, *steps, umask=0o022):
        done = subprocess.run(
            [python, "-c", SESSION],
            input=json.dumps(steps),
            capture_output=True,
            text=True,
            cwd=folder,
            env=environment(TMPDIR=str(folder.parent / "temp")),
            user=user,
            group=user,
            extra_groups=[GROUP],
            umask=umask,
        )
        assert not done.returncode, done.stderr
        assert not list((folder.parent / "temp").iterdir())
        return json.loads(done.stdout)

    return run


def checked(folder):
    with Workspace(folder / "holdgraph-workspace") as workspace:
        workspace.check(folder / "boxes.csv", holds=folder / "holds.csv", as_of="2026-08")
        workspace.query("ASK { ?s a hg:Hold }")
    return workspace.path


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("journal", ["delete", "wal"])
def test_a_read_only_workspace_answers_and_is_left_as_it_was(folder, session, journal):
    workspace = checked(folder)
    with closing(sqlite3.connect(workspace / "ledger.sqlite")) as db:
        db.execute(f"PRAGMA journal_mode = {journal}")
    if journal == "wal":
        workspace.chmod(0o777)  # files that a reader left here would lock the owner out
        (workspace / "index").chmod(0o700)
    before = contents(folder)
    wanted = {
        ("verify",): (0, "is intact"),
        ("explain", "B1"): (0, "H1"),
        QUERY: (0, "B1"),
        ASK: (0, "Dunlin"),
        ("claims", "list"): (0, ""),
        ("runs", "show", "--report", "json"): (0, '"held"'),
        (*CHECK, "--dry-run"): (1, '"held"'),
        CHECK: (2, "read-only for you; nothing was recorded"),
    }
    if journal == "delete":
        wanted["/query/records/answer.csv"] = 200, "B1"
    for (code, said), (due_code, due) in zip(session(SECOND, *wanted), wanted.values(), strict=True):
        assert (code, due in said) == (due_code, True), said
    assert contents(folder) == before


def test_a_ledger_that_may_not_be_read_is_not_called_damaged(folder, session):
    (checked(folder) / "ledger.sqlite").chmod(0o600)
    ((code, said),) = session(SECOND, ("verify",))
    assert (code, "could not be checked" in said, "permission" in said) == (2, True, True)


def test_a_write_that_was_cut_off_is_explained_to_a_reader_and_undone_by_the_owner(folder, session):
    workspace = checked(folder)
    with closing(sqlite3.connect(workspace / "ledger.sqlite", isolation_level=None)) as db:
        db.executescript("PRAGMA cache_size = 10; BEGIN; INSERT INTO blob VALUES ('half', zeroblob(1000000))")
        shutil.copytree(workspace, folder / "cut-off")
    ((code, said),) = session(SECOND, ("verify", "--workspace", "cut-off"))
    assert (code, "was cut off as it wrote" in said) == (2, True)
    assert Workspace(folder / "cut-off").verify().ok


def test_colleagues_work_in_turn_in_a_folder_of_their_group(folder, session):
    shutil.chown(folder, group=GROUP)
    folder.chmod(0o770)
    first = session(FIRST, CHECK, QUERY, ASK, ("users", "add", "Clerk", "--role", "viewer"), umask=0o077)
    assert [code for code, _ in first] == [1, 0, 0, 0], first
    (folder / "boxes.csv").write_text(BOXES + "B2,permits,Avocet,2010-01,2 years\n")
    second = session(SECOND, CHECK, QUERY, ASK, ("users", "list"), ("verify",), umask=0o077)
    assert [code for code, _ in second] == [1, 0, 0, 0, 0], second
    assert "B2" in second[1][1]
    made = {path: path.stat() for path in (folder / "holdgraph-workspace").rglob("*")}
    assert [path for path, it in made.items() if (it.st_gid, it.st_mode & 0o067) != (GROUP, 0o060)] == []
    assert {it.st_uid for path, it in made.items() if path.name.startswith("store-")} == {FIRST, SECOND}
