"""Compiled shapes: plain data, which can be pickled. Shapes refer to each other by their node."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import PropertyPath
from holdgraph.shacl.rdf.terms import Statement, sh

if TYPE_CHECKING:
    from holdgraph.shacl.sparql.planning import Plan, Reads
    from holdgraph.shacl.sparql.syntax import Query

VIOLATION, WARNING, INFO = sh("Violation"), sh("Warning"), sh("Info")
SHAPES_GRAPH = "<urn:holdgraph:shapes-graph>"
# The components whose results have a sh:sourceConstraint.
NAME_THEIR_CONSTRAINT = sh("SPARQLConstraintComponent"), sh("ExpressionConstraintComponent")
_LIST_SHAPES = {"and", "or", "xone", "qualifiedMinCount", "qualifiedMaxCount"}
# The characters with which the terms of each kind begin.
NODE_KINDS = {
    sh("IRI"): "<",
    sh("BlankNode"): "_",
    sh("Literal"): '"',
    sh("BlankNodeOrIRI"): "_<",
    sh("BlankNodeOrLiteral"): '_"',
    sh("IRIOrLiteral"): '<"',
}


class ShapeQuery:
    """A query of a constraint, a validator, a target, a rule or a function."""

    def __init__(
        self, node: str, place: str, query: "Query", plan: "Plan", reads: "Reads", bindings: dict[str, str]
    ) -> None:
        self.node, self.place, self.query, self.plan, self.reads = node, place, query, plan, reads
        self.bindings = bindings  # the pre-bound variables that are the same for every focus node

    def variant(self, query: "Query", bindings: Mapping[str, str]) -> "ShapeQuery":
        """With another text that reads the same triples, or with further variables pre-bound."""
        return ShapeQuery(self.node, self.place, query, self.plan, self.reads, {**self.bindings, **bindings})


class Parameter(NamedTuple):
    predicate: str
    variable: str
    optional: bool


class Function(NamedTuple):
    parameters: list[Parameter]  # in the order of a call
    sparql: ShapeQuery


class Step(NamedTuple):
    """One part of a node expression. `inputs` are the positions of the earlier steps that it works on."""

    operator: str
    argument: Any = None  # a term, a path, a shape, a function's IRI, a query, or the branches that an `if` has
    inputs: tuple[int, ...] = ()


# The last step gives the result. A part that is shared is a step only once.
NodeExpression = tuple[Step, ...]


def _arguments(operator: str, *expressions: NodeExpression) -> list[Any]:
    return [step.argument for expression in expressions for step in expression if step.operator == operator]


class Rule:
    """A triple rule has `triple`. A SPARQL rule has a SELECT, whose solutions fill in `template`."""

    def __init__(
        self,
        node: str,
        shape_order: Decimal,
        order: Decimal,
        conditions: tuple[str, ...],
        triple: tuple[NodeExpression, ...],
        sparql: ShapeQuery | None = None,
        template: tuple[Statement, ...] = (),
    ) -> None:
        self.node, self.shape_order, self.order, self.conditions = node, shape_order, order, conditions
        self.triple, self.sparql, self.template = triple, sparql, template

    def shapes(self) -> list[str]:
        return [*self.conditions, *_arguments("filterShape", *self.triple)]

    def queries(self) -> list[ShapeQuery]:
        return [self.sparql] if self.sparql else _arguments("query", *self.triple)


class Constraint:
    def __init__(
        self,
        parameter: str,  # its local name in SHACL, such as `minCount`; `sparql` for every SPARQL-based constraint
        component: str,
        argument: str,
        # A list's members; a pattern's flags; the predicates that `closed` allows; a qualified shape and its siblings.
        members: tuple[str, ...] = (),
        messages: tuple[str, ...] = (),
        sparql: ShapeQuery | None = None,
        expression: NodeExpression = (),
    ) -> None:
        self.parameter, self.component, self.argument, self.members = parameter, component, argument, members
        self.messages, self.sparql, self.expression = messages, sparql, expression

    def shapes(self) -> tuple[str, ...]:
        if self.expression:
            return tuple(_arguments("filterShape", self.expression))
        if self.parameter in ("node", "not"):
            return (self.argument,)
        return self.members if self.parameter in _LIST_SHAPES else ()


class Target(NamedTuple):
    parameter: str
    argument: str
    sparql: ShapeQuery | None = None


class Shape:
    def __init__(self, node: str, name: str) -> None:
        self.node = node
        self.name = name  # the nearest shape that has an IRI, if there is one
        self.path: PropertyPath | None = None
        self.severity = VIOLATION
        self.deactivated = False
        self.messages: tuple[str, ...] = ()
        self.targets: frozenset[Target] = frozenset()
        self.constraints: list[Constraint] = []
        self.properties: list[str] = []
        self.rules: list[Rule] = []

    @cached_property
    def references(self) -> list[str]:
        return self.properties + [node for constraint in self.constraints for node in constraint.shapes()]

    def nested(self) -> list[str]:
        """The shapes that check this one's value nodes. An expression's shapes check other nodes."""
        return self.properties + [node for each in self.constraints if not each.expression for node in each.shapes()]


class Shapes:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.by_node: dict[str, Shape] = {}
        self.warnings: list[str] = []
        self.functions: dict[str, Function] = {}  # those that are called

    def targeted(self) -> list[Shape]:
        return [shape for shape in self.by_node.values() if shape.targets]

    def reachable(self, nodes: Iterable[str]) -> list[Shape]:
        """The active shapes among these, and those that they refer to."""
        found: dict[str, Shape] = {}
        pending = list(nodes)[::-1]
        while pending:
            shape = self.by_node[pending.pop()]
            if shape.node not in found and not shape.deactivated:
                found[shape.node] = shape
                pending += shape.references[::-1]
        return list(found.values())


def queries_of(shapes: Iterable[Shape]) -> Iterator[ShapeQuery]:
    for shape in shapes:
        yield from (target.sparql for target in shape.targets if target.sparql)
        for constraint in shape.constraints:
            if constraint.sparql:
                yield constraint.sparql
            elif constraint.expression:
                yield from _arguments("query", constraint.expression)


class Failure(NamedTuple):
    """One result. An empty `value` is none; an empty `path` or `messages` leaves those of the shape and constraint."""

    focus: str
    value: str = ""
    path: str = ""
    messages: tuple[str, ...] = ()


class Breach(NamedTuple):
    """The results of one constraint, under the nearest named shape that led to it."""

    shape: Shape
    name: str
    constraint: Constraint
    failures: list[Failure]


class Origin(NamedTuple):
    """One result with the constraint that gave it."""

    breach: Breach
    failure: Failure
    causes: list["Origin"]  # the results of the nested shapes that the value does not conform to
    fitting: list[str]  # the shapes that it conforms to, where `sh:xone` allows only one

    def key(self) -> tuple[Constraint, Failure]:
        return self.breach.constraint, self.failure
