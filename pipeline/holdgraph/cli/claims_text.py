"""The queue, outcomes and decisions for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, astuple
from itertools import groupby
from typing import TYPE_CHECKING, Any

from holdgraph.model.shell import shell_quoted
from holdgraph.model.text import counted, shortened
from holdgraph.questions.queue_types import Candidate, DecisionInfo, Effect, Outcome, Question, QuestionDetail
from holdgraph.reporting.terminal import table, wrapped

if TYPE_CHECKING:
    from holdgraph.questions.proposals.proposing import CallInfo, Proposing

_QUOTED = 600
_LISTED = 10
_RANKED = 50


def effect_words(effect: Effect) -> str:
    further = [
        f"retains {effect.retained:,}" if effect.retained else "",
        f"puts {effect.undetermined:,} in doubt" if effect.undetermined else "",
        f"lifts a hold or its doubt from {effect.cleared:,}" if effect.cleared > effect.freed else "",
    ]
    return ", ".join([f"holds {effect.held:,}", f"frees {effect.freed:,}", *filter(None, further)])


def _effect_of_waiting(effect: Effect) -> str:
    """A record that an event no longer retains, and that a hold may cover, was in doubt all along."""
    if effect.held or effect.retained or not effect.undetermined:
        return effect_words(effect)
    return f"frees {effect.freed:,}, and {effect.undetermined:,} more would wait only for other answers"


def question_lines(question: Question, *, whole: bool = False) -> Iterator[str]:
    def cut(text: str) -> str:
        return text if whole else shortened(text, _QUOTED)

    state = " (dismissed)" if question.dismissed else ""
    waiting = f"{counted(question.records, 'record')} in doubt, {question.blocking:,} of them undetermined"
    if question.kind == "change":
        waiting = f"it keeps {counted(question.records, 'record')}"
    elif question.kind in ("trigger", "event"):
        waiting = f"{counted(question.records, 'record')} waiting"
    about = f"{question.kind}{',' * bool(question.wordings)} {question.about}"
    if question.kind == "due":
        about, waiting = f"due for review under {question.about}", counted(question.records, "record")
    yield wrapped(f"{question.id}  {about}{state}: {waiting}", 0, 4)
    yield wrapped(question.why, 4)
    proposer = "the reader" if question.proposed_by == "reader" else f"{question.proposed_by} (a model, unconfirmed)"
    words = (
        [cut(question.words)] if question.words and question.kind not in ("category", "name", "event", "year") else []
    )
    if question.wordings:
        listed = question.wordings if whole else question.wordings[:_LISTED]
        words = [f"{cut(each.words)} ({counted(each.records, 'record')}; {each.place})" for each in listed]
        if more := len(question.wordings) - len(listed):
            words.append(f"and {more:,} more, which an answer covers too: `holdgraph claims show {question.id}`")
    parts = {
        "source": [] if question.wordings else [f"{question.source}, line {question.line}"],
        "words": words,
        "read as": question.reading,
        "not understood": [cut(" … ".join(question.unread))] if question.unread else [],
        "hearsay, which releases nothing": question.hearsay,
        f"proposed by {proposer}": question.proposed,
        "changed by the model on a retry": [", ".join(question.changed_on_retry)] if question.changed_on_retry else [],
        "near misses, which --rest leaves in doubt": _near_misses(question, whole),
        "for example": [", ".join(question.examples)] if question.examples and not whole else [],
    }
    for name, lines in parts.items():
        if len(lines) == 1:
            yield wrapped(f"{name}: {lines[0]}", 4, 6)
        elif lines:
            yield wrapped(f"{name}:", 4)
            yield from (wrapped(f"- {line}", 6, 8) for line in lines)
    worded = _effect_of_waiting if question.kind in ("trigger", "event") else effect_words
    for choice in question.choices:
        meaning = "as proposed" if choice.answer == "confirm" else choice.meaning
        yield wrapped(choice.command, 4, 8, whole_words=True)
        yield wrapped(meaning + (f": {worded(choice.effect)}" if choice.effect else ""), 8)
    if question.fields:
        yield wrapped(f"holdgraph claims set {question.id} FIELD", 4)
        yield wrapped(f"the column is read as one of {', '.join(question.fields)}", 8)
    if len(question.wordings) > 1 and question.kind != "column":
        yield wrapped("Add --containing TEXT or --record ID to answer only some of the wordings.", 4)
    if question.noted_items:
        code = shell_quoted(question.noted_items[0])
        yield wrapped(f'holdgraph claims set {code} "YOUR READING"', 4, 8, whole_words=True)
        yield wrapped("your instruction replaces that item's rule and its notes", 8)
    if question.kind == "year":
        yield wrapped(f"holdgraph claims set {question.id} MM-DD", 4)
    elif question.kind not in ("due", "review", "trigger", "event") and not question.wordings:
        yield wrapped(f'holdgraph claims set {question.id} "YOUR READING"', 4)


def _near_misses(question: Question, whole: bool) -> list[str]:
    listed = question.near_misses if whole else question.near_misses[:_LISTED]
    lines = [f'{each.series_id} "{shortened(each.series_title)}": {each.why}' for each in listed]
    if more := len(question.near_misses) - len(listed):
        lines.append(f"and {more:,} more: `holdgraph claims show {question.id}`")
    return lines


def detail_lines(detail: QuestionDetail) -> Iterator[str]:
    yield from question_lines(detail.question, whole=True)
    if detail.suggested_terms:
        yield "\nFurther terms that a ruling might name:"
    for each in detail.suggested_terms:
        yield wrapped(
            f"--mentions {shell_quoted(each.term)}: {each.covered:,} covered, {each.in_doubt:,} in doubt", 2, 4
        )
    if detail.candidates:
        yield from _ranked(detail)
    elif detail.records:
        headers = "record", "status", "title", "category", "project", "office", "opened", "closed"
        yield from ["", *table(headers, [astuple(each) for each in detail.records])]


def _ranked(detail: QuestionDetail) -> Iterator[str]:
    """Neighbours with the same reason stand together under it."""
    rows = {each.series_id: each for each in detail.records}

    def described(record: Candidate) -> str:
        facts = [record.status]
        if row := rows.get(record.series_id):
            dates = " to ".join(filter(None, (row.record_opened, row.record_closed)))
            facts = [row.record_category, row.related_project, row.custodian_office, dates, record.status]
        return f"{record.series_id}  {record.series_title} ({', '.join(filter(None, facts))})"

    yield "\nThe records in doubt, likeliest first. The order decides nothing."
    for why, same in groupby(detail.candidates[:_RANKED], lambda each: each.why):
        yield wrapped(f"{why}:", 2, 4)
        yield from (wrapped(described(each), 6, 8) for each in same)
    if len(detail.candidates) > _RANKED:
        yield f"  and {len(detail.candidates) - _RANKED:,} more; --format json lists them all"


def outcome_lines(outcome: Outcome, *, dry_run: bool, changes_verdicts: bool = True) -> Iterator[str]:
    numbers = ", ".join(map(str, outcome.decisions))
    lead = f"Decision{'s' * (len(outcome.decisions) > 1)} {numbers}: " if numbers else ""
    yield from (wrapped(caution, 0, 2) for caution in outcome.cautions if not numbers)
    yield wrapped(lead + outcome.said, 0, 2)
    yield from (wrapped(f"- {line}", 2, 4) for line in outcome.reading)
    yield from (wrapped(note, 0, 2) for note in outcome.notes)
    yield from (wrapped(f"Refused: {line}.", 0, 2) for line in outcome.refused)
    if changes_verdicts and (outcome.decisions or dry_run):
        yield wrapped(f"This {effect_words(outcome.effect)}.", 0, 2)
        moves = [f"{move.series_id}: {move.before or 'new'} -> {move.after}" for move in outcome.moves[:_LISTED]]
        yield from (wrapped(move, 2, 4) for move in moves)
        if len(outcome.moves) > _LISTED:
            yield f"  and {len(outcome.moves) - _LISTED:,} more; --format json lists them"
        yield "Dry run: nothing is recorded." if dry_run else "Verdicts are stale until you run `holdgraph check`."


def decision_lines(decisions: Sequence[DecisionInfo]) -> Iterator[str]:
    for each in decisions:
        part = f" for {each.records_standing:,} of {counted(each.records, 'record')}" if each.records else ""
        part = f", now for {counted(each.records, 'record')}" if each.standing else part
        yield wrapped(f"{each.number}  {each.type} {each.about}: {each.state}{part * (each.state == 'standing')}", 0, 4)
        yield wrapped(each.says + (f" (proposed by {each.proposed_by})" if each.proposed_by else ""), 4, 6)
        yield wrapped(f"{each.by}, {each.at}: {each.reason}", 4, 6)
        if each.revoked_by:
            yield wrapped(f"revoked by {each.revoked_by}, {each.revoked_at}: {each.revoked_because}", 4, 6)
    if not decisions:
        yield "Nobody has decided anything yet."


def _usage_words(usage: Mapping[str, Any]) -> str:
    cost = "no price is set" if usage["cost"] is None else f"cost {usage['cost']:.4f}"
    tokens = f"{usage['input_tokens']:,} tokens in, {usage['output_tokens']:,} out"
    return f"{counted(usage['calls'], 'request')}, {tokens}, {usage['latency']:.1f} s, {cost}"


def proposing_lines(done: "Proposing") -> Iterator[str]:
    for each in done.asked:
        outcome = f"proposed as {each.question}" if each.outcome == "proposed" else each.outcome
        yield wrapped(f"{each.about}: {outcome}{' (cached)' * each.cached}{': ' * bool(each.why)}{each.why}", 0, 4)
    if not done.asked:
        yield "No scope or review waits for a proposal, so no model was called."
        return
    yield wrapped(f"{done.model}: {_usage_words(asdict(done.usage))}.", 0, 4)
    if any(each.outcome == "proposed" for each in done.asked):
        yield "Proposals change nothing until confirmed: see `holdgraph claims list`."


def call_lines(calls: "Sequence[CallInfo]") -> Iterator[str]:
    for call in calls:
        yield wrapped(f"{call.number}  {call.task} in {call.source}: {call.outcome}", 0, 4)
        yield wrapped(f"{call.model}, {call.at}: {_usage_words(call.usage)}", 4, 6)
        for number, attempt in enumerate(call.transcript["attempts"], 1):
            changed = [f"changed {', '.join(attempt['changed'])}"] if attempt["changed"] else []
            yield wrapped(f"attempt {number}: {'; '.join([attempt['outcome'], *attempt['faults'], *changed])}", 4, 6)
    yield "--format json has each prompt and raw reply." if calls else "No model has been called."
