"""One record with all its rows read, and the decisions that still bind it."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from holdgraph.domain.decisions.changes import Change, follows_changes, stands
from holdgraph.domain.decisions.index import DecisionIndex
from holdgraph.domain.records.earlier_rows import earlier_row
from holdgraph.domain.records.events import RecordEvents
from holdgraph.domain.records.gone_values import StatedRow, edited_rows, gone_from
from holdgraph.domain.records.index import Member
from holdgraph.domain.records.named_orders import with_orders
from holdgraph.domain.records.open_titles import open_title_doubts
from holdgraph.domain.records.reused_numbers import EarlierBox, Succession, succession
from holdgraph.domain.records.rows import NAME_FIELDS, RecordRow, read_row
from holdgraph.domain.records.shared_ids import shared_id_doubt
from holdgraph.domain.retention.schedule import Schedule
from holdgraph.domain.retention.timing import RetentionTerm, Timing
from holdgraph.domain.retention.timing_reader import TimingReader
from holdgraph.domain.rulings.ruled import UNRULED, Ruled
from holdgraph.ledger.decisions import Decision, Disposal, ReviewOutcome
from holdgraph.ledger.entries import SourceVersion
from holdgraph.model.claims import Claim, Doubt, identity
from holdgraph.model.digest import digest
from holdgraph.model.retention import Action
from holdgraph.model.settings import Settings
from holdgraph.model.verdicts import ClaimRef
from holdgraph.runtime.caches import BoundedCache

_ALONE = Succession(None, ())


class Series(NamedTuple):
    member: Member
    rows: Sequence[RecordRow]  # its own first, then any earlier ones that still stand
    decisions: Sequence[Decision] = ()
    changes: Sequence[Change] = ()  # what has gone or was edited, still stands, and waits for a person
    destroyed_by: int = 0  # the entry that first recorded its disposal
    as_destroyed: Sequence[RecordRow] = ()  # its rows on that day, if they have been edited since
    ruled: Ruled = UNRULED
    before_edits: Sequence[tuple[StatedRow, int]] = ()  # each with the source version that changed it
    earlier_boxes: Sequence[EarlierBox] = ()  # those that had its number, and are gone

    @property
    def id(self) -> str:
        return self.rows[0].claim.id

    @property
    def own_rows(self) -> Sequence[RecordRow]:
        return self.rows[: len(self.member.rows)]

    @property
    def descriptions(self) -> set[str]:
        return _descriptions(self.own_rows)

    @property
    def fingerprint(self) -> str:
        return fingerprint(self.own_rows)

    @property
    def review_fingerprint(self) -> str:
        """Of the values that a reviewer goes by: those above, and the retention that the record cites."""
        cited = {(term.basis, identity(term.wording)) for row in self.own_rows for term in row.timing.terms}
        return digest(self.fingerprint, sorted(cited))

    @property
    def review(self) -> ReviewOutcome | None:
        """The latest outcome that still binds it."""
        outcomes = [each for each in self.decisions if each.type == "outcome"]
        return max(outcomes, key=lambda each: each.seq, default=None)

    @property
    def days(self) -> list[int]:
        """In order, all of its days that a shape could compare with the as-of date."""
        days = [day for row in self.rows for day in (*row.timing.days, *row.overlaps)]
        for each in self.decisions:
            if each.type == "retain":
                days.append(each.until)
            elif each.type == "outcome":
                days += (each.on, each.kept_through) if each.outcome == "keep" else (each.on,)
        return sorted(days)

    @property
    def review_terms(self) -> list[RetentionTerm]:
        return [term for row in self.rows for term in row.timing.terms if term.expiry.action == "review"]

    @property
    def action(self) -> Action | None:
        """What becomes of it in the end: the most cautious that applies. None while its retention is not understood."""
        counted = [term.expiry for row in self.rows for term in row.timing.terms if term.claims or not term.unlisted]
        actions, review = {each.action for each in counted}, self.review if self.decisions else None
        if "transfer" in actions or (review and review.outcome == "transfer"):
            return "transfer"
        if "keep" in actions:
            return "keep"
        reviewed = review.on if review else 0
        if (review and review.outcome == "keep") or any(
            each.action == "review" and not 0 < each.through < reviewed for each in counted
        ):
            return "review"
        return "destroy" if counted and all(each.kind != "unknown" for each in counted) else None


def _descriptions(rows: Sequence[RecordRow]) -> set[str]:
    """What a record's rows say of it beside their titles."""
    if len(rows) == 1 and rows[0].names.text == rows[0].values.get("series_title", ""):
        return set()
    lines = {identity(line) for row in rows for line in row.names.text.split("\n")}
    return lines - {"", *(identity(row.values.get("series_title", "")) for row in rows)}


def fingerprint(rows: Sequence[RecordRow]) -> str:
    """Of the values that a hold turns on, however they are spelt, ordered or filed."""
    values = {
        (*(identity(row.values.get(name, "")) for name in NAME_FIELDS), str(row.timing.opened), str(row.timing.closed))
        for row in rows
    }
    more = _descriptions(rows)
    return digest(sorted(values)) + (f"/{digest(sorted(more))}" if more else "")


class SeriesReader:
    def __init__(self, settings: Settings, schedule: Schedule, decisions: DecisionIndex) -> None:
        self._timings, self._decisions, self._answers = (
            TimingReader(settings, schedule, decisions),
            decisions,
            decisions.answers,
        )
        self._item_doubts = {item.ref: item.doubts for item in schedule.all() if item.doubts}
        self._dated_doubts: BoundedCache[Timing, tuple[Doubt, ...]] = BoundedCache()
        self._outer: BoundedCache[ClaimRef, RecordRow] = BoundedCache()

    def may_have_changes(self, member: Member) -> bool:
        return bool(member.earlier or member.earlier_events or self._decisions.about_record(member.key, member.former))

    def read(self, member: Member, claim: Callable[[ClaimRef], Claim], versions: Mapping[int, SourceVersion]) -> Series:
        def stated(ref: ClaimRef) -> StatedRow:
            return StatedRow(ref, claim(ref), versions[ref[0]])

        own, earlier = list(map(stated, member.rows)), list(map(stated, member.earlier))
        made = self._decisions.about_record(member.key, member.former and member.changed_ids)
        boxes = self._succession(made, own, earlier) if made else _ALONE
        timed = member
        if boxes.earlier:
            # Nothing that was said of an earlier box, or decided about it, speaks for this one.
            since = boxes.stated_since
            earlier = [each for each in earlier if each.ref[0] > since]
            made = [each for each in made if each[0].seq > boxes.decided_since]
            timed = _without_events_before(since, member, claim)
        events = RecordEvents(timed, stated, self._timings, self._answers) if timed.events else None
        offices = [each.claim.get("custodian_office") for each in own] if events else ()

        def read(each: StatedRow) -> RecordRow:
            row = read_row(*each, self._timings, self._answers)
            return self._with_timing_doubts(events.timed(row, offices) if events else row)

        rows, changes = list(map(read, own)), []
        if len(rows) > 1 and member.subject == "record" and (doubt := shared_id_doubt(rows)):
            rows[0] = rows[0].doubting([doubt], self._answers)
        if member.orders or member.earlier_orders:
            orders, dropped = list(map(stated, member.orders)), list(map(stated, member.earlier_orders))
            rows[0] = with_orders(rows[0], [*own, *earlier], orders, dropped, self._answers)
        asked = [each.question for each in boxes.earlier if each.question]
        if asked:
            rows[0] = rows[0]._replace(doubts=[*rows[0].doubts, *asked])
        for gone in gone_from(own, earlier) if earlier and not asked else ():
            row, found = earlier_row(gone, rows[0], read, self._answers)
            rows += [row] if row else []
            changes += found
        series = Series(member, rows, (), [*changes, *dict.fromkeys(events.changes)] if events else changes)
        if earlier:
            series = series._replace(before_edits=[*edited_rows(own, earlier)])
        if member.outer_rows:
            outer = [self._outer_row(ref, stated) for ref in member.outer_rows]
            series = series._replace(member=member._replace(outer_read=outer))
        if not made and not boxes.earlier:
            return series
        series = series._replace(earlier_boxes=boxes.earlier)
        if boxes.disposal:
            series = _with_disposal(series, boxes.disposal, [*own, *earlier], read)
            series = self._outside_new_boxes(series, stated) if member.gone_containers else series
        made = [each for each in made if each[0].type != "disposal" or each[0] is boxes.disposal]
        return self._with_decisions(series, made, [*own, *earlier])

    def _outside_new_boxes(self, series: Series, stated: Callable[[ClaimRef], StatedRow]) -> Series:
        """A folder that went with its box still names that number, and is not in the box that has it now."""
        if series.as_destroyed and fingerprint(series.as_destroyed) != series.fingerprint:
            return series  # the row may be of a new folder after all
        left = set()
        for outer in series.member.gone_containers:
            made = self._decisions.about_record(outer.key, outer.changed_ids)
            boxes = self._succession(made, [*map(stated, outer.rows)], [*map(stated, outer.earlier)]).earlier
            if any(not box.question and box.disposal.certified >= series.destroyed_by for box in boxes):
                left.add(outer.key)
        containers = [key for key in series.member.containers if key not in left]
        return series._replace(member=series.member._replace(containers=containers))

    def row(self, stated: StatedRow) -> RecordRow:
        return read_row(*stated, self._timings, self._answers)

    def _outer_row(self, ref: ClaimRef, stated: Callable[[ClaimRef], StatedRow]) -> RecordRow:
        if (row := self._outer.get(ref)) is None:
            row = self._outer[ref] = self.row(stated(ref))
        return row

    def _succession(
        self, made: Sequence[tuple[Decision, str]], own: list[StatedRow], earlier: list[StatedRow]
    ) -> Succession:
        disposals = [each for each, _ in made if each.type == "disposal"]
        return succession(disposals, [*map(self.row, own)], earlier, self.row, self._answers) if disposals else _ALONE

    def _with_timing_doubts(self, row: RecordRow) -> RecordRow:
        timing, doubts = row.timing, row.timing.doubts
        if timing.stated.described:
            if timing not in self._dated_doubts:
                self._dated_doubts[timing] = (*doubts, *open_title_doubts(timing))
            doubts = self._dated_doubts[timing]
        if self._item_doubts:
            cited = (ref for term in row.timing.terms for ref in term.claims[:1])
            doubts = (*doubts, *(doubt for ref in cited for doubt in self._item_doubts.get(ref, ())))
        return row.doubting(doubts, self._answers) if doubts else row

    def _with_decisions(self, series: Series, made: Sequence[tuple[Decision, str]], stated: list[StatedRow]) -> Series:
        now, decisions, changes = series.fingerprint, [], list(series.changes)
        for decision, then in made:
            before = [each for each in stated if each.ref[0] < decision.seq]
            went_under = decision.seq < series.destroyed_by and then == fingerprint(series.as_destroyed)
            if decision.type == "outcome":
                if then not in ("", series.review_fingerprint):
                    continue
            elif then not in ("", now) and not went_under and not _describes_as_before(series, now, then, before):
                if not (decision.type == "ruling" and decision.covers and follows_changes(series.rows[0].version)):
                    continue
                change = _edited(series, decision)
                if not stands(change, self._answers, decision.seq):
                    continue
                changes += [] if self._answers.to(change, decision.seq) else [Change(change, series.rows[0].ref)]
            decisions.append(decision)
        return series._replace(decisions=decisions, changes=changes)


def _with_disposal(
    series: Series, disposal: Disposal, stated: list[StatedRow], read: Callable[[StatedRow], RecordRow]
) -> Series:
    entry = disposal.certified
    latest = max((each.ref[0] for each in stated if each.ref[0] < entry), default=0)
    then = [each for each in stated if each.ref[0] == latest]
    edited = [each.claim.values for each in then] != [row.claim.values for row in series.own_rows]
    later = any(row.ref[0] > entry for row in series.own_rows)
    return series._replace(destroyed_by=entry, as_destroyed=[*map(read, then)] if edited and later else ())


def _without_events_before(entry: int, member: Member, claim: Callable[[ClaimRef], Claim]) -> Member:
    """An events table may go on listing what happened to an earlier box."""
    events = *member.events, *member.similar_events, *member.earlier_events
    old = {tuple(claim(ref).values) for ref in events if ref[0] <= entry}

    def own(refs: Sequence[ClaimRef]) -> list[ClaimRef]:
        return [ref for ref in refs if tuple(claim(ref).values) not in old]

    return member._replace(
        events=own(member.events), similar_events=own(member.similar_events), earlier_events=own(member.earlier_events)
    )


def _describes_as_before(series: Series, now: str, then: str, before: list[StatedRow]) -> bool:
    """A ruling of format 1 has no hash of the descriptions, so they are looked for in the rows that were ruled on."""
    if now.partition("/")[0] != then:
        return False
    latest = max((each.ref[0] for each in before), default=0)
    ruled = [each for each in before if each.ref[0] == latest and not follows_changes(each.version)]
    return series.descriptions <= {identity(value) for each in ruled for value in each.claim.values}


def _edited(series: Series, ruling: Decision) -> Doubt:
    why = f"{series.id} has been edited since {ruling.by} ruled that hold {ruling.subject.upper()} covers it."
    topic = f"edited records that hold {ruling.subject.upper()} was ruled to cover"
    return Doubt("change", "", why, topic, series.member.key)
