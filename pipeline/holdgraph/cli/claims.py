"""`holdgraph claims`."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer
from pydantic_core import to_json

from holdgraph.cli.claims_text import (
    call_lines,
    decision_lines,
    detail_lines,
    outcome_lines,
    proposing_lines,
    question_lines,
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
from holdgraph.cli.output import destination, show, show_as, tell
from holdgraph.model.errors import InputError
from holdgraph.model.text import counted, printable
from holdgraph.questions.queue_types import Outcome
from holdgraph.reporting.terminal import wrapped
from holdgraph.runtime.processes import collect_seldom

command = typer.Typer(help="The confirmation queue: what a person settles, once.", callback=collect_seldom)

QuestionArgument = Annotated[
    str,
    typer.Argument(metavar="ID", help="A question's id, or the hold, category, name, item or column that it is about."),
]


def _repeatable(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=f"{help} Repeatable.")


def _report(outcome: Outcome, format: str, dry_run: bool, *, changes_verdicts: bool = True) -> None:
    show_as(format, outcome, outcome_lines(outcome, dry_run=dry_run, changes_verdicts=changes_verdicts))
    if format == "json" and outcome.decisions and changes_verdicts:
        tell("Verdicts are stale until you run `holdgraph check`.")
    raise typer.Exit(1 if outcome.refused else 0)


@command.command("list")
def list_questions(
    format: Annotated[
        Literal["text", "json", "xlsx"], typer.Option("--format", help="xlsx is a workbook for counsel.")
    ] = "text",
    output: OutputOption = None,
    dismissed: Annotated[
        bool, typer.Option("--dismissed", help="Include what was dismissed, and changes that free nothing.")
    ] = False,
    counts: Annotated[
        int, typer.Option("--counts", metavar="N", min=0, help="Count the answers' effects for the first N questions.")
    ] = 50,
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """What waits for a person, most blocking first."""
    claims = existing(workspace).claims
    if format == "xlsx":
        if output is None and sys.stdout.isatty():
            raise InputError("a workbook cannot be shown in a terminal: name a file with -o")
        with destination(output, workspace) as out:
            rows = claims.workbook(out, labels=labels)
        tell(f"{counted(rows, 'row')} for counsel; `holdgraph claims rule --from FILE` reads the answers back.")
        return
    questions = claims.list(counted=counts, dismissed=dismissed, labels=labels)
    lines = [line for question in questions for line in (*question_lines(question), "")]
    lines.append(f"{counted(len(questions), 'question')} in the queue." if questions else "Nothing waits for a person.")
    with destination(output, workspace) as out:
        out.write((to_json(questions, indent=2) if format == "json" else printable("\n".join(lines)).encode()) + b"\n")


@command.command("show")
def show_question(
    question: QuestionArgument,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """One question in full, and the records that wait for it. For a hold, the likeliest come first."""
    detail = existing(workspace).claims.detail(question, labels=labels)
    show_as(format, detail, detail_lines(detail))


@command.command()
def propose(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="Only these holds, questions or reviews.")
    ] = None,
    again: Annotated[bool, typer.Option("--again", help="Ask even where this model has replied before.")] = False,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Ask the configured model about unfinished scopes, and about reviews with no usable headings."""
    from holdgraph.questions.proposals.proposing import FAILED

    done = existing(workspace).claims.propose(names or (), again=again, labels=labels)
    show_as(format, done, proposing_lines(done))
    raise typer.Exit(1 if any(each.outcome in FAILED for each in done.asked) else 0)


@command.command()
def calls(format: ListingFormat = "text", labels: ForOption = None, workspace: WorkspaceOption = None) -> None:
    """Every call to a model: its prompt, replies, validation reports and cost."""
    found = existing(workspace).claims.calls(labels=labels)
    show_as(format, found, call_lines(found))


@command.command()
def confirm(
    question: QuestionArgument,
    only_certain: Annotated[
        bool, typer.Option("--only-certain", help="Drop a hold's open clauses, which frees their records.")
    ] = False,
    as_read: Annotated[bool, typer.Option("--as-read", help="Confirm a hold's reading as it stands.")] = False,
    by: ByOption = "",
    reason: ReasonOption = "",
    dry_run: DryRunOption = False,
    format: ListingFormat = "text",
    workspace: WorkspaceOption = None,
) -> None:
    """Make the proposed reading certain. Confirming the reader's reading of a hold frees nothing."""
    claims = existing(workspace).claims
    outcome = claims.confirm(
        question, only_certain=only_certain, as_read=as_read, by=by, reason=reason, dry_run=dry_run
    )
    _report(outcome, format, dry_run)


@command.command()
def dismiss(
    question: QuestionArgument,
    by: ByOption,
    reason: ReasonOption,
    format: ListingFormat = "text",
    workspace: WorkspaceOption = None,
) -> None:
    """Take a question or a proposal off the queue. This clears no record."""
    _report(existing(workspace).claims.dismiss(question, by=by, reason=reason), format, False, changes_verdicts=False)


@command.command("set")
def set_reading(
    question: QuestionArgument,
    reading: Annotated[
        str,
        typer.Argument(
            help='A scope in plain words; known categories or "none"; "same" or "different"; an instruction; MM-DD; '
            '"keep", "harmless" or "accept"; for a column a field, "ignore" or "fiscal_years".'
        ),
    ] = "",
    category: Annotated[list[str] | None, _repeatable("--category", "NAME", "Default: any.")] = None,
    project: Annotated[list[str] | None, _repeatable("--project", "NAME", "Default: any.")] = None,
    office: Annotated[list[str] | None, _repeatable("--office", "NAME", "Default: any.")] = None,
    first: Annotated[str, typer.Option("--from", metavar="DATE", help="First year, month or day.")] = "",
    last: Annotated[str, typer.Option("--to", metavar="DATE", help="Last year, month or day.")] = "",
    no_category: Annotated[list[str] | None, _repeatable("--except-category", "NAME", "Not these.")] = None,
    no_project: Annotated[list[str] | None, _repeatable("--except-project", "NAME", "Not these.")] = None,
    no_office: Annotated[list[str] | None, _repeatable("--except-office", "NAME", "Not these.")] = None,
    containing: Annotated[list[str] | None, _repeatable("--containing", "TEXT", "Only wordings with this.")] = None,
    record: Annotated[list[str] | None, _repeatable("--record", "ID", "Only this record's wordings.")] = None,
    trigger: Annotated[
        str | None, typer.Option(metavar="closed", help="The closed date stands for the item's or period's event.")
    ] = None,
    override: Annotated[bool, typer.Option("--override", help="Allow a reading that ends permanence.")] = False,
    by: ByOption = "",
    reason: ReasonOption = "",
    dry_run: DryRunOption = False,
    format: ListingFormat = "text",
    workspace: WorkspaceOption = None,
) -> None:
    """Answer a question: write a reading, or say that its records are kept or that it is harmless."""
    outcome = existing(workspace).claims.set(
        question,
        reading,
        categories=category or (),
        projects=project or (),
        offices=office or (),
        first=first,
        last=last,
        except_categories=no_category or (),
        except_projects=no_project or (),
        except_offices=no_office or (),
        containing=containing or (),
        records=record,
        trigger=trigger,
        override=override,
        by=by,
        reason=reason,
        dry_run=dry_run,
    )
    _report(outcome, format, dry_run)


@command.command()
def rule(
    hold: Annotated[str | None, typer.Argument(metavar="HOLD")] = None,
    covers: Annotated[bool, typer.Option("--covers", help="The hold covers these records.")] = False,
    clear: Annotated[bool, typer.Option("--clear", help="It does not. Only records in doubt are taken.")] = False,
    where: Annotated[list[str] | None, _repeatable("--where", "COLUMN=VALUE", "Or !=, <, <=, >, >=, ~.")] = None,
    title: Annotated[list[str] | None, _repeatable("--title-contains", "TEXT", "In any letter case.")] = None,
    mentions: Annotated[list[str] | None, _repeatable("--mentions", "TERM", "Whole words in any description.")] = None,
    during: Annotated[str, typer.Option(metavar="FROM..TO", help="Years or days; either end may be open.")] = "",
    records: Annotated[Path | None, typer.Option(metavar="FILE", help="Ids, one a line, or a table of them.")] = None,
    rest: Annotated[bool, typer.Option("--rest", help="Those in doubt and not yet ruled on.")] = False,
    standing: Annotated[bool, typer.Option("--standing", help="Keep it as a rule, for later records too.")] = False,
    replaces: Annotated[int | None, typer.Option(metavar="N", help="Revoke this standing ruling in one step.")] = None,
    answered: Annotated[Path | None, typer.Option("--from", metavar="FILE", help="Counsel's workbook.")] = None,
    by: ByOption = "",
    reason: ReasonOption = "",
    dry_run: DryRunOption = False,
    format: ListingFormat = "text",
    workspace: WorkspaceOption = None,
) -> None:
    """Rule in bulk that a hold covers records, or that it does not."""
    from holdgraph.questions.tables import listed_ids

    claims = existing(workspace).claims
    if answered:
        if hold or covers or clear or where or title or mentions or during or records or rest or standing or replaces:
            raise InputError("--from takes the holds, records and answers from the workbook: give nothing else")
        _report(claims.rule_from(answered, by=by, reason=reason, dry_run=dry_run), format, dry_run)
    if not hold or covers == clear:
        raise InputError("name a hold and one of --covers and --clear, or give counsel's workbook with --from")
    outcome = claims.rule(
        hold,
        covers=covers,
        where=where,
        title_contains=title or (),
        records=listed_ids(records) if records else None,
        mentions=mentions or (),
        during=during,
        rest=rest,
        standing=standing,
        replaces=replaces,
        by=by,
        reason=reason,
        dry_run=dry_run,
    )
    _report(outcome, format, dry_run)


@command.command()
def decisions(
    standing: Annotated[bool, typer.Option("--standing", help="Only the standing rulings that are in force.")] = False,
    format: ListingFormat = "text",
    labels: ForOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Who decided what, when and why, and whether it still stands."""
    found = existing(workspace).claims.decisions(labels=labels)
    found = [each for each in found if not standing or (each.standing and each.state == "standing")]
    show_as(format, found, decision_lines(found))


@command.command()
def revoke(
    number: Annotated[int, typer.Argument(metavar="N", help="As `claims decisions` numbers it.")],
    by: ByOption = "",
    reason: ReasonOption = "",
    dry_run: DryRunOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Take back any decision but a disposal. It stays in the history."""
    if dry_run:
        _report(existing(workspace).claims.preview_revoke(number), "text", dry_run)
        return
    info = existing(workspace).claims.revoke(number, by=by, reason=reason)
    then = "" if info.type == "dismissal" else " Verdicts are stale until you run `holdgraph check`."
    show([wrapped(f"Decision {number} ({info.type} {info.about}) is revoked.{then}", 0, 2)])
