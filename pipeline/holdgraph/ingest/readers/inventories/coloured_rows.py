"""Rows that a colour sets apart from the rest of their list. Clerks mark held boxes so, and often write no key."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from holdgraph.ingest.formats.rows import Row
from holdgraph.ingest.formats.spreadsheets.colours import Colour
from holdgraph.ingest.readers.layout.asides import Aside
from holdgraph.ingest.readers.screening.legends import explains
from holdgraph.ingest.readers.tables import Table
from holdgraph.model.claims import Doubt

# Two pale rows make bands. A strong colour may fall on every other row of a short list by chance.
_PALE_BANDS, _STRONG_BANDS = 2, 3


def colour_doubts(table: Table) -> dict[int, list[Doubt]]:
    """For all of the table's sheet, by the number of the row."""
    found: dict[int, list[Doubt]] = defaultdict(list)
    rows = {row.number: row for row in table.records()} if table.sheet.colours else {}
    notes = [*map(Aside, (*table.around, *table.from_other_rows.get("", ()))), *table.asides]
    coloured = {colour: _coloured(colour, cells, rows) for colour, cells in table.sheet.colours.items()}
    any_colour, order = set[int]().union(*coloured.values()), list(rows)
    for colour, numbers in coloured.items():
        if _are_bands(colour, numbers, any_colour, order):
            continue
        keys = [each for each in notes if explains(each.part.text, colour.name)]
        why = f"The row is marked in {colour.name}, and nothing says what that colour means."
        for row in map(rows.__getitem__, numbers):
            if not any(each.bears_on(row) for each in keys):
                found[row.number].append(Doubt("unread", "", why, f"rows marked in {colour.name}", colour.name))
    return found


def _coloured(colour: Colour, cells: Collection[tuple[int, int]], rows: Mapping[int, Row]) -> set[int]:
    """The rows that have it in a column whose own colour it is not, unless all have."""
    by_column: dict[int, set[int]] = defaultdict(set)
    for index, column in cells:
        if (row := rows.get(index + 1)) and (not colour.of_letters or _is_filled(row, column)):
            by_column[column].add(row.number)
    marked = {number for column, own in by_column.items() if not _is_whole(column, own, rows) for number in own}
    return marked if len(marked) < len(rows) else set()


def _are_bands(colour: Colour, own: set[int], any_colour: set[int], numbers: list[int]) -> bool:
    """Bands may count a caption among the rows or pass over it, and another colour may be laid over one."""
    if len(own) < (_PALE_BANDS if colour.pale else _STRONG_BANDS):
        return False
    bands = numbers[::2], numbers[1::2], *([each for each in numbers if each % 2 == odd] for odd in (0, 1))
    return any(own.issubset(band) and (any_colour if colour.pale else own).issuperset(band) for band in bands)


def _is_whole(column: int, coloured: set[int], rows: Mapping[int, Row]) -> bool:
    """Whether the colour is the column's own. Its blank cells are often left unstyled."""
    covers_some = any(_is_filled(rows[number], column) for number in coloured)
    others = (row for number, row in rows.items() if number not in coloured)
    return len(coloured) == len(rows) or (covers_some and not any(_is_filled(row, column) for row in others))


def _is_filled(row: Row, column: int) -> bool:
    return column < len(row.cells) and bool(row.cells[column])
