"""ODS, which stores each cell's value beside the text that it shows."""

import re
from collections.abc import Iterator
from datetime import date, datetime

from lxml import etree

from holdgraph.ingest.formats.archives import Archive, Element, attributes, local_name
from holdgraph.ingest.formats.merges import Merge
from holdgraph.ingest.formats.parts import Part, PartKind, embedded_file, picture, ticked_box
from holdgraph.ingest.formats.spreadsheets.colours import Colour, from_hex, marking
from holdgraph.ingest.formats.spreadsheets.grids import CellBudget, Grid
from holdgraph.ingest.formats.spreadsheets.number_formats import TYPED_YEARS, WORDED_NUMBER, wording
from holdgraph.model.dates import DAY_ZERO

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_SPACES = {f"{_TEXT}s": " ", f"{_TEXT}tab": "\t", f"{_TEXT}line-break": "\n"}
_ROWS_IN = {"cm": 1.89, "mm": 0.189, "in": 4.8, "pt": 1 / 15}  # of the usual 15 points
_STREAMED = ("automatic-styles", "null-date", "forms", "shapes", "table-column", "table-row", "table")


def ods_grids(data: bytes, budget: CellBudget) -> Iterator[Grid]:
    archive = Archive(data)
    styles, day_zero = _Styles(archive), DAY_ZERO
    sheet = _Sheet(archive, styles)
    for element in archive.stream("content.xml", *(f"{{*}}{tag}" for tag in _STREAMED)):
        if (tag := local_name(element)) == "table-row":
            sheet.add_row(element)
        elif tag == "table-column":
            sheet.add_column(attributes(element))
        elif tag == "forms":
            sheet.controls |= {attributes(control).get("id"): _control(control) for control in element.iter()}
        elif tag == "shapes":
            sheet.grid.parts += sheet.drawn(element)
        elif tag == "automatic-styles":
            styles.add(element)
        elif tag == "null-date":
            day_zero = date.fromisoformat(attributes(element).get("date-value", str(DAY_ZERO))[:10])
        else:
            yield sheet.finished(attributes(element), day_zero, budget)
            sheet = _Sheet(archive, styles)


class _Styles:
    def __init__(self, archive: Archive) -> None:
        self.struck: set[str | None] = set()
        self.fills: dict[str | None, tuple[Colour, ...]] = {}
        self.letters: dict[str | None, tuple[Colour, ...]] = {}
        self._pages: dict[str | None, str] = {}
        self._printed: dict[str, list[Part]] = {}
        if "styles.xml" in archive:
            root = archive.xml("styles.xml")
            self.add(root)
            self._printed = {attributes(page)["name"]: [*_printed(page)] for page in root.iter("{*}master-page")}

    def add(self, root: Element) -> None:
        for style in root.iter("{*}style"):
            own = attributes(style)
            letters = attributes(style.find("{*}text-properties"))
            line = letters.get("text-line-through-style") or letters.get("text-line-through-type")
            if line != "none" and (line or own.get("parent-style-name") in self.struck):
                self.struck.add(own.get("name", ""))
            fill = attributes(style.find("{*}table-cell-properties")).get("background-color")
            for known, code in (self.fills, fill), (self.letters, letters.get("color")):
                inherited = known.get(own.get("parent-style-name"), ())
                if colours := marking(from_hex(code), of_letters=known is self.letters) if code else inherited:
                    known[own.get("name", "")] = colours
            if "master-page-name" in own:
                self._pages[own.get("name")] = own["master-page-name"]

    def printed(self, table_style: str | None) -> list[Part]:
        return self._printed.get(self._pages.get(table_style, "Default"), [])


def _printed(page: Element) -> Iterator[Part]:
    for margin in page:
        if attributes(margin).get("display") != "false":
            etree.strip_elements(margin, f"{_TEXT}sheet-name", f"{_TEXT}page-number", with_tail=False)
            kind: PartKind = "page header" if local_name(margin).startswith("header") else "page footer"
            yield Part(kind, text=_paragraphs(margin))


class _Sheet:
    """Cells are kept as runs until the sheet's size is known to be within the limit: a run may be a million long."""

    def __init__(self, archive: Archive, styles: _Styles) -> None:
        self.grid = Grid("")
        self.controls: dict[str | None, Part] = {}
        self._archive, self._styles = archive, styles
        self._runs: list[tuple[int, int, int, int, str, str]] = []  # row, rows, column, columns, wording, state
        self._struck_columns: list[range] = []
        self._column_styles: dict[int, str | None] = {}  # by the first column of each run
        self._painted: list[tuple[range, range, str | None]] = []  # rows, columns, and the style if they have their own
        self._rows = self._columns = 0

    def add_column(self, own: dict[str, str]) -> None:
        first, self._columns = self._columns, self._columns + int(own.get("number-columns-repeated", 1))
        self._column_styles[first] = own.get("default-cell-style-name")
        if own.get("default-cell-style-name") in self._styles.struck:
            self._struck_columns.append(range(first, self._columns))

    def add_row(self, element: Element) -> None:
        of_row = attributes(element)
        row, rows, column = self._rows, int(of_row.get("number-rows-repeated", 1)), 0
        for cell in element:
            own = attributes(cell)
            columns = int(own.get("number-columns-repeated", 1))
            down, across = int(own.get("number-rows-spanned", 1)), int(own.get("number-columns-spanned", 1))
            if down > 1 or across > 1:
                self.grid.merges.append(Merge(row, column, row + down - 1, column + across - 1))
            text, state = _value(own, self._contents(cell, row, column))
            style = own.get("style-name") or of_row.get("default-cell-style-name")
            if self._styles.fills or self._styles.letters:
                self._painted.append((range(row, row + rows), range(column, column + columns), style))
            if text or state:
                if not state and self._styles.struck and self._is_struck(cell, style, column):
                    state = "struck"
                self._runs.append((row, rows, column, columns, text, state))
            column += columns
        self._rows += rows

    def _contents(self, cell: Element, row: int, column: int) -> list[str]:
        """The cell's own paragraphs. Whatever else is anchored in it goes to the grid."""
        lines = []
        for child in cell:
            if child.tag == f"{_TEXT}p":
                lines.append(_words(child))
            elif local_name(child) == "annotation":
                self.grid.attach(row, column, Part("comment", text=_paragraphs(child)))
            else:
                for part in self.drawn(child):
                    if part.kind == "text box":  # it may speak of any row
                        self.grid.parts.append(part)
                    else:
                        self.grid.lay(part, row, _last_row(child, row), column)
        return lines

    def _is_struck(self, cell: Element, style: str | None, column: int) -> bool:
        named = {style, *(span.get(f"{_TEXT}style-name") for span in cell.iterfind(f"{_TEXT}p//{_TEXT}span"))}
        by_column = style is None and any(column in columns for columns in self._struck_columns)
        return by_column or not named.isdisjoint(self._styles.struck)

    def drawn(self, element: Element) -> Iterator[Part]:
        yield Part("text box", text=_paragraphs(element))
        for inner in element.iter(f"{_DRAW}image", f"{_DRAW}object", f"{_DRAW}object-ole", f"{_DRAW}control"):
            own = attributes(inner)
            if local_name(inner) == "control":
                yield self.controls[own["control"]]
                continue
            target = own.get("href", "").removeprefix("./")
            content = self._archive.content(target) if target else etree.tostring(inner)
            yield (picture if local_name(inner) == "image" else embedded_file)(content)

    def finished(self, own: dict[str, str], day_zero: date, budget: CellBudget) -> Grid:
        grid = self.grid
        grid.name, grid.day_zero = own.get("name", ""), day_zero
        grid.parts += self._styles.printed(own.get("style-name"))
        height = max((row + rows for row, rows, *_ in self._runs), default=0)
        width = max((column + columns for _, _, column, columns, *_ in self._runs), default=0)
        budget.spend(grid.name, height, width, len(self._runs))
        budget.copy(grid.name, sum(rows * columns - 1 for _, rows, _, columns, *_ in self._runs))
        grid.cells = [[""] * width for _ in range(height)]
        for top, rows, left, columns, text, state in self._runs:
            for row in range(top, top + rows):
                grid.cells[row][left : left + columns] = [text] * columns
                for column in range(left, left + columns) if state else ():
                    if state == "error":
                        grid.error(row, column, text)
                    elif state == "struck":
                        grid.struck_out(row, column)
                    else:
                        grid.uncalculated(row, column)
        self._paint(height, width)
        return grid

    def _paint(self, height: int, width: int) -> None:
        styles, defaults = self._styles, list[str | None]()
        for column in range(width):
            defaults.append(self._column_styles.get(column, defaults[-1] if defaults else None))
        for rows, columns, own in self._painted:
            for column in range(columns.start, min(columns.stop, width)) if rows.start < height else ():
                style = own or defaults[column]
                if colours := styles.fills.get(style, ()) + styles.letters.get(style, ()):
                    for row in range(rows.start, min(rows.stop, height)):
                        self.grid.paint((row, column), colours)


def _last_row(shape: Element, row: int) -> int:
    own = attributes(shape)
    if end := re.search(r"\d+$", own.get("end-cell-address", "")):
        return int(end[0]) - 1
    height = re.fullmatch(r"([\d.]+)(cm|mm|in|pt)", own.get("height", ""))
    return row + int(float(height[1]) * _ROWS_IN[height[2]]) if height else row


def _control(control: Element) -> Part:
    own = attributes(control)
    if local_name(control) in ("checkbox", "radio"):
        ticked = own.get("current-state", own.get("current-selected")) in ("checked", "unknown", "true")
        return ticked_box(own.get("label", "")) if ticked else Part("form field")
    chosen = [option.get("label", "") for option in map(attributes, control) if "current-selected" in option]
    return Part("form field", text=" ".join([own.get("label", ""), own.get("current-value", ""), *chosen]).strip())


def _paragraphs(element: Element) -> str:
    return "\n".join(map(_words, element.iter(f"{_TEXT}p"))).strip()


def _words(element: Element) -> str:
    inner = (f"{_SPACES.get(child.tag) or _words(child)}{child.tail or ''}" for child in element)
    return (element.text or "") + "".join(inner) if len(element) else element.text or ""


def _value(own: dict[str, str], lines: list[str]) -> tuple[str, str]:
    """A cell's wording, and "error" or "uncalculated" if it is no value."""
    kind, shown = own.get("value-type"), wording("\n".join(lines))
    if kind == "error" or ("formula" in own and shown.startswith(("#", "Err:"))):
        return shown or "#ERROR", "error"
    if kind is None and "formula" in own and not lines:
        return "", "uncalculated"
    if kind == "date":
        return _date(own["date-value"], shown), ""
    if kind == "boolean":
        return own["boolean-value"].upper(), ""
    if "value" in own and not (WORDED_NUMBER.fullmatch(shown) or re.search(r"[^\W\d]{3}", shown)):
        return wording(float(own["value"])), ""
    return shown or wording(own.get("string-value", "")), ""


def _date(day: str, shown: str) -> str:
    pieces = re.findall(r"\d+|[^\W\d]+", shown)
    if 1 <= len(pieces) <= 2 and day[:4] != TYPED_YEARS and (day[:4] in pieces or day[2:4] in pieces):
        return day[:7] if len(pieces) == 2 else day[:4]
    return day if len(day) <= len("2000-01-01") else wording(datetime.fromisoformat(day))
