"""Reads back what runs stored: their holds and their verdicts."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, cast

from holdgraph.domain.holds.hold_set import Holds
from holdgraph.ledger.blocks import BLOCK, VerdictBlock
from holdgraph.ledger.contents import Contents
from holdgraph.ledger.entries import Run
from holdgraph.model.dates import AsOf
from holdgraph.model.verdicts import Finding, Verdict, hold_outcomes


class StoredRuns:
    def __init__(self, contents: Contents) -> None:
        self._state, self._ledger = contents.state, contents.ledger
        self._holds: dict[tuple[str, bool], Holds] = {}
        self._block = lru_cache(64)(lambda name: VerdictBlock(self._ledger.get(name)))

    def holds(self, run: Run) -> Holds:
        name = run.holds, run.pool_holds
        if name not in self._holds:
            self._holds[name] = Holds.unpacked(self._ledger.get(run.holds), pooled=run.pool_holds)
        return self._holds[name]

    def verdicts(self, run: Run, blocks: slice | None = None) -> Iterator[Verdict]:
        for name in run.verdict_blocks[blocks or slice(None)]:
            yield from self._read(run, VerdictBlock(self._ledger.get(name)))

    def other_verdicts(self, run: Run) -> list[Verdict]:
        """Those on holds, and on the run itself."""
        return list(self._read(run, VerdictBlock(self._ledger.get(run.other_verdicts))))

    def places(self, run: Run, keys: Iterable[str]) -> Iterator[tuple[str, int]]:
        """The position of each of these records among the run's verdicts."""
        query = "SELECT key, position FROM verdict_index WHERE run = ? AND key IN (SELECT value FROM json_each(?))"
        return iter(self._ledger.db.execute(query, (run.placed_as or run.number, json.dumps(list(keys)))).fetchall())

    def history(self, key: str) -> Iterator[tuple[Run, Verdict]]:
        """Each verdict on one record, newest first."""
        query = "SELECT run, position FROM verdict_index WHERE key = ? AND run <= ?"
        places = self._ledger.db.execute(query, (key, len(self._state.runs))).fetchall()
        shared = [(other, position) for number, position in places for other in self._state.placed_as.get(number, ())]
        for number, position in sorted(places + shared, reverse=True):
            run = self._state.runs[number - 1]
            block = self._block(run.verdict_blocks[position // BLOCK])
            verdict = block[position % BLOCK]
            yield run, self._with_hold_ids(run, verdict) if block.by_position else verdict

    def _read(self, run: Run, block: VerdictBlock) -> Iterator[Verdict]:
        return (self._with_hold_ids(run, each) for each in block) if block.by_position else iter(block)

    def _with_hold_ids(self, run: Run, verdict: Verdict) -> Verdict:
        """Format 1 gave positions in the run's holds, and beside a doubt about clauses those that were settled."""
        holds, as_of = self.holds(run), AsOf.parse(run.as_of)

        def named(finding: Finding) -> Sequence[str]:
            ids = tuple(holds.all[position].stable_id for position in cast(Any, finding.holds))
            return holds.in_doubt(finding.clauses, ids, as_of) if finding.clauses else ids

        findings = [each._replace(holds=named(each)) for each in verdict.findings]
        key = holds.all[int(verdict.key)].stable_id if verdict.subject == "hold" else verdict.key
        return verdict._replace(key=key, findings=findings, holds=hold_outcomes(findings, run.declared_rules, {}))
