"""Finds the tables of a sheet, and tells their rows from titles, totals and repeated headers."""

import re
from collections.abc import Callable, Iterator, Sequence
from copy import copy
from functools import partial
from itertools import chain, islice

from holdgraph.ingest.formats import limits
from holdgraph.ingest.formats.delimited import SEPARATORS, declared_separator, delimited_rows
from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.formats.rows import Row, Sheet
from holdgraph.ingest.readers.columns import Columns, known_fields, missing_fields
from holdgraph.ingest.readers.extraction import Tally
from holdgraph.ingest.readers.layout.asides import Aside, RowKind
from holdgraph.ingest.readers.layout.id_columns import settled_by_values
from holdgraph.ingest.readers.layout.row_kinds import ID_LIKE, CaptionTest
from holdgraph.ingest.readers.layout.two_row_headers import is_lower_header, with_lower, with_upper
from holdgraph.ingest.readers.screening.column_values import is_for_remarks
from holdgraph.ingest.readers.vocabulary import DATE_FIELDS, REQUIRED, SYNONYMS, TableRole
from holdgraph.language.dates import proven_order, table_orders
from holdgraph.language.screen import Screen
from holdgraph.language.words import heads_birth, hold_status
from holdgraph.model.claims import EXTRA, Region, identity
from holdgraph.model.dates import ColumnOrder
from holdgraph.runtime.patterns import regex

HEAD_ROWS = 200  # how far down a header is looked for

_HEAD_CHARACTERS = 1 << 18
_COUNTED = r"(active |released )?(boxes|records|rows|items|holds|series|files|folders|events|volume|active|released)"
TOTAL = regex(
    rf"(grand |sub[- ]?)?(totals?|count|sum)( (number )?(of )?{_COUNTED})?\s*[:=]?( \(?\d[\d,.]*( {_COUNTED})?\)?)?",
    re.I,
)
_SUBTOTAL = regex(r".{1,60} (sub)?total:?|(sub)?total for .{1,60}", re.I)
_AMOUNT = regex(r"[$€£]?-?\d[\d,. ]*(boxes|box|records|rows|items|holds|series|files|folders|cu\.? ?ft\.?)?", re.I)
_RULE = regex(r":?[-=_–—]+:?|```\w*")
_YEAR = regex(r"(19|20)\d\d")


class TextRows(chain[Row]):
    """The rows of delimited text, which are cheaper to read twice than to keep."""

    again: Callable[[], Iterator[Row]]


def delimited_sheet(text: str, columns: Columns, roles: Sequence[TableRole]) -> Sheet:
    """The text's rows, split at the separator under which the most headers are known."""
    head = text[:_HEAD_CHARACTERS]

    def known(separator: str) -> int:
        rows = list(islice(delimited_rows(head, separator), HEAD_ROWS))
        return max(known_headers(rows, columns, role) for role in roles)

    used = [separator for separator in SEPARATORS if separator in head] or [","]
    separator = declared_separator(text) or (max(used, key=known) if len(used) > 1 else used[0])
    rows = TextRows(delimited_rows(text, separator))
    rows.again = partial(delimited_rows, text, separator)
    return Sheet("", rows, separator)


def closest_header(head: Sequence[Row], columns: Columns, role: TableRole) -> tuple[int, list[str]]:
    """The index and column names of the first row that will do as a header, or else of the nearest thing to one."""
    best: tuple[int, list[str]] = (0, [])
    best_score = (False, 0)
    for index, row in enumerate(head):
        names = columns.names(row.cells[: limits.MAX_COLUMNS], role)
        score = (not missing_fields(names, role), len(known_fields(names)))
        if score > best_score:
            best, best_score = (index, names), score
        elif best_score >= (True, 2):  # only a better row directly below displaces it: it named groups of columns
            break
    return best


def known_headers(head: Sequence[Row], columns: Columns, role: TableRole) -> int:
    """How many of this role's fields the closest header names."""
    return len(known_fields(closest_header(head, columns, role)[1]))


def reads_as_hold(cells: Sequence[str]) -> bool:
    """Whether a row has an id, a status and more, in whatever columns. A legend of statuses has no ids."""
    filled = [cell for cell in cells if cell]
    if len(filled) == 1:  # written with another separator
        filled = re.split(r"[\s,;|]+", filled[0], maxsplit=2)
        return len(filled) == 3 and ID_LIKE.fullmatch(filled[0]) is not None and hold_status(filled[1]) is not None
    return len(filled) >= 3 and any(map(hold_status, filled)) and any(map(ID_LIKE.fullmatch, filled))


class Table:
    """The rows under one header."""

    def __init__(
        self,
        sheet: Sheet,
        header: Row,
        columns: Columns,
        screen: Screen,
        role: TableRole,
        tally: Tally,
        below: Sequence[Row] = (),
    ) -> None:
        self.sheet, self.header, self.columns, self.role, self.tally = sheet, header, columns, role, tally
        self.screen = screen
        self.around = [*sheet.parts, *header.parts]  # what bears on all its rows: titles, text boxes, the sheet's name
        self.asides: Sequence[Aside] = ()  # what stands among or under an inventory's rows
        self.from_other_rows: dict[str, list[Part]] = {}  # notes, by the likeness of the id they name; "" for all
        self.orders: Sequence[tuple[Part, str]] = ()  # the sheet's notes that order keeping, each with its row's id
        self.records: Callable[[], Iterator[Row]] = lambda: iter(())  # goes through all of an inventory's sheet
        self.region = len(tally.regions)
        self.sample = below  # its first rows
        self.stages: Sequence[int] = ()  # the columns that give parts of one retention period
        self.header_rows = [header.cells]  # as written
        self._proofs: dict[str, set[ColumnOrder | None]] = {}
        self._orders: dict[str, ColumnOrder] = {}
        self._descriptive: list[str] = []
        self._ragged = False
        tally.regions.append(Region())
        tally.skipped["header"] += header.end > header.start  # JSON's keys are on no row
        self._lay_out(header.cells)
        if role == "records" and below and header.number and not sheet.exported:
            self._take_lower(below[0])

    def _lay_out(self, cells: list[str]) -> None:
        sheet, columns, role = self.sheet, self.columns, self.role
        self.header = header = self.header._replace(cells=cells)
        names = columns.names(cells, role)
        for at in self.stages:
            names[at] = names[at] if columns.mapped(cells[at]) else "retention_period"
        self.names = tuple(settled_by_values(names, header, self.sample, columns) if role == "records" else names)
        self.key = self.names.index("title" if self._has_titles_only() else REQUIRED[role][0])
        numbering = (at for at, cell in enumerate(cells) if columns.mapped(cell, role) == "numbering_office")
        self.numbering = next(numbering, None) if "numbering_office" in SYNONYMS[role] else None
        self._widest = len(self.names)
        counts = [len(row.cells) for row in self.sample if any(row.cells)]
        if role == "records" and len(counts) > 1:  # some exports end every row but the header with a separator
            self._widest = max(self._widest, min(counts))
        self._named = len(self.names)
        # A scope that an unquoted comma has cut in two would cover less than it should.
        while role == "holds" and sheet.separator and not cells[self._named - 1]:
            self._named -= 1
        self.plain_width = self._named if self._named == len(self.names) else -1  # of a row that needs no second look
        # A key or a notice that is typed beside the table lies on some row by chance.
        self.margin_columns = [at for at in range(1, len(cells)) if not (cells[at] or cells[at - 1])]
        self.note_columns = [
            at
            for at, name in enumerate(self.names)
            if name == "officer_notes" or (name[0] == EXTRA and is_for_remarks(cells[at]))
            if at not in self.margin_columns
        ]
        self._dated = [(index, name) for index, name in enumerate(self.names) if name in DATE_FIELDS]
        self.headers = dict(zip(reversed(self.names), reversed(cells), strict=True))
        span = (header.start, header.end)
        self.tally.regions[self.region] = Region(sheet.name, self.headers, span, self._orders, self._descriptive)

    def _has_titles_only(self) -> bool:
        """Among rows that have codes, one without may continue the item above, and so its title will not do."""
        if self.role != "schedule" or "title" not in self.names:
            return False
        if "code" not in self.names:
            return True
        at = self.names.index("code")
        return bool(self.sample) and not any(any(row.cells[at : at + 1]) for row in self.sample)

    def _take_lower(self, row: Row) -> None:
        upper = self.header.cells
        if is_lower_header(upper, row.cells, self.names, self.key):
            cells, self.stages = with_lower(upper, row.cells, self.columns)
            self.header_rows.append(row.cells)
            self.sample = self.sample[1:]
            self._lay_out_joined(cells)

    def take_upper(self, row: Row) -> list[str]:
        """Joins the row above the header to it, where that names groups of columns. Returns its other cells."""
        cells, title = with_upper(row.cells, self.header.cells, [each.cells for each in self.sample], self.columns)
        if len(title) < sum(map(bool, row.cells)):
            self.header_rows.append(row.cells)
            self._lay_out_joined(cells)
        return title

    def _lay_out_joined(self, cells: list[str]) -> None:
        if missing_fields(self.columns.names(cells, self.role), self.role):
            cells[self.key] = self.header.cells[self.key]
        self._lay_out(cells)

    def describe(self, name: str) -> None:
        """Records that the values under this name say what a record is about."""
        if name not in self._descriptive:
            self._descriptive.append(name)

    def next_table(self, header: Row, below: Sequence[Row]) -> "Table":
        """The table under a further header of the same sheet."""
        table = Table(self.sheet, header, self.columns, self.screen, self.role, self.tally, below)
        table.around, table.asides = [*self.around, *header.parts], self.asides
        table.from_other_rows, table.orders, table.records = self.from_other_rows, self.orders, self.records
        return table

    def trial(self) -> "Table":
        """A copy for looking ahead, which counts nothing."""
        table = copy(self)
        table.tally = Tally()
        return table

    def id_of(self, cells: Sequence[str]) -> str:
        """Where each office numbers its own records, the id begins with the office: "Finance/1"."""
        if self.role == "schedule" and "title" in self.names:
            stated = dict(zip(reversed(self.names), reversed(cells), strict=False))
            by_title = self.names[self.key] == "title" or not self.header.number  # an object of JSON continues none
            return stated.get("code") or (stated.get("title", "") if by_title else "")
        return self.qualified(cells[self.key], cells)

    def qualified(self, name: str, cells: Sequence[str]) -> str:
        office = "" if self.numbering is None else " ".join(cells[self.numbering].split())
        bare = name and office and not identity(name).startswith(f"{identity(office)}/")
        return f"{office}/{name}" if bare else name

    def place(self, name: str, row: Row) -> str:
        if self.sheet.name and not self.sheet.separator and row.number:
            return f'{name} sheet "{self.sheet.name}" row {row.number}'
        return f"{name} line {row.line}"

    def note_dates(self, rows: Sequence[Row]) -> None:
        births = [(index, name) for index, name in enumerate(self.names) if heads_birth(name.removeprefix(EXTRA))]
        for index, name in (*self._dated, *births):
            self.note_wordings(name, {row.cells[index] for row in rows})

    def note_wordings(self, name: str, wordings: set[str]) -> None:
        """A column proves an order of day and month only while none of its dates proves the other."""
        self._proofs.setdefault(name, set()).update(map(proven_order, wordings))
        self._orders.clear()
        self._orders.update(table_orders(self._proofs))

    def caption_test(self) -> CaptionTest | None:
        sample = [row.cells for row in self.sample]
        is_list = self.role == "records" and self.header.number and not self.sheet.exported  # nor has JSON any
        return CaptionTest(self.names, self.key, sample, self.screen) if is_list else None

    def kind_of(self, row: Row) -> RowKind:
        """By its own cells alone."""
        if row.cells in self.header_rows:
            return "header"
        return self._skipped_as(row) or ("header" if self._is_header(row) else "data")

    def _skipped_as(self, row: Row) -> RowKind | None:
        if row.damage:
            return None
        filled = [cell for cell in row.cells if cell]
        if all(_RULE.fullmatch(cell) for cell in filled):
            return "blank"
        if len(filled) == 1 and filled[0].startswith("# ") and self.role != "holds":
            return "title"
        labelled = bool(TOTAL.fullmatch(filled[0]) or (self.role == "records" and _SUBTOTAL.fullmatch(filled[0])))
        words = [cell for cell in filled[labelled:] if not _AMOUNT.fullmatch(cell)]
        if words and not (labelled and self.role == "records" and all(map(self.screen.order, words))):
            return None
        stated = {name: cell for name, cell in zip(self.names, row.cells, strict=False) if _AMOUNT.fullmatch(cell)}
        if labelled:
            return None if any(_YEAR.search(stated.get(name, "")) for name in DATE_FIELDS) else "total"
        return "total" if stated and not known_fields(list(stated)) else None

    def holds_data(self, row: Row) -> bool:
        """Whether a row above the header is one of the table's, as when a sort has moved the header down."""
        values = dict(zip(self.names, row.cells, strict=False))
        if self.role == "holds" and (hold_status(values.get("status", "")) or reads_as_hold(row.cells)):
            return True
        stated = known_fields([name for name, value in values.items() if value])
        enough = len(stated) >= 3 or (self.role != "records" and REQUIRED[self.role][-1] in stated)
        return enough and ID_LIKE.fullmatch(values.get(self.names[self.key], "")) is not None

    def squared(self, row: Row, text_end: int) -> Row:
        """The row with one cell for each header, and with what is wrong with its shape."""
        width, count, damage = len(self.names), len(row.cells), row.damage
        if count > self._widest or any(row.cells[self._named :]):
            damage = (
                damage or f"has {count} cells under {self._named} headers; put quotes around a cell with a separator"
            )
        elif count < width and self.sheet.separator:
            if row.end == text_end and not self._ragged:
                damage = damage or f"ends the file after {count} of {width} cells, so the file may have been cut short"
            self._ragged = True
        if row.spans and self.sheet.separator and self._swallows_rows(row):
            damage = damage or "has a quotation mark that runs on over what look like other rows; close it"
        spans = [*row.spans[:width], *[(row.end, row.end)] * (width - count)] if row.spans else ()
        return row._replace(cells=row.cells[:width] + [""] * (width - count), spans=spans).damaged(damage)

    def _swallows_rows(self, row: Row) -> bool:
        separator = self.sheet.separator
        if not any("\n" in cell and separator in cell for cell in row.cells):
            return False
        for line in separator.join(row.cells).split("\n")[1:]:
            cells = [cell.strip() for cell in line.split(separator)]
            if len(cells) < max(2, len(self.names)):
                continue
            if "status" in self.names and hold_status(cells[self.names.index("status")]):
                return True
            prose = line.partition(separator)[2].startswith(" ")
            if not prose and ID_LIKE.fullmatch(cells[self.key]):
                return True
        return False

    def _is_header(self, row: Row) -> bool:
        if sum(self.columns.match(cell, self.role) is not None for cell in row.cells if cell) < 2:
            return False
        names = self.columns.names(row.cells, self.role)
        most = len(known_fields(names)) > sum(map(bool, row.cells)) / 2
        return most and not missing_fields(names, self.role)
