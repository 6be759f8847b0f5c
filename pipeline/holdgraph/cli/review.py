"""`holdgraph review`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from holdgraph.cli.options import DryRunOption, ForOption, ListingFormat, WorkspaceOption, existing
from holdgraph.cli.output import show_as, tell
from holdgraph.model.errors import InputError
from holdgraph.model.text import counted, shortened
from holdgraph.questions.tables import listed_ids
from holdgraph.reporting.terminal import LISTED, heading, table, wrapped
from holdgraph.signoff.reviewing import DueRecord, Outcome, Reviewed

command = typer.Typer(help="Records that need a review, or an offer to an archive, and the outcomes.")
Items = Annotated[
    list[str] | None,
    typer.Option("--item", metavar="CODE", help="Only under this schedule item, or own period. Repeatable."),
]
Where = Annotated[
    list[str] | None, typer.Option(metavar="FIELD=VALUE", help="Also != < <= > >= and ~ (contains). Repeatable.")
]


@command.command("list")
def list_due(
    item: Items = None,
    where: Where = None,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """What was due for review when it was last checked, the longest due first."""
    due = existing(workspace).reviews.due(items=item or (), where=where or (), labels=labels)
    show_as(format, due, _due_lines(due))
    if stale := sum(each.stale for each in due):
        tell(f"warning: something has changed behind {counted(stale, 'verdict')}; run `holdgraph check`.")


def _due_lines(due: Sequence[DueRecord]) -> Iterator[str]:
    if not due:
        yield "Nothing is due for review."
        return
    rows = [
        (
            each.series_id,
            shortened(each.series_title or "", 28),
            shortened(", ".join(each.items), 24),
            each.kept_through,
            each.status,
        )
        for each in due
    ]
    yield from table(["record", "title", "item", "kept through", "status"], rows)
    yield ""
    yield wrapped(
        f"Due for review: {counted(len(due), 'record')}. `holdgraph review record` takes the outcome: "
        "--destroy, --keep-until DAY or --transfer."
    )


@command.command()
def record(
    ids: Annotated[list[str] | None, typer.Argument(metavar="RECORD", help="Series ids.")] = None,
    destroy: Annotated[bool, typer.Option("--destroy", help="Not wanted. Every other rule still applies.")] = False,
    keep_until: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Review again on this day.")] = None,
    transfer: Annotated[bool, typer.Option("--transfer", help="They go to an archive.")] = False,
    records: Annotated[Path | None, typer.Option(metavar="FILE", help="Ids, one a line, or a table of them.")] = None,
    item: Items = None,
    where: Where = None,
    everything: Annotated[bool, typer.Option("--all", help="Every record that is due.")] = False,
    by: Annotated[str, typer.Option("--by", metavar="NAME", help="Who decides.")] = "",
    reason: Annotated[str, typer.Option("--reason", metavar="TEXT", help="Why.")] = "",
    dry_run: DryRunOption = False,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Record the outcome of a review, for records that are due. Exit 1: some were refused."""
    given: dict[Outcome, bool] = {"destroy": destroy, "keep": keep_until is not None, "transfer": transfer}
    outcomes = [name for name, chosen in given.items() if chosen]
    if len(outcomes) != 1:
        raise InputError("give one outcome: --destroy, --keep-until DAY or --transfer")
    done = existing(workspace).reviews.record(
        outcomes[0],
        [*(ids or ()), *(listed_ids(records) if records else ())] if ids or records else None,
        until=keep_until,
        items=item or (),
        where=where or (),
        everything=everything,
        by=by,
        reason=reason,
        dry_run=dry_run,
        labels=labels,
    )
    show_as(format, done, _reviewed_lines(done))
    if dry_run:
        tell("Dry run: nothing was recorded.")
    raise typer.Exit(int(bool(done.refused)))


def _reviewed_lines(done: Reviewed) -> Iterator[str]:
    numbers = ", ".join(map(str, done.decisions))
    lead = f"Decision{'s' * (len(done.decisions) > 1)} {numbers}: " if numbers else ""
    outcome = f"keep until {done.until}" if done.until else done.outcome
    statuses = ", ".join(f"{count:,} {status}" for status, count in Counter(done.records.values()).most_common())
    yield wrapped(f"{lead}{outcome}, for {counted(len(done.records), 'record')}. That makes {statuses}.")
    yield from _first_few(done.records)
    if done.refused:
        yield heading(f"Refused ({len(done.refused):,})")
        yield from _first_few(done.refused)


def _first_few(said: dict[str, str]) -> Iterator[str]:
    yield from (wrapped(f"{name}: {words}", 2, 4) for name, words in list(said.items())[:LISTED])
    if len(said) > LISTED:
        yield f"  … and {len(said) - LISTED:,} more: --format json lists them all."
