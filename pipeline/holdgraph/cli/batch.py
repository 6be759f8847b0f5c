"""`holdgraph batch`."""

from pathlib import Path
from typing import Annotated

import typer

from holdgraph.cli.batch_certificates import amend, certificate, certify
from holdgraph.cli.batch_options import Number, Records, finish
from holdgraph.cli.batch_text import (
    counts_in_words,
    described,
    gone_word,
    objection_lines,
    pull_lines,
    record_table,
    set_apart_lines,
    title_lines,
    under_holds_lines,
)
from holdgraph.cli.options import (
    ByOption,
    DryRunOption,
    ForOption,
    ListingFormat,
    ReasonOption,
    WorkspaceOption,
    existing,
)
from holdgraph.cli.output import progress, show_as, tell
from holdgraph.model import rule_ids
from holdgraph.model.errors import InputError
from holdgraph.model.text import counted, listed
from holdgraph.reporting.terminal import LISTED, table, wrapped

command = typer.Typer(help="Sign-off: propose a list, approve it, recheck it, and certify what went.")


def _named(number: str | None, records: list[str] | None) -> tuple[str | None, list[str]]:
    """What is not a number is a record of the only open batch."""
    if number is None or number.isdecimal():
        return number, records or []
    return None, [number, *(records or ())]


@command.command("list")
def list_batches(format: ListingFormat = "text", labels: ForOption = None, workspace: WorkspaceOption = None) -> None:
    """Every batch and its state."""
    found = existing(workspace).batches.list(labels=labels)
    rows = [
        (each.number, each.kind, each.state, each.recorded[:10], each.proposed_by, counts_in_words(each.counts))
        for each in found
    ]
    show_as(format, found, table(["batch", "kind", "state", "proposed", "by", "records"], rows))


@command.command("show")
def show_batch(
    number: Number = None, format: ListingFormat = "text", labels: ForOption = None, workspace: WorkspaceOption = None
) -> None:
    """One batch: its list, and each step taken."""
    batch = existing(workspace).batches.show(number, labels=labels)
    show_as(format, batch, described(batch))


@command.command()
def propose(
    by: ByOption,
    reason: ReasonOption,
    records: Records = None,
    where: Annotated[
        list[str] | None,
        typer.Option(metavar="FIELD=VALUE", help="Also != < <= > >= and ~ (contains). Repeatable."),
    ] = None,
    transfer: Annotated[bool, typer.Option("--transfer", help="List records that are due for transfer.")] = False,
    dry_run: DryRunOption = False,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Freeze a numbered list of eligible records, or of those due for transfer. Exit 1: some were refused."""
    batch = existing(workspace).batches.propose(
        records or (), where=where or (), transfer=transfer, by=by, reason=reason, dry_run=dry_run, labels=labels
    )
    plain = [each for each in batch.records if each.state == "listed"]
    lines = ["", *record_table(plain, LISTED)] if plain else []
    refused = objection_lines(batch, "Refused", batch.steps[-1].objections, LISTED)
    finish(batch, format, [*lines, *set_apart_lines(batch), *refused], dry_run)


@command.command()
def accept(
    by: ByOption,
    reason: ReasonOption,
    number: Number = None,
    records: Records = None,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Accept the hold warnings of records that are set apart, so that they can be approved."""
    batch = existing(workspace).batches.accept(*_named(number, records), by=by, reason=reason, labels=labels)
    finish(batch, format, set_apart_lines(batch))


@command.command()
def retain(
    records: Annotated[list[str], typer.Argument(metavar="RECORD", help="Series ids.")],
    by: ByOption,
    reason: ReasonOption,
    until: Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Default: until revoked.")] = None,
    revoke: Annotated[bool, typer.Option("--revoke", help="End an earlier decision to retain them.")] = False,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Keep records, in a batch or not. No approval can put them back."""
    if revoke and until:
        raise InputError("--revoke ends a retention now; leave out --until")
    batches = existing(workspace).batches
    if revoke:
        done = batches.revoke(records, by=by, reason=reason, labels=labels)
        words = "No longer retained by decision, and stale until `holdgraph check`"
    else:
        done = batches.retain(records, until=until, by=by, reason=reason, labels=labels)
        words = f"Retained through {until}" if until else "Retained until revoked"
    taken_out = [f"Taken out of batch {each}." for each in done.batches]
    show_as(format, done, [wrapped(f"{words}: {listed(done.records)}."), *taken_out])


@command.command()
def approve(
    by: ByOption,
    role: Annotated[str, typer.Option("--role", metavar="ROLE", help="The approver's, such as counsel.")],
    reason: ReasonOption,
    number: Number = None,
    records: Records = None,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Approve the list, or some records of it. Exit 1: some could not be approved."""
    batch = existing(workspace).batches.approve(
        *_named(number, records), by=by, role=role, reason=reason, labels=labels
    )
    finish(batch, format, objection_lines(batch, "Not approved", batch.steps[-1].objections, LISTED))


@command.command()
def recheck(
    by: ByOption,
    reason: ReasonOption,
    number: Number = None,
    confirmed_by: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who confirms that the register is current. Default: --by.")
    ] = None,
    holds: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A new register or notice.")] = None,
    no_holds: Annotated[bool, typer.Option("--no-holds", help="Declare that no holds exist today.")] = False,
    dry_run: DryRunOption = False,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Decide again as of today, on the files as they now are, and print the pull list. Exit 1: it is not empty.

    A register or notice that has gone from disk is exit 1 too.
    """
    with progress() as update:
        batch = existing(workspace).batches.recheck(
            number,
            by=by,
            reason=reason,
            confirmed_by=confirmed_by,
            holds=holds or (),
            no_holds=no_holds,
            dry_run=dry_run,
            labels=labels,
            progress=update,
        )
    details = batch.steps[-1].details
    for name, words in ("read", "New or changed, and read"), ("missing", "Missing from disk, so used as last read"):
        if names := [each["source"] for each in details[name]]:
            tell(f"{words}: {', '.join(names[:10])}{f' and {len(names) - 10:,} more' if names[10:] else ''}")
    if any(each.rule == rule_ids.REGISTER_GONE for each in batch.steps[-1].objections):
        tell("Put it back, or if it has moved run `holdgraph sources add NEW --replaces OLD`; then recheck again.")
    if not details["read"] and not details["missing"]:
        tell("Every source is on disk as it was last read.")
    lines = list(pull_lines(batch))
    waiting = batch.counts["listed"] + batch.counts["set-apart"]
    unapproved = [f"Not approved yet, so not to be {gone_word(batch)}: {counted(waiting, 'record')}."] * bool(waiting)
    show_as(
        format,
        batch,
        [*title_lines(batch), *unapproved, *(lines or ["Nothing has to be pulled."]), *under_holds_lines(batch)],
    )
    if dry_run:
        tell("Dry run: nothing was recorded.")
    raise typer.Exit(int(bool(lines)))


for certifying in certify, amend, certificate:
    command.command()(certifying)


@command.command()
def close(
    by: ByOption,
    reason: ReasonOption,
    number: Number = None,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Abandon a batch that will not be certified, which frees its records for another."""
    finish(existing(workspace).batches.close(number, by=by, reason=reason, labels=labels), format)
