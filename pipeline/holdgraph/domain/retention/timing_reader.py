"""Reads a row's dates and retentions, once for all the rows that state the same."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from holdgraph.domain.decisions.changes import follows_changes
from holdgraph.domain.decisions.index import DecisionIndex
from holdgraph.domain.retention.answers import RetentionAnswers
from holdgraph.domain.retention.record_span import SPAN_FIELDS, RecordSpans
from holdgraph.domain.retention.schedule import Schedule
from holdgraph.domain.retention.timing import Event, StatedTiming, Timing
from holdgraph.domain.stated_dates import StatedDate, stated_date
from holdgraph.language.dates import Mention, mentions
from holdgraph.language.retention.media import medium_of
from holdgraph.language.words import heads_birth
from holdgraph.ledger.entries import SourceVersion
from holdgraph.model.claims import BACKGROUND, EXTRA, Claim
from holdgraph.model.settings import Settings
from holdgraph.model.verdicts import ClaimRef
from holdgraph.runtime.caches import BoundedCache

_TIMED = frozenset([*SPAN_FIELDS, "event_date", "retention_expires", "retention_period", "retention_code"])
_MEDIUM = re.compile(r"((records?|storage|physical) ?)?(medium|media|format)( ?(type|format))?")


class TimingReader:
    def __init__(self, settings: Settings, schedule: Schedule, decisions: DecisionIndex) -> None:
        self._answers = RetentionAnswers(decisions)
        self._settings, self._schedule = settings, schedule
        self._spans = RecordSpans(settings.date_order, settings.fiscal_year_end)
        self._by_wording: BoundedCache[object, Timing] = BoundedCache()
        self._by_meaning: BoundedCache[StatedTiming, Timing] = BoundedCache()

    def date(self, text: str, field: str, version: SourceVersion, claim: Claim) -> StatedDate:
        return stated_date(text, field, version, claim, self._settings.date_order)

    def event(self, ref: ClaimRef, claim: Claim, version: SourceVersion) -> Event:
        return Event(ref, claim.get("event"), self.date(claim.get("date"), "date", version, claim))

    def read(
        self, claim: Claim, version: SourceVersion, values: Mapping[str, str], events: tuple[Event, ...]
    ) -> Timing:
        repeats = len(values) < len(claim.names)
        described = self._described(claim, version, values, repeats)
        if repeats:
            timed: Iterable[object] = (
                pair for pair in zip(claim.names, claim.values, strict=True) if pair[0] in _TIMED
            )
        else:
            timed = map(values.get, _TIMED)
        media, born = _other_columns(tuple(claim.names))
        others = [(claim.names[at], claim.values[at]) for at in (*media, *born)] if media or born else ()
        wording = (version.seq, claim.region, events, described, *timed, *others)
        if timing := self._by_wording.get(wording):
            return timing

        def stated(field: str) -> tuple[str, ...]:
            return tuple(claim.all(field)) if repeats else (text,) if (text := values.get(field)) else ()

        event_date = self.date(values.get("event_date", ""), "event_date", version, claim)
        expiries = [self.date(text, "retention_expires", version, claim) for text in stated("retention_expires")]
        births = [self.date(claim.values[at], claim.names[at], version, claim) for at in born if claim.values[at]]
        says = StatedTiming(
            self._spans.of(claim, version, values),
            described,
            event_date,
            tuple(expiries),
            stated("retention_period"),
            stated("retention_code"),
            events,
            _one_medium([claim.values[at] for at in media]) if media else "",
            tuple(births) if births and follows_changes(version) else (),
        )
        timing = self._by_meaning.get(says)
        if timing is None:
            timing = self._by_meaning[says] = Timing(says, self._schedule, self._settings, self._answers)
        self._by_wording[wording] = timing
        return timing

    def _described(
        self, claim: Claim, version: SourceVersion, values: Mapping[str, str], repeats: bool
    ) -> tuple[Mention, ...]:
        """Only the dates, so that rows whose titles differ in other words still share a timing."""
        if not follows_changes(version):
            return ()  # runs of format 1 replay as they were decided
        regions, settings = version.extraction.described.regions, self._settings
        found: tuple[Mention, ...] = ()
        for name in ("series_title", *(regions[claim.region].descriptive if regions else ())):
            for text in claim.all(name) if repeats else (values.get(name),):
                if text and not name.endswith(BACKGROUND):
                    found += mentions(text, settings.date_order, settings.fiscal_year_end)
        return found


@lru_cache(maxsize=256)
def _other_columns(names: tuple[str, ...]) -> tuple[list[int], list[int]]:
    """The places of those that give a medium, and of those that give a date of birth."""
    headers = [name.removeprefix(EXTRA) for name in names]
    plain = (re.sub(r"[\W_]+", " ", header.casefold()).strip() for header in headers)
    media = [at for at, header in enumerate(plain) if _MEDIUM.fullmatch(header)]
    return media, [at for at, header in enumerate(headers) if heads_birth(header)]


def _one_medium(cells: Iterable[str]) -> str:
    named = {medium_of(cell) for cell in cells if cell}
    return named.pop() if len(named) == 1 else ""
