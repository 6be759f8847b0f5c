"""Finds the rows of tables in a text that no reader has taken apart, and the header that each cell stands under."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, repeat
from typing import NamedTuple

from holdgraph.ingest.formats.delimited import SEPARATORS, declared_separator, delimited_rows
from holdgraph.ingest.formats.rows import Row
from holdgraph.model.claims import Span

Column = tuple[str, int, int]  # a header, and where its cell starts and ends

_LINE = re.compile(r"[^\n]*\S[^\n]*")
_RULE = re.compile(r"[\s|:+=-]*")
_SHEET_NAME = re.compile(r"\[[^\t]*\]")
_BAR = re.compile(r"(?<!\\)\|")  # Markdown writes a bar inside a cell with a backslash
_VALUE = re.compile(r"(?:[A-Z]{1,4}-)?\d[\d/.-]*")
_GLANCE = 10_000  # characters in which the separator shows


class TableRow(NamedTuple):
    start: int
    end: int
    columns: Sequence[Column] = ()  # none for a title or a header


def delimited_table(text: str) -> Iterator[TableRow]:
    """The whole of a CSV file or its kin."""
    separator = declared_separator(text) or max(
        SEPARATORS, key=lambda each: sum(len(row.cells) for row in delimited_rows(text[:_GLANCE], each))
    )
    return _under_header(text, delimited_rows(text, separator))


def workbook_tables(text: str) -> Iterator[TableRow]:
    sheets: list[list[Row]] = [[]]
    for line in _LINE.finditer(text):
        if _SHEET_NAME.fullmatch(line[0]):
            sheets.append([])
        sheets[-1].append(_split(line, "\t"))
    for rows in sheets:
        width, before = max((len(row.cells) for row in rows), default=0), 0
        for row, found in zip(rows, _under_header(text, rows), strict=True):
            # A line break in a cell looks like a new row, whose cells would stand under the wrong headers.
            yield found._replace(columns=()) if before and before + len(row.cells) - 1 <= width else found
            before = len(row.cells) if found.columns else 0


def tables_in_prose(text: str) -> Iterator[list[TableRow]]:
    """Word's tables have tabs between their cells, and Markdown's have bars."""
    if "\t" not in text and "|" not in text:
        return
    for (separator, _), group in groupby(_LINE.finditer(text), _shape):
        lines = list(group)
        if separator and len(lines) > 1 and (separator == "\t" or _RULE.fullmatch(lines[1][0])):
            rows = [_split(line, separator) for line in lines if not _RULE.fullmatch(line[0])]
            table = list(_under_header(text, rows))
            if any(row.columns for row in table):
                yield table


def _shape(line: re.Match[str]) -> tuple[str, int]:
    """Two columns with a tab between them are a form or a numbered list, and have no header."""
    if (tabs := line[0].count("\t")) > 1 and not line[0].startswith("\t\t"):
        return "\t", tabs
    return ("|", bars) if (bars := len(_BAR.findall(line[0]))) else ("", 0)


def _split(line: re.Match[str], separator: str) -> Row:
    cells = _BAR.split(line[0]) if separator == "|" else line[0].split(separator)
    return Row(0, 0, line.start(), line.end(), [cell.strip() for cell in cells])


def _under_header(text: str, rows: Iterable[Row]) -> Iterator[TableRow]:
    """The header is the first row that has two cells filled, unless that begins with an id, a number or a date."""
    headers: list[str] = []
    for row in rows:
        if headers and not _VALUE.fullmatch(headers[0]):
            cells = zip(chain(headers, repeat("")), _spans(text, row), strict=False)
            yield TableRow(row.start, row.end, [(header, start, end) for header, (start, end) in cells if start < end])
        else:
            headers = headers or (row.cells if sum(map(bool, row.cells)) > 1 else [])
            yield TableRow(row.start, row.end)


def _spans(text: str, row: Row) -> Iterator[Span]:
    if row.spans:
        yield from row.spans
        return
    position = row.start
    for cell in row.cells:
        start = max(text.find(cell, position, row.end), position)
        yield start, (position := start + len(cell))


def columns_within(columns: Iterable[Column], start: int, end: int) -> list[Column]:
    """What a passage has of them, counted from its start."""
    clipped = ((header, max(first, start) - start, min(last, end) - start) for header, first, last in columns)
    return [column for column in clipped if column[1] < column[2]]


def cells_of(quote: str, columns: Sequence[Column]) -> Iterator[tuple[str, str]]:
    """Each header with its cell. Words that stand under no header have an empty one, so that none is lost."""
    position = 0
    for header, start, end in [*sorted(columns, key=lambda each: each[1]), ("", len(quote), 0)] if columns else ():
        if any(map(str.isalnum, between := quote[position:start])):
            yield "", between.strip(f'{SEPARATORS}" ')
        if value := quote[start:end]:
            yield header, value.replace('""', '"') if quote[start - 1 : start] == '"' else value
        position = max(position, end)
