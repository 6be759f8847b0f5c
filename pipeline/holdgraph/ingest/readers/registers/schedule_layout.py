"""Where a schedule's headings and notes stand among its items, and so which items each could reach."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.formats.rows import Row
from holdgraph.ingest.readers.columns import header_words
from holdgraph.ingest.readers.layout.asides import as_parts
from holdgraph.ingest.readers.registers.item_columns import is_rule
from holdgraph.ingest.readers.registers.item_notes import SAYS_WHAT
from holdgraph.ingest.readers.registers.schedule_lines import Line, Listed, Reach, with_lines
from holdgraph.ingest.readers.tables import Table
from holdgraph.language.retention import unread_words
from holdgraph.language.retention.marks import bare_marks, mark_before, marks_in, without_marks
from holdgraph.language.screen import Screen
from holdgraph.model.claims import Claim, identity
from holdgraph.runtime.patterns import regex

_SENTENCE = 4  # words, more than a code has
_NO_CODE = regex(r"\W+|(foot)?notes?\b.*|n\.?b\W*|(part|section|chapter) .*", re.I)
_NAME_END = regex(r"[(:,]| [-–—] ")
_SMALL_WORDS = frozenset(("of", "and", "the", "for", "in", "on"))
_POINTS_UP = regex(r"\b(above|preceding)\b", re.I)
_HEADS_NOTES = regex(r"notes?(?![a-z])", re.I)
_OF_ALL = regex(r"\b(all|every\w*|throughout|schedule|above|preceding)\b", re.I)


class _Between(NamedTuple):
    """A row that is no item, or is one that states no rule."""

    table: Table
    row: Row
    parts: list[Part]
    at: int  # the place of the first item after it
    code: str = ""
    runs_on: bool = False  # it may be the end of the item above, as where a page was turned into a table


class _Style(NamedTuple):
    column: int
    is_upper: bool


@dataclass
class ScheduleLayout:
    """Takes a file's rows in order, sheet by sheet."""

    screen: Screen
    _items: list[Listed] = field(default_factory=list)
    _lines: list[Line] = field(default_factory=list)
    _general: list[Line] = field(default_factory=list)  # these reach the items of later sheets too
    _header_marks: list[str] = field(default_factory=list)
    _between: list[_Between] = field(default_factory=list)
    _pinned: set[str] = field(default_factory=set)
    _first: int = 0  # of the present sheet's items
    _last_ruled: int = 0  # how many items there are up to the latest that states a rule
    _item_ends: int = 0  # the last row of that item

    def add_item(self, table: Table, row: Row, claim: Claim, values: dict[str, str]) -> None:
        columns = list(zip(table.names, row.cells, strict=True))
        self._pinned.update(identity(part.text) for part in row.parts if part.kind == "footnote" and part.text)
        marks = [mark for name, cell in columns for mark in marks_in(cell, is_prose=not _is_short(name))]
        for header, cell in zip(table.header.cells, row.cells, strict=True):
            marks += bare_marks(cell) if _HEADS_NOTES.search(header) else []
        worded = [cell for name, cell in columns if cell and name != "code" and not is_rule(name)]
        self._items.append(Listed(claim, values, worded, marks))
        # A note that is typed beside the table lies on some row by chance.
        for column in (each for each in table.margin_columns if row.cells[each]):
            part = Part("annotation", text=row.cells[column])
            self._general.append(Line(part, part.text, ()))
        code = claim.get("code")
        has_rule = any(cell for name, cell in values.items() if is_rule(name) and name != "trigger_header")
        # A sentence that falls apart at its commas fills the columns of a rule too.
        is_note = bool(_NO_CODE.fullmatch(code)) or (len(code.split()) >= _SENTENCE and not re.search("[0-9]", code))
        if table.header.number and (not has_rule or (is_note and unread_words(values))):
            self._between.append(_Between(table, row, as_parts(row), self._last_ruled, "" if is_note else code))
        else:
            self._last_ruled, self._item_ends = len(self._items), row.number

    def add_line(self, table: Table, row: Row, parts: list[Part]) -> None:
        is_beside = not any(row.cells[at] for at, name in enumerate(table.names) if name in ("code", "title"))
        runs_on = is_beside and row.number == self._item_ends + 1 and self._last_ruled > self._first
        self._item_ends = row.number if runs_on else 0
        self._between.append(_Between(table, row, parts, self._last_ruled, runs_on=runs_on))

    def end_sheet(self, tables: Sequence[Table], around: Sequence[Part]) -> None:
        """`around` is what stands outside the tables."""
        sheet = range(self._first, len(self._items))
        for table in tables:
            self._header_marks += marks_in("; ".join(table.header.cells), is_prose=True)
        headers = {cell for table in tables for at, cell in enumerate(table.header.cells) if _has_values(table, at)}
        for part in around:
            is_header = part.kind == "annotation" and part.text in headers
            line = Line(part, part.text, sheet, is_screened_only=is_header)
            self._add(line, is_general=not is_header and part.kind != "sheet name")
        sections, codes = self._sections(), sorted((identity(self._items[at].claim.id), at) for at in sheet)
        for index, between in enumerate(self._between):
            self._place(between, sections.get(index), sheet, codes)
        self._first = self._last_ruled = len(self._items)
        self._between = []

    def claims(self, beside: Sequence[Part]) -> list[Claim]:
        """`beside` is what the file's other sheets say."""
        others = [Line(part, part.text, (), is_screened_only=part.kind == "sheet name") for part in beside]
        general = [line._replace(reach=range(len(self._items))) for line in (*self._general, *others)]
        # Word's footnotes stand under the text as well as on the words that they belong to.
        lines = [line for line in (*general, *self._lines) if identity(line.words) not in self._pinned]
        return with_lines(self._items, lines, self._header_marks, self.screen)

    def _add(self, line: Line, *, is_general: bool) -> None:
        """What the first sheet says may introduce the whole workbook."""
        is_for_file = is_general and (not self._first or _OF_ALL.search(line.words))
        (self._general if is_for_file else self._lines).append(line)

    def _sections(self) -> dict[int, range]:
        """The items under each heading. It ends at the next in its style, so a subheading does not end a heading."""
        ends: dict[int, int] = {}
        standing: list[int] = []
        following = [*(each.at for each in self._between[1:]), None]
        styles = {
            index: _style(each.row)
            for index, each in enumerate(self._between)
            if each.at < self._last_ruled and _is_heading(each, is_last=following[index] != each.at)
        }
        for at, run in groupby(styles, key=lambda index: self._between[index].at):
            new = list(run)
            for style in (styles[index] for index in reversed(new)):
                while style.is_upper and standing and styles[standing[-1]] == style._replace(is_upper=False):
                    ends[standing.pop()] = at
                if standing and styles[standing[-1]] == style:
                    ends[standing.pop()] = at
            standing += new
        return {index: range(self._between[index].at, ends.get(index, len(self._items))) for index in styles}

    def _place(self, between: _Between, section: range | None, sheet: range, codes: Sequence[tuple[str, int]]) -> None:
        table, row, parts, at, code, runs_on = between
        cells = {column: cell for column, cell in enumerate(row.cells) if cell}
        words, is_followed = " ".join(cells.values()), at < self._last_ruled
        reach: Reach = section or sheet
        if re.search("[0-9]", code):
            if under := _numbered_under(code, codes):
                reach = under
                del cells[table.key]
            elif is_followed or not mark_before(words):
                return  # an item that lacks its rule
        elif runs_on and (is_followed or words[0].islower()) and not (_OF_ALL.search(words) or mark_before(words)):
            reach = range(at - 1, section.stop if section else at)
            if words[0].islower():
                above = self._items[at - 1].claim.values
                cells = {column: f"{above[column].rstrip('.')} {cell}" for column, cell in cells.items()}
        is_footnote = mark_before(words) and not is_followed
        headers = {} if is_footnote else {column: header_words(table.header.cells[column]) for column in cells}
        described = [cells.pop(column) for column, header in headers.items() if SAYS_WHAT.search(header)]
        for part in parts:
            line = Line(part, part.text, reach, is_among_items=is_followed)
            if part.kind == "title":
                line = line._replace(words=" ".join(dict.fromkeys(cells.values())))
                self._lines += [line._replace(words=cell, describes=True) for cell in described]
            self._add(line, is_general=reach == sheet and not section)


def _numbered_under(code: str, codes: Sequence[tuple[str, int]]) -> tuple[int, ...]:
    """As 4.1 is under 4, and 410 under 400. `codes` are sorted, each with the place of its item."""
    own = identity(without_marks(code))
    stem = re.sub(r"(?<=[0-9])[.0]+$", "", own)
    alike = codes[bisect_left(codes, (stem,)) : bisect_left(codes, (f"{stem}\uffff",))]
    longer = [(other[len(stem) :], at) for other, at in alike if other not in (stem, identity(code))]
    return tuple(sorted(at for rest, at in longer if stem != own or not (rest[0].isdigit() and stem[-1].isdigit())))


def unmarked(claim: Claim, text: str) -> Claim:
    """Without the marks on its rule, which can then be read. What they mean is one question for each."""
    values = [
        without_marks(cell) if is_rule(name) else cell for name, cell in zip(claim.names, claim.values, strict=True)
    ]
    return claim if values == list(claim.values) else claim._replace(values=values, spans=claim.spans_in(text))


def _is_short(name: str) -> bool:
    return name in ("code", "title") or is_rule(name)


def _has_values(table: Table, column: int) -> bool:
    return not table.header.number or any(any(row.cells[column : column + 1]) for row in table.sample)


def _is_heading(between: _Between, *, is_last: bool) -> bool:
    """`is_last` says that an item comes next. A line that does not look like a heading may be about those above."""
    words = " ".join(between.row.cells).strip()
    mark = mark_before(words)
    if (mark and not mark.isalnum()) or _POINTS_UP.search(words):
        return False
    if len(words.split()) > _SENTENCE and words.endswith((".", "!")):
        return False
    is_caption = is_last and not (between.row.cells[between.table.key] or between.runs_on)
    small = {word for word in _NAME_END.split(words)[0].split() if word.islower()}
    return is_caption or small <= _SMALL_WORDS


def _style(row: Row) -> _Style:
    column = next(at for at, cell in enumerate(row.cells) if cell)
    return _Style(column, _NAME_END.split(row.cells[column])[0].isupper())
