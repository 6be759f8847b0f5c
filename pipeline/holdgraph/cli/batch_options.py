"""The arguments that the commands of `holdgraph batch` share, and how a step ends."""

from collections.abc import Iterable
from typing import Annotated

import typer

from holdgraph.cli.batch_text import (
    title_lines,
    under_holds_lines,
)
from holdgraph.cli.output import show_as, tell
from holdgraph.signoff.batch_types import BatchDetail

Number = Annotated[str | None, typer.Argument(metavar="BATCH", help="Its number. Default: the only open one.")]
Records = Annotated[list[str] | None, typer.Argument(metavar="RECORD", help="Series ids.")]


def finish(batch: BatchDetail, format: str, lines: Iterable[str] = (), dry_run: bool = False) -> None:
    show_as(format, batch, [*title_lines(batch), *lines, *under_holds_lines(batch)])
    if dry_run:
        tell("Dry run: nothing was recorded.")
    raise typer.Exit(int(bool(batch.steps[-1].objections)))
