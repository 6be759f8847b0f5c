"""A reply for a terminal."""

from collections.abc import Iterator
from itertools import groupby

from holdgraph.model.remedies import Remedy, compose, joined
from holdgraph.model.text import counted, listed
from holdgraph.reporting.terminal import heading, wrapped
from holdgraph.search.reply import CitedPassage, HoldStatus, RecordStatus, Reply

_SECTIONS = {"answer": "Evidence", "counterevidence": "What may change it", "context": "Needed to read it"}
_MOST_LEFT_OUT = 5


def record_words(record: RecordStatus) -> str:
    if record.as_of is None:
        return compose(f"{record.series_id} has not been checked; ", Remedy("check"), ".")
    stale = compose(" (stale: ", Remedy("check"), ")") if record.stale else ""
    return joined(
        " ", [compose(f"{record.series_id} is {record.status} as of {record.as_of}", stale, "."), *record.reasons]
    )


def hold_words(hold: HoldStatus) -> str:
    where = "" if hold.applies_to == "all records" else f" (in {hold.applies_to})"
    words = [f"Hold {hold.hold_id}{where} is {hold.status} as of {hold.as_of}."]
    if hold.released_on:
        by = f", recorded by {hold.release_recorded_by}" if hold.release_recorded_by else ""
        words.append(f"Its release is dated {hold.released_on}{by}.")
    links = {
        "It continues": hold.continues,
        "It is superseded by": hold.superseded_by,
        "Its scope still binds through": hold.continued_by,
    }
    return " ".join([*words, *(f"{link} {listed(names)}." for link, names in links.items() if names)])


def doubts(reply: Reply) -> list[str]:
    """What a reader must know before any passage."""
    found = [f'No answer was found for "{part}".' for part in reply.unanswered]
    if unseen := sum(each.purpose == "counterevidence" for each in reply.left_out):
        found.append(f"{counted(unseen, 'passage')} that may change what is shown did not fit.")
    return found + reply.notes


def _passage_lines(passage: CitedPassage) -> Iterator[str]:
    state = "" if passage.state == "current" else f" [{passage.state.upper()}]"
    version = passage.source_version.removeprefix("sha256:")[:8]
    yield wrapped(f"[{passage.number}] {passage.place}, version {version}{state}", 0, 4, whole_words=True)
    if passage.why != "matches the question":
        yield wrapped(f"({passage.why})", 4)
    cells = [f"{cell.header}: {cell.value}" if cell.header else cell.value for cell in passage.cells]
    for line in cells or (line for line in passage.quote.split("\n") if line.strip("-= \t")):
        yield from (f"    | {piece[6:]}" for piece in wrapped(line, 6).split("\n"))
    yield ""


def reply_lines(reply: Reply) -> Iterator[str]:
    yield from map(wrapped, filter(None, [reply.message, *doubts(reply)]))
    if reply.sentences:
        yield heading("Answer, worded by a model")
        for sentence in reply.sentences:
            yield wrapped(sentence.text + " " + "".join(dict.fromkeys(f"[{c.passage}]" for c in sentence.citations)))
    if reply.records or reply.holds:
        yield heading("Present status")
        yield from (wrapped(line, 0, 2) for line in (*map(record_words, reply.records), *map(hold_words, reply.holds)))
    for number, (purpose, passages) in enumerate(groupby(reply.passages, lambda each: each.purpose)):
        yield heading("Further matches" if number and purpose == "answer" else _SECTIONS[purpose])
        yield from [line for passage in passages for line in _passage_lines(passage)][:-1]
    if reply.related:
        yield heading("Related, but not an answer")
        yield from [line for passage in reply.related for line in _passage_lines(passage)][:-1]
    if notes := [f"{name} is also called {listed(others)}." for name, others in reply.aliases.items() if others]:
        yield heading("Notes")
        yield from (wrapped(note, 0, 2) for note in notes)
    if reply.left_out:
        yield heading("Left out")
        needed = reply.tokens + sum(each.tokens for each in reply.left_out)
        yield wrapped(f"{counted(len(reply.left_out), 'passage')} did not fit; --budget {needed} shows all.")
        for each in sorted(reply.left_out, key=lambda each: each.purpose != "counterevidence")[:_MOST_LEFT_OUT]:
            yield wrapped(f"{each.source}, line {each.line}: {each.why}", 2, 4)
