"""Workbooks as text: a line that names each sheet, then a line for each row, with tabs between cells."""

from collections import defaultdict
from collections.abc import Callable

from holdgraph.ingest.formats.limits import UnreadableError
from holdgraph.ingest.formats.merges import Place, covered_cells
from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.formats.rows import Row, Sheet, column_letters
from holdgraph.ingest.formats.spreadsheets.day_numbers import show_as_dates
from holdgraph.ingest.formats.spreadsheets.grids import CellBudget, Grid, Placed
from holdgraph.ingest.formats.spreadsheets.ods import ods_grids
from holdgraph.ingest.formats.spreadsheets.xls import xls_grids
from holdgraph.ingest.formats.spreadsheets.xlsb import xlsb_grids
from holdgraph.ingest.formats.spreadsheets.xlsx import xlsx_grids
from holdgraph.ingest.formats.text import Text, normalised
from holdgraph.model.errors import InputError

_GRIDS = {"xlsx": xlsx_grids, "ods": ods_grids, "xls": xls_grids, "xlsb": xlsb_grids}

_LETTERHEAD_ROWS = 8


def read_workbook(
    data: bytes, name: str, kind: str, heads_dates: Callable[[str], bool] | None = None
) -> tuple[Text, list[Sheet]]:
    budget = CellBudget(name, len(data))
    try:
        grids = [(grid, _fill_out(grid, budget)) for grid in _GRIDS[kind](data, budget)]
    except (InputError, UnreadableError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # a panic in calamine is no Exception
        raise UnreadableError("is a damaged workbook, or has a password; save it again, unprotected") from None
    lines: list[str] = []
    sheets = []
    start, line = 0, 1
    for grid, covered in grids:
        if grid.day_zero and heads_dates:
            show_as_dates(grid.cells, grid.day_zero, heads_dates)
        of_sheet, of_rows = _placed_parts(grid, covered)
        rows = []
        # The sheet's name takes the place of a row 0.
        for number, cells in enumerate([[f"[{grid.name}]"], *grid.cells]):
            content = "\t".join(cells).rstrip("\t")
            rows.append(Row(number, line, start, start + len(content), cells, (), of_rows.get(number - 1, ())))
            lines.append(content)
            start, line = start + len(content) + 1, line + content.count("\n") + 1
        sheets.append(Sheet(grid.name, iter(rows[1:]), parts=of_sheet, colours=grid.colours))
    return Text("\n".join([*lines, ""]), kind), sheets


def _fill_out(grid: Grid, budget: CellBudget) -> dict[Place, list[Place]]:
    """Makes the rows equally long, and copies each merged cell into those that it speaks for. Returns those."""
    grid.name = normalised(grid.name)
    width = max(map(len, grid.cells), default=0)
    for cells in grid.cells:
        cells += [""] * (width - len(cells))
    covered = defaultdict(list)
    for (row, column), (top, left) in covered_cells(grid.cells, grid.merges):
        budget.copy(grid.name, 1)
        grid.cells[row][column] = grid.cells[top][left]
        covered[top, left].append((row, column))
    budget.show(grid)
    return covered


def _placed_parts(grid: Grid, covered: dict[Place, list[Place]]) -> tuple[list[Part], dict[int, list[Part]]]:
    """The parts of the whole sheet, and those of each row. What lies beside the table could be about any row."""
    sheet = f'sheet "{grid.name}"'
    of_sheet = [_at(part, sheet) for part in (Part("sheet name", text=grid.name), *grid.parts)]
    of_rows = defaultdict(list)
    for part, top, bottom, left in _without_logo(grid):
        part = _at(part, f"cell {column_letters(left)}{top + 1} of {sheet}")
        under = grid.cells[top : bottom + 1]
        if not (under and any(under[0])) or (part.kind == "picture" and left >= len(under[0])):
            of_sheet.append(part)
        elif part.text or part.unread:
            places = [*((row, left) for row in range(top, top + len(under))), *covered.get((top, left), ())]
            for row, column in dict.fromkeys(places):
                of_rows[row].append(part._replace(column=column if column < len(under[0]) else None))
    return [part for part in dict.fromkeys(of_sheet) if part.text or part.unread], of_rows


def _without_logo(grid: Grid) -> list[Placed]:
    """A sheet's only picture is a letterhead if it stands at the very top, among titles and clear of the table."""
    pictures = [each for each in grid.placed if each.part.kind == "picture"]
    widths = [len(set(cells) - {""}) for cells in grid.cells[: _LETTERHEAD_ROWS + 1]]
    table = next((row for row, width in enumerate(widths) if width > 1), 0)
    is_logo = len(pictures) == 1 and pictures[0].top <= 1 and pictures[0].bottom < table and any(widths[:table])
    return [each for each in grid.placed if each is not pictures[0]] if is_logo else grid.placed


def _at(part: Part, place: str) -> Part:
    return part._replace(place=place, text=normalised(part.text).strip())
