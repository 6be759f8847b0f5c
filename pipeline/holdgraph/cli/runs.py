"""`holdgraph runs`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from holdgraph.cli.options import (
    EngineOption,
    ForOption,
    JobsOption,
    ListingFormat,
    OutputOption,
    WorkspaceOption,
    existing,
)
from holdgraph.cli.output import destination, progress, show_as
from holdgraph.history.listing import RunDetail
from holdgraph.model.text import counted
from holdgraph.model.verdicts import STATUSES
from holdgraph.reporting.terminal import heading, table, wrapped
from holdgraph.workspace.report import ReportFormat

if TYPE_CHECKING:
    from holdgraph.history.differences import Diff
    from holdgraph.history.replay import Replay

command = typer.Typer(help="Every check that was ever made: list, show, compare and decide again.")
Name = Annotated[str | None, typer.Argument(metavar="RUN", help="Its number or id. Default: the latest.")]


@command.command("list")
def list_runs(format: ListingFormat = "text", labels: ForOption = None, workspace: WorkspaceOption = None) -> None:
    """Each run, with the day that it speaks for and the day on which it was recorded."""
    runs = existing(workspace).runs.list(labels=labels)
    counts = "records", "eligible", "held", "violations"
    rows = [(run.id, run.as_of, run.recorded[:10], *(f"{run.summary[name]:,}" for name in counts)) for run in runs]
    show_as(format, runs, table(["run", "as of", "recorded", *counts], rows))


@command.command("show")
def show_run(
    run: Name = None,
    report: Annotated[ReportFormat | None, typer.Option(help="Write that run's report, in this format.")] = None,
    output: OutputOption = None,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """What a run stood on and what it found."""
    opened = existing(workspace)
    if report or output:
        from holdgraph.cli.check import report_format

        chosen = report_format(report, output)
        with destination(output, workspace, spreadsheet=chosen == "csv") as out:
            opened.report(run, labels=labels).write(out, chosen)
    else:
        detail = opened.runs.show(run, labels=labels)
        show_as(format, detail, _described(detail))


def _described(run: RunDetail) -> Iterator[str]:
    yield f"Run {run.id}: as of {run.as_of}, recorded {run.recorded}"
    statuses = ", ".join(f"{run.summary[name]:,} {name}" for name in STATUSES if run.summary[name])
    yield wrapped(f"{counted(run.summary['records'], 'record')}{'' if run.complete else ' (not all)'}: {statuses}")
    settings = {"--no-holds": run.no_holds, "--pool-holds": run.pool_holds, **run.settings}
    given = [f"{name} {value}" if isinstance(value, str) else name for name, value in settings.items() if value]
    yield wrapped(f"Settings: {', '.join(given) or 'the defaults'}", 0, 2)
    software = ", ".join(f"{name} {version}" for name, version in run.software.items())
    yield wrapped(f"Shapes {run.shapes_sha256[:8]}, engine {run.engine}; {software}", 0, 2)
    sources = [(each["source"], each["source_version"][7:15], each["role"], each["recorded"]) for each in run.sources]
    sections = {
        "Results": (["rule", "count"], list(run.results.items())),
        "Sources": (["name", "version", "role", "recorded"], sources),
        "Decisions": (["number", "type", "by", "reason", "recorded"], [list(each.values()) for each in run.decisions]),
    }
    for title, (headers, rows) in sections.items():
        if rows:
            yield heading(title)
            yield from table(headers, rows)  # type: ignore[arg-type]
    yield f"\n`holdgraph runs show {run.number} --report text` prints its report."


@command.command()
def diff(
    before: Annotated[str | None, typer.Argument(metavar="BEFORE", help="Default: the last run but one.")] = None,
    after: Annotated[str | None, typer.Argument(metavar="AFTER", help="Default: the latest.")] = None,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Each changed status, with what caused it. Exit 1: there is one."""
    found = existing(workspace).runs.diff(before, after, labels=labels)
    show_as(format, found, _changes(found))
    raise typer.Exit(int(bool(found.changes)))


def _changes(found: "Diff") -> Iterator[str]:
    yield f"From run {found.before} to run {found.after}: {len(found.changes):,} changed, {found.unchanged:,} unchanged"
    for change in (*found.changes, *found.redated):
        rules = " ".join([*(f"+{rule}" for rule in change.rules_gained), *(f"-{rule}" for rule in change.rules_lost)])
        yield wrapped(f"{change.record}: {change.before or 'absent'} -> {change.after or 'absent'}  {rules}", 2, 6)
        if change.before and change.after and change.retain_through_before != change.retain_through_after:
            dates = (each or "no known day" for each in (change.retain_through_before, change.retain_through_after))
            yield wrapped(f"kept through: {' -> '.join(dates)}", 6, 8)
        for cause in change.causes:
            version = f" @{cause.source_version[7:15]}" if cause.source_version else ""
            yield wrapped(f"{cause.kind} {cause.name}{version}: {cause.detail}", 6, 8)


@command.command()
def replay(
    run: Name = None,
    engine: EngineOption = "fast",
    jobs: JobsOption = None,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Decide again from a run's stored facts, shapes and settings, and compare. Exit 1: it does not reproduce."""
    with progress() as update:
        found = existing(workspace).runs.replay(run, engine=engine, jobs=jobs, labels=labels, progress=update)
    show_as(format, found, _compared(found))
    raise typer.Exit(int(not found.reproduced))


def _compared(found: "Replay") -> Iterator[str]:
    outcome = "reproduces" if found.reproduced else "does NOT reproduce"
    yield f"Run {found.run} {outcome}: {counted(found.records, 'record')} as of {found.as_of}."
    for each in found.differences:
        sides = f"recorded: {each.recorded or 'nothing'}", f"replayed: {each.replayed or 'nothing'}"
        yield from [wrapped(each.record, 2), *(wrapped(side, 6, 8) for side in sides)]
    for name, (then, now) in found.software.items():
        yield f"{name} was {then or 'absent'} and is {now or 'absent'}."
