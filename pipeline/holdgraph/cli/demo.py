"""`holdgraph demo`."""

import shutil
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from holdgraph.access.folder import Folder, locate
from holdgraph.access.neighbours import DEFAULT_NAME
from holdgraph.cli.options import WorkspaceOption
from holdgraph.cli.output import show
from holdgraph.model import rule_ids
from holdgraph.model.bundled import bundled
from holdgraph.model.errors import InputError
from holdgraph.model.shell import shell_quoted
from holdgraph.reporting.terminal import MEANINGS, heading, wrapped
from holdgraph.workspace import Workspace
from holdgraph.workspace.outputs import refuse_protected
from holdgraph.workspace.report import Report

AS_OF = "2026-08"
_OFFICE_FILES = "inventory.xlsx", "holds.csv", "notice.docx", "schedule.csv", "events.csv", "holdgraph.toml"


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where the sample and its report go.")] = Path(
        "holdgraph-demo"
    ),
    workspace: WorkspaceOption = None,
) -> None:
    """Check the bundled samples, write their reports, and say what to try next."""
    office = folder / "office"
    # Never the environment's workspace: invented holds must not reach a real one.
    first, second = workspace or folder / DEFAULT_NAME, office / DEFAULT_NAME
    for path, home in (first, folder), (second, office):
        with closing(Folder(locate(path))) as own:
            refuse_protected(home / "report.html", own)
    _copy(sorted(bundled("corpus", "reviews").iterdir()), folder / "reviews")
    _copy([bundled("corpus", "office", name) for name in _OFFICE_FILES], office)
    with Workspace(first) as reviews:
        pulled = _present("A batch of disposition reviews", reviews.check(folder / "reviews", as_of=AS_OF), folder)
    with Workspace(second) as boxes:
        report = boxes.check(
            office / "inventory.xlsx",
            holds=[office / "holds.csv", office / "notice.docx"],
            schedule=office / "schedule.csv",
            events=office / "events.csv",
            as_of=AS_OF,
        )
        _present("An office's workbook, register, notice, schedule and events", report, office)
    elsewhere = f" --workspace {shell_quoted(str(workspace.absolute()))}" if workspace else ""
    steps = [f"check reviews --as-of {AS_OF}", f"explain {pulled}", "holds list", "query pull-list", "serve"]
    show(
        [
            heading("Try next"),
            f"  cd {shell_quoted(str(folder))}",
            *(f"  holdgraph {step}{elsewhere}" for step in steps),
        ]
    )


def _copy(files: list[Path], target: Path) -> None:
    try:
        target.mkdir(parents=True, exist_ok=True)
        for file in files:
            # A file that is already there may have been edited, to see what changes.
            if not (target / file.name).exists():
                shutil.copyfile(file, target / file.name)
    except OSError as error:
        raise InputError(f"{target}: cannot be written ({error.strerror}); name another folder") from None


def _present(title: str, report: Report, folder: Path) -> str:
    """Write the report, show its summary, and return a record to explain."""
    report.write(folder / "report.html", "html")
    pulled = next(
        (result.record for result in report.results() if result.rule == rule_ids.QUEUED_NOT_ELIGIBLE), "RECORD"
    )
    show([heading(f"{title}, as of {AS_OF}")])
    show([f"  {report.summary['needs_review']:>3}  must be pulled from the destruction queue today"])
    show(
        f"  {report.summary[name]:>3}  {name}: {meaning}" for name, meaning in MEANINGS.items() if report.summary[name]
    )
    show([wrapped(f"Report: {folder / 'report.html'}", 2, whole_words=True)])
    return pulled
