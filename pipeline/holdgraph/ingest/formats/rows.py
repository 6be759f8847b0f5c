"""Rows of cells, whatever format they came from."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.formats.spreadsheets.colours import Colour
from holdgraph.model.claims import Span


class Row(NamedTuple):
    """`cells` are stripped. `spans` is empty when searching the row's text for each cell in turn finds it."""

    number: int
    line: int
    start: int
    end: int
    cells: list[str]
    spans: Sequence[Span] = ()
    parts: Sequence[Part] = ()  # its comments, errors, struck-out cells and damage

    @property
    def damage(self) -> str:
        """What is wrong with its shape. Completes the sentence "The row ..."."""
        return next((part.unread for part in self.parts if part.kind == "damage"), "")

    def damaged(self, why: str) -> "Row":
        """The first damage that is found explains the rest."""
        return self._replace(parts=(*self.parts, Part("damage", unread=why))) if why and not self.damage else self


class Sheet(NamedTuple):
    name: str
    rows: Iterator[Row]
    separator: str = ""  # of delimited text, the only format in which cells can slip into the wrong column
    parts: Sequence[Part] = ()  # those that belong to no one row
    exported: bool = False  # a program wrote it: every row is a record, and a blank cell continues nothing
    colours: Mapping[Colour, Sequence[tuple[int, int]]] = {}  # the row and column of each cell, counted from 0

    def with_head(self, head: Sequence[Row]) -> "Sheet":
        """With the rows that were taken to look at put back."""
        return self._replace(rows=chain(head, self.rows))


def column_letters(index: int) -> str:
    """A spreadsheet's name for the column with this index, counted from 0."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def cell_place(address: str) -> tuple[int, int]:
    """The row and column, counted from 0, of an address such as C4."""
    letters = address.rstrip("0123456789")
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return int(address[len(letters) :]) - 1, column - 1
