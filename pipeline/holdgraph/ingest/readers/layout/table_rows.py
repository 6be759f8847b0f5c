"""Goes through a sheet's rows, and hands on those that are data in batches, each with its table."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from holdgraph.ingest.formats import limits
from holdgraph.ingest.formats.rows import Row
from holdgraph.ingest.readers.layout.asides import Aside, RowKind, as_parts, find_asides, mark_of, with_marks
from holdgraph.ingest.readers.layout.cross_references import CrossReferences
from holdgraph.ingest.readers.tables import HEAD_ROWS, TOTAL, Table, TextRows

_BATCH = 512


def table_batches(table: Table, head: Sequence[Row], name: str, text_end: int) -> Iterator[tuple[Table, list[Row]]]:
    """A sheet's rows of data, each as wide as its header. `head` is what has been read of the sheet so far."""
    limits.enforce(name, len(table.names), limits.MAX_COLUMNS, "columns")
    at = next(index for index, row in enumerate(head) if row[:4] == table.header[:4])
    above = [row for row in head[:at] if table.holds_data(row)]
    table.tally.skipped.update("title" if any(row.cells) else "blank" for row in head[:at] if row not in above)
    for row in head[:at]:
        if row not in above:
            is_upper = table.role == "records" and row is head[at - 1] and any(row.cells)
            table.around += as_parts(row, table.take_upper(row) if is_upper else None)
    first_rows, rest = [*above, *head[at + 1 :]], table.sheet.rows
    if table.role == "records":
        rest = _look_ahead(table, first_rows, len(head), name, text_end)
    batch: list[Row] = []
    for own, kind, rows in _runs(table, chain(first_rows, rest), name, text_end):
        if own is not table or len(batch) >= _BATCH:
            table.note_dates(batch)
            yield table, batch
            table, batch = own, []
        if kind == "data":
            batch += rows
        elif rows[0][:4] != table.header[:4]:
            table.tally.skipped[kind] += 1
            if table.role != "records" and kind != "header":
                table.around += as_parts(rows[0])
    table.note_dates(batch)
    yield table, batch


def _look_ahead(table: Table, first_rows: list[Row], read: int, name: str, text_end: int) -> Iterator[Row]:
    """Finds the asides first, since a footnote bears on rows that come before it. Returns the rest of the sheet."""
    rest = table.sheet.rows
    held = [] if isinstance(rest, TextRows) else list(rest)

    def rows() -> Iterator[Row]:
        return chain(first_rows, islice(rest.again(), read, None) if isinstance(rest, TextRows) else held)

    legends = [part for part in table.around if mark_of(part)]
    table.around = [part for part in table.around if not mark_of(part)]
    references = CrossReferences(table.screen)

    def runs() -> Iterator[tuple[RowKind, list[Row]]]:
        for own, kind, run in _runs(table.trial(), rows(), name, text_end):
            if kind == "data":
                references.take(run, own.key, own.note_columns, own.margin_columns)
            yield kind, run

    def records() -> Iterator[Row]:
        return (row for _, kind, run in _runs(table.trial(), rows(), name, text_end) if kind == "data" for row in run)

    table.records = records
    found = find_asides(runs())
    for aside in found:
        references.take_caption(aside.part)
    table.asides = with_marks([*map(Aside, legends), *found], table.header, rows)
    table.from_other_rows = {**references.by_id(), "": list(references.of_all.values())}
    table.orders = references.orders
    return chain(held, rest)


def _runs(table: Table, rows: Iterator[Row], name: str, text_end: int) -> Iterator[tuple[Table, RowKind, list[Row]]]:
    """Runs of data, and each other row by itself."""
    captions, under_data = table.caption_test(), False
    while chunk := list(islice(rows, _BATCH)):
        limits.enforce(name, chunk[-1].number, limits.MAX_ROWS, "rows")
        run: list[Row] = []
        width, key = table.plain_width, table.key
        for index, row in enumerate(chunk):
            cells = row.cells
            # Nearly every row is whole and has a numbered id, and so can be nothing but data.
            plain = len(cells) == width and not row.spans and cells[key][-1:].isdigit() and " " not in cells[key]
            if plain and not (key and TOTAL.match(cells[0])):
                run.append(row)
                continue
            kind = table.kind_of(row)
            if kind == "data" and captions and not row.damage:
                kind = "title" if captions.is_caption(cells, under_data=under_data or bool(run)) else kind
            if kind == "data":
                run.append(table.squared(row, text_end))
                continue
            if run:
                yield table, "data", run
            run, under_data = [], False
            if kind == "header" and cells not in table.header_rows:
                table = table.next_table(row, chunk[index + 1 : index + HEAD_ROWS])
                captions, width, key = table.caption_test(), table.plain_width, table.key
            yield table, kind, [row]
        if run:
            under_data = True
            yield table, "data", run
