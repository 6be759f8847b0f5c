"""Sums up a record's results and rulings as one outcome for each hold."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from holdgraph.check.cover import Cover
from holdgraph.check.terms import node
from holdgraph.domain.context import CheckContext
from holdgraph.domain.records.series import Series
from holdgraph.domain.rulings.ruled import UNRULED, Ruled
from holdgraph.model.verdicts import Finding, HoldId, HoldOutcome, Rule, hold_outcomes
from holdgraph.runtime.caches import BoundedCache


class HoldOutcomes:
    def __init__(self, context: CheckContext, rules: Sequence[Rule]) -> None:
        self._holds, self._as_of, self._rules = context.holds, context.as_of, rules
        self._known: BoundedCache[object, tuple[HoldOutcome, ...]] = BoundedCache()
        self._met: BoundedCache[object, tuple[str, ...]] = BoundedCache()
        ended = ((at, hold) for at, hold in self._holds.items() if not hold.in_force(self._as_of))
        self._released = {at: hold.released_by for at, hold in ended if hold.released_by}
        self._releases_of: dict[str, list[int]] = defaultdict(list)
        for at, seq in self._released.items():
            for name, _ in self._holds.clauses(at):
                self._releases_of[node("clause", name)].append(seq)

    def of(self, series: Series, findings: list[Finding], covers: Sequence[Cover]) -> tuple[HoldOutcome, ...]:
        """Records that meet the same holds share one list of outcomes, however many holds that is."""
        ruled = series.ruled
        if ruled is UNRULED and not findings:
            return ()
        covers = covers if ruled.own or ruled.rest else ()
        of_holds = [(each.rule, each.holds, *each.decisions, not each.inner) for each in findings if each.holds]
        name = ruled.name, *[cover.node for cover in covers], *of_holds
        if name not in self._known:
            self._known[name] = hold_outcomes(findings, self._rules, self._cleared(ruled, covers))
        if not ruled.near:
            return self._known[name]
        return tuple(
            each._replace(ruling=near.ruling, why=near.why)
            if each.reach == "may cover" and (near := ruled.near.get(each.hold))
            else each
            for each in self._known[name]
        )

    def clauses_met(self, covers: Sequence[Cover], clause_names: Mapping[str, str]) -> tuple[str, ...]:
        name = tuple([cover.node for cover in covers])
        if name not in self._met:
            names = {clause_names[clause] for cover in covers for clause in cover.grades}
            binding = (
                it for it in names if any(self._holds[at].in_force(self._as_of) for at in self._holds.behind[it])
            )
            self._met[name] = tuple(sorted(binding))
        return self._met[name]

    def releases(self, series: Series, covers: Sequence[Cover]) -> Iterator[int]:
        """The decisions that ended a hold whose scope, or a ruling on which, would reach the record."""
        if not self._released:
            return
        for clause, grade in (each for cover in covers for each in cover.grades.items()):
            if grade != "excepted":
                yield from self._releases_of.get(clause, ())
        yield from (self._released[hold] for hold in series.ruled.own if hold in self._released)

    def _cleared(self, ruled: Ruled, covers: Iterable[Cover]) -> dict[HoldId, int]:
        """Those that it was ruled clear of by name; then those that could have reached it but for another ruling."""
        named = {hold: ruling.seq for hold, ruling in ruled.own.items() if not ruling.covers}
        clearing = {hold: ruling.seq for hold, ruling in ruled.rest.items()} | named
        possible = {clause for cover in covers for clause, grade in cover.grades.items() if grade == "possible"}
        for link, seq in clearing.items():
            if any(node("clause", name) in possible for name, _ in self._holds.clauses(link)):
                for hold in self._holds.line(link):
                    if link in self._holds.chain(hold) and self._holds[hold].in_force(self._as_of):
                        named.setdefault(hold, clearing.get(hold, seq))
        return named
