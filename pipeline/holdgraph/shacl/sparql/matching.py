"""Answers the plain queries of rules and targets from the graph's own columns.

Most have only triple patterns, UNION and FILTER NOT EXISTS, and many read every predicate. Copying the graph to
Oxigraph costs more than answering them, and its joins on a popular object, such as a class, take quadratic time.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import cached_property
from itertools import chain, compress, repeat
from operator import itemgetter
from typing import NamedTuple

from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import Compound, follow, may_be_empty, steps
from holdgraph.shacl.sparql.planning import is_aggregated
from holdgraph.shacl.sparql.syntax import Computed, Group, Nested, Query, TriplePattern
from holdgraph.shacl.sparql.tokens import tokens

_MOST_ALTERNATIVES = 32
_Row = tuple[str, ...]
_Domains = Mapping[str, Set[str]]  # the values that a variable can still have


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

    def joined(self, other: "_Table") -> "_Table":
        shared = [each for each in other.variables if each in self.variables]
        added = [each for each in other.variables if each not in self.variables]
        key, other_key, rest = self.picker(shared), other.picker(shared), other.picker(added)
        index = defaultdict(list)
        for row in other.rows:
            index[other_key(row)].append(rest(row))
        return _Table((*self.variables, *added), {row + more for row in self.rows for more in index.get(key(row), ())})


class Matcher:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph

    def solutions(self, query: Query, prebound: _Domains, wanted: Set[str]) -> list[dict[str, str]] | None:
        """The distinct values of the wanted variables, or None if only Oxigraph can tell."""
        select = query.select
        if is_aggregated(select):
            return None
        required, absent, whole = [], [], not (select.computed or select.sliced or "VALUES" in query.keywords)
        for element, (start, end) in zip(select.where.elements, select.where.spans, strict=True):
            if _alternatives([element]):
                required.append(element)
            elif forbidden := _forbidden(element, query.text[start:end]):
                absent += forbidden
            else:
                whole = False
        if (alternatives := _alternatives(required)) is None:
            return None
        if not whole:
            # Whatever else the query does, it finds nothing if these patterns match nothing.
            sure = ([each for each in patterns if not may_be_empty(each.path)] for patterns in alternatives)
            return None if any(self._tables(patterns, prebound) is not None for patterns in sure) else []
        compared = {name for patterns in absent for each in patterns for name in _terms(each)}
        found: list[dict[str, str]] = []
        for patterns in alternatives:
            table = self._match(patterns, prebound, wanted | compared)
            for others in absent if table.rows else ():
                table = self._without(table, others)
            variables, rows = table.projected(wanted)
            found += map(dict, map(zip, repeat(variables), rows))
        return found

    def _without(self, table: _Table, patterns: list[TriplePattern]) -> _Table:
        shared = table.projected({name for each in patterns for name in _terms(each)})
        present = self._match(patterns, shared.domains(), set(shared.variables))
        key = table.picker(present.variables)
        return _Table(table.variables, {row for row in table.rows if key(row) not in present.rows})

    def _match(self, patterns: list[TriplePattern], prebound: _Domains, wanted: Set[str]) -> _Table:
        tables = self._tables(patterns, prebound)
        if tables is None:
            return _Table((), set())
        matched = {name for table in tables for name in table.variables}
        tables += (_Table((name,), set(zip(prebound[name]))) for name in (prebound.keys() & wanted) - matched)
        result = _Table((), {()})
        while tables and result.rows:
            # The smallest table that shares a variable, so that no cross product is made before it must be.
            known = set(result.variables)
            tables.sort(key=lambda each: (known.isdisjoint(each.variables), len(each.rows)))
            table = tables.pop(0)
            needed = {*wanted, *(name for each in tables for name in each.variables)}
            table = table.projected(needed | known)
            result = (result.joined(table) if known else table).projected(needed)
        return result

    def _tables(self, patterns: list[TriplePattern], prebound: _Domains) -> list[_Table] | None:
        """A table for each pattern, the cheapest first, each narrowing the next. None if one is empty."""
        domains: dict[str, Set[str]] = {term: {term} for each in patterns for term in _terms(each) if term[0] != "?"}
        domains.update(prebound)
        fixed, pending, tables = set(domains), list(patterns), []
        while pending:
            pending.sort(key=lambda each: self._cost(each, domains))
            table = self._table(pending.pop(0), domains, fixed)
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

    def _table(self, pattern: TriplePattern, domains: _Domains, fixed: Set[str]) -> _Table:
        subject, path, value, _ = pattern
        rows: Iterable[_Row]
        if isinstance(path, str):
            predicates = self.graph.rows.keys() & domains.get(path, self.graph.rows)
            rows = chain.from_iterable(self._stated(each, subject, value, domains) for each in predicates)
        else:
            rows = self._followed(subject, path, value, domains, fixed)
        terms = _terms(pattern)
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

    def _followed(self, subject: str, path: Compound, value: str, domains: _Domains, fixed: Set[str]) -> list[_Row]:
        backward = len(domains.get(value, self.graph)) < len(domains.get(subject, self.graph))
        start, end = (value, subject) if backward else (subject, value)
        nodes = domains.get(start) or self._nodes
        if may_be_empty(path) and fixed.isdisjoint((start, end)):
            nodes = nodes & self._nodes  # between two variables, a path of length zero matches only the graph's nodes
        elif start not in domains and end in domains:
            nodes = nodes | domains[end]
        links = follow(self.graph, Compound("^", (path,)) if backward else path, nodes)
        pairs = links.pairs_with(domains[end]) if end in domains else links.pairs()
        return [pair[::-1] for pair in pairs] if backward else list(pairs)

    @cached_property
    def _nodes(self) -> set[str]:
        return {*self.graph.subjects, *self.graph.objects}


def _terms(pattern: TriplePattern) -> tuple[str, ...]:
    return tuple(term for term in pattern[:3] if isinstance(term, str))


def _alternatives(elements: Iterable[object]) -> list[list[TriplePattern]] | None:
    """With each UNION multiplied out. None if there is anything but triple patterns and unions."""
    found: list[list[TriplePattern]] = [[]]
    for element in elements:
        options: list[list[TriplePattern]] = []
        if isinstance(element, TriplePattern) and "!" not in steps(element.path):
            options.append([element])
        elif isinstance(element, Nested) and element.keyword == "UNION":
            for branch in element.groups:
                if (inner := _alternatives(branch.elements)) is None:
                    return None
                options += inner
        found = [patterns + option for patterns in found for option in options]
        if not 0 < len(found) <= _MOST_ALTERNATIVES:
            return None
    return found


def _forbidden(element: object, text: str) -> list[list[TriplePattern]] | None:
    """The patterns of a FILTER NOT EXISTS."""
    match element:
        case Computed([Group() as group], None, _) if [each.text for each in tokens(text)][1] == "NOT":
            return _alternatives(group.elements)
    return None
