"""The last check of every record, and how much of it a new check can take over."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from holdgraph.domain.context import CheckContext
from holdgraph.domain.holds.changed_holds import ChangedHolds
from holdgraph.domain.holds.hold_set import Holds
from holdgraph.domain.snapshot import Snapshot
from holdgraph.ledger.blocks import BLOCK, VerdictBlock, pack_verdicts
from holdgraph.ledger.entries import Run
from holdgraph.ledger.store import Packed
from holdgraph.model.dates import AsOf
from holdgraph.model.software import software_versions
from holdgraph.model.verdicts import Verdict, tally


class Patched(NamedTuple):
    blocks: list[str]
    summary: Counter[str]


class LastCheck:
    def __init__(self, snapshot: Snapshot, run: Run) -> None:
        self.run, self._snapshot, self._ledger = run, snapshot, snapshot.state.ledger

    @staticmethod
    def under(snapshot: Snapshot, shapes: str) -> "LastCheck | None":
        """One by the same rules and software. An office's own shapes may read anything, so they rule it out."""
        state = snapshot.state
        run = state.last_whole_run()
        if not run or (run.shapes, run.software) != (shapes, software_versions()) or state.current("shapes"):
            return None
        if any(rule.family == "user" for rule in run.declared_rules):
            return None
        last = LastCheck(snapshot, run)
        return None if any(each.subject == "run" for each in last.other_verdicts) else last

    @cached_property
    def holds(self) -> Holds:
        return self._snapshot.stored.holds(self.run)

    def lists_holds_as(self, holds: Holds) -> bool:
        """Results name holds in register order."""
        return [at for at in self.holds if at in holds] == [at for at in holds if at in self.holds]

    def due_again(self, as_of: AsOf) -> set[str] | None:
        """The records that people have decided about since, and those that waited for a day that has now come.

        None if more has changed than that and the holds, so that every record must be read to tell.
        """
        then, touched = AsOf.parse(self.run.as_of), self._snapshot.stale.touched_apart_from_holds(self.run)
        if touched is None or as_of == then:
            return touched
        if as_of.day < then.day or as_of.elapsed < then.elapsed:
            return None
        waiting = (verdict for block in self._blocks() if 0 < block.waits_for <= as_of.day for verdict in block)
        return touched | {verdict.key for verdict in waiting if 0 < verdict.waits_for <= as_of.day}

    @property
    def has_present_holds(self) -> bool:
        return self._snapshot.stale.touched_since(self.run) is not None

    def holds_bind_as_in(self, context: CheckContext) -> bool:
        then = AsOf.parse(self.run.as_of)
        return self.has_present_holds and all(it.in_force(context.as_of) == it.in_force(then) for it in self.holds.all)

    def reached_by_changed_holds(self, context: CheckContext) -> set[str] | None:
        """None if that cannot be told from their names."""
        snapshot = self._snapshot
        changed, index = ChangedHolds(snapshot.context_of(self.run), context), snapshot.record_index
        if not (self.lists_holds_as(context.holds) and changed.reach_by_names()):
            return None
        return changed.reached(map(index.member, index), snapshot.contents)

    def met_by_all_but(self, keys: Set[str]) -> set[str]:
        """The clauses that the other records meet."""
        mixed = {position // BLOCK for _, position in self._snapshot.stored.places(self.run, keys)}
        met: set[str] = set()
        for number, block in enumerate(self._blocks()):
            met.update(*((it.meets for it in block if it.key not in keys) if number in mixed else block.clauses))
        return met

    def _blocks(self) -> Iterator[VerdictBlock]:
        return (VerdictBlock(self._ledger.get(name)) for name in self.run.verdict_blocks)

    @cached_property
    def other_verdicts(self) -> list[Verdict]:
        return self._snapshot.stored.other_verdicts(self.run)

    def blocks_of(self, keys: Iterable[str]) -> Sequence[Packed]:
        numbers = sorted({position // BLOCK for _, position in self._snapshot.stored.places(self.run, keys)})
        return [self._ledger.packed(self.run.verdict_blocks[number]) for number in numbers]

    def with_these(self, verdicts: Iterable[Verdict]) -> Patched:
        """Its blocks and summary, with these verdicts in the places of its own."""
        new = {each.key: each for each in verdicts}
        blocks, summary = [*self.run.verdict_blocks], Counter(self.run.summary)
        by_block = defaultdict(list)
        for key, position in self._snapshot.stored.places(self.run, new):
            by_block[position // BLOCK].append((position % BLOCK, new[key]))
        for number, placed in by_block.items():
            block = list(VerdictBlock(self._ledger.get(blocks[number])))
            summary.subtract(tally((block[line] for line, _ in placed), self.run.declared_rules))
            for line, verdict in placed:
                block[line] = verdict
            blocks[number] = self._ledger.put(pack_verdicts(block))
        summary.update(tally(new.values(), self.run.declared_rules))
        return Patched(blocks, summary)
