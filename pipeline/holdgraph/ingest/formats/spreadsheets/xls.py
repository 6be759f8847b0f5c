"""XLS. xlrd reads cells, formats and notes. It passes over page headers and drawings, which are found here."""

import io
import struct
from collections.abc import Iterator
from typing import Any

import olefile
import xlrd

from holdgraph.ingest.formats.merges import Merge
from holdgraph.ingest.formats.parts import Part, unreadable
from holdgraph.ingest.formats.spreadsheets.colours import Colour, marking
from holdgraph.ingest.formats.spreadsheets.grids import CellBudget, Grid
from holdgraph.ingest.formats.spreadsheets.number_formats import number_format
from holdgraph.model.dates import DAY_ZERO, MAC_DAY_ZERO

# Record types, and kinds of drawn object, from [MS-XLS].
_SHEET, _BEGIN, _END, _HEADER, _FOOTER, _OBJECT, _BACKGROUND = 0x85, 0x809, 0x0A, 0x14, 0x15, 0x5D, 0xE9
_LINE, _DROP_DOWN, _NOTE = 0x01, 0x14, 0x19
_PLACED_BY_EXCEL = 0x100  # the arrow of a filter or of a cell's list of choices


def xls_grids(data: bytes, budget: CellBudget) -> Iterator[Grid]:
    # xlrd can unpack the file itself, but never returns from a damaged one whose sectors form a ring.
    with olefile.OleFileIO(io.BytesIO(data)) as packed:
        if max(packed.get_size("Workbook"), packed.root.size) > len(data):
            raise ValueError("a stream is longer than its file")
        stream = packed.openstream("Workbook").read()
    book = xlrd.open_workbook(
        file_contents=stream, logfile=io.StringIO(), formatting_info=True, ragged_rows=True, on_demand=True
    )
    grids = {}
    for code, body in _records(stream, 0):
        if code == _SHEET:
            grid = Grid(xlrd.biffh.unpack_unicode(body, 6, lenlen=1), MAC_DAY_ZERO if book.datemode else DAY_ZERO)
            _add_drawn(grid, _records(stream, int.from_bytes(body[:4], "little")), data)
            grids[grid.name] = grid
    for name in book.sheet_names():
        _fill(grids[name], book, book.sheet_by_name(name), budget)
        book.unload_sheet(name)
    yield from grids.values()


def _records(stream: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """Those of the workbook or the sheet that begins at this position."""
    depth = 0
    while position + 4 <= len(stream):
        code, length = struct.unpack_from("<HH", stream, position)
        yield code, stream[position + 4 : position + 4 + length]
        position += 4 + length
        if not (depth := depth + (code == _BEGIN) - (code == _END)):
            return


def _add_drawn(grid: Grid, records: Iterator[tuple[int, bytes]], data: bytes) -> None:
    drawn = False
    for code, body in records:
        if code in (_HEADER, _FOOTER) and body:
            grid.printed("page header" if code == _HEADER else "page footer", xlrd.biffh.unpack_unicode(body, 0))
        elif code == _OBJECT:
            kind, _, flags = struct.unpack_from("<HHH", body, 4)
            drawn |= kind not in (_LINE, _NOTE) and not (kind == _DROP_DOWN and flags & _PLACED_BY_EXCEL)
        drawn |= code == _BACKGROUND
    if drawn:
        why = "has a text box, picture or form control, which cannot be read in XLS; save it as XLSX"
        grid.parts.append(unreadable("picture", why, data))


def _fill(grid: Grid, book: Any, sheet: Any, budget: CellBudget) -> None:
    blank = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
    filled = [
        (row, column)
        for row in range(sheet.nrows)
        for column, kind in enumerate(sheet.row_types(row))
        if kind not in blank
    ]
    height, width = (max((place[axis] + 1 for place in filled), default=0) for axis in (0, 1))
    budget.spend(grid.name, height, width, len(filled))
    formats = {key: number_format(entry.format_str or "") for key, entry in book.format_map.items()}
    struck_fonts = {font.font_index for font in book.font_list if font.struck_out}
    for place in filled:
        cell = sheet.cell(*place)
        style = book.xf_list[cell.xf_index]
        if cell.ctype == xlrd.XL_CELL_ERROR:
            grid.error(*place, xlrd.error_text_from_code.get(cell.value, "#ERROR"))
            continue
        grid.show(*place, formats[style.format_key].shown(_value(cell, book.datemode)))
        if words := formats[style.format_key].words:
            grid.attach(*place, Part("annotation", text=words))
        if struck_fonts & {style.font_index, *(font for _, font in sheet.rich_text_runlist_map.get(place, ()))}:
            grid.struck_out(*place)
    colours = {at: found for at, style in enumerate(book.xf_list) if (found := _colours(style, book))}
    for row in range(height) if colours else ():
        for column in range(min(width, sheet.row_len(row))):
            grid.paint((row, column), colours.get(sheet.cell_xf_index(row, column), ()))
    for (row, column), note in sheet.cell_note_map.items():
        grid.attach(row, column, Part("comment", text=note.text))
    grid.merges = [Merge(top, left, below - 1, beyond - 1) for top, below, left, beyond in sheet.merged_cells]


def _colours(style: Any, book: Any) -> tuple[Colour, ...]:
    fill = book.colour_map.get(style.background.pattern_colour_index) if style.background.fill_pattern else None
    fonts = book.font_list[style.font_index : style.font_index + 1]
    return marking(fill) + marking(book.colour_map.get(fonts[0].colour_index) if fonts else None, of_letters=True)


def _value(cell: Any, date_system: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < 2_950_000:  # the calendar ends in 9999
        moment = xlrd.xldate_as_datetime(cell.value, date_system)
        return moment if cell.value >= 1 else moment.time()
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
