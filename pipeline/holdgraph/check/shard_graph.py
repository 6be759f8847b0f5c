"""One shard as RDF: lean for our shapes, and fully described for any shape that reads more."""

from collections.abc import Iterable, Iterator, Set
from functools import cached_property

from holdgraph.check import terms as t
from holdgraph.check.cover import Cover
from holdgraph.check.descriptions import (
    describe_claim,
    describe_clauses,
    describe_hold,
    describe_series,
    describe_terms,
    describe_version,
)
from holdgraph.check.facts import WRITTEN, Facts
from holdgraph.check.findings import longest_first
from holdgraph.check.shards import Shard, ShardClaims
from holdgraph.domain.context import CheckContext
from holdgraph.domain.holds.keys import clause_terms, key_name
from holdgraph.domain.records.families import depths
from holdgraph.domain.records.series import Series
from holdgraph.model.reachable import reachable
from holdgraph.shacl.engine import Validator

_FEW_LEVELS = 8


class ShardGraph:
    def __init__(
        self,
        context: CheckContext,
        shard: Shard,
        cover: Validator | None,
        records: Iterable[Series],
        met_by_others: Iterable[str] = (),
    ) -> None:
        """`met_by_others` are the clauses that records which are left out of the graph are known to meet."""
        self._context, self._shard, self._claims = context, shard, ShardClaims(shard)
        self.facts = Facts(context, shard.versions)
        for stable_id in (*shard.holds, *shard.cross_review_clauses):
            self.facts.add_hold(stable_id, self._claims)
        self.series = {self.facts.add_series(series, context.as_of): series for series in records}
        self._covers = self.facts.add_covers(cover) if cover else {}
        met = ((t.HG.possibleClause, t.node("clause", name)) for name in sorted(met_by_others))
        self._lean = self.facts.take() + t.triples(t.node("cover", "others"), *met) + self._deep_inside()

    def _deep_inside(self) -> str:
        """Spares the shapes the climb from each record of a deep family, which costs the square of its depth."""
        nested = {it.member.key: it.member.containers for it in self.series.values() if it.member.containers}
        if len({outer for each in nested.values() for outer in each} & nested.keys()) < _FEW_LEVELS:
            return ""
        deep = (key for key, depth in depths(nested).items() if depth > _FEW_LEVELS)
        return "".join(f"{t.subject_node(key)} {t.HG.deepInside} {t.TRUE} .\n" for key in deep)

    def covers_of(self, series: Series) -> list[Cover]:
        return [it for row in series.rows if (it := self._covers.get(t.claim_node(row.version, row.ref[1])))]

    def ntriples(self, predicates: Set[str] | None) -> str:
        """Enough for shapes that read these predicates; `None` is any."""
        return self._lean if predicates is not None and predicates <= WRITTEN else self._described

    @cached_property
    def _described(self) -> str:
        return self._lean + "".join(dict.fromkeys(self._descriptions()))

    def _descriptions(self) -> Iterator[str]:
        shard, holds = self._shard, self._context.holds
        refs = [statement.claim for at in self.facts.holds.values() for statement in holds[at].statements]
        refs += [row.ref for series in self.series.values() for row in series.rows]
        for ref in refs:
            version, claim = shard.versions[ref[0]], self._claims[ref]
            labels = {version.access, claim.access} - {""}
            yield describe_claim(version, ref[1], claim, shard.quotes.get(ref), labels)
        yield from (describe_version(shard.versions[version]) for version in dict.fromkeys(ref[0] for ref in refs))
        for stable_id in self.facts.holds.values():
            yield describe_hold(self.facts, stable_id, shard.versions, self._claims.__getitem__)
            yield from describe_clauses(holds, stable_id)
        for name, series in self.series.items():
            through = longest_first(series)[0].timing.through
            yield describe_series(series) + t.triples(name, (t.HG.retainThrough, t.day(through) if through else None))
            yield from (lines for row in series.rows for _, lines in describe_terms(self.facts, row, shard.versions))

    def resting_on(self, node: str, *, everything: bool) -> list[str]:
        """The series that a node is about, or that a hold could cover; with `everything`, all if none is."""
        hold = self.facts.holds.get(node)
        if hold is not None and not everything:
            holds = self._context.holds
            reach = holds.reach(holds[hold])
            keys = {key_name(reach, terms) for _, clause in holds.clauses(hold) for terms in clause_terms(clause)}
            return list(dict.fromkeys(name for key in sorted(keys) for name in self._users.get(key, ())))
        return list(self._users.get(node, ())) or (list(self.series) if everything else [])

    def leading_to(self, node: str) -> list[str]:
        """The series from whose facts a node or a value is reached, such as a column or a title."""

        def owners(name: str) -> list[str]:
            return [name] if name in self.series else self.resting_on(name, everything=False)

        def subjects(name: str) -> list[str]:
            return [] if owners(name) or name in self.facts.holds else self._subjects.get(name, [])

        return list(dict.fromkeys(series for name in reachable([node], subjects) for series in owners(name)))

    @cached_property
    def _subjects(self) -> dict[str, list[str]]:
        subjects: dict[str, list[str]] = {}
        for line in self._described.split(" .\n")[:-1]:
            subject, _, value = line.split(" ", 2)
            subjects.setdefault(value, []).append(subject)
        return subjects

    @cached_property
    def _users(self) -> dict[str, dict[str, None]]:
        """For each node and key, the series whose rows use it."""
        users: dict[str, dict[str, None]] = {}
        for name, series in self.series.items():
            registries = self._context.registries(series.rows).items()
            for row in series.rows:
                used = [
                    t.claim_node(row.version, row.ref[1]),
                    t.extraction_node(row.version),
                    t.version_node(row.version),
                    *self.facts.timing_nodes(row.timing),
                    *map(self.facts.term_node, row.timing.terms),
                    *(key for each in self.facts.answers(row, registries) for key in each.certainly + each.possibly),
                ]
                for node in used:
                    users.setdefault(node, {})[name] = None
        return users
