"""Proves when running a query once gives the same rows as binding `$this` to each focus node in turn.

SHACL pre-binds a variable by joining its value into every group of the query. The two agree if every use of `$this`
outside a triple pattern comes where a triple pattern has certainly bound it already, and rows of different focus
nodes are never counted or cut off together.
"""

from collections.abc import Iterator, Set
from typing import Literal, NamedTuple

from holdgraph.model.errors import QueryError
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import may_be_empty, may_match, steps
from holdgraph.shacl.rdf.terms import THIS
from holdgraph.shacl.sparql.syntax import (
    AGGREGATES,
    Call,
    Computed,
    Expression,
    Group,
    Nested,
    Query,
    Select,
    Term,
    TriplePattern,
    within,
)


class Plan(NamedTuple):
    """`seeded` runs once too, with the focus nodes listed at the top of the query."""

    mode: Literal["once", "seeded", "each"]
    why: str


class Reads:
    """The part of a graph that a query's answer depends on."""

    def __init__(self, everything: bool = False) -> None:
        self.everything = everything
        # For each predicate, the only objects that matter; None for all.
        self.objects: dict[str, set[str] | None] = {}
        # Constants and pre-bound variables at which a path of length zero may start. They must occur in the store.
        self.origins: set[str] = set()

    def add(self, predicate: str, objects: Set[str] | None) -> None:
        known = self.objects.get(predicate, set())
        self.objects[predicate] = None if known is None or objects is None else known | objects


class _UnprovedError(Exception):
    pass


def check_prebinding(query: Query, prebound: Set[str]) -> None:
    """The restrictions that SHACL puts on a query with pre-bound variables."""
    for keyword in sorted(query.keywords & {"MINUS", "VALUES"}):
        newer = " before SHACL 1.2, which is not supported" * (keyword == "VALUES")
        raise QueryError(f"SHACL does not allow {keyword} in a constraint{newer}; use FILTER instead")
    check_assignments(query, prebound)
    needed = (prebound - {"?shapesGraph", "?currentShape"}) & (query.variables | {THIS})
    for select in query.selects[1:]:
        returned = set(select.projection) if select.projection is not None else set(_in_scope(select.where))
        if missing := needed - returned:
            newer = "only SHACL 1.2, which is not supported, lets it be left out"
            raise QueryError(f"a subquery must return the pre-bound variable {min(missing)}; {newer}")


def check_assignments(query: Query, prebound: Set[str]) -> None:
    for each in query.computed:
        if each.variable in prebound:
            raise QueryError(f"{each.variable} is pre-bound and cannot be assigned with AS")


def plan(query: Query) -> Plan:
    if query.form == "ASK":
        return Plan("each", "an ASK validator is asked about each value")
    try:
        _prove_select(query.select, False)
    except _UnprovedError:
        try:
            _prove_select(query.select, True)
        except _UnprovedError as unproved:
            return Plan("each", str(unproved))
        return Plan("seeded", "the focus nodes bind $this before every use")
    return Plan("once", "triple patterns bind $this before every use")


def _prove_select(select: Select, seeded: bool) -> None:
    if select.sliced:
        raise _UnprovedError("LIMIT and OFFSET count the rows of one focus node")
    if select.projection is not None and THIS not in select.projection:
        raise _UnprovedError("$this is not selected")
    if is_aggregated(select) and THIS not in (select.keys or ()):
        raise _UnprovedError("rows are aggregated without GROUP BY $this")
    if seeded and select.where.has_subquery():
        raise _UnprovedError("the whole pattern is a subquery that does not bind $this")
    if not _prove_group(select.where, seeded):
        raise _UnprovedError("no triple pattern binds $this in a subquery")
    for each in select.computed:
        _prove_expression(each.expression, True)


def is_aggregated(select: Select) -> bool:
    calls = (item for each in select.computed for item in _items(each.expression) if isinstance(item, Call))
    return select.keys is not None or any(call.name in AGGREGATES for call in calls)


def _prove_group(group: Group, bound: bool, bound_for_filters: bool = False) -> bool:
    """Whether every solution of the group binds `$this`."""
    filters = []
    starts_path = False
    for element in group.elements:
        if isinstance(element, TriplePattern):
            if THIS in element:
                starts_path |= may_be_empty(element.path)
                bound |= not may_be_empty(element.path)
        elif isinstance(element, Select):
            if THIS in element.where.variables or THIS in (element.projection or ()):
                _prove_select(element, False)
                bound = True
        elif isinstance(element, Computed):
            if element.variable is None:
                filters.append(element.expression)
            else:
                _prove_expression(element.expression, bound)
        elif element.graph == THIS:
            raise _UnprovedError("$this names a graph")
        elif any(THIS in branch.variables for branch in element.groups):
            optional = element.keyword == "OPTIONAL"
            binds = [_prove_group(branch, False, optional and bound) for branch in element.groups]
            if not bound and (optional or element.keyword == "MINUS" or not all(binds)):
                raise _UnprovedError(f"$this is used in {element.keyword} before anything binds it")
            bound = True
    if starts_path and not bound:
        raise _UnprovedError("only a path that may have length zero binds $this in a nested group")
    for expression in filters:
        _prove_expression(expression, bound or bound_for_filters)
    return bound


def _prove_expression(expression: Expression, bound: bool) -> None:
    for item in _items(expression):
        uses = THIS in item.variables if isinstance(item, Group) else isinstance(item, Term) and item.value == THIS
        if uses and not bound:
            raise _UnprovedError("an expression uses $this in a nested group that does not bind it")
        # EXISTS substitutes the current solution throughout its pattern, just as pre-binding does.
        if isinstance(item, Group) and _holds_subquery(item):
            raise _UnprovedError("EXISTS holds a subquery")


def _items(expression: Expression) -> Iterator[Term | Call | Group | str]:
    return (item for part in within(expression) for item in part)


def _children(group: Group) -> Iterator[Group]:
    for element in group.elements:
        if isinstance(element, Nested):
            yield from element.groups
        elif isinstance(element, Select):
            yield element.where
        elif isinstance(element, Computed):
            yield from (item for item in _items(element.expression) if isinstance(item, Group))


def _holds_subquery(group: Group) -> bool:
    """At any depth."""
    return group.has_subquery() or any(map(_holds_subquery, _children(group)))


def _in_scope(group: Group) -> Iterator[object]:
    for element in group.elements:
        if isinstance(element, TriplePattern):
            yield from element
        elif isinstance(element, Computed):
            yield element.variable
        elif isinstance(element, Select):
            yield from element.projection if element.projection is not None else _in_scope(element.where)
        else:
            yield element.graph
            for branch in element.groups:
                yield from _in_scope(branch)


def finds_nothing(query: Query, graph: Graph) -> bool:
    """True if the graph lacks something that every solution needs. Then its triples need not be loaded."""
    one_row_regardless = query.select.keys is None and is_aggregated(query.select)
    return query.form == "SELECT" and not one_row_regardless and not _may_match(query.select.where, graph)


def _may_match(group: Group, graph: Graph) -> bool:
    for element in group.elements:
        if isinstance(element, TriplePattern):
            _, path, value, _ = element
            if not may_match(graph, path):
                return False
            if isinstance(path, str) and path[0] == "<" and value[0] != "?" and not graph.has_value(path, value):
                return False
    unions = (each.groups for each in group.elements if isinstance(each, Nested) and each.keyword == "UNION")
    return all(any(_may_match(branch, graph) for branch in branches) for branches in unions)


def reads(query: Query, prebound: Set[str]) -> Reads:
    found = Reads(everything="GRAPH" in query.keywords)
    inherited: dict[int, set[str]] = {}
    for group in query.groups:  # outer groups come first
        triples = [element for element in group.elements if isinstance(element, TriplePattern)]
        # A path of length zero matches every node of the graph, unless something else fixes one of its ends.
        fixed = set(inherited.get(group.start, ()))
        fixed.update(end for each in triples if not may_be_empty(each.path) for end in (each.subject, each.object))
        for subject, path, value, _ in triples:
            if isinstance(path, str) and path[0] == "<":
                found.add(path, None if value[0] == "?" else {value})
                continue
            for step in steps(path):
                if step[0] == "<":
                    found.add(step, None)
                elif step == "!" or (step[0] == "?" and step != "?"):
                    found.everything = True
            if may_be_empty(path) and not fixed & {subject, value}:
                origins = {end for end in (subject, value) if end[0] != "?" or end in prebound}
                found.origins |= origins
                found.everything |= not origins
            fixed |= {subject, value}
        if not group.has_subquery():
            inherited.update((child.start, fixed) for child in _children(group))
    return found
