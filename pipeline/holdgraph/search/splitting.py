"""Cuts a document's text into passages, at headings and paragraphs where it can."""

import re
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import NamedTuple

from holdgraph.ingest.formats.text import trimmed
from holdgraph.model.claims import Span
from holdgraph.search.tables import Column, TableRow, tables_in_prose

ENOUGH = 240  # characters, after which the next paragraph starts a new passage
LONGEST = 1000
_BEFORE_HEADING = 110

_LINE = re.compile(r"[^\n]*\S[^\n]*")
_RULE = re.compile(r"\s*[-=_*~]{3,}\s*")
_ITEM = re.compile(r"\s*(?:[-*•]|\(?\w{1,2}[.)])\s")
_CUTS = (re.compile(r"(?<=[.!?;])\s+"), re.compile(r"\n"), re.compile(r"\s"))


class Piece(NamedTuple):
    start: int
    end: int
    heading: str  # the one that it stands under
    columns: Sequence[Column] = ()  # of a table's row


def _is_title(line: str) -> bool:
    return len(line) <= 70 and len(line.split()) <= 9 and not line.endswith(tuple(".,;!?")) and ": " not in line


def _paragraphs(text: str, begin: int, stop: int) -> Iterator[tuple[int, int, bool]]:
    """Each with whether it is a heading. PDF and Word text has no blank lines, so a sentence's end counts too."""
    start = end = -1
    heading, ended = False, True
    for found in _LINE.finditer(text, begin, stop):
        line = found[0].strip()
        if start >= 0 and _RULE.fullmatch(line):
            end, ended = found.end(), True
            continue
        if start < 0 or ended or found.start() > end + 1 or line.startswith("#") or _ITEM.match(line):
            if start >= 0:
                yield start, end, heading
            start = found.start()
            heading = line.startswith("#") or (_is_title(line) and not line.startswith(("-", "•", "* ")))
            # A short line that runs on in lower case is a wrapped sentence.
            heading = heading and not text[found.end() + 1 : found.end() + 2].islower()
        end, ended = found.end(), heading or line.endswith(tuple(".!?"))
    if start >= 0:
        yield start, end, heading


def bounded(text: str, start: int, end: int, longest: int = LONGEST) -> Iterator[Span]:
    """The span in pieces no longer than this, cut between sentences if there are any."""
    while end - start > longest:
        window = start + longest // 3, start + longest * 3 // 4
        cuts = (max((found.end() for found in cut.finditer(text, *window)), default=0) for cut in _CUTS)
        cut = next(filter(None, cuts), window[1])
        yield trimmed(text, start, cut)
        start = cut
    yield trimmed(text, start, end)


def split_prose(text: str) -> Iterator[Piece]:
    reached, heading = 0, ""
    for table in tables_in_prose(text):
        heading = yield from _split_between(text, reached, table[0].start, heading)
        yield from split_rows(text, table, heading)
        reached = table[-1].end
    yield from _split_between(text, reached, len(text), heading)


def _split_between(text: str, begin: int, stop: int, latest: str) -> Generator[Piece, None, str]:
    """Returns the last heading."""
    start = end = -1
    under = ""
    after_heading = False
    for first, last, heading in _paragraphs(text, begin, stop):
        for own_start, own_end in bounded(text, first, last):
            size = end - start
            full = size >= (_BEFORE_HEADING if heading else ENOUGH) or own_end - start > LONGEST
            if start >= 0 and full and (not after_heading or size >= LONGEST):
                yield Piece(start, end, under)
                start = -1
            if heading:
                latest = text[own_start:own_end].partition("\n")[0].strip("# ")
            if start < 0:
                start, under = own_start, latest
            end, after_heading = own_end, heading
    if start >= 0:
        yield Piece(start, end, under)
    return latest


def split_review(text: str) -> Iterator[Piece]:
    """Its sections mean little apart."""
    yield from (Piece(*span, "") for span in bounded(text, 0, len(text), 2 * LONGEST) if span[0] < span[1])


def split_rows(text: str, rows: Iterable[TableRow], heading: str = "") -> Iterator[Piece]:
    for row in rows:
        spans = bounded(text, row.start, row.end)
        yield from (Piece(*span, heading, row.columns) for span in spans if span[0] < span[1])


def split_lines(text: str) -> Iterator[Piece]:
    """JSON, whose values have their names beside them."""
    return split_rows(text, (TableRow(*found.span()) for found in _LINE.finditer(text)))
