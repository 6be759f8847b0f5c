"""A row's dates and each of its retentions, counted by the calendar. Whether they block is for the shapes."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from holdgraph.domain.retention.answers import RetentionAnswers, period_wording
from holdgraph.domain.retention.record_span import Dates, RecordSpan, unreadable
from holdgraph.domain.retention.schedule import Schedule
from holdgraph.domain.stated_dates import COVERING_FIELDS, StatedDate
from holdgraph.language.dates import Mention, says_never
from holdgraph.language.retention import RecordDates, expiry, item_expiry
from holdgraph.language.retention.rules import BIRTH
from holdgraph.language.words import says_none
from holdgraph.model.claims import Claim, Doubt
from holdgraph.model.dates import PartialDate, UnreadableDate, day_number, iso_day
from holdgraph.model.remedies import Remedy, compose
from holdgraph.model.retention import Expiry
from holdgraph.model.settings import Settings
from holdgraph.model.text import listed, shortened
from holdgraph.model.verdicts import ClaimRef
from holdgraph.runtime.caches import lazy

__all__ = ["Dates", "Event", "RetentionTerm", "StatedTiming", "Timing", "date_faults"]

_BIRTH = re.compile(r"\b(?:birth\w*|born|dob)\b", re.IGNORECASE)


class Event(NamedTuple):
    ref: ClaimRef
    name: str
    date: StatedDate


class StatedTiming(NamedTuple):
    """All that a row's timing depends on, so that equal rows are worked out once."""

    span: RecordSpan
    described: tuple[Mention, ...]  # the dates in its title and other descriptive text
    event_date: StatedDate
    expiries: tuple[StatedDate, ...]
    periods: tuple[str, ...]
    codes: tuple[str, ...]
    events: tuple[Event, ...]
    medium: str = ""
    births: tuple[StatedDate, ...] = ()  # from the row's own columns


class RetentionTerm(NamedTuple):
    basis: Literal["stated", "period", "item"]
    wording: str  # the date, the period or the code
    expiry: Expiry
    not_before: int = 0  # a stated month may mean any of its days
    claims: tuple[ClaimRef, ...] = ()  # the item, and the events that were counted
    superseded_by: str = ""
    unlisted: bool = False
    settled_by: int = 0
    answers: tuple[int, ...] = ()  # the decisions on its trigger and on near events

    @property
    def decisions(self) -> tuple[int, ...]:
        """All that people have said of how it is read."""
        return (self.settled_by, *self.answers) if self.settled_by else self.answers

    def cited(self, claim: Callable[[ClaimRef], Claim]) -> str:
        """The item's own code, by whichever name the record cites it; or else the record's own words."""
        return claim(self.claims[0]).id if self.basis == "item" and self.claims else self.wording

    @property
    def fields(self) -> tuple[str, ...]:
        """The row's values that it was counted from."""
        if self.basis == "stated":
            return ("retention_expires",)
        rule = "retention_period" if self.basis == "period" else "retention_code"
        return rule, "record_closed", *COVERING_FIELDS, "event_date"


class Timing:
    """Compared by identity: rows that state the same share one."""

    def __init__(self, stated: StatedTiming, schedule: Schedule, settings: Settings, answers: RetentionAnswers) -> None:
        self.stated, self._settings, self._answers = stated, settings, answers
        self.opened, self.closed, self._not_before, self.stated_order, self.dates, doubts = _of_span(stated.span)
        if stated.described:
            self.dates = stated.span.dates(stated.described)
        self._schedule = schedule
        self.doubts = (*doubts, *self._faults())
        if stated.event_date or stated.births or stated.events:
            self.doubts += (*self._impossible_events(),)
        if stated.described:
            self.doubts += (*self._outlasting_title(schedule),)

    @lazy
    def terms(self) -> tuple[RetentionTerm, ...]:
        """Counted only when asked for, since questions about holds need no more than the dates."""
        stated = filter(None, map(_stated_term, self.stated.expiries))
        return *stated, *map(self._quoting, self._counted_terms(self._schedule, self.closed))

    @lazy
    def longest(self) -> RetentionTerm | None:
        dated = [term for term in self.terms if term.expiry.kind == "dated"]
        return max(dated, key=lambda term: term.expiry.through, default=None)

    @lazy
    def through(self) -> int:
        settled = all(term.expiry.kind == "dated" or term.unlisted for term in self.terms)
        return self.longest.expiry.through if self.longest and settled else 0

    @lazy
    def days(self) -> set[int]:
        return {day for term in self.terms for day in (term.expiry.through, term.not_before, term.expiry.due) if day}

    def _counted_terms(self, schedule: Schedule, closed: PartialDate | None) -> Iterator[RetentionTerm]:
        stated, settings = self.stated, self._settings
        events = [(event.name, _known(event.date)) for event in stated.events]
        events += [(BIRTH[0], _known(date)) for date in stated.births]
        years = settings.fiscal_year_end, settings.year_ends
        known = RecordDates(closed, _known(stated.event_date), tuple(events), *years, medium=stated.medium)
        for period in stated.periods:
            trigger = self._answers.trigger(period_wording(period))
            counted = expiry(period, self._answers.applied(known, trigger))
            answers = self._answers.behind(counted, trigger)
            yield RetentionTerm(
                "period", period, counted, counted.through, self._counted_events(counted), answers=answers
            )
        for code in (code for code in self.stated.codes if not says_none(code)):
            items = schedule.items(code)
            # A near code can lengthen retention; it proves none, so it still counts as unlisted.
            for item in items or schedule.near(code):
                trigger = self._answers.trigger(item.wording, item.read_as, item.part)
                counted = item_expiry(item.values, self._answers.applied(known, trigger))
                if item.fault and counted.kind == "dated":
                    counted = Expiry("unknown", why=item.fault)
                claims = item.ref, *self._counted_events(counted)
                yield RetentionTerm(
                    "item",
                    code,
                    counted,
                    counted.through,
                    claims,
                    item.superseded_by,
                    settled_by=item.settled_by,
                    answers=self._answers.behind(counted, trigger),
                )
            if all(item.vanished for item in items):
                why = compose("no loaded schedule lists it; ", Remedy("add-schedule"), ", or correct the code")
                yield RetentionTerm("item", code, Expiry("unknown", why=why), unlisted=True)

    def _quoting(self, term: RetentionTerm) -> RetentionTerm:
        """A date that is stated but cannot be counted from is not absent."""
        why, event_date = "", self.stated.event_date
        if term.expiry.kind == "undated":
            why = self.stated.span.obstacle
        elif term.expiry.kind == "awaiting" and isinstance(event_date, UnreadableDate):
            why = f'its event date "{event_date.wording}" cannot be read'
        return term._replace(expiry=Expiry("unknown", why=why)) if why and self.stated.span.quoting else term

    def _counted_events(self, counted: Expiry) -> tuple[ClaimRef, ...]:
        rows = self.stated.events  # the births that follow them stand in the record's own row
        return tuple([rows[position].ref for position in counted.events if position < len(rows)]) if rows else ()

    def _faults(self) -> Iterator[Doubt]:
        stated = self.stated
        if isinstance(stated.event_date, UnreadableDate):
            yield unreadable("event_date", stated.event_date)
        for date in stated.expiries:
            if isinstance(date, UnreadableDate) and _permanence(date).kind != "permanent":
                yield unreadable("retention_expires", date)
        last = self.longest if stated.expiries else None
        when, verb = (self.closed, "closed") if self.closed else (self.opened, "opened")
        if when and last and last.basis == "stated" and last.expiry.through < day_number(when.first):
            why = f"Its stated expiry ({last.wording}) is before it was {verb} ({when})."
            yield Doubt("invalid", "retention_expires", why)

    def _impossible_events(self) -> Iterator[Doubt]:
        """A birth is the one event that comes before its record."""
        opened, own = self._not_before, self.stated.event_date
        if _is_before(own, opened) and not any(
            _BIRTH.search(step) for term in self.terms for step in term.expiry.steps
        ):
            yield Doubt("invalid", "event_date", f"Its event ({own}) is dated before it was opened ({opened}).")
        by_age = self.stated.births and self.longest and any(map(_BIRTH.search, self.longest.expiry.steps))
        if by_age and self.closed and 0 < self.through < day_number(self.closed.first):
            why = "By its date of birth, its retention ended before it closed. The birth may be another person's."
            yield Doubt("invalid", "", why)
        for _, name, date in self.stated.events:
            event = f'The event "{shortened(name)}"'
            if isinstance(date, UnreadableDate):
                yield Doubt(
                    "invalid", "", compose(f'{event} has the date "{date.wording}", which ', date.why.rstrip("."), ".")
                )
            elif _is_before(date, opened) and not _BIRTH.search(name):
                yield Doubt("invalid", "", f"{event} is dated {date}, before the record was opened ({opened}).")

    def _outlasting_title(self, schedule: Schedule) -> Iterator[Doubt]:
        """A later year in a title may be a plan's or a budget's, so a person is asked whether it is the record's."""
        if not self.through:
            return
        bound = self.dates.known_to if self.closed else self.through
        later = [each for each in self.stated.described if max(each.pieces)[0] > bound]
        if later and self._kept_longer(max(last for each in later for _, last in each.pieces), schedule):
            words = listed([f'"{each.wording}"' for each in later])
            end = f"closed date ({self.closed})" if self.closed else f"expiry ({iso_day(bound)})"
            why = f"Its description says {words}, which runs past its {end}."
            yield Doubt("column", "", why, "dates in descriptions that run past the closed date", f"{words} {bound}")

    def _kept_longer(self, latest: int, schedule: Schedule) -> bool:
        if latest > self.through:
            return True
        closed = PartialDate(latest // 10_000, latest // 100 % 100, latest % 100)
        return any(term.expiry.through > self.through for term in self._counted_terms(schedule, closed))


class _OfSpan(NamedTuple):
    opened: PartialDate | None
    closed: PartialDate | None
    not_before: PartialDate | None
    order: tuple[PartialDate, PartialDate] | None
    dates: Dates
    doubts: tuple[Doubt, ...]


@lru_cache(65_536)
def _of_span(span: RecordSpan) -> _OfSpan:
    """Records with different retentions often have the same dates."""
    return _OfSpan(span.opened, span.closed, span.not_before, span.order(), span.dates(()), (*span.doubts(),))


@lru_cache(65_536)
def _stated_term(date: StatedDate) -> RetentionTerm | None:
    if isinstance(date, PartialDate):
        through = day_number(date.last)
        step = f"The stated expiry is {date}, which runs through {iso_day(through)}."
        return RetentionTerm("stated", str(date), Expiry("dated", through, steps=(step,)), day_number(date.first))
    if date and _permanence(date).kind == "permanent":
        return RetentionTerm("stated", date.wording, _permanence(date))
    return None


def date_faults(field: str, dates: Sequence[StatedDate]) -> Iterator[Doubt]:
    return (unreadable(field, date) for date in dates if isinstance(date, UnreadableDate))


def _known(date: StatedDate) -> PartialDate | None:
    return date if isinstance(date, PartialDate) else None


def _is_before(date: StatedDate, opened: PartialDate | None) -> bool:
    return isinstance(date, PartialDate) and opened is not None and date.last < opened.first


def _permanence(date: UnreadableDate) -> Expiry:
    """What an expiry that is no date comes to. It may be a word for permanence, or the year 9999."""
    return expiry("permanent" if says_never(date.wording) else date.wording, RecordDates(closed=None))
