"""The terms and forms of the SHACL 1.2 drafts. SHACL 1.0 would ignore or misread them, so they are refused by name."""

from collections.abc import Iterator, Set
from typing import NamedTuple

from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import SHACL_OPERATORS
from holdgraph.shacl.rdf.terms import FIRST, NIL, SH, TYPE, is_blank, local_name, sh

_PROPERTIES = {
    *("targetWhere", "shape", "values", "nodeByExpression", "sparqlExpr", "bodyExpression"),
    *("memberShape", "someMemberShape", "minListLength", "maxListLength", "uniqueMembers"),
    *("reifierShape", "reificationRequired", "reifiableBy"),
    *("rootClass", "singleLine", "someValue", "subsetOf", "uniqueValuesFor"),
    *("layer", "stratum", "runOnce", "expectedPredicate", "ruleProcessor", "hasRule", "includesRuleSet", "tempTriple"),
}
# The new values of old properties.
_VALUES = {
    TYPE: ("ShapeClass", "SPARQLRuleTemplate"),
    sh("closed"): ("ByTypes",),
    sh("nodeKind"): ("TripleTerm",),
    sh("severity"): ("Trace", "Debug"),
    sh("entailment"): ("RulesEntailment",),
}
# These describe a shape, a graph or a report, or matter only beside a term that is refused.
_HARMLESS = {
    *("agentInstruction", "codeIdentifier", "intent", "formalized", "unit", "describe", "SPARQLDescribeExecutable"),
    *("Graph", "DataGraph", "ShapesGraph", "RulesGraph", "RuleSet", "sourceRule", "incomplete", "incompleteURIStart"),
    *("ProcessorConfiguration", "conformsToShapesGraph", "conformanceDisallows"),
    *("usedShapesGraph", "usedDataGraph", "usedConfiguration"),
    *("SelectExpression", "SPARQLExprExpression", "keyParameter"),
    *(f"{kind}Expression{end}" for kind in ("Node", "NamedParameter", "ListParameter") for end in ("", "Function")),
    *(f"{name[0].upper()}{name[1:]}ConstraintComponent" for name in _PROPERTIES),
}
TERMS = frozenset(_PROPERTIES | _HARMLESS | {name for names in _VALUES.values() for name in names})

_EXPRESSION_NAMESPACES = ("<http://www.w3.org/ns/shacl-node-expr#", "<http://www.w3.org/ns/sparql#")
_EXPRESSION_KEYS = tuple(map(sh, ("select", "sparqlExpr", "path", "nodes", "union", "intersection", *SHACL_OPERATORS)))
_TAKE_A_LIST = ("class", "datatype", "nodeKind")
_TAKE_A_PATH = ("equals", "disjoint", "lessThan", "lessThanOrEquals")
_TAKE_AN_EXPRESSION = (
    *("targetNode", "deactivated", "defaultValue", "in", "hasValue", "pattern", *_TAKE_A_LIST),
    *(bound + what for bound in ("min", "max") for what in ("Count", "Length", "Inclusive", "Exclusive")),
)


class Use(NamedTuple):
    node: str
    predicate: str
    value: str
    what: str

    def message(self) -> str:
        return f"{self.what} belongs to SHACL 1.2, which is not supported"

    def is_a_target(self) -> bool:
        return self.predicate in (TYPE, sh("shape"), sh("entailment")) or self.predicate.startswith(f"<{SH}target")


def uses_in_shapes(graph: Graph) -> Iterator[Use]:
    def statements(predicate: str) -> Iterator[tuple[str, str]]:
        return zip(*graph.columns(predicate), strict=True)

    for predicate in graph.rows:
        if predicate.startswith(_EXPRESSION_NAMESPACES):
            yield from (Use(node, predicate, value, predicate) for node, value in statements(predicate))
        elif predicate.startswith(SH, 1) and (name := local_name(predicate)) in _PROPERTIES:
            yield from (Use(node, predicate, value, f"sh:{name}") for node, value in statements(predicate))
    for predicate, names in _VALUES.items():
        new = {sh(name): f"sh:{name}" for name in names}
        yield from (Use(node, predicate, value, new[value]) for node, value in statements(predicate) if value in new)
    for name in dict.fromkeys((*_TAKE_A_PATH, *_TAKE_AN_EXPRESSION)):
        for node, value in statements(sh(name)):
            if (is_blank(value) or value == NIL) and (form := _form(graph, name, value)):
                yield Use(node, sh(name), value, f"{form} as the value of sh:{name}")
    for node, value in statements(sh("condition")):
        if any(graph.values(node, sh(name)) for name in ("property", "path", "targetClass", "targetNode")) or (
            node in graph.instances(sh("NodeShape")) and not graph.links(sh("rule"), True).of(node)
        ):
            yield Use(node, sh("condition"), value, "sh:condition on a shape")


def uses_in_data(graph: Graph, shapes: Set[str]) -> Iterator[Use]:
    for node, value in zip(*graph.columns(sh("shape")), strict=True):
        if value in shapes:
            yield Use(node, sh("shape"), value, "sh:shape")
    for name in ("incomplete", "incompleteURIStart"):
        yield from (Use(node, sh(name), value, f"sh:{name}") for node, value in graph.links(sh(name)).pairs())


def _form(graph: Graph, name: str, value: str) -> str | None:
    if name in _TAKE_A_PATH:
        return "a path" if any(graph.values(value, key) for key in (FIRST, *map(sh, SHACL_OPERATORS))) else None
    if value == NIL or graph.values(value, FIRST):
        return "a list" if name in _TAKE_A_LIST else None
    keys = [*_EXPRESSION_KEYS, *(each for each in graph.rows if each.startswith(_EXPRESSION_NAMESPACES))]
    is_a_shape = graph.values(value, sh("path")) and (
        graph.values(value, TYPE) or graph.links(sh("property"), True).of(value)
    )
    return "a node expression" if not is_a_shape and any(graph.values(value, key) for key in keys) else None
