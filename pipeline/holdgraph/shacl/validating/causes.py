"""Why a value does not conform to a nested shape: the results of that shape, which SHACL calls details."""

from collections import defaultdict
from collections.abc import Iterator, Set

from holdgraph.shacl.compiling.shapes import Breach, Constraint, Origin, Shape
from holdgraph.shacl.limits import MAX_CAUSE_DEPTH, MAX_CAUSES
from holdgraph.shacl.rdf.paths import follow
from holdgraph.shacl.rdf.terms import is_iri
from holdgraph.shacl.validating.core import ValueNodes
from holdgraph.shacl.validating.fast import FastEngine

# Under `not` and `qualifiedMaxCount` the fault is that a value does conform, which gives no result.
_WITH_CAUSES = {"node", "and", "or", "xone", "qualifiedMinCount"}


def has_causes(constraint: Constraint) -> bool:
    return constraint.parameter in _WITH_CAUSES


def add_causes(engine: FastEngine, results: list[Origin]) -> None:
    """Level by level, so that each nested shape is run once for all the results that lead to it."""
    finder = _Finder(engine)
    # With each result goes all that is told under the same result of the report, so that nothing is told twice.
    level = [(each, {each.key()}) for each in results if has_causes(each.breach.constraint)]
    for _ in range(MAX_CAUSE_DEPTH):
        finder.prepare([origin for origin, _ in level])
        below = []
        for origin, told in level:
            for cause in finder.causes(origin):
                if len(told) <= MAX_CAUSES and cause.key() not in told:
                    told.add(cause.key())
                    origin.causes.append(own := Origin(cause.breach, cause.failure, [], []))
                    below += [(own, told)] * has_causes(cause.breach.constraint)
        level = below


class _Finder:
    def __init__(self, engine: FastEngine) -> None:
        self.engine, self.shapes = engine, engine.shapes.by_node
        # For a shape, under the name that led to it, the results of each node that was looked at.
        self.known: defaultdict[tuple[str, str], dict[str, list[Origin]]] = defaultdict(dict)
        self.values: dict[tuple[Constraint, str], list[str]] = {}  # of a focus node, for a qualified count

    def prepare(self, origins: list[Origin]) -> None:
        alike = defaultdict(list)
        for origin in origins:
            alike[origin.breach[:3]].append(origin.failure)
        for (shape, name, constraint), failures in alike.items():
            values = {failure.value for failure in failures}
            if constraint.parameter == "qualifiedMinCount":
                focus = {failure.focus for failure in failures}
                links = follow(self.engine.graph, shape.path, focus) if shape.path else None
                self.values.update(((constraint, node), sorted(links.of(node)) if links else [node]) for node in focus)
                values = links.values() if links else focus
            for member in _members(constraint):
                self.results(self.shapes[member], name, values, 0)

    def causes(self, origin: Origin) -> Iterator[Origin]:
        (_, name, constraint, _), failure = origin.breach, origin.failure
        found = {member: self.known[member, _named(member, name)] for member in _members(constraint)}
        if constraint.parameter == "xone":
            value = {failure.value}
            origin.fitting.extend(member for member in constraint.members if not self.engine.failing(member, value))
            if origin.fitting:
                return
        for value_node in [failure.value] if failure.value else self.values[constraint, failure.focus]:
            for results in found.values():
                yield from results.get(value_node, ())

    def results(self, shape: Shape, name: str, nodes: Set[str], depth: int) -> dict[str, list[Origin]]:
        name = _named(shape.node, name)
        known = self.known[shape.node, name]
        if depth > MAX_CAUSE_DEPTH or not (focus := self.engine.failing(shape.node, nodes - known.keys())):
            return known
        known.update((node, []) for node in focus)
        values = ValueNodes(self.engine.graph, shape.path, focus, self.engine.failing)
        for constraint in shape.constraints:
            breach = Breach(shape, name, constraint, self.engine.failures(shape, constraint, values))
            for failure in sorted(breach.failures):
                known[failure.focus].append(Origin(breach, failure, [], []))
        for node in shape.properties:
            nested = self.results(self.shapes[node], name, values.distinct, depth + 1)
            for owner, value in sorted(values.links.pairs_with(nested.keys())):
                known[owner] += nested[value][: max(0, MAX_CAUSES - len(known[owner]))]
        return known


def _members(constraint: Constraint) -> tuple[str, ...]:
    return constraint.members[:1] if constraint.parameter == "qualifiedMinCount" else constraint.shapes()


def _named(shape: str, name_above: str) -> str:
    return shape if is_iri(shape) else name_above
