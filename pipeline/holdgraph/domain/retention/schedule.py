"""The items of every loaded schedule, by code."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from holdgraph.domain.decisions.changes import Change, follows_changes
from holdgraph.domain.decisions.index import DecisionIndex
from holdgraph.domain.last_stated import Stated, in_file_order, stated_by_id
from holdgraph.domain.retention.item_history import item_change, item_history
from holdgraph.domain.retention.item_names import own_numbers, published_names, spelt_out, sub_item_of
from holdgraph.language.retention import RecordDates, item_expiry, item_values
from holdgraph.language.retention.media import by_medium
from holdgraph.language.retention.sub_items import sub_items
from holdgraph.language.words import says_none
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.decisions import DoubtAnswer, ItemReading
from holdgraph.model.claims import EXTRA, Claim, Doubt, identity, likeness
from holdgraph.model.dates import PartialDate
from holdgraph.model.digest import digest
from holdgraph.model.retention import NOTE_TOPIC
from holdgraph.model.verdicts import ClaimRef

# Closed on the first and the last day of a year, a record shows a cutoff at its longest and its shortest.
_TRIAL_DAYS = PartialDate(2001, 1, 1), PartialDate(2001, 12, 31)


class Item(NamedTuple):
    code: str
    ref: ClaimRef
    values: Mapping[str, str]  # a person's reading, once there is one
    wording: str  # a hash, which that reading binds to
    superseded_by: str
    vanished: bool
    settled_by: int = 0  # a person's reading, or their answer that its note changes nothing
    read_as: str = ""  # a person's instruction, if one stands in for the schedule's
    fault: str = ""  # a column that may lengthen it and is not understood
    doubts: Sequence[Doubt] = ()  # those that a person can answer; each record that cites it has them
    notes: Sequence[Doubt] = ()  # about words on it or beside it that are neither read nor known to be harmless
    unanswered: Sequence[Doubt] = ()  # those of its notes that are still a question

    @property
    def part(self) -> str:
        """The label of the sub-item that was cited, if only one was."""
        return self.values.get("sub_item", "")


def item_wording(claim: Claim) -> str:
    """Everything in the row that bears on how long a record is kept."""
    bearing = zip(claim.names, claim.values, strict=True)
    faulty = any(not doubt.topic for doubt in claim.doubts)
    aside = "title" if claim.get("code") else ""  # without a code, only its title tells it from another
    return digest(sorted((n, identity(v)) for n, v in bearing if v and n != aside and (faulty or n[0] != EXTRA)))


class Schedule:
    def __init__(self, contents: Contents, decisions: DecisionIndex, visible: Callable[[ClaimRef], bool]) -> None:
        self._by_code: dict[str, list[Item]] = defaultdict(list)
        self._by_number: dict[str, list[Item]] = defaultdict(list)
        self._alike: dict[str, list[Item]] = defaultdict(list)
        self._by_name: dict[str, list[Item]] = defaultdict(list)
        self._by_own_number: dict[str, list[Item]] = defaultdict(list)
        self._by_likeness: dict[str, list[Item]] = defaultdict(list)
        self._sub_items: dict[tuple[str, str], list[Item]] = defaultdict(list)
        self._under: dict[str, list[Item]] = defaultdict(list)  # sub-items that have rows of their own
        self._changes: list[Change] = []
        follows = any(map(follows_changes, contents.state.versions.values()))
        gone: list[tuple[Stated, Doubt]] = []
        for source in contents.state.sources("schedule"):
            ids = stated_by_id(contents, source, "item") if follows or not source.withdrawn else ()
            histories = list(map(item_history, ids))
            for row in sorted((row for each in histories for row in each.last), key=in_file_order):
                if row.dropped_by and follows:
                    gone.append((row, item_change(row, None, withdrawn=source.withdrawn)))
                elif visible(row.ref):
                    self._add(_item(row, decisions), row.claim)
            for (new, *_), earlier in histories:
                now = None if new.dropped_by or not visible(new.ref) else new
                gone += [(row, item_change(row, now, withdrawn=source.withdrawn)) for row in earlier]
        for row, change in gone:
            answer, item = decisions.answers.to(change, row.ref[0]), _item(row, decisions)
            if visible(row.ref) and (not answer or answer.keeps) and not self._has_as_long(item):
                self._add(item, row.claim)
                self._changes += [] if answer else [Change(change, row.ref)]

    def _add(self, item: Item, claim: Claim) -> None:
        self._by_code[identity(item.code)].append(item)
        self._by_number[_unpadded(item.code)].append(item)
        for form in {item.code, _as_a_number(item.code)}:
            self._alike[likeness(form)].append(item)
        self._by_likeness[spelt_out(item.code) or likeness(item.code)].append(item)
        for name in dict.fromkeys(map(identity, published_names(claim))):
            self._by_name[name].append(item)
            self._by_likeness[likeness(name)].append(item)
        for number in own_numbers(claim):
            self._by_own_number[identity(number)].append(item)
        if own := sub_item_of(item.code):
            self._sub_items[own].append(item)
            self._under[own[0]] += [item] if item.code.endswith(")") else []
        # The published labels still find the item once a person has read it as a whole.
        worded = (claim.get("instruction") or claim.get("period"), item.values.get("instruction", ""))
        for label in {label for words in worded for label in sub_items(words)}:
            self._sub_items[identity(item.code), label].append(item._replace(values={**item.values, "sub_item": label}))

    def _has_as_long(self, gone: Item) -> bool:
        """Whether an item on file keeps the same code's records at least as long, so that there is nothing to ask."""
        return any(_outlasts(item, gone) for item in self._by_code.get(identity(gone.code), ()) if not item.vanished)

    @property
    def loaded(self) -> bool:
        return bool(self._by_code)

    def all(self) -> list[Item]:
        return [item for items in self._by_code.values() for item in items]

    def changes(self) -> list[Change]:
        """The items that have gone or changed their subject, and still count."""
        return self._changes

    def items(self, code: str) -> list[Item]:
        """Every item with this code, or failing that with the code as a spreadsheet left it, or with this name."""
        key, sub_item = identity(code), sub_item_of(code)
        numbered = self._by_own_number.get(key, [])
        return (
            [*(self._by_code.get(key) or self._by_number.get(_unpadded(code), [])), *self._under.get(key, ())]
            or (self._sub_items.get(sub_item) if sub_item else None)
            or self._by_name.get(key)
            or (self._by_likeness.get(spelt_out(code)) if spelt_out(code) else None)
            or (numbered if len({identity(item.code) for item in numbered}) == 1 else [])
        )

    def near(self, code: str) -> list[Item]:
        """The items that an unlisted code could mean: punctuated otherwise, one of several, or followed by a title."""
        parts = [code, *re.split(r"[;,/&|]| and ", code), *code.split()[:1]] if self._alike else []
        return list({item.ref: item for part in parts for item in self._alike.get(likeness(part), ())}.values())


def _unpadded(code: str) -> str:
    return identity(code.replace("_", " ")).lstrip("0")


def _as_a_number(code: str) -> str:
    """A spreadsheet takes item 1.10 for 1.1."""
    return code.rstrip("0") if re.fullmatch(r"\d+\.\d+", code) else code


def _outlasts(item: Item, other: Item) -> bool:
    if {(d.subject, d.words) for d in other.doubts} - {(d.subject, d.words) for d in item.doubts}:
        return False
    if item.wording == other.wording:
        return True
    if any(sub_items(words) or by_medium(words) for each in (item, other) for words in each.values.values()):
        return False  # the longest of its parts says nothing of the others
    for day in _TRIAL_DAYS:
        new, old = (item_expiry(each.values, RecordDates(closed=day)) for each in (item, other))
        longer = new.kind == old.kind == "dated" and new.through >= old.through and not other.fault
        longer = longer and (new.action == "review" or old.action != "review")
        if not (longer or new.kind == "permanent"):
            return False
    return True


def _item(row: Stated, decisions: DecisionIndex) -> Item:
    claim, wording, regions = row.claim, item_wording(row.claim), row.version.extraction.described.regions
    values = item_values(claim, regions[claim.region].headers if regions else {})
    successor = "" if says_none(named := values.get("superseded_by", "")) else named
    item = Item(claim.id, row.ref, values, wording, successor, bool(row.dropped_by))
    if reading := decisions.latest(ItemReading, wording):
        values = {"code": claim.id, "instruction": reading.instruction}
        item = item._replace(values=values, settled_by=reading.seq, read_as=reading.instruction)
    if not claim.doubts:
        return item
    notes = tuple(doubt for doubt in claim.doubts if doubt.topic.startswith(NOTE_TOPIC))
    fault = "" if reading else next((doubt.why for doubt in claim.doubts if not doubt.topic), "")
    doubts = tuple(each for each in claim.doubts if each.topic and each not in notes)
    item = item._replace(fault=fault, doubts=doubts, notes=notes)
    for note in notes:
        item = _with_note(item, note, reading, decisions.answers.to(note))
    return item


def noted_words(note: Doubt) -> str:
    """The words themselves, in quotation marks, without the item's code and rule."""
    return '"' + note.words.partition('): "')[2]


def _with_note(item: Item, note: Doubt, reading: ItemReading | None, answer: DoubtAnswer | None) -> Item:
    """A reading takes the place of the comments, to which it binds, and of any other words that its writer saw."""
    is_replaced = reading and (note.field == "comments" or digest(note.words) in reading.note.split())
    if is_replaced and not (answer and answer.keeps):
        return item
    if note.kind == "invalid":
        return item._replace(fault=item.fault or f"it says {noted_words(note)}, which is not understood")
    is_settled = answer and not answer.keeps and not reading
    return item._replace(
        doubts=(*item.doubts, note),
        unanswered=item.unanswered if answer else (*item.unanswered, note),
        settled_by=answer.seq if answer and is_settled else item.settled_by,
    )
