"""What an inventory's cells and headers leave in doubt. Each distinct value of a column is looked at once."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.readers.columns import IGNORE, asks_permission, header_words, suggests_hold, suggests_keeping
from holdgraph.ingest.readers.inventories.carried_values import refers_above
from holdgraph.ingest.readers.retention_lines import schedule_parts
from holdgraph.ingest.readers.screening.column_values import (
    describes,
    lies_within,
    may_name_something,
    passes_through,
    value_kind,
    years_mentioned,
)
from holdgraph.ingest.readers.screening.doubts import column_doubt, doubts_about, order_in
from holdgraph.ingest.readers.screening.unread_columns import (
    keeping_test,
    may_carry_start,
    names_other_start,
    runs_from_closing,
    says_its_sense,
    states_period,
)
from holdgraph.ingest.readers.tables import Table
from holdgraph.ingest.readers.vocabulary import RETENTION_FIELDS, SPAN_FIELDS
from holdgraph.language.retention.item_cases import read_period
from holdgraph.language.retention.marks import marks_in
from holdgraph.language.words import heads_birth, says_no, yes_or_no
from holdgraph.model.claims import EXTRA, Doubt, identity
from holdgraph.model.text import shortened
from holdgraph.runtime.caches import BoundedCache
from holdgraph.runtime.patterns import regex

Cells = Sequence[str]
# A doubt, and what tells from the rest of its row that it counts. With no test, it always does.
Finding = tuple[Doubt, Callable[[Cells], bool] | None]

# These say how long to keep a record, and their own readers account for every word.
_STATE_RETENTION = (*RETENTION_FIELDS, "overlapping_expires")
_KEEP = regex(r"\b(keep|retain|preserve|perm|permanent(ly)?|indefinite(ly)?|forever)\b", re.I)
_A_SENTENCE = regex(r"\b(not|never|don|all|these|this|are|must|per|please|served|applies|below)\b|\buntil \w")
_PLAIN_YEARS = regex(r"(\d{1,3}) ?(years?|yrs?)", re.I)
_OPEN = regex(r"(still )?(open|ongoing|in progress|under ?way|unresolved)", re.I)
_IN_USE = regex(r"(still )?(active|current|live|in use)( (file|record)s?)?", re.I)
_OUT_OF_USE = regex(
    r"(in|non|not|semi|no longer)[- ]?(active|current|in use)|closed|dormant|archived|completed?|ended|expired"
    r"|retired|terminated|separated|former",
    re.I,
)
_PROCEEDING = regex(r"(related |legal )?(matter|lawsuit|investigation|inquiry|audit)( (name|status))?")
_ENDED = regex(r"^(done|closed|complete|settled|released|passed|cleared)|\((closed|settled)", re.I)
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_ROUNDED_ID = regex(r"\d([.,]\d+)?E\+\d+", re.I)
_CHANGED_ID = regex(
    rf"\d\d?-{_MONTH}(-\d\d|-\d{{4}})?|{_MONTH}-\d\d"
    r"|(19|20)\d\d-[01]\d-[0-3]\d( 00:00:00)?|\d\d?/\d\d?/\d{4}|[1-9]\d{14}0+",
    re.I,
)


class Column:
    """One column of one table."""

    def __init__(self, table: Table, at: int) -> None:
        self._table, self._at, self.name = table, at, table.names[at]
        self._header = table.header.cells[at]
        self.topic = f'the column "{self.name[1:] if self.name[0] == EXTRA else " ".join(self._header.split())}"'
        self._mapped = table.columns.mapped(self._header)
        self._words = header_words(self._header)
        self._test = keeping_test(self._words)
        self._may_describe = self.name[0] == EXTRA and not passes_through(self._header)
        field = table.columns.field(self._header)
        # A second id or a second title is known for what it is.
        self._has_codes = not (describes(self._header) or field in ("series_id", "series_title"))
        self._is_id = field == "series_id" and not suggests_keeping(self._header)
        self._remarks = at in table.note_columns and self._mapped != IGNORE
        self.descriptive = self.name == "officer_notes"
        self.findings: dict[str, Finding] = {}
        self.dittos: set[str] = set()
        self._seen: BoundedCache[str, None] = BoundedCache()
        if self._may_describe and not self._mapped and asks_permission(self._words) and self._has_a_yes():
            why = f"T{self.topic[1:]} says yes for other rows and is blank for this one, which may mean no."
            self.findings[""] = Doubt("column", self.name, why, self.topic), None

    def _has_a_yes(self) -> bool:
        return any(yes_or_no(row.cells[self._at]) for row in self._table.sample if self._at < len(row.cells))

    @cached_property
    def _has_ended_rows(self) -> bool:
        """With no such row beside it, "Active" is how a records centre says that a box exists."""
        cells = (cell for row in self._table.records() for cell in row.cells[self._at : self._at + 1])
        return any(map(_OUT_OF_USE.match, cells))

    def look_at(self, values: set[str]) -> None:
        """Afterwards `findings` and `dittos` are complete for these values."""
        new = {value for value in values if value and value not in self._seen}
        for value in new:
            self._seen[value] = None
        self.dittos.update(filter(refers_above, new))
        if self._may_describe and not self.descriptive:
            self.descriptive = any(map(may_name_something, new))
        if judge := self._judge():
            self.findings |= {value: found for value in new if (found := judge(value))}
        if self._remarks:
            self.findings |= {value: found for value in new - self.findings.keys() if (found := self._remark(value))}
        for value in filter(self._table.screen.order, new):
            if self.name in _STATE_RETENTION and not (
                suggests_hold(value) and self._table.screen.order(_KEEP.sub("", value))
            ):
                continue
            if doubt := order_in(value, self.name, self.topic, self._table.screen):
                self.findings[value] = doubt, None

    def header_doubts(self) -> Iterator[Doubt]:
        """ "Legal hold" names a column, whose values answer it. "All on legal hold" is about every row."""
        if self._mapped or self.name[0] != EXTRA or not self._table.screen.order(self._header):
            return
        values = {row.cells[self._at] for row in self._table.sample if self._at < len(row.cells)}
        kinds = set(map(value_kind, values)) - {"nothing"}
        asks = "?" in self._header or self._words.endswith(("y n", "yes no")) or (kinds and "words" not in kinds)
        if not (self._test and (asks or not _A_SENTENCE.search(self._words))):
            yield from filter(None, [order_in(self._header, "", "a header", self._table.screen)])

    def part_doubts(self, part: Part, value: str) -> Iterator[Doubt]:
        """For a comment, an error or the like on one of its cells."""
        if part.kind in ("error", "formula", "struck-out text"):
            if self._mapped != IGNORE:
                why = part.unread or f'has "{part.text[:80]}" struck out in {self.topic}, which may or may not count'
                topic = f"{'struck-out text' if part.text else f'{part.kind}s'} in {self.topic}"
                yield Doubt("unread", self.name, f"The row {why}.", topic, identity(part.text or value or part.kind))
            part = part._replace(unread="")
        yield from doubts_about([part], self._table.screen, "The row")

    def _judge(self) -> Callable[[str], Finding | None] | None:
        if self.name == "series_id":
            return _changed_id
        if self.name == "retention_period":
            return _marked_period
        if self._mapped == IGNORE or (self._mapped and self.name[0] != EXTRA):
            return None
        if self.name == "retention_code":
            return self._period_as_code
        return self._unknown if self._may_describe and not self._is_id else None

    def _remark(self, value: str) -> Finding | None:
        if doubt := order_in(value, self.name, self.topic, self._table.screen, remark=True):
            return doubt, None
        if years := years_mentioned(value):
            why = f'A note says "{shortened(value, 160)}", which may be a longer retention than the row states.'
            return Doubt("order", self.name, why, self.topic, identity(value)), lambda cells: years > self._years(cells)
        return None

    def _period_as_code(self, value: str) -> Finding | None:
        if not states_period(value):
            return None
        return self._asking(value, "may be a period and not a code"), self._has_own_term

    def _unknown(self, value: str) -> Finding | None:
        """A header in English can add to what is asked, and can say which way a flag points. Values do the rest."""
        if may_carry_start(self._words):
            asking = self._asking(value, "belongs in the period if the period starts then")
            return (asking, self._has_bare_period) if names_other_start(value) else None
        if self._test and self._test(value):
            return self._asking(value, "may mean a hold or retention"), None
        kind = "nothing" if says_its_sense(self._words) else value_kind(value)
        if kind == "flag" and (self._has_codes or not says_no(value)):
            # Under "Frozen" it is yes that keeps a record, and under "Cleared" it is no.
            return self._asking(value, "is a yes or a no, and either may mean that the record must stay"), None
        if kind == "words" and self._has_codes and _names_open_matter(self._words, value):
            return self._asking(value, "may mean that a matter is still open"), None
        if kind == "words" and _IN_USE.fullmatch(value) and self._has_ended_rows:
            asking = self._asking(value, "may mean that the file is still in use")
            return asking._replace(words=identity(value)), None
        if kind == "period":
            return self._asking(value, "may be a retention period"), None
        if kind == "date" and not heads_birth(self._header):  # an age is counted from that one
            asking = self._asking(value, "lies outside the record's own dates and may be one of them")
            return asking, lambda cells: not lies_within(value, self._stated(cells, *SPAN_FIELDS))
        if kind == "number" and self._has_codes:
            asking = self._asking(value, "may be a retention period or a code")
            return asking, lambda cells: float(value) > self._years(cells)
        if kind == "code" and self._has_codes:
            return self._asking(value, "may be the code of a hold or of a retention"), None
        return None

    def _asking(self, value: str, doubt: str) -> Doubt:
        return column_doubt(self.name, self.topic, value, doubt)

    def _stated(self, cells: Cells, *fields: str) -> list[str]:
        return [cell for name, cell in zip(self._table.names, cells, strict=False) if cell and name in fields]

    def _has_own_term(self, cells: Cells) -> bool:
        return bool(self._stated(cells, "retention_period", "retention_expires"))

    def _periods(self, cells: Cells) -> Iterator[str]:
        yield from self._stated(cells, "retention_period")
        for cell in self._stated(cells, "retention_schedule"):
            yield from (cell[a:b] for own, (a, b) in schedule_parts(cell, (0, len(cell))) if own != "retention_code")

    def _has_bare_period(self, cells: Cells) -> bool:
        return any(map(runs_from_closing, self._periods(cells)))

    def _years(self, cells: Cells) -> int:
        """The row's own period, where it is plainly so many years."""
        found = filter(None, map(_PLAIN_YEARS.fullmatch, self._periods(cells)))
        return max((int(each[1]) for each in found), default=0)


def _names_open_matter(header: str, value: str) -> bool:
    if _PROCEEDING.fullmatch(header):
        return not _ENDED.search(value)
    # Under "Access", open means that anybody may read it.
    return _OPEN.fullmatch(value) is not None and not re.search(r"access|security|classif|restrict|public", header)


def _marked_period(value: str) -> Finding | None:
    """A period that was copied from a schedule has lost its footnote. One that cannot be read blocks anyway."""
    if not (marks := " ".join(sorted(marks_in(value)))) or isinstance(read_period(value), str):
        return None
    why = f"Its retention period has the mark {marks}, whose footnote may keep it longer."
    return Doubt("unread", "retention_period", why, f"the mark {marks} on a retention period", marks), None


def _changed_id(value: str) -> Finding | None:
    """No hold or event that names the true id would find such a record, and two ids may have become one."""
    if _ROUNDED_ID.fullmatch(value):
        why = f'A spreadsheet has rounded the id to "{value}"; format the column as text and enter the id again.'
        return Doubt("invalid", "series_id", why), None
    if _CHANGED_ID.fullmatch(value):
        why = f'The id "{value}" may be what a spreadsheet made of another, as it makes "12-Mar" of "3-12".'
        return Doubt("unread", "series_id", why, "ids that a spreadsheet may have changed", identity(value)), None
    return None
