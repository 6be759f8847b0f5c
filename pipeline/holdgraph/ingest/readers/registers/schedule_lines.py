"""Ties a schedule's words outside its items to the items that they could be about, and asks what they mean."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.readers.registers.item_columns import is_rule, schedule_order
from holdgraph.ingest.readers.registers.item_notes import shared_notes
from holdgraph.ingest.readers.screening.doubts import doubts_about, with_doubts
from holdgraph.ingest.readers.screening.remarks import only_restates_rule, orders_beyond_schedule
from holdgraph.language.retention.descriptions import undescriptive
from holdgraph.language.retention.front_matter import is_harmless_beside, is_heading, is_read_as, key_entry
from holdgraph.language.retention.item_actions import sentences
from holdgraph.language.retention.marks import footnotes, marks_in, may_carry
from holdgraph.language.screen import Screen
from holdgraph.model.claims import Claim, Doubt
from holdgraph.runtime.patterns import regex

_OF_ALL = regex(r"\b(all|every\w*|each|any|periods|throughout|schedule)\b", re.I)
_NEXT_ENTRY = regex(r",? (?=[A-Z]{1,4} ?=)")
_MOST_MARKS = 100  # each costs a pass over the items; any further note is taken to be about them all

Reach = range | tuple[int, ...]  # places in the file's list of items


class Listed(NamedTuple):
    """An item, with what its row had before the marks were taken off its rule."""

    claim: Claim
    values: dict[str, str]
    cells: Sequence[str]  # those that may have a mark which does not look like one
    marks: Sequence[str]


class Line(NamedTuple):
    part: Part
    words: str  # without the separators of its format
    reach: Reach
    is_among_items: bool = False
    describes: bool = False  # it stands in the column of descriptions
    is_screened_only: bool = False  # a name whose meaning is asked about elsewhere, if at all


def with_lines(
    items: Sequence[Listed], lines: Sequence[Line], header_marks: Sequence[str], screen: Screen
) -> list[Claim]:
    """`header_marks` are on the headers of columns, and so on every item."""
    notes = _Notes(items, screen)
    for mark in header_marks:
        notes.carriers[mark].update(range(len(items)))
    for line in lines:
        for _, words in footnotes(line.words):
            for mark in () if line.is_screened_only else marks_in(words, is_prose=True):
                notes.carriers[mark].update(line.reach)
    for line in lines:
        notes.take(line)
    return notes.claims()


class _Notes:
    def __init__(self, items: Sequence[Listed], screen: Screen) -> None:
        self._items, self._screen = items, screen
        self.carriers: dict[str, set[int]] = defaultdict(set)  # the items that certainly have a mark
        for at, item in enumerate(items):
            for mark in item.marks:
                self.carriers[mark].add(at)
        self._explained: set[str] = set()
        self._possible: dict[str, tuple[int, ...]] = {}
        self._doubts: dict[Reach, list[Doubt]] = defaultdict(list)
        self._unread: dict[tuple[Reach, str], list[str]] = defaultdict(list)  # one question each, by reach and mark

    def take(self, line: Line) -> None:
        if line.part.unread:
            self._doubts[line.reach] += doubts_about([line.part], self._screen, "The schedule")
            return
        notes = [(mark, words, self._marked(mark, words, line)) for mark, words in footnotes(line.words)]
        loose = [words for mark, words, marked in notes if not (marked or (mark and is_harmless_beside(words)))]
        screened = line.part.text if len(loose) == len(notes) else " ".join(loose)
        if orders_beyond_schedule(screened, self._screen) and not _is_known_key(line.words):
            self._doubts[line.reach].append(schedule_order(line.part.text, "", f"a {line.part.kind}"))
        elif not line.is_screened_only:
            for mark, words, marked in notes:
                self._judge(mark, words, marked, line)

    def _marked(self, mark: str, words: str, line: Line) -> tuple[int, ...]:
        """The items that a footnote is tied to. A number may only count sections, or general notes."""
        if not (mark and words) or (mark.isalnum() and (line.is_among_items and is_heading(words))):
            return ()
        self._explained.add(mark)
        if mark not in self._possible and len(self._possible) < _MOST_MARKS:
            loosely = (at for at, item in enumerate(self._items) if any(may_carry(cell, mark) for cell in item.cells))
            self._possible[mark] = tuple(sorted({*loosely, *self.carriers.get(mark, ())}))
        is_general = mark.isalnum() and (_OF_ALL.search(words) or not self.carriers.get(mark))
        return () if is_general else self._possible.get(mark, ())

    def _judge(self, mark: str, words: str, marked: Reach, line: Line) -> None:
        is_footnote = bool(marked or (mark in self._explained and self.carriers.get(mark)))
        for sentence in undescriptive(words) if line.describes and not mark else _statements(words):
            if not is_footnote and self._takes_key(sentence):
                continue
            if is_harmless_beside(sentence) or only_restates_rule(sentence):
                continue
            if is_footnote or line.describes or not is_heading(sentence, has_stop=words.endswith((".", "!"))):
                self._unread[(marked, mark) if marked else (line.reach, "")].append(sentence)

    def _takes_key(self, sentence: str) -> bool:
        """A key to a code is about the items that use the code, if it says anything new."""
        if not (entry := key_entry(sentence)):
            return False
        code, sign, meaning = entry
        if is_read_as(code, meaning):
            return True
        if sign and (users := tuple(self._using(code, in_rule=True))):
            self._unread[users, code].append(sentence)
            return True
        return sign == "=" and next(self._using(code, in_rule=False), None) is None

    def _using(self, code: str, *, in_rule: bool) -> Iterator[int]:
        used = re.compile(rf"(?<![a-z]){code}(?![a-z])", re.I)
        for at, item in enumerate(self._items):
            cells = zip(item.claim.names, item.claim.values, strict=True)
            if any(used.search(cell) for name, cell in cells if not in_rule or is_rule(name) or name == "archival"):
                yield at

    def claims(self) -> list[Claim]:
        doubts: dict[int, list[Doubt]] = defaultdict(list)
        notes: dict[int, list[str]] = defaultdict(list)
        for reach, found in self._doubts.items():
            for at in reach:
                doubts[at] += found
        for (reach, mark), said in self._unread.items():
            note = ". ".join(dict.fromkeys(said))
            for at in reach:
                notes[at].append(note if not mark or note.startswith(mark) else f"{_shown(mark)} {note}")
        for mark in sorted(self.carriers.keys() - self._explained):
            for at in self.carriers[mark]:
                notes[at].append(f"{_shown(mark)} (a mark whose footnote was not found)")
        return [
            with_doubts(item.claim, [*doubts[at], *shared_notes(item.claim, item.values, notes[at])])
            for at, item in enumerate(self._items)
        ]


def _shown(mark: str) -> str:
    return f"({mark})" if mark.isalnum() else mark


def _statements(words: str) -> list[str]:
    return [part for sentence in sentences(words) for part in _NEXT_ENTRY.split(sentence)]


def _is_known_key(words: str) -> bool:
    entries = list(map(key_entry, _statements(words)))
    return bool(entries) and all(entry and is_read_as(entry[0], entry[2]) for entry in entries)
