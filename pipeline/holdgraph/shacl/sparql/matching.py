"""Answers plain queries from the graph's own columns.

Most published constraints and rules are plain, and many read every predicate. Copying the graph to Oxigraph costs more
than answering them, and some of its joins and EXISTS take quadratic time: minutes, on the shapes of ASHRAE 223P.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain, compress, product, repeat
from operator import itemgetter
from typing import NamedTuple

from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import Compound, follow, may_be_empty
from holdgraph.shacl.rdf.terms import STRING, datatype_of, is_literal
from holdgraph.shacl.sparql.plain import Condition, PlainGroup, plain_part, terms_of, whole_select
from holdgraph.shacl.sparql.planning import is_aggregated
from holdgraph.shacl.sparql.syntax import Query, TriplePattern

_MOST_ROWS = 500_000  # or five for each triple, if that is more
_MOST_JUDGED = 100_000  # rows that are sent to Oxigraph for one FILTER
_Row = tuple[str, ...]
_Domains = Mapping[str, Set[str]]  # the values that a variable can still have


# Which of some rows, with these variables, pass a FILTER.
Judge = Callable[[str, Sequence[str], list[_Row]], Set[_Row]]


class _TooLargeError(Exception):
    """There would be too many rows at once. Oxigraph keeps none, so the query is left to it."""


class _Table(NamedTuple):
    variables: tuple[str, ...]
    rows: Set[_Row]

    def picker(self, variables: Sequence[str]) -> Callable[[_Row], _Row]:
        places = [self.variables.index(each) for each in variables]
        if len(places) > 1:
            return itemgetter(*places)
        return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))

    def projected(self, wanted: Set[str]) -> "_Table":
        kept = tuple(each for each in self.variables if each in wanted)
        return self if kept == self.variables else _Table(kept, set(map(self.picker(kept), self.rows)))

    def domains(self) -> dict[str, Set[str]]:
        return {name: set(map(itemgetter(place), self.rows)) for place, name in enumerate(self.variables)}

    def pairs(self, other: "_Table") -> int:
        """How many rows their join would have."""
        shared = [each for each in other.variables if each in self.variables]
        counts = Counter(map(other.picker(shared), other.rows))
        return sum(map(counts.get, map(self.picker(shared), self.rows), repeat(0)))

    def joined(self, other: "_Table", most_rows: int) -> "_Table":
        shared = [each for each in other.variables if each in self.variables]
        added = [each for each in other.variables if each not in self.variables]
        key, other_key, rest = self.picker(shared), other.picker(shared), other.picker(added)
        index = defaultdict(list)
        for row in other.rows:
            index[other_key(row)].append(rest(row))
        if sum(map(len, map(index.get, map(key, self.rows), repeat(())))) > most_rows:
            raise _TooLargeError
        return _Table((*self.variables, *added), {row + more for row in self.rows for more in index.get(key(row), ())})


class Matcher:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.most_rows = max(_MOST_ROWS, 5 * len(graph))

    def solutions(
        self, query: Query, prebound: _Domains, wanted: Set[str], distinct: bool, judge: Judge
    ) -> list[dict[str, str]] | None:
        """The values of the wanted variables in each solution, or None if it is left to Oxigraph."""
        if not (plain := whole_select(query)):
            return None
        group, aliases = plain
        sources = {name: aliases.get(name, name) for name in wanted}
        wanted = {term for term in sources.values() if term[0] == "?"}
        if any(not each.comparison for each in group.conditions) and not _is_hard_for_oxigraph(group):
            return None
        start = _Table(tuple(prebound), set(product(*prebound.values())))
        found: list[dict[str, str]] = []
        try:
            for table in self._solved(group, start, wanted if distinct else None, judge):
                variables = [each for each in table.variables if each in wanted]
                found += map(dict, map(zip, repeat(variables), map(table.picker(variables), table.rows)))
        except _TooLargeError:
            return None
        if aliases:
            constants = {term: term for term in sources.values() if term[0] != "?"}
            known = (constants | row for row in found)
            found = [{name: row[term] for name, term in sources.items() if term in row} for row in known]
        if distinct and len(group.alternatives) > 1:
            return list({frozenset(row.items()): row for row in found}.values())
        return found

    def finds_nothing(self, query: Query, prebound: _Domains) -> bool:
        """True if patterns that every solution needs match nothing, whatever else the query does."""
        if is_aggregated(query.select):
            return False
        alternatives = plain_part(query.select.where, query.text).alternatives
        # What a path of length zero matches may depend on the rest of the query.
        sure = ([each for each in patterns if not may_be_empty(each.path)] for patterns in alternatives)
        return all(self._tables(patterns, prebound) is None for patterns in sure)

    def _solved(self, group: PlainGroup, start: _Table, wanted: Set[str] | None, judge: Judge) -> Iterator[_Table]:
        """A table for each alternative. Without `wanted` every variable is kept, so a row is one solution."""
        tested = {name for each in group.conditions for name in each.variables}
        tested.update(*(each.group.variables for each in group.tests))
        for patterns in group.alternatives:
            kept = {*start.variables, *chain(*map(terms_of, patterns))} if wanted is None else wanted
            table = self._match(patterns, start, kept | tested)
            for condition in group.conditions:
                table = _filtered(table, condition, judge)
            for inner, must_exist in group.tests:
                if table.rows:
                    outer = table.projected(inner.variables)
                    found = self._solved(inner, outer, set(outer.variables), judge)
                    present = {
                        row for each in found if each.rows for row in map(each.picker(outer.variables), each.rows)
                    }
                    key = table.picker(outer.variables)
                    table = _Table(table.variables, {row for row in table.rows if (key(row) in present) == must_exist})
            yield table.projected(kept)

    def _match(self, patterns: list[TriplePattern], start: _Table, wanted: Set[str]) -> _Table:
        tables = self._tables(patterns, start.domains())
        if tables is None:
            return _Table((), set())
        # Where the pre-bound variable is one that the patterns have, their tables hold only its values already.
        if len(start.variables) != 1 or not any(start.variables[0] in each.variables for each in tables):
            tables.append(start)
        result = _Table((), {()})
        while tables and result.rows:
            # The smallest table that shares a variable, so that no cross product is made before it must be.
            known = set(result.variables)
            tables.sort(
                key=lambda each: (
                    not known.issuperset(each.variables),
                    known.isdisjoint(each.variables),
                    len(each.rows),
                )
            )
            joinable = [each for each in tables if not known.isdisjoint(each.variables)]
            may_grow = len(joinable) > 1 and not known.issuperset(tables[0].variables)
            if may_grow and result.pairs(tables[0]) > 2 * (len(result.rows) + len(tables[0].rows)):
                # A value that many nodes share, such as their scheme, is better joined after one that tells them apart.
                tables.insert(0, tables.pop(tables.index(min(joinable, key=result.pairs))))
            table = tables.pop(0)
            needed = {*wanted, *(name for each in tables for name in each.variables)}
            table = table.projected(needed | known)
            result = (result.joined(table, self.most_rows) if known else table).projected(needed)
        return result

    def _tables(self, patterns: list[TriplePattern], prebound: _Domains) -> list[_Table] | None:
        """A table for each pattern, the cheapest first, each narrowing the next. None if one is empty."""
        domains: dict[str, Set[str]] = {term: {term} for each in patterns for term in terms_of(each) if term[0] != "?"}
        domains.update(prebound)
        # A variable that stands as a predicate may have values that are no nodes of the graph.
        predicates = {each.path for each in patterns if isinstance(each.path, str)} - domains.keys()
        pending, tables = list(patterns), []
        while pending:
            pending.sort(key=lambda each: self._cost(each, domains))
            table = self._table(pending.pop(0), domains, predicates)
            if not table.rows:
                return None
            tables.append(table)
            domains.update(table.domains() if pending else ())
        return tables

    def _cost(self, pattern: TriplePattern, domains: _Domains) -> int:
        subject, path, value, _ = pattern
        if isinstance(path, str):
            return sum(len(self.graph.rows.get(each, ())) for each in domains.get(path, self.graph.rows))
        # A path is followed node by node, which costs far more than a scan.
        return 20 * min(len(domains.get(end, self.graph)) for end in (subject, value))

    def _table(self, pattern: TriplePattern, domains: _Domains, predicates: Set[str]) -> _Table:
        subject, path, value, _ = pattern
        rows: Iterable[_Row]
        if isinstance(path, str):
            predicates = self.graph.rows.keys() & domains.get(path, self.graph.rows)
            rows = chain.from_iterable(self._stated(each, subject, value, domains) for each in predicates)
        else:
            rows = self._followed(subject, path, value, domains, predicates)
        terms = terms_of(pattern)
        for place, term in enumerate(terms):
            if (first := terms.index(term)) < place:
                rows = [row for row in rows if row[first] == row[place]]
        variables = tuple(dict.fromkeys(term for term in terms if term[0] == "?"))
        return _Table(variables, set(map(_Table(terms, set()).picker(variables), rows)))

    def _stated(self, predicate: str, subject: str, value: str, domains: _Domains) -> Iterable[_Row]:
        few = len(self.graph.rows[predicate]) // 8
        if subject in domains and len(domains[subject]) < few:
            pairs = self.graph.links(predicate).restricted(domains[subject]).pairs()
            return [(s, predicate, o) for s, o in pairs if value not in domains or o in domains[value]]
        if value in domains and len(domains[value]) < few:
            pairs = self.graph.links(predicate, inverse=True).restricted(domains[value]).pairs()
            return [(s, predicate, o) for o, s in pairs if subject not in domains or s in domains[subject]]
        subjects, objects = self.graph.columns(predicate)
        rows: Iterable[_Row] = zip(subjects, repeat(predicate), objects)
        ends = ((subject, subjects), (value, objects))
        tests = [map(domains[term].__contains__, column) for term, column in ends if term in domains]
        return compress(rows, map(all, zip(*tests, strict=True))) if tests else rows

    def _followed(
        self, subject: str, path: Compound, value: str, domains: _Domains, predicates: Set[str]
    ) -> list[_Row]:
        backward = len(domains.get(value, self.graph)) < len(domains.get(subject, self.graph))
        start, end = (value, subject) if backward else (subject, value)
        nodes = domains.get(start) or self._nodes
        if start not in domains and end in domains:
            nodes = nodes | domains[end]
        if may_be_empty(path) and not predicates.isdisjoint((start, end)) and start[0] == end[0] == "?":
            nodes = nodes & self._nodes  # between two variables, a path of length zero matches only the graph's nodes
        links = follow(self.graph, Compound("^", (path,)) if backward else path, nodes)
        pairs = links.pairs_with(domains[end]) if end in domains else links.pairs()
        return [pair[::-1] for pair in pairs] if backward else list(pairs)

    @cached_property
    def _nodes(self) -> set[str]:
        return {*self.graph.subjects, *self.graph.objects}


def _is_hard_for_oxigraph(group: PlainGroup) -> bool:
    """Otherwise it is quicker there, once a filter has to be sent to it in any case."""
    patterns, *others = group.alternatives
    return bool(others or group.tests) or any(each.path[0] == "?" and isinstance(each.path, str) for each in patterns)


def _filtered(table: _Table, condition: Condition, judge: Judge) -> _Table:
    variables, rows = table.projected(condition.variables)
    passed: set[_Row] = set()
    undecided = list(rows)
    if condition.comparison and len(variables) == len(condition.variables):
        left, operator, right = condition.comparison
        undecided = []
        for row in rows:
            terms = dict(zip(variables, row, strict=True))
            a, b = terms.get(left, left), terms.get(right, right)
            if is_literal(a) and is_literal(b) and not datatype_of(a) == datatype_of(b) == STRING:
                undecided.append(row)  # they are compared by value
            elif (a == b) == (operator == "="):
                passed.add(row)
    if len(undecided) > _MOST_JUDGED:
        raise _TooLargeError
    if undecided:
        passed |= judge(condition.text, variables, undecided)
    return _Table(
        table.variables, set(compress(table.rows, map(passed.__contains__, map(table.picker(variables), table.rows))))
    )
