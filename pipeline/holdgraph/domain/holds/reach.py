"""Hashes the holds that could reach a row. It decides nothing: it may take in more than the shapes do, never less."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from holdgraph.domain.context import CheckContext
from holdgraph.domain.holds.keys import ELSEWHERE, KeyAnswers, clause_terms, key_name
from holdgraph.domain.retention.timing import Dates
from holdgraph.model.dates import EARLIEST, LATEST
from holdgraph.model.digest import digest
from holdgraph.model.scope import Clause
from holdgraph.model.verdicts import HoldId
from holdgraph.runtime.caches import BoundedCache


class _Filed(NamedTuple):
    """One clause under one of its keys."""

    first_day: int
    last_day: int
    exception_keys: Sequence[str]
    certainly: int  # its hash, with the holds behind it, for a row that certainly answers to the key
    possibly: int


class MetClauses:
    """The clauses that a row's names meet. Their hashes add up, so those of any span cost two look-ups."""

    def __init__(self, clauses: list[tuple[int, int, int]]) -> None:
        by_first, by_last = sorted(clauses), sorted(clauses, key=lambda each: each[1:])
        self._firsts, self._lasts = [each[0] for each in by_first], [each[1] for each in by_last]
        self._begun, self._ended = ([0, *accumulate(each[2] for each in order)] for order in (by_first, by_last))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MetClauses) and vars(self) == vars(other)

    def during(self, dates: Dates) -> int:
        # A record with no opened date is warned of the spans that ended before it closed.
        first = EARLIEST if dates.closed_only else min(dates.earliest, dates.latest, dates.known_from)
        last = max(dates.earliest, dates.latest, dates.known_to)
        return self._begun[bisect_right(self._firsts, last)] - self._ended[bisect_left(self._lasts, first)]


class HoldReach:
    def __init__(self, context: CheckContext) -> None:
        self._context, self._holds = context, context.holds
        # An office's shape may fault any hold for anything, and so block each record that has the hold's keys.
        self._whole = bool(context.user_shapes)
        self._hashes: dict[HoldId, str] = {}
        self._by_key: dict[str, dict[str, list[_Filed]]] = {}
        self._met_by: BoundedCache[object, MetClauses] = BoundedCache()
        self._broken: dict[str, str] = {}

    def hold(self, stable_id: HoldId) -> str:
        """Its words and state, with those of the holds that it continues and the ids of those that follow it."""
        if stable_id not in self._hashes:
            links = sorted(self._holds.chain(stable_id))
            self._hashes[stable_id] = digest(stable_id, list(map(self._link, links)), self._successors(stable_id))
        return self._hashes[stable_id]

    def _link(self, stable_id: HoldId) -> object:
        hold = self._holds[stable_id]
        stated = {(it.wording, it.linked, it.vanished, bool(it.reading.unread or it.fault)) for it in hold.statements}
        clauses = {name for name, _ in self._holds.own_clauses(stable_id)}
        substance = (
            stable_id,
            hold.id,
            sorted(stated),
            sorted(clauses),
            sorted(hold.release_days),
            sorted(hold.continues),
        )
        return substance, hold.in_force(self._context.as_of), hold.released_by, hold.statements if self._whole else ()

    def _successors(self, stable_id: HoldId) -> list[tuple[HoldId, str, list[HoldId]]]:
        links, found = [stable_id], []
        for link in links:
            hold = self._holds[link]
            for name in hold.superseded_by:
                heirs = sorted(self._holds.named(hold.registry, name))
                found.append((link, name, heirs))
                links += [each for each in heirs if each not in links]
        return sorted(found)

    def _counts(self, stable_id: HoldId) -> bool:
        """A released hold counts if it names a successor, which may be missing, or a person released it."""
        hold = self._holds[stable_id]
        return self._whole or bool(hold.superseded_by or hold.released_by) or hold.in_force(self._context.as_of)

    def broken_chains(self, registry: str) -> str:
        """A hold that continues a missing one, or goes round in a circle, could reach any record of its registry."""
        if registry not in self._broken:
            holds = (each for each in self._holds.by_reach.get(registry, ()) if self._holds[each].continues)
            broken = (each for each in holds if self._counts(each) and any(map(self._breaks, self._holds.chain(each))))
            self._broken[registry] = "".join(sorted(map(self.hold, broken)))
        return self._broken[registry]

    def _breaks(self, link: HoldId) -> bool:
        hold = self._holds[link]
        continued = (self._holds.named(hold.registry, name) for name in hold.continues)
        return any(not found or any(link in self._holds.chain(each) for each in found) for found in continued)

    def met(self, answers: tuple[tuple[str, KeyAnswers], ...]) -> MetClauses:
        """`answers` has the keys that a row answers to in each registry."""
        found = self._met_by.get(answers)
        if found is None:
            clauses = [clause for registry, keys in answers for clause in self._met(self._filed(registry), keys)]
            found = self._met_by[answers] = MetClauses(clauses)
        return found

    def _met(self, by_key: dict[str, list[_Filed]], keys: KeyAnswers) -> Iterator[tuple[int, int, int]]:
        answered = [set(each) for each in keys]
        for key in keys.certainly + keys.possibly:
            for first, last, exception_keys, certainly, possibly in by_key.get(key, ()):
                number = certainly if key in answered[0] else possibly
                if excepted := [(how, it) for it in exception_keys for how in range(3) if it in answered[how]]:
                    number = int(digest(number, excepted), 16)
                yield first, last, number

    def _filed(self, registry: str) -> dict[str, list[_Filed]]:
        if registry not in self._by_key:
            by_key = self._by_key[registry] = defaultdict(list)
            for name, clause in self._clauses(registry).items():
                if behind := sorted(map(self.hold, filter(self._counts, self._holds.behind[name]))):
                    first, last = (EARLIEST, LATEST) if self._whole else sorted((clause.first_day, clause.last_day))
                    excepted = sorted(key for out in clause.exceptions for key in _keys(out, registry))
                    for key in _keys(clause, registry):
                        both = digest(name, key, behind)
                        by_key[key].append(_Filed(first, last, excepted, int(both, 16), int(both[::-1], 16)))
        return self._by_key[registry]

    def _clauses(self, registry: str) -> dict[str, Clause]:
        if registry == ELSEWHERE:
            return {name: clause for name, (clause, _) in self._context.cross_review_clauses.items()}
        return dict(each for hold in self._holds.by_reach[registry] for each in self._holds.own_clauses(hold))


def _keys(clause: Clause, registry: str) -> list[str]:
    return [key_name(registry, terms) for terms in clause_terms(clause)]
