"""Runs the terminal sessions that a walk-through shows, and compares what they print."""

import os
import re
import shlex
from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
# On the samples, these commands find something, and so exit with 1.
FINDING = "holdgraph check", "holdgraph validate", "holdgraph batch certify", "holdgraph runs diff"


def walkthrough(reader):
    return (DOCS / f"walkthrough-{reader}.md").read_text(encoding="utf-8")


def commands(page):
    """Each command of the console blocks, with the lines that are shown under it."""
    session = "".join(re.findall(r"```console\n(.*?)```", page, re.DOTALL))
    return [(command, shown) for command, *shown in map(str.splitlines, re.split(r"(?m)^\$ ", session)[1:])]


def run(office, command, shown):
    program, *arguments = shlex.split(command)
    if program == "cd":
        os.chdir(*arguments)
        return
    done = office.run(*arguments)
    assert (program, done.code) == ("holdgraph", int(command.startswith(FINDING))), f"{command}\n{done.err}"
    unread = " ".join((done.err + done.out).split())
    for line in shown:
        _, found, unread = unread.partition(" ".join(line.split()))
        assert found, f"`{command}` does not print, in this order: {line}\n{done.out}"
