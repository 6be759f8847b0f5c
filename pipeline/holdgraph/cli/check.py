"""`holdgraph check`."""

import sys
from pathlib import Path
from typing import Annotated, cast

import typer

from holdgraph.cli.options import (
    DefaultByOption,
    DefaultOption,
    DefaultReasonOption,
    DryRunOption,
    EngineOption,
    ForOption,
    JobsOption,
    MapOption,
    OutputOption,
    WorkspaceOption,
    default_values,
)
from holdgraph.cli.output import destination, progress, tell
from holdgraph.model.dates import DateOrder
from holdgraph.model.errors import InputError
from holdgraph.runtime.processes import collect_seldom
from holdgraph.runtime.worker_pool import workers_kept
from holdgraph.workspace import Workspace
from holdgraph.workspace.report import ReportFormat

_BY_SUFFIX = {".json": "json", ".csv": "csv", ".xlsx": "xlsx", ".html": "html", ".ttl": "turtle"}


def _files(name: str, meaning: str) -> object:
    return typer.Option(name, metavar="FILE", help=f"{meaning} Repeatable, and remembered.")


def report_format(format: ReportFormat | None, output: Path | None) -> ReportFormat:
    chosen = format or cast(ReportFormat, _BY_SUFFIX.get(output.suffix.lower() if output else "", "text"))
    if chosen == "xlsx" and output is None and sys.stdout.isatty():
        raise InputError("a workbook cannot be shown in a terminal; name a file with -o")
    return chosen


def command(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Reviews, inventories and finding aids: files or folders.")
    ] = None,
    holds: Annotated[list[Path] | None, _files("--holds", "A hold register or notice.")] = None,
    schedule: Annotated[list[Path] | None, _files("--schedule", "A retention schedule.")] = None,
    events: Annotated[list[Path] | None, _files("--events", "Events that start retention.")] = None,
    shapes: Annotated[list[Path] | None, _files("--shapes", "SHACL rules of your own.")] = None,
    no_holds: Annotated[bool, typer.Option("--no-holds", help="Declare that no holds exist.")] = False,
    pool_holds: Annotated[bool | None, typer.Option(help="Apply every review's holds to all. Remembered.")] = None,
    as_of: Annotated[str | None, typer.Option(metavar="YYYY-MM[-DD]", help="Default: today.")] = None,
    fiscal_year_end: Annotated[str | None, typer.Option(metavar="MM-DD", help="Never assumed. Remembered.")] = None,
    date_order: Annotated[DateOrder | None, typer.Option(help="How to read 03/07/2021. Remembered.")] = None,
    map: MapOption = None,
    default: DefaultOption = None,
    by: DefaultByOption = None,
    reason: DefaultReasonOption = None,
    replaces: Annotated[str | None, typer.Option(metavar="NAME", help="The source that this file continues.")] = None,
    format: Annotated[ReportFormat | None, typer.Option(help="Default: by the suffix of -o, else text.")] = None,
    output: OutputOption = None,
    full: Annotated[bool, typer.Option("--full", help="Decide every record anew, changed or not.")] = False,
    engine: EngineOption = "fast",
    jobs: JobsOption = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = None,
    dry_run: DryRunOption = False,
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Decide which records may be proposed for destruction.

    With no path, every current record. Exit 0: all are eligible; 1: some are not; 2: the job could not be done.
    """
    collect_seldom()
    format = report_format(format, output)
    inputs = [*(paths or ()), *(holds or ()), *(schedule or ()), *(events or ()), *(shapes or ())]
    # Opened first, so that a report that cannot be written stops the check before anything is recorded.
    with (
        destination(output, workspace, [*inputs, map], spreadsheet=format == "csv") as out,
        Workspace(workspace, notify=tell) as opened,
        workers_kept(),
    ):
        with progress() as update:
            report = opened.check(
                paths or (),
                holds=holds or (),
                schedule=schedule or (),
                events=events or (),
                shapes=shapes or (),
                as_of=as_of,
                no_holds=no_holds,
                pool_holds=pool_holds,
                fiscal_year_end=fiscal_year_end,
                date_order=date_order,
                map=map,
                defaults=default_values(default),
                by=by,
                reason=reason,
                replaces=replaces,
                full=full,
                engine=engine,
                jobs=jobs,
                scheduler=scheduler,
                dry_run=dry_run,
                labels=labels,
                progress=update,
            )
        try:
            report.write(out, format)
            out.flush()
        except OSError as error:
            if not dry_run and not isinstance(error, BrokenPipeError):
                tell(f"Run {report.run} is recorded, but not reported; `holdgraph runs show` reports it.")
            raise
    if output:
        counts = ", ".join(
            f"{report.summary[name]:,} {name}" for name in ("eligible", "held", "retained", "undetermined")
        )
        tell(f"Wrote {output}: {counts}; {report.summary['needs_review']:,} to pull from the queue.")
    raise typer.Exit(int(report.blocked))
