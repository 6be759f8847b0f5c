"""`holdgraph batch certify`, `amend` and `certificate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from holdgraph.cli.batch_options import Number, Records, finish
from holdgraph.cli.batch_text import (
    amendment_lines,
    gone_word,
    objection_lines,
    record_table,
)
from holdgraph.cli.options import (
    ByOption,
    DryRunOption,
    ForOption,
    ListingFormat,
    OutputOption,
    ReasonOption,
    WorkspaceOption,
    existing,
)
from holdgraph.cli.output import destination, tell
from holdgraph.model.errors import InputError
from holdgraph.reporting.terminal import LISTED, heading
from holdgraph.signoff.destroyed_list import read_ids

if TYPE_CHECKING:
    from holdgraph.workspace.batches import Batches

CertificateOption = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Default: certificate-BATCH.html.")
]


def certify(
    on: Annotated[str, typer.Option("--on", "--date", metavar="YYYY-MM-DD", help="The day of destruction.")],
    method: Annotated[str, typer.Option(metavar="TEXT", help="Such as shredding.")],
    witness: Annotated[str, typer.Option(metavar="NAME", help="Who saw it done.")],
    by: ByOption,
    reason: ReasonOption,
    number: Number = None,
    records: Records = None,
    file: Annotated[Path | None, typer.Option("--from", metavar="FILE", help="Ids: one a line, or a table.")] = None,
    spared: Annotated[list[str] | None, typer.Option("--except", metavar="RECORD", help="Not destroyed.")] = None,
    transferred_to: Annotated[str | None, typer.Option(metavar="NAME", help="It was a transfer, to here.")] = None,
    output: CertificateOption = None,
    dry_run: DryRunOption = False,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Record what was destroyed (default: the approved list) and write the certificate. Exit 1: incidents or flags."""
    batches = existing(workspace).batches
    named = [*(records or ()), *(read_ids(file) if file else ())] if records or file else None
    output = batches.certificate_path(number, output, inputs=file or (), labels=labels)
    batch = batches.certify(
        number,
        named,
        on=on,
        method=method,
        witness=witness,
        by=by,
        reason=reason,
        spared=spared or (),
        transferred_to=transferred_to,
        dry_run=dry_run,
        labels=labels,
    )
    if not dry_run:
        _write_certificate(batches, batch.number, output, labels)
    spare = [each for each in batch.records if each.state == "not-destroyed"]
    lines = (
        [heading(f"Approved, and not {gone_word(batch)} ({len(spare):,})"), *record_table(spare, LISTED)]
        if spare
        else []
    )
    finish(batch, format, [*lines, *objection_lines(batch, "Incidents", batch.steps[-1].objections)], dry_run)


def _write_certificate(batches: "Batches", number: int, output: Path, labels: ForOption) -> None:
    try:
        batches.certificate(number, output, labels=labels)
        tell(f"Wrote {output}")
    except InputError as error:
        tell(f"warning: {error}. The step is recorded; `holdgraph batch certificate` writes the page again.")


def amend(
    number: Annotated[str, typer.Argument(metavar="BATCH", help="Its number.")],
    by: ByOption,
    reason: ReasonOption,
    not_destroyed: Annotated[
        list[str] | None, typer.Option(metavar="RECORD", help="It is still there, with its contents. Repeatable.")
    ] = None,
    on: Annotated[str | None, typer.Option("--on", "--date", metavar="YYYY-MM-DD", help="The right day.")] = None,
    method: Annotated[str | None, typer.Option(metavar="TEXT", help="The right method.")] = None,
    witness: Annotated[str | None, typer.Option(metavar="NAME", help="The right witness.")] = None,
    certification: Annotated[
        int | None, typer.Option(metavar="N", help="Which one, from 1, if the batch was certified more than once.")
    ] = None,
    output: CertificateOption = None,
    dry_run: DryRunOption = False,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Correct a certificate by a further entry, and write it again. Exit 1: incidents or flags stand."""
    batches = existing(workspace).batches
    output = batches.certificate_path(number, output, labels=labels)
    batch = batches.amend(
        number,
        not_destroyed=not_destroyed or (),
        on=on,
        method=method,
        witness=witness,
        certification=certification,
        by=by,
        reason=reason,
        dry_run=dry_run,
        labels=labels,
    )
    if not dry_run:
        _write_certificate(batches, batch.number, output, labels)
    finish(batch, format, amendment_lines(batch), dry_run)


def certificate(
    number: Annotated[str | None, typer.Argument(metavar="BATCH", help="Default: the latest certified.")] = None,
    output: OutputOption = None,
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Write a certified batch's certificate again."""
    with destination(None) as out:
        existing(workspace).batches.certificate(number, output if output and str(output) != "-" else out, labels=labels)
