"""Compiles a shapes graph, and refuses one that is malformed."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from holdgraph.model.errors import InputError
from holdgraph.model.reachable import reachable
from holdgraph.shacl.compiling.problems import PASS_ADVANCED, ShapeProblems, check_terms
from holdgraph.shacl.compiling.shapes import NODE_KINDS, VIOLATION, Constraint, Shape, Shapes, Target
from holdgraph.shacl.limits import MAX_PATH_STEPS
from holdgraph.shacl.rdf import patterns
from holdgraph.shacl.rdf.datatypes import not_of_datatype
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import SHACL_OPERATORS, Compound, PropertyPath
from holdgraph.shacl.rdf.terms import (
    FIRST,
    OWL,
    RDFS,
    SUBCLASS_OF,
    TRUE,
    TYPE,
    XSD,
    is_blank,
    is_iri,
    is_literal,
    sh,
    text_of,
)

if TYPE_CHECKING:
    from holdgraph.shacl.compiling.expressions import ExpressionCompiler
    from holdgraph.shacl.compiling.queries import QueryCompiler
    from holdgraph.shacl.compiling.rules import RuleCompiler

_KINDS: dict[str, Callable[[str], object]] = {
    "an IRI": is_iri,
    "a class": lambda term: not is_literal(term),
    "a shape": lambda term: not is_literal(term),
    "a literal": is_literal,
    "a string": lambda term: term[-1] == '"',
    "a whole number": re.compile(rf'"\+?[0-9]{{1,99}}"\^\^<{XSD}\w*(?i:integer|int|long|short|byte)>').fullmatch,
    "true or false": lambda term: not not_of_datatype([term], f"<{XSD}boolean>"),
    "a node kind such as sh:IRI": NODE_KINDS.__contains__,
    "a term": bool,
}
_RANGES = ("minExclusive", "minInclusive", "maxExclusive", "maxInclusive")
_PARAMETERS = {
    "class": "a class",
    "datatype": "an IRI",
    "nodeKind": "a node kind such as sh:IRI",
    **dict.fromkeys(("minCount", "maxCount", "minLength", "maxLength"), "a whole number"),
    **dict.fromkeys(_RANGES, "a literal"),
    "pattern": "a string",
    "uniqueLang": "true or false",
    **dict.fromkeys(("equals", "disjoint", "lessThan", "lessThanOrEquals"), "an IRI"),
    **dict.fromkeys(("not", "node"), "a shape"),
    **dict.fromkeys(("qualifiedMinCount", "qualifiedMaxCount"), "a whole number"),
    "closed": "true or false",
    **dict.fromkeys(("hasValue", "in", "languageIn", "and", "or", "xone"), "a term"),
}
_LISTS = {"in": "a term", "languageIn": "a string", "and": "a shape", "or": "a shape", "xone": "a shape"}
_REPEATABLE = {
    *("class", "pattern", "equals", "disjoint", "lessThan", "lessThanOrEquals"),
    *("not", "node", "hasValue", "and", "or", "xone"),
}
_NEED_A_PATH = {"minCount", "maxCount", "uniqueLang", "lessThan", "lessThanOrEquals"}
_TARGETS = {"targetNode": "a term", "targetClass": "a class", "targetSubjectsOf": "an IRI", "targetObjectsOf": "an IRI"}
_RANKED = {sh(name): (rank, name) for rank, name in enumerate(_PARAMETERS)}


def compile_shapes(graph: Graph, *, advanced: bool = False) -> Shapes:
    """Raises InputError with every fault that was found."""
    shapes, problems = compile_with_problems(graph, advanced)
    if problems.faults:
        raise InputError(dict.fromkeys(fault.text for fault in problems.faults))
    return shapes


def compile_with_problems(graph: Graph, advanced: bool) -> tuple[Shapes, ShapeProblems]:
    """The shapes must not be run if there are faults."""
    compiler = _ShapeCompiler(graph, advanced)
    check_terms(compiler.problems)
    compiler.read()
    compiler.shapes.warnings += dict.fromkeys(compiler.problems.warnings)
    return compiler.shapes, compiler.problems


class _ShapeCompiler:
    def __init__(self, graph: Graph, advanced: bool) -> None:
        self.graph, self.advanced = graph, advanced
        self.path_steps = 0  # in the path that is being read
        self.shapes, self.problems = Shapes(graph), ShapeProblems(graph)
        self.has_queries = any(sh(name) in graph.rows for name in ("sparql", "parameter", "select", "ask", "construct"))
        self.classes = graph.instances(f"<{RDFS}Class>") | graph.instances(f"<{OWL}Class>")
        self.declared = graph.instances(sh("NodeShape")) | graph.instances(sh("PropertyShape"))
        for name in (*_TARGETS, "target", "property", "sparql", "rule", "expression"):
            self.declared.update(graph.links(sh(name)).first)

    # Shapes that use only SHACL Core start sooner without the modules that these three need.
    @cached_property
    def sparql(self) -> "QueryCompiler":
        from holdgraph.shacl.compiling.queries import QueryCompiler

        return QueryCompiler(self.shapes, self.problems, self.advanced)

    @cached_property
    def expressions(self) -> "ExpressionCompiler":
        from holdgraph.shacl.compiling.expressions import ExpressionCompiler

        return ExpressionCompiler(self.sparql, self.whole_path)

    @cached_property
    def rules(self) -> "RuleCompiler":
        from holdgraph.shacl.compiling.rules import RuleCompiler

        return RuleCompiler(self.expressions)

    def read(self) -> None:
        in_order = [node for node in dict.fromkeys(self.graph.subjects) if node in self.declared]
        # Named shapes go first, so that an anonymous one is met from the shape that gives it a name.
        pending = [(node, node) for node in sorted(in_order, key=is_blank)][::-1]
        while pending:
            node, name = pending.pop()
            if node not in self.shapes.by_node:
                shape = self.shapes.by_node[node] = self.shape(node, name)
                for other in reversed(shape.references + [each for rule in shape.rules for each in rule.shapes()]):
                    pending.append((other, other if is_iri(other) else name))
                    if is_iri(other) and not self.graph.about(other):
                        missing = self.problems.short(other)
                        self.problems.warn(node, None, f"the shape {missing} is not defined, so everything fits it")
        self.advanced_features()

    def advanced_features(self) -> None:
        for name in ("target", "rule", "expression"):
            if not self.advanced:
                self.problems.fault_in_every_use(sh(name), f"sh:{name} is an advanced feature; {PASS_ADVANCED}")
        for node in self.graph.links(sh("js")).first.keys() & self.shapes.by_node.keys():
            self.problems.fault(node, sh("js"), "sh:js is not supported; write the constraint in SPARQL")
        if self.advanced and self.has_queries:
            self.sparql.refuse_network_anywhere()

    def values(self, node: str, name: str, kind: str, repeatable: bool = True) -> list[str]:
        values = self.graph.about(node).get(sh(name))
        if not values:
            return []
        if len(values) > 1 and not repeatable:
            self.problems.fault(node, sh(name), f"a shape may have only one sh:{name}")
        return self.of_kind(values, node, name, kind)

    def of_kind(self, values: list[str], node: str, name: str, kind: str) -> list[str]:
        for value in values:
            if not _KINDS[kind](value):
                self.problems.fault(node, sh(name), f"sh:{name} needs {kind}, not {self.problems.short(value)}", value)
                return []
        return values

    def members(self, node: str, name: str, head: str, kind: str) -> tuple[str, ...]:
        members = self.graph.items(head)
        if members is None:
            self.problems.fault(node, sh(name), f"sh:{name} needs a list in round brackets")
        return tuple(self.of_kind(members or [], node, name, kind))

    def is_set(self, node: str, name: str) -> bool:
        return TRUE in self.values(node, name, "true or false", repeatable=False)

    def shape(self, node: str, name: str) -> Shape:
        shape = Shape(node, name)
        for head in self.values(node, "path", "a term", repeatable=False):
            shape.path = self.whole_path(node, head)
            if shape.path is None:
                self.problems.fault(node, sh("path"), "sh:path is not a well-formed property path")
        stated = self.graph.about(node)
        if sh("path") in stated:
            if node in self.graph.instances(sh("NodeShape")):
                self.problems.fault(node, sh("path"), "a sh:NodeShape cannot have a sh:path")
        elif node in self.graph.instances(sh("PropertyShape")) or self.graph.links(sh("property"), True).of(node):
            known_as = self.problems.short(name)
            self.problems.fault(node, None, f"a property shape ({known_as}) has no sh:path")
        shape.severity = (self.values(node, "severity", "an IRI", repeatable=False) or [VIOLATION])[0]
        shape.deactivated = self.is_set(node, "deactivated")
        shape.messages = tuple(self.values(node, "message", "a literal"))
        shape.targets = frozenset(self.targets(node))
        shape.properties = self.values(node, "property", "a shape")
        shape.constraints = list(self.constraints(shape))
        if not shape.deactivated:
            shape.constraints += self.sparql.constraints(shape) if self.has_queries else ()
            if self.advanced:
                shape.constraints += self.expression_constraints(shape)
                shape.rules = list(self.rules.rules(shape)) if sh("rule") in stated else []
        counts = (each for each in shape.constraints if each.parameter.startswith("qualified"))
        if sh("qualifiedValueShape") in stated and not any(counts):
            self.problems.warn(node, sh("qualifiedValueShape"), "sh:qualifiedValueShape has no effect without a count")
        return shape

    def expression_constraints(self, shape: Shape) -> Iterator[Constraint]:
        for node in self.values(shape.node, "expression", "a term"):
            if expression := self.expressions.expression(shape.node, sh("expression"), node):
                messages = tuple(self.values(node, "message", "a literal") if is_blank(node) else ()) or shape.messages
                yield Constraint(
                    "expression", sh("ExpressionConstraintComponent"), node, (), messages, None, expression
                )

    def whole_path(self, owner: str, head: str) -> PropertyPath | None:
        self.path_steps = 0
        path = self.path(head, ())
        if self.path_steps > MAX_PATH_STEPS:
            limit = f"the limit of {MAX_PATH_STEPS:,} steps, with each shared part counted wherever it is used"
            raise InputError(f"{self.problems.place(owner, sh('path'))}: sh:path is past {limit}")
        return path

    def path(self, node: str, enclosing: tuple[str, ...]) -> PropertyPath | None:
        self.path_steps += 1
        if not is_blank(node) or node in enclosing or self.path_steps > MAX_PATH_STEPS:
            return node if is_iri(node) else None
        if self.graph.values(node, FIRST):
            operator, argument = "/", node
        else:
            found = [(mark, each) for key, mark in SHACL_OPERATORS.items() for each in self.graph.values(node, sh(key))]
            if len(found) != 1:
                return None
            operator, argument = found[0]
        members = self.graph.items(argument) if operator in "/|" else [argument]
        parts = [self.path(member, (*enclosing, node)) for member in members or ()]
        return Compound(operator, tuple(filter(None, parts))) if parts and all(parts) else None

    def targets(self, node: str) -> Iterator[Target]:
        stated = self.graph.about(node)
        for name, kind in _TARGETS.items():
            for value in self.values(node, name, kind) if sh(name) in stated else ():
                yield Target(name, value)
        if node in self.classes and node in self.declared:
            yield Target("targetClass", node)
        for target in self.values(node, "target", "a term") if self.advanced else ():
            if self.graph.values(target, sh("select")):
                yield Target("target", target, self.sparql.query(target, "select", None, {}))
            elif kind := self.target_type(target):
                yield Target("target", target, self.sparql.typed_target(target, kind))
            else:
                self.problems.fault(node, sh("target"), "sh:target needs a sh:select or a SPARQL target type")

    def target_type(self, target: str) -> str:
        kinds = reachable(self.graph.values(target, TYPE), self.graph.links(SUBCLASS_OF).of)
        return next((kind for kind in kinds if kind in self.graph.instances(sh("SPARQLTargetType"))), "")

    def constraints(self, shape: Shape) -> Iterator[Constraint]:
        node = shape.node
        for _, name in sorted(map(_RANKED.__getitem__, _RANKED.keys() & self.graph.about(node))):
            for argument in self.values(node, name, _PARAMETERS[name], name in _REPEATABLE):
                if name in _NEED_A_PATH and sh("path") not in self.graph.about(node):
                    self.problems.fault(node, sh(name), f"sh:{name} needs a property shape, one with a sh:path")
                members = self.details(shape, name, argument)
                if members is not None:
                    component = sh(f"{name[0].upper()}{name[1:]}ConstraintComponent")
                    yield Constraint(name, component, argument, members, shape.messages)

    def details(self, shape: Shape, name: str, argument: str) -> tuple[str, ...] | None:
        """What a constraint needs beyond its argument, or None if it is switched off."""
        node = shape.node
        if name in _LISTS:
            return self.members(node, name, argument, _LISTS[name])
        if name in ("uniqueLang", "closed") and argument != TRUE:
            return None
        if name == "pattern":
            flags = "".join(map(text_of, self.values(node, "flags", "a string", repeatable=False)))
            if not patterns.is_valid(text_of(argument), flags):
                message = f"sh:pattern {argument} with its flags is not a regular expression"
                self.problems.fault(node, sh(name), message, argument)
            return (flags,)
        if name == "closed":
            lists = self.values(node, "ignoredProperties", "a term", repeatable=False)
            ignored = [each for head in lists for each in self.members(node, "ignoredProperties", head, "an IRI")]
            return (*ignored, *(path for each in shape.properties for path in self.graph.values(each, sh("path"))))
        if name.startswith("qualified"):
            return self.qualified(node, name)
        return ()

    def qualified(self, node: str, name: str) -> tuple[str, ...] | None:
        graph, own = self.graph, self.values(node, "qualifiedValueShape", "a shape", repeatable=False)
        if not own:
            self.problems.warn(node, sh(name), f"sh:{name} has no effect without sh:qualifiedValueShape")
            return None
        parents = (
            graph.links(sh("property"), True).of(node) if self.is_set(node, "qualifiedValueShapesDisjoint") else []
        )
        siblings = {
            other
            for parent in parents
            for sibling in graph.values(parent, sh("property"))
            for other in graph.values(sibling, sh("qualifiedValueShape"))
        }
        return (own[0], *sorted(siblings - {own[0]}))
