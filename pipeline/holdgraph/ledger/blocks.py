"""Claims and verdicts are stored in blocks of JSON lines: small on disk, and one can be read without the rest."""

from collections.abc import Iterator, Sequence
from typing import Any

from pydantic_core import from_json, to_json

from holdgraph.ledger.messages import restored, restored_doubt, stored, stored_doubt
from holdgraph.ledger.store import Packed, pack
from holdgraph.model.claims import Claim
from holdgraph.model.verdicts import Finding, HoldId, HoldOutcome, Verdict

# Part of the stored format: position n is line n % BLOCK of block n // BLOCK.
BLOCK = 250


def pack_claims(claims: Sequence[Claim]) -> Packed:
    """The first line lists each distinct run of field names, and a claim points to its own."""
    names: dict[tuple[str, ...], int] = {}
    lines = []
    for claim in claims:
        named = names.setdefault(tuple(claim.names), len(names))
        doubts = [*map(stored_doubt, claim.doubts)] if claim.doubts else ()
        lines.append(to_json((*claim[:5], named, *claim[6:8], doubts, *claim[9:])))
    return pack(b"\n".join([to_json(list(names)), *lines]))


class ClaimBlock:
    def __init__(self, content: bytes) -> None:
        names, *self._lines = content.split(b"\n")
        self._names = [tuple(run) for run in from_json(names)]

    def __len__(self) -> int:
        return len(self._lines)

    def __iter__(self) -> Iterator[Claim]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, line: int) -> Claim:
        parts = from_json(self._lines[line], cache_strings=False)
        parts[5] = self._names[parts[5]]
        if parts[7]:
            parts[7] = [tuple(span) for span in parts[7]]
        if parts[8]:
            parts[8] = [*map(restored_doubt, parts[8])]
        return Claim._make(parts)


def pack_verdicts(verdicts: Sequence[Verdict]) -> Packed:
    """The first line lists each distinct run of holds, outcomes and clauses, since many records have the same."""
    named: dict[tuple[HoldId, ...], int] = {}
    outcomes: dict[tuple[HoldOutcome, ...], int] = {}
    clauses: dict[tuple[str, ...], int] = {}
    lines = []
    for verdict in verdicts:
        findings = [
            (*f[:3], named.setdefault(tuple(f.holds), len(named)), *f[4:7], stored(f.detail), *f[8:])
            for f in verdict.findings
        ]
        reached = outcomes.setdefault(tuple(verdict.holds), len(outcomes))
        meets = clauses.setdefault(tuple(verdict.meets), len(clauses))
        lines.append(to_json((*verdict[:5], findings, verdict.counted_from, reached, *verdict[8:-1], meets)))
    soonest = min(filter(None, (verdict.waits_for for verdict in verdicts)), default=0)
    reaches = [[(*one[:4], stored(one.why)) for one in each] for each in outcomes]
    shared = {"holds": list(named), "outcomes": reaches, "clauses": list(clauses), "waits_for": soonest}
    return pack(b"\n".join([to_json(shared), *lines]))


class VerdictBlock:
    def __init__(self, content: bytes) -> None:
        self._lines = content.splitlines()
        self.by_position = not content.startswith(b"{")  # format 1, whose findings give positions in the run's holds
        shared = {} if self.by_position else from_json(self._lines.pop(0))
        self._named = [tuple(each) for each in shared.get("holds", ())]
        self._outcomes = [tuple(_outcome(one) for one in each) for each in shared.get("outcomes", ())]
        self.clauses = [tuple(each) for each in shared.get("clauses", ())]
        self.waits_for: int = shared.get("waits_for", 0)

    def __iter__(self) -> Iterator[Verdict]:
        return map(self.__getitem__, range(len(self._lines)))

    def __getitem__(self, line: int) -> Verdict:
        parts = from_json(self._lines[line], cache_strings=False)
        parts[3] = _refs(parts[3])
        if parts[5]:
            parts[5] = [*map(self._finding, parts[5])]
        if parts[6]:
            parts[6] = _refs(parts[6])
        if not self.by_position:
            parts[7], parts[-1] = self._outcomes[parts[7]], self.clauses[parts[-1]]
        return Verdict(*parts)

    def _finding(self, parts: list[Any]) -> Finding:
        if parts[1]:
            parts[1] = tuple(parts[1])
        if not self.by_position:
            parts[3] = self._named[parts[3]]
        if parts[5]:
            parts[5] = _refs(parts[5])
        if parts[7]:
            parts[7] = restored(parts[7])
        return Finding(*parts)


def _outcome(parts: list[Any]) -> HoldOutcome:
    parts[4:] = map(restored, parts[4:])
    return HoldOutcome(*parts)


def _refs(pairs: list[list[int]]) -> list[tuple[int, int]]:
    return [*map(tuple, pairs)]  # type: ignore[list-item]  # each has two numbers
