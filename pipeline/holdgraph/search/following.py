"""From a passage to what could overturn it, and to what is needed to read it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from holdgraph.search.holds import HoldFacts
from holdgraph.search.index import EVERYWHERE, Index, Passage
from holdgraph.search.lexical import any_of, expression
from holdgraph.search.question import ParsedQuestion
from holdgraph.search.reply import Purpose, RecordStatus
from holdgraph.search.retrieval import Searched
from holdgraph.search.wording import estimated_tokens, plain, word_list

_MOST_IDS = 6
_MOST_OF_A_KIND = 3
_MOST_CHANGES = 30
# What another record's row or review says changes nothing.
_CHANGES = '(marks : (("change" OR "exception") NOT "record"))'
_HOLDS = '(marks : "hold")'


class Lead(NamedTuple):
    passage: Passage
    purpose: Purpose
    why: str

    @property
    def tokens(self) -> int:
        return estimated_tokens(self.passage.quote)


class Follower:
    def __init__(self, index: Index, question: ParsedQuestion) -> None:
        self._index, self._question = index, question
        self._followed: set[tuple[str, str]] = set()
        self.holds: list[HoldFacts] = []  # those that were met on the way

    def of_answer(self, passage: Passage, searched: Searched) -> Iterator[Lead]:
        if passage.state == "superseded":
            yield from self._present_wording(passage)
        if passage.prose:
            within = self._index.document(passage.document)[1]
            own = self._changes(_CHANGES, "", searched, within)
            yield from _counter(own, "an exception or a change in the same document")
        for key in passage.ids[:_MOST_IDS]:
            yield from self.of_id(key, searched, passage.source)

    def of_names(self, searched: Searched) -> Iterator[Lead]:
        """A later letter or a hold may give the matter's name and no id."""
        names = [term for term in searched.part.terms if term.name and term.phrase not in self._question.subjects]
        written, naming = " ".join(term.written for term in names), " AND ".join(map(expression, names))
        for marked, why in (_CHANGES, "may change what is said of"), (_HOLDS, "a hold that names"):
            found = self._changes(marked, naming, searched) if names else []
            yield from _counter(found, f"{why} {written}")

    def of_lead(self, lead: Lead, searched: Searched) -> Iterator[Lead]:
        """A released hold is never shown without the one that continues it."""
        for key in lead.passage.ids[:_MOST_IDS]:
            if any(not hold.applies_to for hold in self._index.holds(key)):
                yield from self.of_id(key, searched, lead.passage.source)

    def of_aliases(self) -> Iterator[Lead]:
        for name, aliases in self._question.aliases.items():
            stated = [each.passage for each in aliases if each.passage][:1]
            yield from (
                Lead(each, "context", f"gives another name for {name}") for each in self._index.passages(stated)
            )

    def of_id(self, key: str, searched: Searched, source: str | None = None) -> Iterator[Lead]:
        """`source` is where the id was met: a review's hold ids mean nothing outside it."""
        holds = self._index.holds(key)
        local = [hold for hold in holds if hold.applies_to == source]
        holds = holds if source is None else local or [hold for hold in holds if not hold.applies_to]
        if (name := (key, local[0].applies_to if local else "")) in self._followed:
            return
        self._followed.add(name)
        for hold in holds[:_MOST_OF_A_KIND]:
            yield from self._of_hold(hold)
        for item in self._stating(key, "item")[:1]:
            yield Lead(item, "context", "the schedule item that is cited")
            for successor in (each for other in item.ids if other != key for each in self._stating(other, "item")):
                yield Lead(successor, "counterevidence", "a schedule item that the cited one refers to")
        if not local:
            found = self._changes(_CHANGES, f'(- marks : "{key}")', searched)
            written = holds[0].id if holds else key.upper().replace(" ", "-")
            yield from _counter(found, f"may change or qualify {written}")

    def _of_hold(self, hold: HoldFacts) -> Iterator[Lead]:
        self.holds += [] if hold in self.holds else [hold]
        letter = self._stating(plain(hold.id), "release") if hold.released_by else []
        letter.sort(key=lambda passage: "change" not in passage.marks)
        yield from _counter(letter[:2], f"the recorded release of {hold.id}")
        for row in self._statements(hold.id, hold, "hold"):
            changed = hold.superseded_by or "change" in row.marks
            yield Lead(row, "counterevidence" if changed else "context", f"the register's entry for {hold.id}")
        for name in dict.fromkeys([*hold.superseded_by, *(name for name, _ in hold.continued_by)]):
            yield from _counter(self._statements(name, hold, "hold", "notice"), f"{name} succeeds {hold.id}")
        for name in hold.continues:
            for each in self._statements(name, hold, "hold", "notice"):
                yield Lead(each, "context", f"{hold.id} continues {name}")
        for each in self._statements(hold.id, hold, "notice"):
            yield Lead(each, "context", f"the notice of {hold.id}")

    def _statements(self, name: str, beside: HoldFacts, *kinds: str) -> list[Passage]:
        """Of a hold in the same registry as another."""
        reviews = {hold.applies_to for hold in self._index.holds(plain(name))} - {""}
        return [
            each
            for each in self._stating(plain(name), *kinds)
            if (each.source == beside.applies_to if beside.applies_to else each.source not in reviews)
        ][:_MOST_OF_A_KIND]

    def _stating(self, key: str, *kinds: str) -> list[Passage]:
        """The current passages that state it; failing those, the last that did."""
        found = self._index.passages(each.passage for each in self._index.subjects(key) if each.kind in kinds)
        return [each for each in found if each.state == "current"] or found[:1]

    def of_record(self, record: RecordStatus, searched: Searched) -> Iterator[Lead]:
        key = plain(record.series_id)
        for row in self._stating(key, "series")[:_MOST_OF_A_KIND]:
            yield Lead(row, "context", "states the record that is named")
            for other in [*map(plain, record.holds[:_MOST_OF_A_KIND]), *row.ids[:_MOST_IDS]]:
                yield from self.of_id(other, searched, row.source)
        for event in self._stating(key, "event")[:_MOST_OF_A_KIND]:
            yield Lead(event, "context", "an event of the record that is named")

    def _changes(self, marks: str, naming: str, searched: Searched, within: range = EVERYWHERE) -> list[Passage]:
        """Those that have most to do with the question, however low they rank among all passages."""
        found = self._index.passages(self._index.marked(marks, naming, _MOST_CHANGES, within))
        current = [each for each in found if each.state == "current"]
        if len(current) > _MOST_OF_A_KIND:
            current = [hit.passage for hit in searched.lexical.judged(current)]
        return current[:_MOST_OF_A_KIND]

    def _present_wording(self, old: Passage) -> Iterator[Lead]:
        name, within = self._index.document(old.latest)
        found: Sequence[int] = []
        if old.row and old.ids:
            found = [each.passage for each in self._index.subjects(old.ids[0]) if each.passage in within]
        elif words := [word for word in dict.fromkeys(old.body.split()) if word not in word_list("stop")]:
            found = list(self._index.best(f"body : {any_of(words[:60])}", 1, within))
        yield from _counter(self._index.passages(found[:1]), f"what the latest version, {name}, says instead")


def _counter(passages: Iterable[Passage], why: str) -> Iterator[Lead]:
    return (Lead(passage, "counterevidence", why) for passage in passages)
