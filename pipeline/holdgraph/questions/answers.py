"""Turns a person's answer to a question into the decision that it stands for."""

import json
import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from holdgraph.domain.holds.hold_set import reading_from
from holdgraph.language.retention import unread_words
from holdgraph.ledger.decisions import (
    CategoryAnswer,
    EventAnswer,
    ItemReading,
    NameAnswer,
    ScopeReading,
    TriggerAnswer,
    YearEnd,
)
from holdgraph.model.claims import identity
from holdgraph.model.errors import InputError
from holdgraph.model.scope import Reading
from holdgraph.model.text import listed, shortened
from holdgraph.questions import readings, retention_answers
from holdgraph.questions.column_rules import date_notes, proposed_rules, with_columns
from holdgraph.questions.due_reviews import HOW_TO_ANSWER
from holdgraph.questions.open_questions import OpenQuestion
from holdgraph.questions.simulator import Answer, Simulator
from holdgraph.reporting.decision_words import decision_words, in_words, selected_words

Meaning = ScopeReading | CategoryAnswer | NameAnswer | ItemReading | TriggerAnswer | EventAnswer | YearEnd

_SAME = {"same": True, "the same": True, "different": False}


class Worded(NamedTuple):
    """An answer, and what it makes certain in plain words."""

    answer: Answer
    words: list[str]
    further: Sequence[Answer] = ()  # recorded with it
    keys: Sequence[str] = ()  # the records that have the wordings which it answers


def _worded(question: OpenQuestion, meaning: Meaning, words: list[str], proposed: bool) -> Worded:
    """`proposed` notes that the person took over the reader's reading, or a model's."""
    proposal = question.proposal.seq if proposed and question.proposal else 0
    about = replace(meaning, subject=question.subject, labels=[*question.labels])
    return Worded(Answer(replace(about, proposal=proposal, confirmed=proposed and not proposal)), words)


def reading_answer(question: OpenQuestion, reading: Reading, *, proposed: bool = False) -> Worded:
    return _worded(question, ScopeReading(reading=json.loads(json.dumps(reading))), in_words(reading), proposed)


def category_answer(question: OpenQuestion, categories: Sequence[str], *, proposed: bool = False) -> Worded:
    answer = CategoryAnswer(name=question.name, categories=list(categories))
    return _worded(question, answer, [f'"{question.name}" {decision_words(answer)}'], proposed)


def name_answer(question: OpenQuestion, same: bool, *, proposed: bool = False) -> Worded:
    answer = NameAnswer(name=question.name, other=question.other, same=same)
    return _worded(question, answer, [f'"{question.name}" {decision_words(answer)}'], proposed)


def event_answer(question: OpenQuestion, same: bool, *, proposed: bool = False) -> Worded:
    answer = retention_answers.event_answer(question, same)
    return _worded(question, answer, [f'"{question.name}" {decision_words(answer)}'], proposed)


def trigger_answer(question: OpenQuestion, trigger: str = "closed") -> Worded:
    """What `set --trigger` would record."""
    answer = retention_answers.trigger_answer(question, trigger)
    if question.item and (why := unread_words(question.item.values) or question.item.fault):
        raise InputError(f"item {question.name} cannot be read: {why}. Read it first: {how_to_set(question)}")
    events = listed([f'"{shortened(each)}"' for each in question.awaited])
    words = f"the closed date stands for {events}, unless an event on file is later"
    return _worded(question, answer, [words if events else decision_words(answer)], False)


def confirmation(simulator: Simulator, question: OpenQuestion) -> Worded | None:
    """What `confirm` would record; None where nothing is proposed."""
    if question.kind == "name":
        return name_answer(question, True, proposed=True)
    if question.kind == "event":
        return event_answer(question, True, proposed=True)
    if question.kind == "category":
        likely = _likely_categories(simulator, question.name)
        return category_answer(question, likely, proposed=True) if likely else None
    if rules := proposed_rules(simulator, question):
        said = (f"{selected_words(it.decision)}, now or later" for it in rules if it.decision.type == "ruling")
        return Worded(rules[0], [*dict.fromkeys(said), *date_notes(simulator, question)], rules[1:])
    if question.statement is None or question.statement.fault:
        return None
    if question.proposal:
        proposed = reading_from(json.loads(simulator.state.ledger.get(question.proposal.blobs[0])))
        return reading_answer(question, with_columns(simulator, question, proposed), proposed=True)
    reading = question.statement.reading
    if question.statement.unknown and not reading.unread:
        # Only the last clause is owed to ids that nothing has, and the proposal is that they are no slips.
        return reading_answer(question, readings.widest(reading._replace(clauses=reading.clauses[:-1])), proposed=True)
    if not readings.is_open(reading):
        return as_read(question) if question.clears else None
    return reading_answer(question, readings.widest(reading), proposed=True)


def as_read(question: OpenQuestion) -> Worded | None:
    """What `confirm --as-read` would record."""
    statement = None if question.proposal else question.statement
    if statement is None or statement.fault or statement.settled_by:
        return None
    return reading_answer(question, statement.reading, proposed=True)


def narrowing(question: OpenQuestion) -> Worded | None:
    """What `confirm --only-certain` would record."""
    statement = None if question.proposal else question.statement
    reading = readings.certain_part(statement.reading) if statement and not statement.fault else None
    return reading_answer(question, reading, proposed=True) if reading else None


def _likely_categories(simulator: Simulator, name: str) -> list[str]:
    """The known categories that its words name, or failing that one that it is a slip of the pen away from."""
    from difflib import get_close_matches

    vocabulary = simulator.view.context.vocabulary
    words = name.casefold().replace("/", " ").replace(",", " ").split()[:12]
    phrases = [" ".join(words[start : start + length]) for length in (2, 1) for start in range(len(words))]
    named = [concept for phrase in phrases for concept in vocabulary.categories.named(phrase)]
    labels = [vocabulary.categories.labels[concept] for concept in dict.fromkeys(named)]
    return labels or get_close_matches(name.casefold()[:100], vocabulary.category_names(), 1, 0.85)


def setting(
    simulator: Simulator, question: OpenQuestion, words: str, limits: readings.Limits, *, override: bool = False
) -> Worded:
    """What `set` would record."""
    words = words.strip()
    if bool(words) == any(limits):
        raise InputError(f"give the reading {'one way only' if words else 'itself'}: {how_to_set(question)}")
    if question.statement:
        context = simulator.view.context
        projects = {row.names[1] for key in simulator.own for row in simulator.series(key).rows}
        reading = readings.written(words, context, projects) if words else readings.limited(limits, context)
        reading = with_columns(simulator, question, reading)
        return _with_continuation(simulator, question, reading, question.statement.reading)
    if question.kind == "category" and not any(limits[1:]):
        return category_answer(question, _categories(simulator, words, limits.categories))
    if question.kind == "name" and identity(words) in _SAME:
        return name_answer(question, _SAME[identity(words)])
    if question.kind == "event" and identity(words) in _SAME:
        return event_answer(question, _SAME[identity(words)])
    if question.kind == "year" and words:
        end = retention_answers.year_answer(question, words)
        return _worded(question, end, [f"the {question.name} {decision_words(end)}"], False)
    if question.kind == "trigger" and identity(words) == "closed":
        return trigger_answer(question)
    if question.item and words:
        if why := unread_words({"instruction": words}):
            raise InputError(f"that instruction cannot be read either: {why}; {how_to_set(question)}")
        read = retention_answers.item_reading(simulator, question.item, words, override=override)
        return _worded(question, read, [decision_words(read)], False)
    raise InputError(f'that does not answer {question.id}, about "{shortened(question.name)}": {how_to_set(question)}')


def _with_continuation(simulator: Simulator, question: OpenQuestion, written: Reading, read: Reading) -> Worded:
    """Leaving out "continues the scope of X" drops X's records only to apply an exception, and never unseen."""
    by_column = any(simulator.contents.claim(question.claim).all("continues"))
    if written.continues or by_column or not read.excepts_from_continued:
        return reading_answer(question, written._replace(continues=written.continues or read.continues))
    worded = reading_answer(question, written)
    worded.words.extend(f"nothing else of hold {term.label}, even if that is reworded" for term in read.continues)
    return worded


def _categories(simulator: Simulator, words: str, options: Sequence[str]) -> list[str]:
    vocabulary = simulator.view.context.vocabulary
    if identity(words) == "none":
        return []
    names = list(options) or ([words] if vocabulary.knows_category(words) else words.replace(" and ", ",").split(","))
    return list(dict.fromkeys(vocabulary.term("category", name.strip()).label for name in names))


def lead_in(question: OpenQuestion) -> str:
    """The words that introduce an answer's reading."""
    if question.item:
        return f"Item {question.name} reads:"
    return {"hold": f"{question.name} covers:", "trigger": f'Under "{question.name}":'}.get(question.kind, "Settled:")


def how_to_set(question: OpenQuestion) -> str:
    start = f"holdgraph claims set {question.id}"
    if question.topic and question.topic.items:
        item = f"holdgraph claims set {shlex.quote(question.topic.items[0].code)}"
        return f'`{start} harmless`, `{start} keep`, or an item\'s whole rule: `{item} "Destroy 7 years after closure"`'
    return {
        "hold": f'`{start} "contracts of the Mill Quay project from 2018"`, or with --category, --project, --from',
        "category": f"`{start} financial` names what it falls under, and `{start} none` says that it is none of ours",
        "name": f"`{start} same` or `{start} different`",
        "item": f'`{start} "Destroy 7 years after closure"`',
        "trigger": f"`{start} --trigger closed`, or record the events",
        "event": f"`{start} same` or `{start} different`",
        "year": f"`{start} MM-DD`, such as 06-30",
        "due": HOW_TO_ANSWER,
        "review": "a review is put right in its file, by giving it headings",
        "order": f"`{start} keep` or `{start} harmless`",
        "unread": f"`{start} keep` or `{start} harmless`",
        "column": f"`{start} keep`, `{start} harmless`, or in their place a field's name, ignore or fiscal_years",
        "change": f"`{start} keep` or `{start} accept`",
    }[question.kind]
