"""Reads the SPARQL parts of a shapes graph: constraints, constraint components, targets and functions."""

import re
from collections.abc import Iterator, Set
from decimal import Decimal
from functools import cache, cached_property
from itertools import product

import pyoxigraph as ox

from holdgraph.model.errors import QueryError
from holdgraph.model.text import counted
from holdgraph.shacl.compiling.problems import PASS_ADVANCED, ShapeProblems
from holdgraph.shacl.compiling.shapes import SHAPES_GRAPH, Constraint, Function, Parameter, Shape, ShapeQuery, Shapes
from holdgraph.shacl.loading.odd_terms import mended_iri, valid_iri
from holdgraph.shacl.rdf.datatypes import number_of
from holdgraph.shacl.rdf.paths import as_sparql
from holdgraph.shacl.rdf.terms import IMPORTS, SH, STANDARD_PREFIXES, THIS, TRUE, is_iri, is_literal, sh, text_of
from holdgraph.shacl.sparql import dialect, planning
from holdgraph.shacl.sparql.grouping import regrouped
from holdgraph.shacl.sparql.guard import check_syntax, refuse_network
from holdgraph.shacl.sparql.planning import Plan
from holdgraph.shacl.sparql.syntax import Call, Query, parse
from holdgraph.shacl.sparql.tokens import tokens

_RESERVED = {THIS, "?value", "?path", "?PATH", "?shapesGraph", "?currentShape"}


class QueryCompiler:
    def __init__(self, shapes: Shapes, problems: ShapeProblems, advanced: bool) -> None:
        self.shapes, self.graph, self.problems, self.advanced = shapes, shapes.graph, problems, advanced
        self.arities: dict[str, int] = {}  # of the functions that are compiled, or are being compiled

    def constraints(self, shape: Shape) -> Iterator[Constraint]:
        graph = self.graph
        for node in graph.about(shape.node).get(sh("sparql"), ()):
            if TRUE in graph.values(node, sh("deactivated")):
                continue
            if set(graph.values(node, sh("severity"))) - {shape.severity}:
                self.problems.warn(node, sh("severity"), "sh:severity needs SHACL 1.2 here; put it on the shape")
            if sparql := self.query(node, "select", shape, {}):
                messages = tuple(graph.values(node, sh("message"))) or shape.messages
                yield Constraint("sparql", sh("SPARQLConstraintComponent"), node, (), messages, sparql)
        for component, parameters in self.components.items():
            yield from self.uses(component, parameters, shape)

    @cached_property
    def components(self) -> dict[str, list[Parameter]]:
        found = {}
        for component in sorted(self.graph.instances(sh("ConstraintComponent"))):
            if not component.startswith(SH, 1):
                nodes = self.graph.values(component, sh("parameter"))
                found[component] = [parameter for node in nodes if (parameter := self.parameter(node))]
        return found

    def parameter(self, node: str) -> Parameter | None:
        paths = self.graph.values(node, sh("path"))
        name = re.search(r"[^\W\d]\w*(?=>$)", paths[0]) if len(paths) == 1 and is_iri(paths[0]) else None
        if not name or f"?{name[0]}" in _RESERVED:
            self.problems.fault(node, None, "a parameter needs one sh:path: an IRI that ends in a free variable name")
            return None
        return Parameter(paths[0], f"?{name[0]}", TRUE in self.graph.values(node, sh("optional")))

    def uses(self, component: str, parameters: list[Parameter], shape: Shape) -> Iterator[Constraint]:
        graph = self.graph
        given = {each.variable: values for each in parameters if (values := graph.values(shape.node, each.predicate))}
        if not given or any(not each.optional and each.variable not in given for each in parameters):
            return
        specific = sh("nodeValidator" if shape.path is None else "propertyValidator")
        for validator in graph.values(component, specific) + graph.values(component, sh("validator")):
            if form := next((form for form in ("select", "ask") if graph.values(validator, sh(form))), None):
                break
        else:
            name = self.problems.short(component)
            self.problems.warn(shape.node, None, f"{name} has no SPARQL validator for this shape, so is not checked")
            return
        wording = graph.values(validator, sh("message")) or graph.values(component, sh("message"))
        for arguments in product(*given.values()):
            if sparql := self.query(validator, form, shape, dict(zip(given, arguments, strict=True))):
                yield Constraint("sparql", component, validator, (), shape.messages or tuple(wording), sparql)

    def query(self, node: str, form: str, shape: Shape | None, parameters: dict[str, str]) -> ShapeQuery | None:
        """The query of a constraint on `shape`, or without one, of a target."""
        place = self.problems.place(node, sh(form))
        bindings = {**parameters, "?currentShape": shape.node, "?shapesGraph": SHAPES_GRAPH} if shape else parameters
        prebound = {*bindings, THIS, *(["?value"] if form == "ask" else [])} if shape else {*bindings}
        try:
            query = self.parsed(_with_path(self.text(node, form), shape), self.prefixes(node), bindings)
            if query.form != form.upper():
                raise QueryError(f"sh:{form} holds a query of another form")
            if shape:
                planning.check_prebinding(query, prebound)
            elif THIS not in (query.select.projection or query.variables):
                raise QueryError("a SPARQL target must select ?this")
        except QueryError as error:
            self.problems.fault(node, sh(form), str(error))
            return None
        plan = planning.plan(query) if shape else Plan("once", "a target has no pre-bound variable")
        return ShapeQuery(node, place, query, plan, planning.reads(query, prebound), bindings)

    def text(self, node: str, form: str) -> str:
        texts = self.graph.values(node, sh(form))
        if len(texts) != 1 or not is_literal(texts[0]):
            raise QueryError(f"a query needs exactly one sh:{form} string")
        return self.respelt(node, text_of(texts[0]))

    def respelt(self, node: str, text: str) -> str:
        dialect.refuse_newer(text)
        return dialect.respelt(text, lambda: self.base(node))

    def base(self, node: str) -> str:
        """Relative IRIs in a query or a namespace are resolved as the shapes file's own are."""
        document, _ = self.graph.place(self.graph.first_rows({node}).get(node))
        return document.base if document else ""

    def value_query(self, node: str, form: str, prebound: tuple[str, ...]) -> ShapeQuery:
        """The query of a function or a node expression. Raises QueryError, for its user to report."""
        query = self.parsed(self.text(node, form), self.prefixes(node), {})
        if query.form != form.upper():
            raise QueryError(f"sh:{form} holds a query of another form")
        if form == "select" and len(query.select.projection or ()) != 1:
            raise QueryError("the query must select exactly one variable")
        planning.check_assignments(query, set(prebound))
        plan, place = Plan("each", "it gives values for one node"), self.problems.place(node, sh(form))
        return ShapeQuery(node, place, query, plan, planning.reads(query, set(prebound)), {})

    def typed_target(self, node: str, kind: str) -> ShapeQuery | None:
        """None also if the target lacks a parameter. SHACL then has it select nothing."""
        arguments = {}
        for each in filter(None, map(self.parameter, self.graph.values(kind, sh("parameter")))):
            values, name = self.graph.values(node, each.predicate), self.problems.short(each.predicate)
            if len(values) > 1:
                self.problems.fault(node, None, f"a target may have only one {name}")
            elif values:
                arguments[each.variable] = values[0]
            elif not each.optional:
                self.problems.warn(node, None, f"the target has no {name}, so it selects nothing")
                return None
        return self.query(kind, "select", None, arguments)

    def parsed(self, text: str, prefixes: dict[str, str], bindings: dict[str, str]) -> Query:
        try:
            _check(text, prefixes)
            query = parse(text, prefixes)
        except QueryError:
            # A target has no bindings, and there ?this is an ordinary variable.
            if not bindings or not (mended := regrouped(text, prefixes)):
                raise
            query = mended
            _check(query.text, prefixes)
        for call in (item for expression in query.expressions() for item in expression if isinstance(item, Call)):
            if call.name in dialect.CASTS and len(call.arguments) == 1:
                continue
            if call.name[:1] == "<" and not _oxigraph_has(call.name, len(call.arguments)):
                self.check_function(call.name, len(call.arguments))
        return dialect.adapted(query, bindings)

    def check_function(self, function: str, arity: int) -> None:
        name = self.problems.short(function)
        if function not in self.graph.instances(sh("SPARQLFunction")):
            raise QueryError(f"the function {name} is unknown, so the query would find nothing")
        if not self.advanced:
            raise QueryError(f"the function {name} is an advanced feature; {PASS_ADVANCED}")
        if function not in self.arities:
            try:
                self.shapes.functions[function] = self.function(function)
            except QueryError as error:
                self.arities.pop(function, None)
                raise QueryError(f"in the function {name} ({self.problems.place(function)}): {error}") from None
        if arity > self.arities[function]:
            raise QueryError(f"the function {name} takes {counted(self.arities[function], 'argument')}, not {arity}")

    def function(self, node: str) -> Function:
        ranked = []
        for declaration in self.graph.values(node, sh("parameter")):
            orders = [number_of(order) for order in self.graph.values(declaration, sh("order"))] or [Decimal(0)]
            if len(orders) > 1 or orders[0] is None:
                raise QueryError("sh:order needs one number")
            if parameter := self.parameter(declaration):
                ranked.append((orders[0], parameter.variable, parameter))
        parameters = [parameter for *_, parameter in sorted(ranked)]
        self.arities[node] = len(parameters)
        forms = [form for form in ("select", "ask") if self.graph.values(node, sh(form))]
        if len(forms) != 1:
            raise QueryError("a function needs either sh:select or sh:ask")
        return Function(parameters, self.value_query(node, forms[0], tuple(each.variable for each in parameters)))

    def refuse_network_anywhere(self) -> None:
        """The reference engine runs rules and functions on rdflib, which would fetch SERVICE and FROM."""
        for form in ("select", "ask", "construct"):
            for node, text in self.graph.links(sh(form)).pairs():
                words = [token.text for token in tokens(text_of(text))]
                try:
                    refuse_network(self.respelt(node, text_of(text)), self.prefixes(node))
                    if "FROM" in words[:-1]:
                        raise QueryError(f"FROM {words[words.index('FROM') + 1]} is refused")
                except QueryError as error:
                    self.problems.fault(node, sh(form), str(error))

    def prefixes(self, node: str) -> dict[str, str]:
        owners = self.graph.closure(self.graph.values(node, sh("prefixes")), IMPORTS)
        declared: dict[str, str] = {}
        for prefix, namespace in self.declarations(owners):
            if declared.setdefault(prefix, namespace) != namespace:
                raise QueryError(f'the prefix "{prefix}" is declared with two namespaces')
        return self.fallback_prefixes | declared

    @cached_property
    def fallback_prefixes(self) -> dict[str, str]:
        """Shapes written for other validators lean on prefixes that `sh:prefixes` does not lead to."""
        declared = dict(self.declarations(self.graph.links(sh("declare")).first.keys()))
        return STANDARD_PREFIXES | self.graph.prefixes | declared

    def declarations(self, owners: Set[str]) -> Iterator[tuple[str, str]]:
        for owner in sorted(owners):
            for node in self.graph.values(owner, sh("declare")):
                prefix, namespace = (self.graph.values(node, sh(part)) for part in ("prefix", "namespace"))
                if len(prefix) == len(namespace) == 1:
                    written = text_of(namespace[0])
                    # One bad namespace would make Oxigraph refuse every query, even those that do not use it.
                    if iri := valid_iri(written) or mended_iri(written, self.base(node)):
                        yield text_of(prefix[0]), iri.value
                else:
                    self.problems.fault(owner, sh("declare"), "sh:declare needs one sh:prefix and one sh:namespace")


def _check(text: str, prefixes: dict[str, str]) -> None:
    refuse_network(text, prefixes)
    check_syntax(text, prefixes)


def _with_path(text: str, shape: Shape | None) -> str:
    if "PATH" not in text or shape is None:
        return text
    for token in reversed([each for each in tokens(text) if each.kind == "variable" and each.text[1:] == "PATH"]):
        if shape.path is None:
            raise QueryError("$PATH is used on a shape that has no sh:path")
        text = f"{text[: token.start]}({as_sparql(shape.path)}){text[token.end :]}"
    return text


@cache
def _oxigraph_has(function: str, arity: int) -> bool:
    try:
        ox.Store().query(f"ASK {{ ?s ?p ?o FILTER ({function}({', '.join(['?o'] * arity)})) }}")
    except RuntimeError:
        return False
    return True
