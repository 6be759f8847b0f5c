"""A sheet's cells and all that lies on them, whatever kind of workbook it came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from itertools import chain
from typing import NamedTuple

from holdgraph.ingest.formats import limits
from holdgraph.ingest.formats.merges import Merge, Place
from holdgraph.ingest.formats.parts import Part, PartKind
from holdgraph.ingest.formats.rows import column_letters
from holdgraph.ingest.formats.spreadsheets.colours import Colour
from holdgraph.model.dates import DAY_ZERO
from holdgraph.runtime.patterns import regex

# Excel's codes for a header's sections, fonts, sizes, colours and page numbers.
_PRINT_CODE = regex(r'&(?:"[^"]*"|\d+|K[0-9A-Fa-f+-]{6}|.)')


class Placed(NamedTuple):
    """A part that lies on these rows, from this column on."""

    part: Part
    top: int
    bottom: int
    column: int


@dataclass
class Grid:
    name: str
    day_zero: date | None = DAY_ZERO
    cells: list[list[str]] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    placed: list[Placed] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)  # those of the whole sheet
    colours: dict[Colour, list[Place]] = field(default_factory=dict)

    def paint(self, place: Place, colours: Iterable[Colour]) -> None:
        for colour in colours:
            self.colours.setdefault(colour, []).append(place)

    def show(self, row: int, column: int, wording: str) -> None:
        self.cells += [[] for _ in range(len(self.cells), row + 1)]
        cells = self.cells[row]
        cells += [""] * (column + 1 - len(cells))
        cells[column] = wording

    def attach(self, row: int, column: int, part: Part) -> None:
        self.lay(part, row, row, column)

    def lay(self, part: Part, top: int, bottom: int, column: int) -> None:
        self.placed.append(Placed(part, top, max(top, bottom), column))

    def error(self, row: int, column: int, shown: str) -> None:
        self.show(row, column, shown)
        self.attach(row, column, Part("error", unread=f"shows the error {shown} in column {column_letters(column)}"))

    def uncalculated(self, row: int, column: int, has_result: bool = False) -> None:
        if not has_result:
            self.show(row, column, "#UNCALCULATED")
        why = f"has a formula in column {column_letters(column)} that was never calculated"
        self.attach(row, column, Part("formula", unread=f"{why}; open the file in a spreadsheet and save it"))

    def struck_out(self, row: int, column: int) -> None:
        if row < len(self.cells) and column < len(self.cells[row]) and (text := self.cells[row][column]):
            self.attach(row, column, Part("struck-out text", text=text))

    def printed(self, kind: PartKind, coded: str) -> None:
        """A page header or footer, as Excel stores it."""
        words = _PRINT_CODE.sub(lambda code: {"&&": "&", "&L": " ", "&C": " ", "&R": " "}.get(code[0], ""), coded)
        self.parts.append(Part(kind, text=" ".join(words.split())))


class CellBudget:
    """A sheet is held from A1 to its last value, so one stray value in a tiny file could take gigabytes."""

    def __init__(self, name: str, file_bytes: int) -> None:
        self._name, self._file_bytes = name, file_bytes
        self._held = self._used = self._rows = self._copies = self._characters = 0

    def spend(self, sheet: str, height: int, width: int, used: int) -> None:
        self._held += height * width
        self._rows += height
        self._used += used
        reach = f'sheet "{sheet}" reaches row {height:,} and column {column_letters(max(width - 1, 0))}'
        remedy = f"{reach}: look for a stray value there, and delete it or move it next to the table"
        allowed = max(limits.SPARSENESS_ALLOWANCE, limits.MAX_SPARSENESS * self._used)
        limits.enforce(self._name, self._held, allowed, "cells between A1 and the last value", remedy)
        limits.enforce(self._name, self._held, limits.MAX_CELLS, "cells between A1 and the last value")
        limits.enforce(self._name, self._rows - self._used, limits.EMPTY_ROWS_ALLOWANCE, "empty rows", remedy)

    def copy(self, sheet: str, cells: int) -> None:
        """Cells that show a value which the file stores once."""
        self._copies += cells
        allowed = max(limits.COPIES_ALLOWANCE, limits.MAX_SPARSENESS * self._used)
        remedy = f'look in sheet "{sheet}" for a value that was filled or merged far past the table'
        limits.enforce(self._name, self._copies, allowed, "cells that repeat another", remedy)

    def show(self, grid: Grid) -> None:
        """A long text is stored once too, however many cells show it."""
        self._characters += sum(map(len, chain.from_iterable(grid.cells)))
        allowed = max(limits.EXPANSION_ALLOWANCE, limits.MAX_EXPANSION * self._file_bytes)
        remedy = f'look in sheet "{grid.name}" for a long text that many cells repeat'
        limits.enforce(self._name, self._characters, allowed, "characters in its cells", remedy)
