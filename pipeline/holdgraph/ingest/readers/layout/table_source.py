"""What every reader of tables needs to know of the source that it is reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from holdgraph.ingest.formats.containers import stem_and_suffix
from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.formats.rows import Row
from holdgraph.ingest.readers.columns import Columns
from holdgraph.ingest.readers.extraction import Tally
from holdgraph.ingest.readers.layout.asides import as_parts
from holdgraph.ingest.readers.layout.sheets import Opened
from holdgraph.ingest.readers.layout.table_rows import table_batches
from holdgraph.ingest.readers.tables import Table
from holdgraph.language.screen import Screen
from holdgraph.model.claims import Span


@dataclass
class TableSource:
    name: str
    text: str
    columns: Columns
    screen: Screen
    tally: Tally = field(default_factory=Tally)

    @property
    def stem(self) -> str:
        return stem_and_suffix(self.name)[0]

    def batches(self, tables: Sequence[Opened]) -> Iterator[tuple[Table, list[Row]]]:
        for sheet, head, at, role, _ in tables:
            assert role
            table = Table(sheet, head[at], self.columns, self.screen, role, self.tally, head[at + 1 :])
            yield from table_batches(table, head, self.name, len(self.text))

    def set_aside(self, opened: Opened) -> list[Part]:
        """The parts of a sheet that yields no records, each row as one line of words."""
        rows = list(opened.rows())
        self.tally.skipped["unread"] += len(rows)
        return [*opened.sheet.parts, *(part for row in rows for part in as_parts(row))]

    def span_of(self, part: Part) -> Span:
        """Where a part's words stand. Those that the text lacks are added to its end, so that they can be quoted."""
        if part.kind == "title":
            return part.span
        start = len(self.text) + 1
        self.text = f"{self.text}\n{part.text}\n"
        return start, start + len(part.text)
