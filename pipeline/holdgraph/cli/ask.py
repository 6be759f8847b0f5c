"""`holdgraph ask`."""

from typing import Annotated

import typer

from holdgraph.cli.options import ListingFormat, WorkspaceOption, existing
from holdgraph.cli.output import show_as
from holdgraph.search import DEFAULT_BUDGET
from holdgraph.search.terminal import reply_lines


def command(
    question: Annotated[str, typer.Argument(help="In plain words, within quotes.")],
    labels: Annotated[
        list[str] | None,
        typer.Option("--as", metavar="LABEL", help="Search only what is open or carries this label. Repeatable."),
    ] = None,
    use_model: Annotated[
        bool, typer.Option("--model", help="Have the model in holdgraph.toml word an answer from the passages.")
    ] = False,
    budget: Annotated[int, typer.Option(metavar="TOKENS", help="How much evidence to assemble.")] = DEFAULT_BUDGET,
    format: ListingFormat = "text",
    workspace: WorkspaceOption = None,
) -> None:
    """Answer a question with cited passages, or say that none answers it and show the nearest."""
    reply = existing(workspace).ask(question, labels=labels, use_model=use_model, budget=budget)
    show_as(format, reply, reply_lines(reply))
