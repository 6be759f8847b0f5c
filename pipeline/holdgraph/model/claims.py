"""What a reader takes from a source: wording, bound to its place. Nothing here is interpreted."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from holdgraph.model.dates import ColumnOrder
from holdgraph.model.digest import digest

Role = Literal["records", "holds", "schedule", "events", "shapes", "reference"]
ClaimKind = Literal["series", "hold", "item", "event", "stray", "order"]
Span = tuple[int, int]
# Sources in these roles reach records only through a hold: a release's evidence is kept for reference.
HOLD_ROLES = "holds", "reference"

# Marks a column that is only carried through, so that it can never be taken for one of our fields.
EXTRA = "+"
# Ends the name of an archival note whose dates are those of a life, a gift or the cataloguing, and not of the records.
BACKGROUND = " (background)"
# In place of the span of a value that a person gave with --default, and that the source does not have.
DEFAULTED: Span = (-1, -1)
# These read units of description, whose ids, dates and creators depend on the rest of the file.
ARCHIVAL_READERS = frozenset(["ead", "rdf", "atom", "archivesspace"])
_PARTS = re.compile(r"\d+|[^\W\d_]+")


def identity(name: str) -> str:
    """The form in which ids and codes are compared: letter case and spacing never tell two apart."""
    return " ".join(name.casefold().split())


def likeness(name: str) -> str:
    """What is left of an id however it is punctuated or padded. Two ids that share it may be one."""
    return " ".join(part.lstrip("0") or "0" for part in _PARTS.findall(identity(name).removesuffix(".0")))


DoubtKind = Literal["missing", "invalid", "unreadable", "unread", "order", "column", "change"]


class Doubt(NamedTuple):
    """Something that keeps a record from being proved eligible.

    With no `topic`, only a corrected file ends it. With one, a person's answer can: all doubts of one kind and topic
    are one question, and its answer holds for the `words` that it was given about.
    """

    kind: DoubtKind
    field: str  # "" when it concerns the whole claim
    why: str  # one plain sentence
    topic: str = ""  # 'the column "Notes"', "a comment"; never a file's name or a row's number
    words: str = ""  # the substance; "" when the answer holds whatever the values are

    @property
    def subject(self) -> str:
        """What an answer binds to."""
        return digest(self.kind, identity(self.topic))


class Claim(NamedTuple):
    """One row, review, hold line or notice. A `stray` is a row or file that yields no record.

    An `order` is a note in an inventory that may keep records which are listed elsewhere. Its `id` has the likeness of
    each id that it names, with semicolons between.

    Offsets count code points in the extraction's text. `names` and `values` run in parallel and a name may
    repeat. `spans` runs beside them too, or is empty when searching the quote for each value in turn finds it,
    which spares a large table most of its bulk.
    """

    kind: ClaimKind
    id: str
    line: int
    start: int
    end: int
    names: Sequence[str] = ()
    values: Sequence[str] = ()
    spans: Sequence[Span] = ()
    doubts: Sequence[Doubt] = ()
    access: str = ""
    region: int = 0  # index into `Layout.regions`
    row: int = 0  # as a spreadsheet numbers it; 0 outside tables

    def get(self, name: str) -> str:
        return self.values[self.names.index(name)] if name in self.names else ""

    def all(self, name: str) -> list[str]:
        names = self.names
        if names.count(name) > 1:
            return [value for own, value in zip(names, self.values, strict=True) if own == name and value]
        return [value] if name in names and (value := self.values[names.index(name)]) else []

    def defaulted(self) -> list[str]:
        """The fields whose values are a person's defaults."""
        return [name for name, span in zip(self.names, self.spans, strict=False) if span == DEFAULTED]

    def located(self, quote: str) -> Iterator[tuple[str, str, Span]]:
        """Each name with its value and the value's span, given the claim's own quote."""
        if self.spans:
            yield from zip(self.names, self.values, self.spans, strict=True)
            return
        position, offset = 0, self.start
        for name, value in zip(self.names, self.values, strict=True):
            found = quote.find(value, position)
            start = found if found > position else position
            position = start + len(value)
            yield name, value, (offset + start, offset + position)

    def spans_in(self, text: str) -> list[Span]:
        """The span of each value, given the source's whole text."""
        return list(self.spans or [span for *_, span in self.located(text[self.start : self.end])])


class Stray(NamedTuple):
    """A row or file that yields no record. It has no id, so it is known by its place."""

    version_key: str
    position: int

    @property
    def key(self) -> str:
        """How the ledger files it beside records. No record's key is like it, since `identity` trims."""
        return f" {self.version_key}/{self.position}"

    @staticmethod
    def filed_as(key: str) -> "Stray | None":
        if key[:1] != " ":
            return None
        version_key, _, position = key[1:].partition("/")
        return Stray(version_key, int(position))


@dataclass(frozen=True)
class Region:
    """One table of a source: a sheet, or the whole of a CSV file."""

    sheet: str = ""
    headers: Mapping[str, str] = field(default_factory=dict)  # field name -> header as written
    header_span: Span = (0, 0)
    date_orders: Mapping[str, ColumnOrder] = field(default_factory=dict)  # field name -> what its column proves
    descriptive: Sequence[str] = ()  # the names, beside the title, under which values say what a record is about


@dataclass(frozen=True)
class Layout:
    """What is known of a source as a whole, once all of it has been read."""

    regions: Sequence[Region] = ()
    page_starts: Sequence[int] = ()  # offset at which each page of a PDF begins
    skipped: Mapping[str, int] = field(default_factory=dict)  # rows that are no claims: title, header, blank, total
    guessed_encoding: bool = False  # then letters outside ASCII may be other letters
