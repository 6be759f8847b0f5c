"""Hold registers, schedules and events. These bear on every record, so one faulty row refuses the file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches

from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.formats.rows import Row
from holdgraph.ingest.readers.columns import IGNORE, criterion, header_key, header_words
from holdgraph.ingest.readers.layout.asides import as_parts
from holdgraph.ingest.readers.layout.sheets import Opened
from holdgraph.ingest.readers.layout.table_source import TableSource
from holdgraph.ingest.readers.registers.event_columns import casts_doubt, event_doubt, event_doubts
from holdgraph.ingest.readers.registers.hold_columns import judged_hold
from holdgraph.ingest.readers.registers.item_columns import lengthenings, orders_in_item, schedule_order
from holdgraph.ingest.readers.registers.item_notes import note_doubts
from holdgraph.ingest.readers.registers.item_sentences import with_rule_parts
from holdgraph.ingest.readers.registers.noted_records import with_noted_records
from holdgraph.ingest.readers.registers.notes import note_holds
from holdgraph.ingest.readers.registers.schedule_layout import ScheduleLayout, unmarked
from holdgraph.ingest.readers.screening.doubts import doubts_about, with_doubts
from holdgraph.ingest.readers.screening.remarks import adds_a_hold, orders_beyond_schedule
from holdgraph.ingest.readers.screening.unread_columns import Unread, unread_columns
from holdgraph.ingest.readers.tables import Table, reads_as_hold
from holdgraph.ingest.readers.vocabulary import TableRole
from holdgraph.language.retention import item_values
from holdgraph.language.screen import Screen
from holdgraph.language.words import hold_status, says_none, yes_or_no
from holdgraph.model.claims import EXTRA, Claim, ClaimKind, Doubt
from holdgraph.model.errors import InputError
from holdgraph.model.text import shortened

_KINDS: dict[TableRole, ClaimKind] = {"holds": "hold", "schedule": "item", "events": "event"}
_MOST_FAULTS = 1000
_PINNED = ("comment", "footnote", "text box", "annotation")
_ASKS_IF_ACTIVE = ("active", "isactive", "stillactive", "currentlyactive", "inforce", "ineffect")
_USUAL_STATUSES = ("active", "released", "lifted", "closed", "superseded", "inactive", "pending")
_SENTENCE = 4  # words, more than an id or a code has


@dataclass
class _SheetRead:
    claims: list[Claim] = field(default_factory=list)
    around: list[Part] = field(default_factory=list)  # what bears on all of them


def register_claims(
    tables: Sequence[Opened], beside: Sequence[Part], source: TableSource, faults: Sequence[str] = ()
) -> list[Claim]:
    """`beside` is what the file holds outside these tables, and `faults` what is wrong with that."""
    wrong = list(faults)
    layout = ScheduleLayout(source.screen)
    sheets = [_read_sheet(opened, source, wrong, layout) for opened in tables]
    if len(wrong) > _MOST_FAULTS:
        wrong[_MOST_FAULTS:] = [f"{source.name}: and {len(wrong) - _MOST_FAULTS:,} more faults"]
    if wrong:
        raise InputError(wrong)
    role = tables[0].role
    if role == "schedule":
        return layout.claims(beside)
    if role == "holds":
        claims = [claim for sheet in sheets for claim in sheet.claims]
        around = [*(part for sheet in sheets for part in sheet.around), *beside]
        return [*claims, *note_holds(around, claims, source)]
    claims, everywhere = [], list(_doubts(beside, role, source.screen, casting=False))
    for sheet in sheets:
        doubts = [*everywhere, *_doubts(sheet.around, role, source.screen)]
        claims += [with_doubts(claim, doubts) for claim in sheet.claims]
    return claims


def _read_sheet(opened: Opened, source: TableSource, faults: list[str], layout: ScheduleLayout) -> _SheetRead:
    """The rows of a schedule go to `layout`."""
    read = _SheetRead()
    tables: list[Table] = []
    for table, rows in source.batches([opened]):
        if table not in tables[-1:]:
            tables.append(table)
            unread = list(unread_columns(table))
        for row in rows:
            claim = _answered(table, _claim(table, row), source.text)
            if _is_caption(table, row):
                table.tally.skipped["title"] += 1
                layout.add_line(table, row, as_parts(row))
            elif _is_prose(table, row, source.text):
                table.tally.skipped["title"] += 1
                parts = as_parts(row, [source.text[row.start : row.end]])
                if table.role == "schedule":
                    layout.add_line(table, row, parts)
                else:
                    read.around += parts
            elif wrong := _faults(table, row, claim):
                faults += [f"{table.place(source.name, row)}: {why}" for why in wrong]
            elif table.role == "schedule":
                item = _judged(table, row, claim, unread, source.text)
                layout.add_item(table, row, item, item_values(item, table.headers))
            else:
                read.claims.append(_judged(table, row, claim, unread, source.text))
    # Only now does a table know all that stands around it.
    around = (part for table in tables for part in (*table.around, *_headers_as_parts(table)))
    read.around = sorted({*read.around, *around}, key=lambda part: (part.span, part.kind, part.text, part.unread))
    if opened.role == "schedule":
        layout.end_sheet(tables, read.around)
    return read


def _headers_as_parts(table: Table) -> Iterator[Part]:
    """A sentence in the header row is a note that stands beside the table."""
    for name, cell in zip(table.names, table.header.cells, strict=True):
        if name.startswith(EXTRA) and len(cell.split()) >= _SENTENCE and table.columns.mapped(cell) != IGNORE:
            yield Part("annotation", text=cell)


def _claim(table: Table, row: Row) -> Claim:
    kind, cells = _KINDS[table.role], row.cells
    claim = Claim(kind, table.id_of(cells), row.line, row.start, row.end, table.names, cells, row.spans)
    return claim._replace(access=next(iter(claim.all("access")), ""), region=table.region, row=row.number)


def _answered(table: Table, claim: Claim, text: str) -> Claim:
    """Under a header that asks "Active?", yes and no are statuses."""
    values = list(claim.values)
    for index, name in enumerate(table.names):
        if name == "status" and header_key(table.header.cells[index]) in _ASKS_IF_ACTIVE:
            if (answer := yes_or_no(values[index])) is not None:
                values[index] = "active" if answer else "inactive"
            elif says_none(values[index]):
                values[index] = ""
    if values == list(claim.values):
        return claim
    return claim._replace(values=values, spans=claim.spans_in(text))


def _seen_parts(table: Table, row: Row) -> list[Part]:
    """A row's parts, but for errors and formulas in a column that the office has said to ignore."""
    headers = dict(enumerate(table.header.cells))
    return [
        part
        for part in row.parts
        if part.kind != "damage"
        and not (part.unread and part.column in headers and table.columns.mapped(headers[part.column]) == IGNORE)
    ]


def _judged(table: Table, row: Row, claim: Claim, unread: list[Unread], text: str) -> Claim:
    """With a doubt for each value or part that could keep more records, or keep them longer."""
    parts, screen = _seen_parts(table, row) if row.parts else (), table.screen
    if table.role == "holds":
        return with_noted_records(judged_hold(claim, unread, parts, screen), unread, parts, text)
    if table.role == "events":
        cannot = doubts_about([part for part in parts if part.unread], screen, "Its event")
        return with_doubts(claim, [*event_doubts(claim, unread, parts, screen), *cannot])
    claim, unread = with_rule_parts(claim, unread, text)
    claim = unmarked(claim, text)
    totalled = "total" in header_words(table.headers.get("period", ""))
    claim = with_doubts(claim, list(lengthenings(claim, unread, totalled=totalled)))
    struck = [_struck_item(part) for part in parts if part.kind == "struck-out text"]
    claim = with_doubts(claim, [*orders_in_item(claim, unread, screen), *struck, *_doubts(parts, "schedule", screen)])
    pinned = [part.text for part in parts if part.kind in _PINNED and not part.unread]
    return with_doubts(claim, note_doubts(claim, unread, item_values(claim, table.headers), pinned))


def _struck_item(part: Part) -> Doubt:
    why = f'In its schedule item, "{shortened(part.text)}" is struck out, so the item may not be in force.'
    return Doubt("order", "", why, "struck-out text in the schedule", part.text)


def _doubts(parts: Sequence[Part], role: TableRole | None, screen: Screen, *, casting: bool = True) -> Iterator[Doubt]:
    """What parts of a schedule or of events raise. Without `casting`, "planned" and the like are about other things."""
    for part in parts:
        if part.unread:
            yield from doubts_about([part], screen, "The schedule" if role == "schedule" else "The table of events")
        elif role == "schedule":
            if orders_beyond_schedule(part.text, screen):
                yield schedule_order(part.text, "", f"a {part.kind}")
        elif casts_doubt(part.text, screen) if casting else screen.order(part.text):
            yield event_doubt(part.text, "", f"a {part.kind}")


def _filled(table: Table, row: Row) -> list[str]:
    return [name for name, cell in zip(table.names, row.cells, strict=True) if cell]


def _is_caption(table: Table, row: Row) -> bool:
    """Published schedules group their items under rows that hold a title and nothing else."""
    return table.role == "schedule" and _filled(table, row) == ["title"] and not _is_sentence(" ".join(row.cells))


def _is_sentence(text: str) -> bool:
    return len(text.split()) > _SENTENCE and text.strip().endswith((".", "!"))


def _is_prose(table: Table, row: Row, text: str) -> bool:
    """Whether a row is words that stand below or beside the table."""
    filled, words = _filled(table, row), text[row.start : row.end]
    if all(name.startswith(EXTRA) or name == "comments" for name in filled) and not row.damage:
        return not reads_as_hold(row.cells)
    if table.role == "schedule" and filled == ["title"]:
        return True
    if filled[:1] != [table.names[0]] or (len(filled) > 1 and len(row.cells[0].split()) < _SENTENCE):
        return False
    if table.role == "holds":
        if any(map(hold_status, row.cells)) or reads_as_hold(row.cells):
            return False
        orders = adds_a_hold(words, table.screen)
    else:
        orders = bool(table.screen.order(words))
    if len(filled) > 1:  # in delimited text a sentence falls apart at its commas, and leaves a space after each
        return bool(table.sheet.separator) and f"{row.cells[0]}{table.sheet.separator} " in words and orders
    return orders or (len(words.split()) >= _SENTENCE and not row.damage)


def _faults(table: Table, row: Row, claim: Claim) -> list[str]:
    if row.damage:
        return [f"the row {row.damage}"]
    faults = [] if claim.id else [f"the row has no {table.names[table.key]}"]
    if table.role == "holds":
        faults += [
            f'status "{shortened(status)}" is neither active nor released'
            for status in claim.all("status") or [""]
            if hold_status(status) is None and _is_slip(status, claim)
        ]
        if len({label.casefold() for label in claim.all("access")}) > 1:
            faults.append("the row has two different access labels")
    return faults


def _is_slip(status: str, claim: Claim) -> bool:
    """A typing slip is best corrected. Any other unknown status leaves the hold in force over its scope."""
    stated = claim.get("scope") or any(criterion(name) and claim.all(name) for name in claim.names)
    if not stated or hold_status(claim.get("scope")) or hold_status(claim.id):
        return True
    if not status or yes_or_no(status) is not None:
        return True
    return status.isalpha() and bool(get_close_matches(status.casefold(), _USUAL_STATUSES, 1, 0.8))
