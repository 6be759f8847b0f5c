"""The fast engine: validates a graph shape by shape, all focus nodes at once."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import cached_property
from typing import TYPE_CHECKING

from holdgraph.model.errors import InputError
from holdgraph.shacl import limits
from holdgraph.shacl.compiling.problems import ShapeProblems
from holdgraph.shacl.compiling.shapes import Breach, Constraint, Failure, Shape, ShapeQuery, Shapes, Target
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.terms import THIS, TRUE, is_iri, language_of, literal, text_of
from holdgraph.shacl.sparql import mixed_dates
from holdgraph.shacl.validating.core import ValueNodes

if TYPE_CHECKING:
    from holdgraph.shacl.sparql.running import QueryRunner

_PLACEHOLDER = re.compile(r"\{[?$](\w+)\}")
_REMEDY = "nest them with sh:node, which reports a fault once, in place of sh:property"


class FastEngine:
    """One run of some shapes over one graph."""

    def __init__(
        self, shapes: Shapes, graph: Graph, queries: Iterable[ShapeQuery], only_oxigraph: bool = False
    ) -> None:
        """`queries` are all that the run may need."""
        self.shapes, self.graph = shapes, graph
        self.warnings: list[str] = []
        self._needed, self._only_oxigraph = queries, only_oxigraph
        self._targets: dict[frozenset[Target], Set[str]] = {}
        # For the shapes that others refer to: the nodes that were checked, and those that do not conform.
        self._checked: defaultdict[str, set[str]] = defaultdict(set)
        self._failed: defaultdict[str, set[str]] = defaultdict(set)
        self._reach: dict[str, set[str]] = {}
        self._assumed: dict[str, list[tuple[Shape, Set[str]]]] = {}
        self._allowed_visits = limits.allowed_visits(shapes)
        self._visited: set[str] = set()  # from the present shape with targets
        self._visits = 0

    @cached_property
    def queries(self) -> "QueryRunner":
        from holdgraph.shacl.sparql.running import QueryRunner

        return QueryRunner(self.shapes, self.graph, self._needed, self._only_oxigraph)

    def focus_nodes(self, shape: Shape) -> Set[str]:
        if shape.targets not in self._targets:
            first, *others = map(self._target, shape.targets)
            self._targets[shape.targets] = set(first).union(*others) if others else first
        return self._targets[shape.targets]

    def _target(self, target: Target) -> Set[str]:
        if target.sparql:
            return {row[THIS] for row in self.queries.distinct(target.sparql, None, {THIS}) if THIS in row}
        if target.parameter == "target":  # of a target type, and it lacks a parameter
            return set()
        if target.parameter == "targetNode":
            return {target.argument}
        if target.parameter == "targetClass":
            return self.graph.instances(target.argument)
        return set(self.graph.columns(target.argument)[target.parameter == "targetObjectsOf"])

    def breaches(self, shape: Shape, focus: Set[str]) -> Iterator[Breach]:
        self._visited, self._visits = set(), 0
        return self._breaches(shape, shape.name, focus, {}, {})

    def _breaches(
        self, shape: Shape, name: str, focus: Set[str], times: Mapping[str, int], above: Mapping[str, Set[str]]
    ) -> Iterator[Breach]:
        """A node is reported once for each way that leads to it: `times`, if not once. `above` stops recursion."""
        if shape.node in above:
            focus = focus - above[shape.node]
        if shape.deactivated or not focus:
            return
        # A shape that is met again is followed only to its faults, which are known after the first time.
        if shape.node in self._visited and not self._cycle(shape) and not self.failing(shape.node, focus):
            return
        self._visited.add(shape.node)
        self._visits += 1
        if self._visits > self._allowed_visits:
            raise limits.too_many_ways(self.shapes, shape, limits.MAX_REPEATED_VISITS, _REMEDY)
        values = ValueNodes(self.graph, shape.path, focus, self.failing)
        for constraint in shape.constraints:
            if failures := self.failures(shape, constraint, values):
                yield Breach(shape, name, constraint, self._repeated(shape, failures, times) if times else failures)
        if shape.properties and self._cycle(shape):
            above, times = {**above, shape.node: focus | above.get(shape.node, set())}, {}
        elif shape.properties and shape.path is not None:
            ways: Counter[str] = Counter()
            for node, value in values.links.pairs():
                ways[value] += times.get(node, 1)
            times = ways
        for node in shape.properties:
            nested = self.shapes.by_node[node]
            yield from self._breaches(nested, node if is_iri(node) else name, values.distinct, times, above)

    def _repeated(self, shape: Shape, failures: list[Failure], times: Mapping[str, int]) -> list[Failure]:
        allowed = max(limits.MAX_REPEATED_RESULTS, 10 * len(self.graph))
        if sum(times[each.focus] - 1 for each in failures) > allowed:
            raise limits.too_many_ways(self.shapes, shape, allowed, _REMEDY)
        return [each for each in failures for _ in range(times[each.focus])]

    def failing(self, node: str, candidates: Set[str]) -> Set[str]:
        """Those of the candidates that do not conform to a shape."""
        shape = self.shapes.by_node[node]
        if not shape.deactivated and (new := candidates - self._checked[node]):
            self._checked[node].update(new)
            if node in self._assumed:
                self._assumed[node].append((shape, new))
            elif cycle := self._cycle(shape):
                self._settle(cycle, [(shape, new)])
            else:
                self._judge(shape, new)
        return self._failed[node].intersection(candidates) if self._failed[node] else set()

    def _judge(self, shape: Shape, focus: Set[str]) -> bool:
        """Record which of the focus nodes fail, and say whether any does."""
        values = ValueNodes(self.graph, shape.path, focus, self.failing)
        failed = {each.focus for constraint in shape.constraints for each in self.failures(shape, constraint, values)}
        for node in shape.properties:
            rejected = self.failing(node, values.distinct)
            failed.update(rejected if shape.path is None else (each for each, _ in values.links.pairs_with(rejected)))
        self._failed[shape.node] |= failed
        return bool(failed)

    def _cycle(self, shape: Shape) -> list[str]:
        """The shapes that this one refers to and that refer back to it."""
        if not shape.references:
            return []
        return [node for node in self._reached(shape.node) if shape.node in self._reached(node)]

    def _reached(self, node: str) -> set[str]:
        if node not in self._reach:
            self._reach[node] = {each.node for each in self.shapes.reachable(self.shapes.by_node[node].references)}
        return self._reach[node]

    def _settle(self, cycle: list[str], batches: list[tuple[Shape, Set[str]]]) -> None:
        """Recursive shapes: assume that every node conforms, and strike nodes out until nothing changes."""
        self._assumed.update(dict.fromkeys(cycle, batches))
        changed = False
        for shape, focus in batches:  # grows as the shapes lead to further nodes
            changed |= self._judge(shape, focus)
        while changed:
            changed, known = False, len(batches)
            for shape, focus in reversed(batches[:known]):
                changed |= self._judge(shape, focus - self._failed[shape.node])
            changed |= len(batches) > known
        for node in cycle:
            del self._assumed[node]

    def failures(self, shape: Shape, constraint: Constraint, values: ValueNodes) -> list[Failure]:
        if constraint.expression:
            from holdgraph.shacl.advanced.expressions import not_true

            rejected = not_true(self, constraint.expression, values.distinct)
            return [Failure(node, value) for node, value in values.links.pairs_with(rejected)]
        sparql = constraint.sparql
        if sparql is None:
            failures = values.failures(constraint)
            while values.mixed_dates:
                place = ShapeProblems(self.shapes.graph).place(shape.node)
                self.warnings.append(mixed_dates.warning(place, *values.mixed_dates.pop(), "they fail the constraint"))
            return failures
        if sparql.query.form == "ASK":
            solutions = self.queries.denied(sparql, list(values.links.pairs()))
        else:
            solutions = self.queries.select(sparql, values.focus)
        return list(_as_failures(shape, constraint, sparql, solutions))


def _as_failures(
    shape: Shape, constraint: Constraint, sparql: ShapeQuery, rows: Iterable[dict[str, str]]
) -> Iterator[Failure]:
    templated = any(_PLACEHOLDER.search(message) for message in constraint.messages)
    for row in rows:
        focus = row[THIS]
        if row.get("?failure") == TRUE:
            raise InputError(f"{sparql.place}: the query reports a failure for {focus}")
        value = row.get("?value") or (focus if shape.path is None else "")
        path = row.get("?path", "")
        messages: tuple[str, ...] = ()
        if "?message" in row:
            messages = (literal(text_of(row["?message"]), language=language_of(row["?message"])),)
        elif templated:
            known = sparql.bindings | ({"?value": value} if value else {}) | row
            messages = tuple(_filled(message, known) for message in constraint.messages)
        yield Failure(focus, value, path if path[:1] == "<" else "", messages)


def _filled(message: str, row: dict[str, str]) -> str:
    text = _PLACEHOLDER.sub(lambda m: text_of(row[f"?{m[1]}"]) if f"?{m[1]}" in row else m[0], text_of(message))
    return literal(text, language=language_of(message))
