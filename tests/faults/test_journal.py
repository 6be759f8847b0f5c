"""The ledger's journal: safe on a network drive, with readers and writers out of each other's way."""

import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote, urlsplit

import pytest

from holdgraph import Workspace, WorkspaceError
from holdgraph.ledger import connection
from holdgraph.ledger.store import Ledger
from holdgraph.runtime.databases import database_uri


@pytest.fixture
def ledger(office):
    rows = (f"B{number},permits,Dunlin,2010-01,2 years" for number in range(3))
    office.check(office.write("boxes.csv", office.BOXES, *rows), no_holds=True)
    office.workspace.close()
    return office.workspace.path / "ledger.sqlite"


@pytest.fixture
def in_wal_mode(ledger):
    """As earlier releases left it."""
    with closing(sqlite3.connect(ledger)) as db:
        db.execute("PRAGMA journal_mode = WAL")
    return ledger


def journal_mode(path):
    with closing(sqlite3.connect(path)) as db:
        return db.execute("PRAGMA journal_mode").fetchone()[0]


def test_a_new_ledger_needs_no_shared_memory(ledger):
    assert journal_mode(ledger) == "delete"


@pytest.mark.parametrize("command", [("check", "--no-holds"), ("migrate",)])
def test_an_earlier_ledger_leaves_wal_mode_at_its_first_write_and_a_reader_follows(office, in_wal_mode, command):
    before = in_wal_mode.read_bytes()
    with Workspace(in_wal_mode.parent) as reader:
        assert (len(reader.runs.list()), reader.verify().ok, office.run("migrate", "--dry-run").code) == (1, True, 0)
        assert (in_wal_mode.read_bytes(), list(in_wal_mode.parent.glob("*-shm"))) == (before, [])
        assert (office.run(*command).code, journal_mode(in_wal_mode)) == (0, "delete")
        office.check(no_holds=True, as_of="2027-01")
        assert (reader.report().as_of, reader.verify().ok) == ("2027-01", True)


def test_what_an_earlier_release_left_in_the_log_is_kept(office, in_wal_mode):
    crash = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]);"
        "db.execute('INSERT INTO blob VALUES (?, ?)', ('last', b'work')); db.commit(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", crash, in_wal_mode], check=True)
    assert Path(f"{in_wal_mode}-wal").stat().st_size
    with closing(Ledger(in_wal_mode)) as opened, opened.writing():
        assert opened.packed("last").data == b"work"
    assert journal_mode(in_wal_mode) == "delete"


def test_a_write_is_refused_while_another_program_holds_the_ledger_in_wal_mode(office, in_wal_mode, monkeypatch):
    monkeypatch.setattr(connection, "_LEAVING_SECONDS", 0.1)
    with closing(sqlite3.connect(in_wal_mode)) as other:
        other.execute("SELECT * FROM entry").fetchall()
        with pytest.raises(WorkspaceError, match="Close that program"):
            office.check(no_holds=True)
    assert office.check(no_holds=True).summary["records"] == 3


def test_a_write_larger_than_the_cache_keeps_no_reader_waiting(ledger, monkeypatch):
    monkeypatch.setattr(connection, "WAIT_SECONDS", 0)
    with closing(Ledger(ledger)) as writer, writer.writing():
        writer.db.execute("PRAGMA cache_size = 10")
        writer.put(os.urandom(1_000_000))
        with Workspace(ledger.parent) as reader:
            assert reader.verify().ok


def test_rows_that_are_half_read_keep_no_writer_waiting(office, ledger, monkeypatch):
    monkeypatch.setattr(connection, "WAIT_SECONDS", 0)
    with Workspace(ledger.parent) as reader:
        snapshot = reader._folder.snapshot()
        half_read = reader.records(), snapshot.contents.indexed(snapshot.state.current()[0].seq)
        assert all(map(next, half_read))
        assert office.check(no_holds=True, as_of="2027-01").summary["records"] == 3


def test_a_reader_waits_for_a_commit_and_says_so(ledger):
    waiting, runs = threading.Event(), []
    with closing(sqlite3.connect(ledger, isolation_level=None)) as writer:
        writer.execute("BEGIN EXCLUSIVE")
        with Workspace(ledger.parent, notify=lambda _: waiting.set()) as reader:
            (thread := threading.Thread(target=lambda: runs.extend(reader.runs.list()))).start()
            assert waiting.wait(60)
            writer.execute("COMMIT")
            thread.join()
    assert len(runs) == 1


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits")
@pytest.mark.parametrize("file", ["ledger", "in_wal_mode"])
def test_verify_needs_no_room_on_the_disk(request, file):
    import resource

    done = subprocess.run(
        [sys.executable, "-m", "holdgraph", "verify", "--workspace", request.getfixturevalue(file).parent],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    assert (done.returncode, "is intact" in done.stdout) == (0, True), done.stderr


def test_a_unc_path_reaches_sqlite_whole_and_with_no_host():
    class OnShare(PureWindowsPath):
        def absolute(self):
            return self

    path = OnShare(r"\\files\Records #2\50% done?\ledger.sqlite")
    parts = urlsplit(database_uri(path, "mode=rw"))
    assert (parts.netloc, unquote(parts.path), parts.query) == ("", str(path), "mode=rw")


@pytest.mark.skipif(os.name != "posix", reason="two slashes name a local file only here")
def test_a_workspace_opens_under_a_path_that_starts_as_a_unc_path_does(office, ledger):
    moved = ledger.parent.rename(office.folder / "50% done? #2")
    for command in ("verify",), ("ask", "B1"), ("query", "records"), ("check", "--no-holds"):
        assert office.run(*command, "--workspace", f"/{moved}").code == 0
