"""The days that a row covers: the widest of its opened, closed and covering dates, and of those in its title."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from holdgraph.domain.decisions.changes import follows_changes
from holdgraph.domain.stated_dates import COVERING_FIELDS, StatedSpan, stated_span
from holdgraph.language.dates import Mention
from holdgraph.ledger.entries import SourceVersion
from holdgraph.model.claims import Claim, Doubt
from holdgraph.model.dates import EARLIEST, LATEST, DateOrder, DateSpan, PartialDate, UnreadableDate, day_number
from holdgraph.model.remedies import compose
from holdgraph.runtime.caches import BoundedCache

SPAN_FIELDS = "record_opened", "record_closed", *COVERING_FIELDS


class Dates(NamedTuple):
    """The days that a record could reach to, and those that it is known to: an empty span if none is."""

    earliest: int
    latest: int
    known_from: int
    known_to: int
    closed_known: bool  # and it could reach no further, either way, than it is known to
    closed_only: bool


class SpanCell(NamedTuple):
    field: str
    span: StatedSpan
    wording: str  # only where a message quotes it, so that equal dates stay equal however they are spelt


class RecordSpan(NamedTuple):
    cells: tuple[SpanCell, ...]
    quoting: bool = True  # runs of format 1 replay as they were decided, when an unreadable date counted as absent

    @staticmethod
    def read(
        claim: Claim, version: SourceVersion, order: DateOrder | None, fiscal_year_end: str | None
    ) -> "RecordSpan":
        cells = []
        for field in SPAN_FIELDS:
            for text in claim.all(field) if field in claim.names else ():
                if span := stated_span(text, field, version, claim, order, fiscal_year_end):
                    is_open = isinstance(span, DateSpan) and not span.last
                    cells.append(SpanCell(field, span, text if is_open else ""))
        return RecordSpan(tuple(cells), follows_changes(version))

    def _spans(self, *fields: str) -> list[DateSpan]:
        return [span for field, span, _ in self.cells if field in fields and isinstance(span, DateSpan)]

    @property
    def opened(self) -> PartialDate | None:
        """One closed date says nothing of when the record began, but a range in its place does."""
        ranges = [span for span in self._spans("record_closed") if span.first != span.last]
        return _earliest([*self._spans("record_opened", *COVERING_FIELDS), *ranges])

    @property
    def not_before(self) -> PartialDate | None:
        """When it was opened, by the columns that are meant to say so."""
        return self.opened if self._spans("record_opened", *COVERING_FIELDS) else None

    @property
    def closed(self) -> PartialDate | None:
        """An opened date does not close a record, though a range in its place can put the closing off."""
        spans = self._spans("record_closed", *COVERING_FIELDS)
        if not spans:
            return None
        spans += [span for span in self._spans("record_opened") if span.first != span.last and span.last]
        ends = [span.last for span in spans if span.last]
        return max(ends, key=lambda end: (end.last, not end.day)) if len(ends) == len(spans) else None

    @property
    def obstacle(self) -> str:
        """Why no closed date came of the dates that the row does state."""
        for field, span, wording in self.cells:
            if field != "record_opened" and isinstance(span, UnreadableDate):
                return f'its date "{span.wording}" cannot be read'
            if field != "record_opened" and wording:
                return f'its dates "{wording}" have no end'
        return ""

    def dates(self, described: tuple[Mention, ...]) -> Dates:
        """A date in the title widens what the record could reach to, unless a date of its own says it more exactly."""
        own = self._own_dates()
        pieces = [piece for mention in described for piece in mention.pieces]
        earliest = min((first for first, last in pieces if last < own.earliest or own.closed_only), default=LATEST)
        latest = max((last for first, last in pieces if first > own.latest), default=EARLIEST)
        if own.earliest <= earliest and latest <= own.latest:
            return own
        return own._replace(earliest=min(own.earliest, earliest), latest=max(own.latest, latest), closed_known=False)

    def _own_dates(self) -> Dates:
        spans = self._spans(*SPAN_FIELDS)
        days = [day_number(day) for span in spans for end in span if end for day in (end.first, end.last)]
        if not days:
            return Dates(EARLIEST, LATEST, LATEST, EARLIEST, False, False)
        closed, begins = self.closed is not None, all(span.first for span in spans)
        earliest, latest = min(days) if begins else EARLIEST, max(days) if closed else LATEST
        bounded = closed and begins
        return Dates(earliest, latest, min(days), max(days), bounded, bounded and not self.opened)

    def doubts(self) -> Iterator[Doubt]:
        for field, span, wording in self.cells:
            if isinstance(span, UnreadableDate):
                yield unreadable(field, span)
            elif wording and field != "record_opened":
                why = f'Its dates "{wording}" have no end; give the date of its latest record once it is closed.'
                yield Doubt("invalid", field, why)

    def order(self) -> tuple[PartialDate, PartialDate] | None:
        """When its own columns say that it was opened and closed, for the shape that compares the two."""
        opened = _earliest(self._spans("record_opened"))
        ends = [span.last for span in self._spans("record_closed") if span.last]
        return (opened, min(ends, key=lambda end: end.last)) if opened and ends else None


class RecordSpans:
    """Reads each run of dates once."""

    def __init__(self, order: DateOrder | None, fiscal_year_end: str | None) -> None:
        self._settings = order, fiscal_year_end
        self._read: BoundedCache[object, RecordSpan] = BoundedCache()

    def of(self, claim: Claim, version: SourceVersion, values: Mapping[str, str]) -> RecordSpan:
        repeats = len(values) < len(claim.names)
        cells = (tuple(claim.all(field)) for field in SPAN_FIELDS) if repeats else map(values.get, SPAN_FIELDS)
        wording = version.seq, claim.region, bool(claim.row), *cells
        span = self._read.get(wording)
        if span is None:
            span = self._read[wording] = RecordSpan.read(claim, version, *self._settings)
        return span


def unreadable(field: str, date: UnreadableDate) -> Doubt:
    return Doubt("invalid", field, compose(f'The {field} value "{date.wording}" ', date.why.rstrip("."), "."))


def _earliest(spans: list[DateSpan]) -> PartialDate | None:
    starts = [span.first for span in spans if span.first]
    return min(starts, key=lambda start: start.first) if starts and len(starts) == len(spans) else None
