"""XLSX. Calamine reads the values quickly. It drops errors, formats and all else, which are taken from the XML."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from lxml import etree
from python_calamine import CalamineWorkbook

from holdgraph.ingest.formats.archives import Archive, Element, attributes, is_on, local_name
from holdgraph.ingest.formats.merges import Merge, Place
from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.formats.rows import cell_place
from holdgraph.ingest.formats.spreadsheets.colours import Colour
from holdgraph.ingest.formats.spreadsheets.grids import CellBudget, Grid
from holdgraph.ingest.formats.spreadsheets.number_formats import PLAIN, NumberFormat, number_format, wording
from holdgraph.ingest.formats.spreadsheets.xlsx_colours import style_colours
from holdgraph.ingest.formats.spreadsheets.xlsx_overlays import add_overlays
from holdgraph.model.dates import DAY_ZERO, MAC_DAY_ZERO

_WORKBOOK, _STYLES, _STRINGS = "xl/workbook.xml", "xl/styles.xml", "xl/sharedStrings.xml"
_BUILT_IN_FORMATS = {"17": "mmm-yy"}


@dataclass
class _Marked:
    """The cells of a sheet whose stored value is not all that they show."""

    formats: dict[Place, NumberFormat] = field(default_factory=dict)
    errors: dict[Place, str] = field(default_factory=dict)
    uncalculated: dict[Place, bool] = field(default_factory=dict)  # whether the writer supplied a result
    struck: list[Place] = field(default_factory=list)


def xlsx_grids(data: bytes, budget: CellBudget) -> Iterator[Grid]:
    archive = Archive(data)
    book, links = archive.xml(_WORKBOOK), archive.links(_WORKBOOK)
    from_1904 = attributes(book.find("{*}workbookPr")).get("date1904") in ("1", "true")
    scanner = _Scanner(archive, book)
    values = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in map(attributes, book.iterfind("{*}sheets/*")):
        grid, link = Grid(sheet["name"], MAC_DAY_ZERO if from_1904 else DAY_ZERO), links[sheet["id"]]
        marked = scanner.scan(link.target, grid, budget)
        if link.kind == "worksheet":
            _fill(grid, values.get_sheet_by_name(grid.name).to_python(skip_empty_area=False), marked)
        add_overlays(archive, link.target, grid)
        yield grid


def _fill(grid: Grid, values: list[list[Any]], marked: _Marked) -> None:
    grid.cells = [[wording(value) for value in row] for row in values]
    for (row, column), style in marked.formats.items():
        if row < len(values) and column < len(values[row]):
            grid.cells[row][column] = style.shown(values[row][column])
            if style.words:
                grid.attach(row, column, Part("annotation", text=style.words))
    for place, shown in marked.errors.items():
        grid.error(*place, shown)
    for place, has_result in marked.uncalculated.items():
        grid.uncalculated(*place, has_result)
    for place in marked.struck:
        grid.struck_out(*place)


class _Scanner:
    """Goes through a sheet's rows. XPath picks the few cells that matter, since Python is too slow to visit all."""

    def __init__(self, archive: Archive, book: Element) -> None:
        self._archive = archive
        # A program that writes formulas without calculating them asks the spreadsheet to do so on opening.
        self._stale = attributes(book.find("{*}calcPr")).get("fullCalcOnLoad") in ("1", "true")
        self._formats: dict[str, NumberFormat] = {}
        self._struck_styles: set[str] = set()
        self._colours: dict[str, tuple[Colour, ...]] = {}
        if _STYLES in archive:
            self._read_styles(archive.xml(_STYLES))
        has_struck = _STRINGS in archive and b"strike" in archive.read(_STRINGS)
        strings = archive.stream(_STRINGS, "{*}si") if has_struck else ()
        self._struck_strings = {str(index) for index, string in enumerate(strings) if _has_struck_run(string)}
        tests = ["@t[.='e']/..", "x:f/..", "x:is/x:r/../.."] + ["@t[.='s']/.."] * bool(self._struck_strings)
        if styles := {*self._formats, *self._struck_styles}:
            tests.append(
                "*/.." if "0" in styles else f"@s[contains(' {' '.join(styles)} ', concat(' ', ., ' '))]/../*/.."
            )
        namespace = {"x": etree.QName(book).namespace or ""}
        self._notable: Any = etree.XPath("|".join(f"x:c/{test}" for test in tests), namespaces=namespace, regexp=False)
        painted = f"x:c[@s][contains(' {' '.join(self._colours)} ', concat(' ', @s, ' '))]"
        self._painted: Any = etree.XPath(painted, namespaces=namespace, regexp=False)
        self._addresses: Any = etree.XPath("x:c[*]/@r", namespaces=namespace, regexp=False, smart_strings=False)

    def _read_styles(self, styles: Element) -> None:
        self._colours = style_colours(self._archive, _WORKBOOK, styles)
        codes = _BUILT_IN_FORMATS | {
            entry.get("numFmtId"): entry.get("formatCode", "") for entry in styles.iterfind("{*}numFmts/*")
        }
        struck = {str(at) for at, font in enumerate(styles.iterfind("{*}fonts/*")) if is_on(font.find("{*}strike"))}
        for index, style in enumerate(styles.iterfind("{*}cellXfs/*")):
            if (found := number_format(codes.get(style.get("numFmtId"), ""))) != PLAIN:
                self._formats[str(index)] = found
            if style.get("fontId") in struck:
                self._struck_styles.add(str(index))

    def scan(self, member: str, grid: Grid, budget: CellBudget) -> _Marked:
        marked, row, height, width, used = _Marked(), -1, 0, 0, 0
        layouts: set[str] = set()
        for element in self._archive.stream(member, "{*}row", "{*}mergeCell", "{*}dataValidation", "{*}headerFooter"):
            if (tag := local_name(element)) == "row":
                row = int(element.get("r", row + 2)) - 1
                if (last := next((cell for cell in reversed(element) if len(cell)), None)) is not None:
                    bottom, right = _place(last, row)
                    height, width, used = max(height, bottom + 1), max(width, right + 1), used + len(element)
                    # The last cell need not be the furthest. Rows differ little once their own number is taken out.
                    layouts.add(_layout(self._addresses(element), row))
                    for cell in self._notable(element):
                        self._mark(cell, _place(cell, row), marked)
                    for cell in self._painted(element) if self._colours else ():
                        grid.paint(_place(cell, row), self._colours[cell.get("s")])
            elif tag == "mergeCell":
                corners = element.get("ref").split(":")
                grid.merges.append(Merge(*cell_place(corners[0]), *cell_place(corners[-1])))
            elif tag == "dataValidation":
                _prompt(element, grid)
            else:
                for line in element:
                    grid.printed("page header" if "Header" in local_name(line) else "page footer", line.text or "")
        for address in {address for layout in layouts for address in layout.split()}:
            bottom, right = cell_place(address if address[-1].isdigit() else f"{address}1")
            height, width = max(height, bottom + 1), max(width, right + 1)
        budget.spend(grid.name, height, width, used)
        return marked

    def _mark(self, cell: Element, place: Place, marked: _Marked) -> None:
        style, kind = cell.get("s", "0"), cell.get("t")
        inside = {local_name(child): child.text for child in cell}
        stored = inside.get("v")
        if kind == "e":
            marked.errors[place] = stored or "#ERROR"
        # A formula that gives empty text has been calculated, and says so by its type.
        elif "f" in inside and (self._stale or not (stored or kind == "str" or "is" in inside)):
            marked.uncalculated[place] = stored not in (None, "0")
        if style in self._formats:
            marked.formats[place] = self._formats[style]
        if (
            style in self._struck_styles
            or (kind == "s" and stored in self._struck_strings)
            or ("is" in inside and _has_struck_run(cell))
        ):
            marked.struck.append(place)


def _prompt(validation: Element, grid: Grid) -> None:
    """Words that pop up when a cell is selected. Over a range they tell the clerk how to fill it in."""
    words = " ".join(filter(None, map(validation.get, ("promptTitle", "prompt"))))
    for cell in validation.get("sqref", "").split() if words else ():
        if ":" not in cell:
            grid.attach(*cell_place(cell), Part("comment", text=words))


def _layout(addresses: list[str], row: int) -> str:
    """The addresses, each without its row's number. All keep theirs if one names another row."""
    written = " ".join([*addresses, ""])
    columns = written.replace(f"{row + 1} ", " ")
    return columns if columns.replace(" ", "").isalpha() else written


def _has_struck_run(string: Element) -> bool:
    return any(map(is_on, string.iter("{*}strike")))


def _place(cell: Element, row: int) -> Place:
    """A cell with no address follows the one before it."""
    steps = 0
    while cell is not None and not cell.get("r"):
        cell, steps = cell.getprevious(), steps + 1
    if cell is None:
        return row, steps - 1
    row, column = cell_place(cell.get("r"))
    return row, column + steps
