"""Whatever befalls a command, the ledger verifies, holds all or none of its work, and the next command succeeds."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from holdgraph import Workspace
from holdgraph.reporting import json_report

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")

# Everything is imported before the word is given, so that the random moments fall in the work itself.
LAUNCH = """
import sys, holdgraph.cli, holdgraph.access.checking, holdgraph.query.querying
from holdgraph.reporting import json_report
from holdgraph.workspace import capsules, claims
json_report.PART_BLOCKS = 1  # so that even a small report keeps its lines
holdgraph.cli.application((sys.argv[1],))
print("ready", file=sys.stderr, flush=True)
holdgraph.cli.main()
"""
RECORDS = 600
CHECK = "check", "more.csv", "--as-of", "2026-08", "-o", "out.json"
COMMANDS = {
    "check": CHECK,
    "confirm": ("claims", "confirm", "Mildam", "--by", "Officer", "--reason", "A slip of the pen"),
    "capsule": ("capsule", "export", "out.zip"),
    "index": ("query", "SELECT (COUNT(*) AS ?n) { ?s a hg:Series }", "--format", "json", "-o", "out.json"),
}
MOMENTS = {"check": 16, "confirm": 12, "capsule": 11, "index": 11}


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    for name, prefix in ("boxes.csv", "B"), ("more.csv", "M"):
        rows = [
            f"{prefix}{n},permits,{['Milldam', 'Mildam', 'Quay'][n % 3]},{2000 + n % 25},5 years\n"
            for n in range(RECORDS)
        ]
        (folder / name).write_text(
            "series_id,record_category,related_project,record_closed,retention_period\n" + "".join(rows)
        )
    (folder / "holds.csv").write_text(
        'hold_id,status,scope\nH1,active,"all permits relating to the Milldam project, 2010 onward."\n'
    )
    with Workspace(folder / "holdgraph-workspace") as workspace:
        workspace.check(folder / "boxes.csv", holds=folder / "holds.csv", as_of="2026-08")
    return folder


@pytest.fixture
def fresh(template, office):
    def restore():
        office.workspace.close()
        for stale in office.folder.iterdir():
            shutil.rmtree(stale) if stale.is_dir() else stale.unlink()
        shutil.copytree(template, office.folder, dirs_exist_ok=True)

    restore()
    return restore


def start(command, **options):
    process = subprocess.Popen(
        [sys.executable, "-c", LAUNCH, *command],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        **options,
    )
    assert process.stderr.readline() == "ready\n"
    return process


def finish(process):
    errors = process.communicate()[1]
    assert "Traceback" not in errors
    return process.returncode, errors


def entries(office):
    with closing(sqlite3.connect(office.workspace.path / "ledger.sqlite")) as ledger:
        return [kind for (kind,) in ledger.execute("SELECT kind FROM entry ORDER BY seq")]


def assert_sound(office):
    """The ledger verifies, and any output that has its name is whole."""
    assert office.run("verify").code == 0
    if (office.folder / "out.json").exists():
        assert json.loads((office.folder / "out.json").read_text())
    if (office.folder / "out.zip").exists():
        assert office.run("capsule", "verify", "out.zip").code == 0
        (office.folder / "out.zip").unlink()


@pytest.mark.parametrize("name", COMMANDS)
def test_kill_at_random_moments_loses_nothing(office, fresh, name):
    before, process, began = entries(office), start(COMMANDS[name]), time.monotonic()
    assert finish(process)[0] < 2
    duration, after, rng, killed = time.monotonic() - began, entries(office), random.Random(name), 0
    while killed < MOMENTS[name]:
        fresh()
        process = start(COMMANDS[name])
        time.sleep(rng.uniform(0, duration))
        process.kill()
        if finish(process)[0] != -signal.SIGKILL:
            duration *= 0.8
            continue
        killed += 1
        done = entries(office)
        assert done in (before, after)
        assert_sound(office)
        assert office.run(*(CHECK if name == "confirm" and done == after else COMMANDS[name])).code < 2


def test_kill_while_a_reports_lines_are_being_kept_spoils_no_later_report(office, fresh, monkeypatch):
    monkeypatch.setattr(json_report, "PART_BLOCKS", 1)
    kept, command = office.workspace.path / "index" / "report", ("check", "--as-of", "2026-08", "-o", "out.json")
    for files in 1, 2, 3:
        fresh()
        process = start(command)
        while process.poll() is None and len(list(kept.glob("*"))) < files:
            time.sleep(0.0005)
        process.kill()
        finish(process)
        assert office.run(*command).code == 1
        from_kept = json.loads((office.folder / "out.json").read_text())
        shutil.rmtree(kept)
        assert office.run(*command).code == 1
        assert json.loads((office.folder / "out.json").read_text()) | {"run": from_kept["run"]} == from_kept


def test_ctrl_c_records_nothing(office, fresh):
    before = entries(office)
    # The command cannot get past the lock, so the signal is sure to find it at work.
    with office.workspace._folder.writing():
        process = start(CHECK, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler))
        assert any("Waiting" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert finish(process)[0] == 130
    assert entries(office) == before
    assert not list(office.folder.glob("*out*"))


def test_interruption_in_mid_run_records_nothing(office, fresh):
    def interrupt(stage, done, total):
        if stage == "Deciding":
            raise KeyboardInterrupt

    before = entries(office)
    with pytest.raises(KeyboardInterrupt):
        office.check("more.csv", progress=interrupt)
    assert entries(office) == before
    assert_sound(office)
    assert office.check("more.csv").summary["records"] == RECORDS


@pytest.mark.parametrize("name", ["check", "capsule", "index"])
@pytest.mark.parametrize("room", [20_000, 45_000])
def test_full_disk_is_a_clear_error_and_loses_nothing(office, fresh, name, room):
    import resource

    before = entries(office)
    code, errors = finish(
        start(COMMANDS[name], preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)))
    )
    assert (code, "unexpected" in errors) == (2, False)
    assert entries(office) == before
    assert not list(office.folder.glob("*out*"))
    assert_sound(office)
    assert office.run(*COMMANDS[name]).code < 2


def test_report_that_does_not_fit_says_that_its_run_is_recorded(office, fresh):
    import resource

    code, errors = finish(
        start(CHECK, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000)))
    )
    assert (code, "is recorded, but not reported" in errors) == (2, True)
    assert not list(office.folder.glob("*out*"))
    assert_sound(office)


@pytest.mark.parametrize("new", [False, True])
def test_two_writers_at_once_both_get_their_turn(office, fresh, new):
    if new:
        shutil.rmtree(office.workspace.path)
    processes = [start(("check", name, "--holds", "holds.csv")) for name in ("boxes.csv", "more.csv")]
    assert [finish(process)[0] for process in processes] == [1, 1]
    assert len(list(office.workspace.records())) == 2 * RECORDS
    assert_sound(office)


def test_reader_during_a_write_sees_the_workspace_as_it_was(office, fresh):
    seen = []

    def read(stage, done, total):
        if stage == "Deciding":
            with Workspace(office.workspace.path) as reader:
                seen.extend([len(list(reader.records())), int(reader.query(COMMANDS["index"][1]).rows[0]["n"])])

    office.check("more.csv", progress=read)
    assert seen == [RECORDS, RECORDS]
    assert office.workspace.query(COMMANDS["index"][1]).rows == [{"n": str(2 * RECORDS)}]
