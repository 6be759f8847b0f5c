"""Reads triple rules and SPARQL rules."""

from collections.abc import Iterator
from decimal import Decimal

from holdgraph.model.errors import QueryError
from holdgraph.shacl.compiling.expressions import ExpressionCompiler
from holdgraph.shacl.compiling.shapes import SHAPES_GRAPH, NodeExpression, Rule, Shape, ShapeQuery
from holdgraph.shacl.rdf.datatypes import number_of
from holdgraph.shacl.rdf.terms import FIRST, THIS, TRUE, Statement, is_literal, sh
from holdgraph.shacl.sparql import construct, planning
from holdgraph.shacl.sparql.guard import check_syntax, refuse_network

_RULE, _ORDER, _CONDITION, _CONSTRUCT, _DEACTIVATED = map(
    sh, ("rule", "order", "condition", "construct", "deactivated")
)
_TRIPLE = tuple(map(sh, ("subject", "predicate", "object")))
_FIRST_ORDER = Decimal(0)


class RuleCompiler:
    def __init__(self, expressions: ExpressionCompiler) -> None:
        self.expressions, self.queries = expressions, expressions.queries
        self.graph, self.problems = expressions.graph, expressions.problems
        self.triple_rules = self.graph.instances(sh("TripleRule"))
        self.sparql_rules = self.graph.instances(sh("SPARQLRule"))

    def rules(self, shape: Shape) -> Iterator[Rule]:
        own = self.graph.about(shape.node)
        shape_order = self.order(shape.node, own)
        for node in own[_RULE]:
            stated = self.graph.about(node)
            if TRUE in stated.get(_DEACTIVATED, ()):
                continue
            head = node, shape_order, self.order(node, stated), self.conditions(node, stated)
            if node in self.triple_rules:
                if triple := self.triple(node, stated):
                    yield Rule(*head, triple)
            elif node not in self.sparql_rules:
                self.problems.fault(shape.node, _RULE, "a rule must be a sh:TripleRule or a sh:SPARQLRule", node)
            elif found := self.construct(shape, node):
                yield Rule(*head, (), *found)

    def order(self, node: str, stated: dict[str, list[str]]) -> Decimal:
        if _ORDER not in stated:
            return _FIRST_ORDER
        value, *others = stated[_ORDER]
        if others or (number := number_of(value)) is None:
            self.problems.fault(node, _ORDER, "sh:order needs one number")
            return _FIRST_ORDER
        return number

    def conditions(self, node: str, stated: dict[str, list[str]]) -> tuple[str, ...]:
        if _CONDITION not in stated:
            return ()
        found: list[str] = []
        for value in stated[_CONDITION]:
            # pySHACL takes a list of shapes too. Read as one shape, a list would let every node through.
            members = self.graph.items(value) if self.graph.values(value, FIRST) else [value]
            if members is None or any(map(is_literal, members)):
                self.problems.fault(node, _CONDITION, "sh:condition needs a shape")
            else:
                found += members
        return tuple(found)

    def triple(self, node: str, stated: dict[str, list[str]]) -> tuple[NodeExpression, ...] | None:
        parts = []
        for predicate in _TRIPLE:
            values = stated.get(predicate, ())
            if len(values) != 1:
                self.problems.fault(
                    node, predicate, f"a triple rule needs exactly one {self.problems.short(predicate)}"
                )
            elif part := self.expressions.expression(node, predicate, values[0]):
                parts.append(part)
        return tuple(parts) if len(parts) == len(_TRIPLE) else None

    def construct(self, shape: Shape, node: str) -> tuple[ShapeQuery, tuple[Statement, ...]] | None:
        bindings = {"?currentShape": shape.node, "?shapesGraph": SHAPES_GRAPH}
        prebound = {THIS, *bindings}
        try:
            text, prefixes = self.queries.text(node, "construct"), self.queries.prefixes(node)
            refuse_network(text, prefixes)
            check_syntax(construct.before_grouping(text), prefixes)
            template, select = construct.split(text, prefixes)
            query = self.queries.parsed(select, prefixes, bindings)
            # SHACL forbids MINUS and VALUES beside a pre-bound variable, but published rules use them.
            planning.check_assignments(query, prebound)
        except QueryError as error:
            self.problems.fault(node, _CONSTRUCT, str(error))
            return None
        place = self.problems.place(node, _CONSTRUCT)
        return ShapeQuery(node, place, query, planning.plan(query), planning.reads(query, prebound), bindings), template
