"""An inventory's rows as series, each with what the rest of its file says about it."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from holdgraph.ingest.formats.rows import Row
from holdgraph.ingest.readers.extraction import unreadable_claim
from holdgraph.ingest.readers.headings import describing
from holdgraph.ingest.readers.inventories.carried_values import ABOVE, Carrier, is_described
from holdgraph.ingest.readers.inventories.cell_doubts import Column
from holdgraph.ingest.readers.inventories.coloured_rows import colour_doubts
from holdgraph.ingest.readers.inventories.compound_cells import CompoundCells
from holdgraph.ingest.readers.inventories.named_orders import SheetOrders
from holdgraph.ingest.readers.layout.asides import Aside
from holdgraph.ingest.readers.layout.sheets import Unusable
from holdgraph.ingest.readers.screening.doubts import doubts_about, order_in, with_doubts
from holdgraph.ingest.readers.tables import Table
from holdgraph.language.words import says_none
from holdgraph.model.claims import Claim, Doubt, Span, likeness
from holdgraph.runtime.patterns import regex

_NO_OFFICE = Doubt("missing", "custodian_office", "Each office numbers its own records, and the row names no office.")
_LISTED = regex(r"\s*[;,]\s*")


class _Said(NamedTuple):
    """What an aside adds to each row that it bears on."""

    aside: Aside
    doubts: list[Doubt]
    words: list[tuple[str, str, Span]]


def inventory_claims(batches: Iterable[tuple[Table, list[Row]] | Unusable], text: str) -> Iterator[Claim]:
    reader = None
    found = False
    sheets: list[SheetOrders] = []
    for batch in batches:
        if isinstance(batch, Unusable):
            found, stray = True, unreadable_claim(text, batch.why)
            yield stray._replace(line=row.line, start=row.start, end=row.end) if (row := batch.row) else stray
            continue
        table, rows = batch
        if not rows:
            continue
        if reader is None or reader.table is not table:
            reader = _RowReader(table, text)
        if not sheets or sheets[-1].table.sheet is not table.sheet:
            sheets.append(SheetOrders(table))
            coloured = colour_doubts(table)
        found, claims = True, reader.claims(rows)
        if coloured:
            claims = [with_doubts(claim, coloured.get(claim.row, ())) for claim in claims]
        sheets[-1].see(claims)
        yield from claims
    for sheet in sheets:
        yield from sheet.claims(text)
    if not found:
        yield unreadable_claim(text, "has a header and no rows")


class _RowReader:
    def __init__(self, table: Table, text: str) -> None:
        self.table, self._text = table, text
        self._columns = [Column(table, at) for at in range(len(table.names))]
        self._carrier, self._compound = Carrier(table, text), CompoundCells(table, text)
        self._of_headers = [doubt for column in self._columns for doubt in column.header_doubts()]
        self._asides: list[_Said] = []
        for asides, of_list in ((map(Aside, table.around), True), (table.asides, False)):
            for aside in dict.fromkeys(asides):
                doubts = list(doubts_about([aside.part], table.screen))
                if not (doubts or of_list) and (doubt := _bare_caption(aside, table)):
                    doubts = [doubt]
                if (words := list(describing(aside.part, text, of_list=of_list))) or doubts:
                    self._asides.append(_Said(aside, doubts, words))

    def claims(self, rows: Sequence[Row]) -> list[Claim]:
        table = self.table
        names, key, region, build = table.names, table.key, table.region, tuple.__new__
        claims = [
            build(Claim, ("series", cells[key], line, start, end, names, cells, spans, (), "", region, number))
            for number, line, start, end, cells, spans, _ in rows
        ]
        with_parts = {row.start: row for row in rows if row.parts}
        if with_parts:
            claims = [_with_damage(claim, row) for claim, row in zip(claims, rows, strict=True)]
        claims = self._with_cells_read(claims)
        start, end = rows[0].start, rows[-1].start
        asides = [each for each in self._asides if each.aside.first <= end and each.aside.last >= start]
        if asides or with_parts or self._of_headers:
            by_start = {row.start: row for row in rows}
            claims = [self._with_parts(claim, by_start[claim.start], asides) for claim in claims]
        if any(table.from_other_rows.values()):
            claims = list(map(self._with_notes_of_others, claims))
        if table.numbering is not None:
            claims = list(map(self._numbered_by_office, claims))
        if self._compound.present:
            claims = list(map(self._compound.split, claims))
            table.note_wordings(
                "overlapping_expires", {date for each in claims for date in each.all("overlapping_expires")}
            )
        return claims

    def _with_cells_read(self, claims: list[Claim]) -> list[Claim]:
        distinct = list(map(set, zip(*[claim.values for claim in claims], strict=True)))
        for column, values in zip(self._columns, distinct, strict=True):
            column.look_at(values)
            if column.descriptive:
                self.table.describe(column.name)
        dittos = {at: marks for at, column in enumerate(self._columns) if (marks := column.dittos & distinct[at])}
        filled = self._carrier.filled(claims, distinct, dittos)
        if filled is not claims and any(ABOVE in claim.names for claim in filled):
            self.table.describe(ABOVE)
        for at, column in enumerate(self._columns):
            findings = column.findings
            for index, claim in enumerate(filled) if findings else ():
                if (found := findings.get(claim.values[at])) and (found[1] is None or found[1](claim.values)):
                    filled[index] = claim._replace(doubts=[*claim.doubts, found[0]])
        return filled

    def _with_parts(self, claim: Claim, row: Row, asides: Sequence[_Said]) -> Claim:
        bearing = [each for each in asides if each.aside.bears_on(row)]
        doubts = [*claim.doubts, *self._of_headers, *(doubt for each in bearing for doubt in each.doubts)]
        words = [field for each in bearing for field in each.words]
        for part in row.parts:
            if part.kind == "damage":
                continue
            words += describing(part, self._text)
            if part.column is None or part.column >= len(self._columns):
                doubts += doubts_about([part], self.table.screen, "The row")
            else:
                doubts += self._columns[part.column].part_doubts(part, row.cells[part.column])
        claim = claim._replace(doubts=list(dict.fromkeys(doubts))) if doubts else claim
        return self._described_by(claim, words) if words and is_described(claim.names, claim.values) else claim

    def _with_notes_of_others(self, claim: Claim) -> Claim:
        notes, said = self.table.from_other_rows, {doubt.words for doubt in claim.doubts}
        parts = [*notes[""], *notes.get(likeness(claim.id), ())] if claim.id else notes[""]
        doubts = [doubt for doubt in doubts_about(parts, self.table.screen) if doubt.words not in said]
        return claim._replace(doubts=[*claim.doubts, *dict.fromkeys(doubts)]) if doubts else claim

    def _described_by(self, claim: Claim, words: Sequence[tuple[str, str, Span]]) -> Claim:
        names, values, spans = list(claim.names), list(claim.values), claim.spans_in(self._text)
        for kind, value, span in words:
            # A name that repeats would cost each of the table's rows the slow way through the check.
            name = f"{kind} {len(names) - len(claim.names) + 1}" if kind in names else kind
            self.table.describe(name)
            names.append(name)
            values.append(value)
            spans.append(span)
        return claim._replace(names=tuple(names), values=values, spans=spans)

    def _numbered_by_office(self, claim: Claim) -> Claim:
        table, values = self.table, list(claim.values)
        if table.numbering is not None and not values[table.numbering]:
            return claim._replace(doubts=[*claim.doubts, _NO_OFFICE])
        for at, name in enumerate(table.names):
            if name == "parent_id" and not says_none(values[at]):
                values[at] = "; ".join(table.qualified(each, values) for each in _LISTED.split(values[at]))
        return claim._replace(id=table.id_of(values), values=values, spans=claim.spans_in(self._text))


def _bare_caption(aside: Aside, table: Table) -> Doubt | None:
    """Among the rows, "LITIGATION" may say what state they are in."""
    return order_in(aside.part.text, "", "a title or note", table.screen, remark=True)


def _with_damage(claim: Claim, row: Row) -> Claim:
    return claim._replace(doubts=[Doubt("invalid", "", f"The row {row.damage}.")]) if row.damage else claim
