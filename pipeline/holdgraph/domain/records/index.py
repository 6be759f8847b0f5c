"""Which records there are, which rows state each, and which must be decided together."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from holdgraph.domain.decisions.changes import follows_changes
from holdgraph.domain.decisions.index import decided_records
from holdgraph.domain.records.container_names import listed_ids
from holdgraph.domain.records.families import Families
from holdgraph.domain.records.named_orders import NamedOrders
from holdgraph.domain.records.new_ids import new_ids
from holdgraph.domain.records.renumbered import renumbered
from holdgraph.domain.records.rows import RecordRow
from holdgraph.domain.rulings.selection import limits_dates
from holdgraph.language.ids import SimilarIds
from holdgraph.language.words import says_none
from holdgraph.ledger.contents import Contents, IndexRow
from holdgraph.ledger.entries import SourceVersion
from holdgraph.ledger.state import Source
from holdgraph.model.claims import Role, Stray, identity
from holdgraph.model.verdicts import ClaimRef, Subject

_POSITIONS = 1 << 32  # a million references fit in far less memory as integers than as pairs
_DEEPEST = 16  # containers that are looked at around one record
_Ended = list[tuple[SourceVersion, int, Source]]


class Member(NamedTuple):
    key: str
    subject: Subject
    rows: Sequence[ClaimRef]
    containers: Sequence[str] = ()
    events: Sequence[ClaimRef] = ()
    similar_events: Sequence[ClaimRef] = ()  # of an id that no record has, and that may be its own
    earlier_events: Sequence[ClaimRef] = ()  # in earlier versions and withdrawn sources, newest first
    earlier: Sequence[ClaimRef] = ()  # its rows in earlier versions, newest first
    former: Sequence[str] = ()  # ids that have gone, and that a spreadsheet may have changed into its own
    orders: Sequence[ClaimRef] = ()  # notes in any inventory that name it
    earlier_orders: Sequence[ClaimRef] = ()  # in earlier versions and withdrawn sources, newest first
    # Of a destroyed record: its containers that were destroyed too, and whose numbers may have passed on since.
    gone_containers: "Sequence[Member]" = ()
    # Those of `former` that were ruled to be covered and only read like it, each with that row.
    lookalikes: Sequence[tuple[str, ClaimRef]] = ()
    outer_rows: Sequence[ClaimRef] = ()  # of the containers around it, while a covering ruling could turn on them
    outer_read: Sequence[RecordRow] = ()  # the same, once its series has been read

    @property
    def changed_ids(self) -> Sequence[str]:
        """Those of `former` whose decisions follow it."""
        guessed = dict(self.lookalikes)
        return [name for name in self.former if name not in guessed]

    @property
    def claims(self) -> tuple[ClaimRef, ...]:
        """All that reading it needs."""
        events = *self.events, *self.similar_events, *self.earlier_events
        around = [ref for each in self.gone_containers for ref in (*each.rows, *each.earlier)]
        if self.outer_rows or self.lookalikes:
            around += (*self.outer_rows, *[ref for _, ref in self.lookalikes])
        return *self.rows, *events, *self.earlier, *self.orders, *self.earlier_orders, *around

    def placed_ids(self, contents: Contents) -> list[str]:
        """The records whose rows must go on naming their containers, for its `outer_rows` to be found again."""
        outer = [identity(contents.claim(ref).id) for ref in self.outer_rows]
        return [self.key, *outer] if outer else []

    def limited_to(self, visible: Callable[[ClaimRef], bool]) -> "Member":
        def shown(refs: Sequence[ClaimRef]) -> list[ClaimRef]:
            return list(filter(visible, refs))

        return self._replace(
            rows=shown(self.rows),
            events=shown(self.events),
            similar_events=shown(self.similar_events),
            earlier_events=shown(self.earlier_events),
            earlier=shown(self.earlier),
            orders=shown(self.orders),
            earlier_orders=shown(self.earlier_orders),
            gone_containers=[each.limited_to(visible) for each in self.gone_containers],
            outer_rows=shown(self.outer_rows),
            outer_read=(),
            lookalikes=[each for each in self.lookalikes if visible(each[1])],
            former=[*self.changed_ids, *(name for name, ref in self.lookalikes if visible(ref))],
        )


class RecordIndex:
    """Every current record, and those that have dropped out of a source, in the order of their rows."""

    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._first: dict[str, int] = {}
        self._further: dict[str, list[ClaimRef]] = defaultdict(list)
        self._named_containers: dict[str, list[str]] = defaultdict(list)
        self._events: dict[str, list[ClaimRef]] = defaultdict(list)
        self._similar_events: dict[str, list[ClaimRef]] = defaultdict(list)
        self._earlier_events: dict[str, list[ClaimRef]] = defaultdict(list)
        self._earlier: dict[str, list[int]] = defaultdict(list)
        self._former: dict[str, list[str]] = defaultdict(list)
        self._lookalikes: dict[str, dict[str, ClaimRef]] = defaultdict(dict)
        self._outer: dict[tuple[str, ...], list[ClaimRef]] = {}
        self.vanished: set[str] = set()
        self.unknown_containers: list[str] = []
        state = contents.state
        for version in state.current("records"):
            for position, key, container in contents.indexed_with_strays(version.seq):
                self._add(key, version.seq, position, container)
        self._follows = any(map(follows_changes, state.current("records")))
        ended = self._ended("records")
        self._add_vanished(ended)
        self._follow_changed_ids(ended)
        if self._earlier:
            self._follow_covered()
        self._containers = self._resolved_containers()
        self.family = Families(self._containers).of
        self._add_events()
        self._orders = NamedOrders(contents, state.current("records"))
        self._earlier_orders = NamedOrders(contents, (version for version, _, _ in ended))

    def _add_events(self) -> None:
        for version in self._contents.state.current("events"):
            for position, key, _ in self._contents.indexed(version.seq):
                self._events[key].append((version.seq, position))
        if not self._follows:
            return
        for version, _, source in self._ended("events"):
            if source.withdrawn or version.sha256 != source.latest.sha256:
                for position, key, _ in self._contents.indexed(version.seq):
                    self._earlier_events[key].append((version.seq, position))
        for key, names in self._meant_by(name for name in self._events if name not in self._first):
            self._similar_events[key] += [ref for name in names for ref in self._events[name]]

    def _meant_by(self, names: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
        """Each record that some of these names could mean, with those names."""
        similar = SimilarIds(names)
        for key in self._first if similar else ():
            if not Stray.filed_as(key) and (found := similar.meaning(key)):
                yield key, found

    def _follow_changed_ids(self, ended: _Ended) -> None:
        """What kept box 007 keeps the box 7, or Parks/007, that has taken its place."""
        gone = {key: rows for key, rows in self._earlier.items() if key not in self._first or key in self.vanished}
        for key, names in list(self._meant_by(gone)):
            versions = {row // _POSITIONS for row in self._earlier.get(key, ())}
            for name in names if key not in self.vanished else ():
                if versions.isdisjoint(row // _POSITIONS for row in gone[name]):
                    self._continue(key, name, gone[name])
        for version, _, source in ended if gone else ():
            own = {each.seq for each in source.versions}
            for key, name in () if source.withdrawn else new_ids(self._contents, version, source.latest, gone):
                if name not in self._former.get(key, ()):
                    self._continue(key, name, [row for row in gone[name] if row // _POSITIONS in own])

    def _follow_covered(self) -> None:
        def current(key: str) -> Sequence[ClaimRef]:
            return self._rows(key) if key in self._first and key not in self.vanished else ()

        for key, name, ref in renumbered(self._contents, current, self._earlier_rows, self._disposed):
            if name not in self._former[key]:
                self._former[key].append(name)
                self._lookalikes[key][name] = ref

    def _earlier_rows(self, key: str) -> list[ClaimRef]:
        return [divmod(each, _POSITIONS) for each in self._earlier.get(key, ())]

    @cached_property
    def _ruled_by_dates(self) -> bool:
        made = self._contents.state.standing_decisions()
        return any(each.type == "ruling" and each.covers and limits_dates(each) for each in made)

    def _outer_rows(self, containers: tuple[str, ...]) -> list[ClaimRef]:
        if containers not in self._outer:
            around = list(containers)
            for key in around:
                if len(around) < _DEEPEST:
                    around += [each for each in self.containers(key) if each not in around]
            self._outer[containers] = [ref for key in around if key in self._first for ref in self._rows(key)]
        return self._outer[containers]

    def _continue(self, key: str, former: str, rows: list[int]) -> None:
        self._former[key].append(former)
        self._earlier[key] = sorted([*self._earlier[key], *rows], key=lambda row: -(row // _POSITIONS))

    def _ended(self, role: Role) -> _Ended:
        """The versions that no longer count, newest first, each with the command that ended it."""
        ended = [
            (version, ended_by, source)
            for source in self._contents.state.sources(role)
            for version, ended_by in source.newest_first()
            if source.withdrawn or version.key != source.latest.key
        ]
        return sorted(ended, key=lambda each: -each[0].seq)

    def _add(self, key: str, version: int, position: int, container: str | None) -> None:
        if key in self._first:
            self._further[key].append((version, position))
        else:
            self._first[key] = version * _POSITIONS + position
        self._contain(key, container)

    def _contain(self, key: str, container: str | None) -> None:
        # A box's own row often repeats its number in the column that names a folder's box.
        if container and container != key:
            self._named_containers[key].append(container)

    def _add_vanished(self, ended: _Ended) -> None:
        """An omission clears nothing, whether of a row or of the cell or column that says what is inside what."""
        for version, ended_by, source in ended:
            rows: list[IndexRow] = []
            links: list[IndexRow] = []
            # The same bytes, read again, may give their rows other ids.
            read_again = self._follows and not source.withdrawn and version.sha256 == source.latest.sha256
            columnless = not source.withdrawn and not _names_containers(source.latest)
            forgetful = columnless or (self._follows and not read_again)
            for row in self._contents.indexed(version.seq):
                if self._follows:
                    self._earlier[row[1]].append(version.seq * _POSITIONS + row[0])
                if read_again and row[1] not in self._first:
                    continue
                if row[1] not in self._first:
                    rows.append(row)
                elif not self._restated(row[1], source, ended_by):
                    (links if source.withdrawn else rows).append(row)
                elif forgetful and row[2] and row[1] not in self._named_containers:
                    links.append(row)
            for _, key, container in links:
                self._contain(key, container)
            staying = self._inside_others(rows) | self._disposed if source.withdrawn else None
            if staying is not None and self._follows:
                staying |= self._around_others(rows)
            for position, key, container in rows:
                # A withdrawn source takes its records away, but not from in or around others, nor from late holds.
                if staying is None or key in staying:
                    if key not in self._first:
                        self.vanished.add(key)
                    self._add(key, version.seq, position, container)

    def _restated(self, key: str, source: Source, since: int) -> bool:
        """By a later version of its own source, or by another source loaded since it dropped out."""
        state = self._contents.state
        for seq, _ in self._rows(key):
            other = state.source_of[seq]
            if other is source or other.loaded_by(state.versions[seq]) >= since:
                return True
        return False

    @cached_property
    def _disposed(self) -> set[str]:
        state = self._contents.state
        disposals = (each for each in state.standing_decisions() if each.type == "disposal")
        return {key for disposal in disposals for key in decided_records(state, disposal)}

    def _inside_others(self, rows: list[IndexRow]) -> set[str]:
        contents: dict[str | None, list[str]] = defaultdict(list)
        for _, key, container in rows:
            contents[container].append(key)
        found = [key for container in contents if container in self._first for key in contents[container]]
        for key in found:
            found += contents.pop(key, [])
        return set(found)

    def _around_others(self, rows: list[IndexRow]) -> set[str]:
        """Those of these records that contain, at any depth, one that stays."""
        found: set[str] = set()
        names = {name for each in self._named_containers.values() for name in each} if rows else set()
        while similar := SimilarIds({part for name in names for part in self._listed(name)} - self._first.keys()):
            around = [row for row in rows if row[1] not in found and similar.meaning(row[1])]
            found.update(key for _, key, _ in around)
            names = {container for _, _, container in around if container}
        return found

    def _resolved_containers(self) -> dict[str, list[str]]:
        """A name that is no record's id stands for every record that it could mean: "Box 12", "012", "X; Y"."""
        named = dict.fromkeys(name for names in self._named_containers.values() for name in names)
        parts = {name: self._listed(name) for name in named if name not in self._first}
        alike: dict[str, list[str]] = defaultdict(list)
        for key, names in self._meant_by({part for each in parts.values() for part in each}):
            for name in names:
                alike[name].append(key)
        meant = {name: [key for part in each for key in alike[part]] for name, each in parts.items()}
        self.unknown_containers = [name for name, keys in meant.items() if not keys and not says_none(name)]
        return {
            key: sorted({each for name in names for each in meant.get(name, [name])} - {key})
            for key, names in self._named_containers.items()
        }

    def _listed(self, name: str) -> set[str]:
        return set(listed_ids(name, self._first, ranges=self._follows))

    def __contains__(self, key: str) -> bool:
        return key in self._first

    def __len__(self) -> int:
        return len(self._first)

    def __iter__(self) -> Iterator[str]:
        return iter(self._first)

    def containers(self, key: str) -> Sequence[str]:
        return self._containers.get(key, ())

    def _rows(self, key: str) -> tuple[ClaimRef, ...]:
        return divmod(self._first[key], _POSITIONS), *self._further.get(key, ())

    @cached_property
    def _with_more(self) -> Container[str]:
        """The records of which there is more to say than one row."""
        if self._orders or self._earlier_orders:
            return self._first
        events = self._events, self._similar_events, self._earlier_events
        return self.vanished.union(self._further, self._containers, self._earlier, self._former, *events)

    def member(self, key: str) -> Member:
        if key not in self._with_more and not Stray.filed_as(key):
            return Member(key, "record", (divmod(self._first[key], _POSITIONS),))
        member = self._member(key)
        if not member.containers or key not in self._disposed:
            return member
        outer = (self._member(each) for each in member.containers if each in self._disposed)
        return member._replace(gone_containers=[each for each in outer if each.earlier or each.rows[1:]])

    def _member(self, key: str) -> Member:
        subject: Subject = "stray" if Stray.filed_as(key) else "vanished" if key in self.vanished else "record"
        rows = self._rows(key)
        earlier, containers = self._earlier_rows(key), self._containers.get(key, ())
        former = self._former.get(key, ())
        return Member(
            key,
            subject,
            rows,
            containers,
            self._events.get(key, ()),
            self._similar_events.get(key, ()),
            self._earlier_events.get(key, ()),
            [ref for ref in earlier if ref not in rows] if earlier else (),
            former,
            self._orders.naming(key, *former) if self._orders and subject != "stray" else (),
            self._earlier_orders.naming(key, *former) if self._earlier_orders and subject != "stray" else (),
            (),
            list(self._lookalikes[key].items()) if key in self._lookalikes else (),
            self._outer_rows(tuple(containers)) if containers and self._ruled_by_dates else (),
        )

    def with_successors(self, keys: set[str]) -> set[str]:
        """These records, and those that have taken the place of one under a changed id."""
        return keys.union(key for key, former in self._former.items() if not keys.isdisjoint(former))

    def touched_by(self, versions: Iterable[SourceVersion]) -> set[str]:
        """The records that these versions or those before them state, or name as containers or in orders."""
        seqs = {each.seq for one in versions for each in self._contents.state.source_of[one.seq].versions}
        rows = (row for seq in seqs for row in self._contents.indexed_with_strays(seq))
        stated = {name for _, key, container in rows for name in (key, container) if name and name in self._first}
        orders = NamedOrders(self._contents, (self._contents.state.versions[seq] for seq in seqs))
        return stated.union(filter(orders.naming, self._first) if orders else ())

    def families(self, wanted: set[str] | None = None) -> Iterator[list[str]]:
        """Each outermost container with all that is in it; with `wanted`, only those that include such a record."""
        keys: Iterable[str] = self._first
        if wanted is not None:
            reached: set[str] = set()
            for key in wanted & self._first.keys():
                reached.update(() if key in reached else self.family(key))
            keys = filter(reached.__contains__, self._first)
        seen: set[str] = set()
        for key in keys:
            if key not in seen:
                family = self.family(key)
                if len(family) > 1:
                    seen.update(family)
                    family.sort(key=self._first.__getitem__)
                yield family


def _names_containers(version: SourceVersion) -> bool:
    """Runs of format 1 took a blank cell, or a review, at its word."""
    regions = version.extraction.described.regions
    return not regions or any("parent_id" in region.headers for region in regions)
