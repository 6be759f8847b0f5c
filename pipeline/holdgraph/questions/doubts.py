"""Gathers the doubts that a person can answer: all those of one kind and topic are one question."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

from holdgraph.domain.context import CheckContext
from holdgraph.domain.records.rows import RecordRow, region_of
from holdgraph.domain.records.series import Series
from holdgraph.domain.retention.schedule import Item
from holdgraph.ledger.decisions import DoubtAnswer
from holdgraph.model.claims import EXTRA, Doubt, identity
from holdgraph.model.digest import digest
from holdgraph.model.remedies import remedy_of
from holdgraph.model.retention import NOTE_TOPIC
from holdgraph.model.verdicts import ClaimRef, HoldId
from holdgraph.questions.equivalence import EquivalenceGroups
from holdgraph.questions.queue_types import Effect
from holdgraph.questions.simulator import Answer, Simulator, VerdictSummary
from holdgraph.reporting.questions import DOUBT_RULES, general_changes


@dataclass(eq=False, slots=True)
class Said:
    """One wording of a doubt, and the records that it bears on."""

    doubt: Doubt
    text: str  # as a person is shown it
    place: ClaimRef | None  # where it first stands; None for a setting
    labels: set[str] = field(default_factory=set)
    keys: dict[str, None] = field(default_factory=dict)


@dataclass(eq=False)
class Topic:
    """The visible wordings of one question."""

    first: Said
    header: str  # of the column that it is about, if any
    wordings: dict[tuple[str, str], Said] = field(default_factory=dict)
    holds: dict[HoldId, None] = field(default_factory=dict)  # those that have changed
    general: bool = False  # about a hold, an item or a setting, and not a record's own values
    idle: bool = False  # a change whose acceptance would lift nothing
    accepting: Effect | None = None  # where that has been counted already
    items: list[Item] = field(default_factory=list)  # those whose note it is about

    @property
    def doubt(self) -> Doubt:
        return self.first.doubt

    @property
    def keys(self) -> dict[str, None]:
        return {key: None for said in self.wordings.values() for key in said.keys}

    def answer(self, *, keeps: bool, about: Iterable[Said] | None = None) -> Answer:
        chosen, doubt = list(self.wordings.values() if about is None else about), self.doubt
        words = sorted({digest(said.doubt.words) for said in chosen})
        labels = [*{label for said in chosen for label in said.labels}]
        return Answer(
            DoubtAnswer(
                subject=doubt.subject, labels=labels, kind=doubt.kind, topic=doubt.topic, words=words, keeps=keeps
            )
        )


def doubts_of(series: Series) -> dict[Doubt, ClaimRef]:
    """Those that wait for an answer, each with the row that it concerns."""
    found = {doubt: row.ref for row in reversed(series.rows) for doubt in row.doubts if doubt.topic}
    return found | {each.doubt: each.earlier or series.rows[0].ref for each in series.changes}


class Doubts:
    def __init__(self, simulator: Simulator) -> None:
        self._simulator, self._clearance = simulator, simulator.clearance
        self._topics: dict[tuple[str, str], Topic] = {}  # by kind and topic, as a doubt's subject is

    @cached_property
    def topics(self) -> list[Topic]:
        for key in self._candidates():
            self._note_record(key)
        self._note_general_changes()
        self._note_items()
        topics = list(self._topics.values())
        self._weigh([topic for topic in topics if topic.doubt.kind == "change"])
        return topics

    def _candidates(self) -> Iterator[str]:
        simulator, record_index = self._simulator, self._simulator.snapshot.record_index
        asking = {number for number, rule in enumerate(simulator.rulebook.rules) if rule.id in DOUBT_RULES}
        for key in record_index:
            if (own := simulator.own.get(key)) is None:
                if record_index.member(key).subject == "stray" and simulator.shows(key):
                    yield key
            elif own.other_rules & asking or (
                own.status != "eligible" and simulator.context.reader.may_have_changes(record_index.member(key))
            ):
                yield key

    def _note_record(self, key: str) -> None:
        simulator, view = self._simulator, self._simulator.view
        series = simulator.series(key)
        doubts = doubts_of(series)
        if doubts and view.restricted:
            # A doubt may come of an event, an item, a ruling or an earlier row that the reader may not see.
            seen = view.series(series.member, view.context)
            doubts = {doubt: ref for doubt, ref in doubts.items() if seen and doubt in doubts_of(seen)}
        for doubt, ref in doubts.items():
            behind = [ref] if doubt in simulator.contents.claim(ref).doubts else [ref, *_cited(series.rows)]
            place = next((each for each in behind if doubt in simulator.contents.claim(each).doubts), ref)
            if notes := series.rows[0].notes_behind(doubt):
                place, behind = notes[0], [ref, *notes]
            said = self._said(doubt, place)
            said.keys[key] = None
            labels = {label for each in behind for label in self._clearance.labels_of(each)}
            if doubt.kind == "change":
                labels |= simulator.hold_labels(series.ruled.own)
            said.labels.update(each for each in labels if self._clearance.allows([each]))

    def _said(self, doubt: Doubt, place: ClaimRef | None) -> Said:
        text, header = doubt.why, ""
        if place:
            claim = self._simulator.contents.claim(place)
            headers = region_of(claim, self._simulator.state.versions[place[0]]).headers
            header = headers.get(doubt.field, doubt.field.removeprefix(EXTRA))
            if doubt.topic.startswith(NOTE_TOPIC):
                text = f"Item {doubt.words}"
            elif doubt.kind == "order":
                text = next((each for each in claim.values if identity(each) == doubt.words), doubt.words or text)
            elif doubt.kind == "column" and not doubt.words:
                text = claim.get(doubt.field) or text
        said, name = (
            Said(doubt, text if remedy_of(text) else " ".join(text.split()), place),
            (doubt.kind, identity(doubt.topic)),
        )
        if name not in self._topics:
            self._topics[name] = Topic(said, header if identity(header) in identity(doubt.topic) else "")
        return self._topics[name].wordings.setdefault((doubt.words, identity(text)), said)

    def _note_items(self) -> None:
        asked = {(name, said.place) for name, topic in self._topics.items() for said in topic.wordings.values()}
        for item in self._simulator.context.schedule.all():
            for name in dict.fromkeys((note.kind, identity(note.topic)) for note in item.notes):
                if (name, item.ref) in asked:
                    self._topics[name].items.append(item)

    def _note_general_changes(self) -> None:
        simulator = self._simulator
        for doubt, earlier in general_changes(simulator.context):
            holds = self._holds_asking.get(doubt, [])
            if (earlier and not self._clearance.claim(earlier)) or not all(map(simulator.shows_hold, holds)):
                continue
            said, topic = self._said(doubt, earlier), self._topics[doubt.kind, identity(doubt.topic)]
            topic.general = True
            topic.holds.update(dict.fromkeys(holds))
            said.labels |= simulator.hold_labels(holds) | (self._clearance.labels_of(earlier) if earlier else set())
            if holds:
                said.keys |= {key: None for hold_id in self._reached(holds) for key in self._under.get(hold_id, ())}
            elif earlier:
                said.keys |= self._citing.get(earlier, {})

    def _reached(self, hold_ids: Iterable[HoldId]) -> list[HoldId]:
        """These holds, and those that continue them."""
        holds, changed = self._simulator.holds, set(hold_ids)
        return [at for at in self._under if not changed.isdisjoint(holds.chain(at))]

    @cached_property
    def _holds_asking(self) -> dict[Doubt, list[HoldId]]:
        found: dict[Doubt, list[HoldId]] = {}
        for hold_id, hold in self._simulator.holds.items():
            for change in hold.changes:
                found.setdefault(change.doubt, []).append(hold_id)
        return found

    @cached_property
    def _under(self) -> dict[HoldId, list[str]]:
        found: dict[HoldId, list[str]] = {}
        for key, own in self._simulator.own.items():
            for hold_id in own.held_by | own.doubts:
                found.setdefault(hold_id, []).append(key)
        return found

    @cached_property
    def _citing(self) -> dict[ClaimRef, dict[str, None]]:
        found: dict[ClaimRef, dict[str, None]] = {}
        for key in self._blocked:
            for ref in _cited(self._simulator.series(key).rows):
                found.setdefault(ref, {})[key] = None
        return found

    @cached_property
    def _blocked(self) -> list[str]:
        return [key for key, own in self._simulator.own.items() if own.status != "eligible"]

    def _weigh(self, changes: list[Topic]) -> None:
        """Leaves each change only the records that it keeps.

        All are supposed accepted at once, since two changes that keep one record would each seem to keep nothing.
        """
        if not changes:
            return
        simulator, equivalence = self._simulator, EquivalenceGroups(self._simulator)
        settings = [topic for topic in changes if topic.first.place is None]
        after = simulator.supposing([topic.answer(keeps=False) for topic in changes])
        claimed = {key for topic in changes for key in topic.keys}
        decided = equivalence.decided(equivalence.equal_under(self._blocked if settings else claimed, after), after)
        blocking = frozenset(number for number, rule in enumerate(simulator.rulebook.rules) if rule.status)
        lifted = {
            key for key, then in decided.items() if key in simulator.own and _lifts(simulator.now[key], then, blocking)
        }
        unclaimed = [key for key in self._blocked if key not in claimed] if settings else []
        for topic in changes:
            ours = frozenset(self._reached(topic.holds) if topic.holds else ())
            for said in topic.wordings.values():
                keys = filter(lifted.__contains__, unclaimed if topic in settings else said.keys)
                said.keys = {
                    key: None for key in keys if not ours or _lifts_hold(simulator.now[key], decided[key], ours)
                }
            topic.idle = not topic.keys and not (topic in settings and simulator.rereads(topic.answer(keeps=False)))
        if not settings:
            self._count_those_apart(changes, decided, equivalence)

    def _count_those_apart(
        self, changes: list[Topic], decided: dict[str, VerdictSummary], equivalence: EquivalenceGroups
    ) -> None:
        """What shares no record with another change does alone what it did with them, and needs no deciding again."""
        families = {topic: equivalence.with_families(topic.keys) for topic in changes}
        owners = Counter(key for keys in families.values() for key in keys)
        for topic, keys in families.items():
            if all(owners[key] == 1 for key in keys):
                topic.accepting = Effect()
                for key in filter(self._simulator.counts, keys):
                    self._simulator.count_change(topic.accepting, self._simulator.now[key], decided[key])


def _cited(rows: Iterable[RecordRow]) -> Iterator[ClaimRef]:
    return (ref for row in rows for term in row.timing.terms for ref in term.claims)


def _lifts(now: VerdictSummary, then: VerdictSummary, blocking: frozenset[int]) -> bool:
    return bool(
        now.status != then.status
        or (now.other_rules - then.other_rules) & blocking
        or _lifts_hold(now, then, now.held_by | now.doubts)
    )


def _lifts_hold(now: VerdictSummary, then: VerdictSummary, holds: frozenset[HoldId]) -> bool:
    return bool(((now.held_by - then.held_by) | (now.doubts - then.doubts - then.held_by)) & holds)


def on_file(simulator: Simulator) -> dict[tuple[str, str], set[str]]:
    """Each visible doubt, answered or not, by its subject and the digest of its words, with its records."""
    view, now, record_index = simulator.view, simulator.context, simulator.snapshot.record_index
    others = [each for each in simulator.state.standing_decisions() if each.type != "answer"]
    context = whole = CheckContext(
        simulator.contents, now.settings, now.as_of, pooled=now.holds.pooled, decisions=others
    )
    if view.restricted:
        context = CheckContext(
            simulator.contents,
            now.settings,
            now.as_of,
            holds=whole.holds,
            decisions=filter(view.decisions.shows, others),
            visible=simulator.clearance.claim,
        )
    found: dict[tuple[str, str], set[str]] = {
        (doubt.subject, digest(doubt.words)): set()
        for doubt, earlier in general_changes(whole)
        if earlier is None or simulator.clearance.claim(earlier)
    }
    records: dict[tuple[str, str, str], tuple[Doubt, set[str]]] = {}
    for key in record_index:
        series = view.series(record_index.member(key), context)
        for doubt in doubts_of(series) if series else ():
            records.setdefault((doubt.kind, doubt.topic, doubt.words), (doubt, set()))[1].add(key)
    for doubt, keys in records.values():
        found.setdefault((doubt.subject, digest(doubt.words)), set()).update(keys)
    return found
