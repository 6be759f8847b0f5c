"""`holdgraph demo`."""

import shutil
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from holdgraph.access.folder import Folder, locate
from holdgraph.access.neighbours import DEFAULT_NAME
from holdgraph.cli.options import WorkspaceOption
from holdgraph.cli.output import show
from holdgraph.model.bundled import bundled
from holdgraph.model.errors import InputError
from holdgraph.model.shell import shell_quoted
from holdgraph.model.text import counted
from holdgraph.questions.queue_types import Question
from holdgraph.reporting.terminal import MEANINGS, heading, wrapped
from holdgraph.workspace import Workspace
from holdgraph.workspace.outputs import refuse_protected
from holdgraph.workspace.report import Report

AS_OF = "2026-08"
_OFFICE_FILES = (
    "inventory.xlsx",
    "holds.csv",
    "notice.docx",
    "schedule.csv",
    "events.csv",
    "holdgraph.toml",
    "new-boxes.csv",
)


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the sample and its report go.")] = Path(
        "holdgraph-demo"
    ),
    workspace: WorkspaceOption = None,
) -> None:
    """Check the bundled samples, write their reports, and say how to open the sample office."""
    office = folder / "office"
    # Never the environment's workspace: invented holds must not reach a real one.
    first, second = workspace or folder / DEFAULT_NAME, office / DEFAULT_NAME
    for path, home in (first, folder), (second, office):
        with closing(Folder(locate(path))) as own:
            refuse_protected(home / "report.html", own)
    _copy(sorted(bundled("corpus", "reviews").iterdir()), folder / "reviews")
    _copy([bundled("corpus", "accession-rules.ttl")], folder)
    _copy([bundled("corpus", "office", name) for name in _OFFICE_FILES], office)
    with Workspace(first) as reviews:
        _present("A batch of disposition reviews", reviews.check(folder / "reviews", as_of=AS_OF), folder)
    with Workspace(second) as boxes:
        report = boxes.check(
            office / "inventory.xlsx",
            holds=[office / "holds.csv", office / "notice.docx"],
            schedule=office / "schedule.csv",
            events=office / "events.csv",
            as_of=AS_OF,
        )
        _present("An office's workbook, register, notice, schedule and events", report, office)
        waiting = [each for each in boxes.claims.list(counted=0) if each.kind == "hold" and each.records]
    if waiting:
        _present_hold(waiting[0])
    show([heading("Open the sample office in the workbench")])
    show([f"  cd {shell_quoted(str(office))}", f"  {_program()} serve"])
    show(["", "Then open the address that it prints in a browser, and choose Holds."])


def _copy(files: list[Path], target: Path) -> None:
    try:
        target.mkdir(parents=True, exist_ok=True)
        for file in files:
            # A file that is already there may have been edited, to see what changes.
            if not (target / file.name).exists():
                shutil.copyfile(file, target / file.name)
    except OSError as error:
        raise InputError(f"{target}: cannot be written ({error.strerror}); name another folder") from None


def _present(title: str, report: Report, folder: Path) -> None:
    """Write the report, and show its summary."""
    report.write(folder / "report.html", "html")
    show([heading(f"{title}, as of {AS_OF}")])
    show([f"  {report.summary['needs_review']:>3}  must be pulled from the destruction queue today"])
    show(
        f"  {report.summary[name]:>3}  {name}: {meaning}" for name, meaning in MEANINGS.items() if report.summary[name]
    )
    show([wrapped(f"Report: {folder / 'report.html'}", 2, whole_words=True)])


def _present_hold(question: Question) -> None:
    doubt = f"It leaves {counted(question.records, 'record')} in doubt until a person says which of them it covers."
    show([heading(f"Hold {question.about} waits to be settled"), wrapped(f'"{question.words}"', 2), wrapped(doubt, 2)])


def _program() -> str:
    """`make demo` runs a program that is not on the user's PATH, so the next command needs its whole path."""
    started = shutil.which(sys.argv[0])
    if started in (None, shutil.which("holdgraph")):
        return "holdgraph"
    return shell_quoted(str(Path(sys.argv[0]).absolute()))
