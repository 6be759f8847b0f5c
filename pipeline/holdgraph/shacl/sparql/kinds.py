"""The kinds of value that an expression in a query may have, judged from what the data holds for each predicate."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from holdgraph.shacl.compiling.shapes import ShapeQuery
from holdgraph.shacl.rdf.datatypes import date_family, family_of
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import PropertyPath, may_be_empty
from holdgraph.shacl.rdf.terms import LANG_STRING, STANDARD_PREFIXES, THIS, XSD, compact, datatype_of, text_of
from holdgraph.shacl.sparql import extensions
from holdgraph.shacl.sparql.syntax import Call, Expression, Nested, Term, TriplePattern

UNKNOWN, NOT_A_LITERAL = "unknown", "IRI or blank node"
DATES = frozenset({"dateTime", "date", "time", "gYearMonth", "gYear", "gMonthDay", "gMonth", "gDay"})
_MOST_DIGITS = 18  # that Oxigraph is sure to compute with
_PASSING_ON = ("", "MIN", "MAX", "SAMPLE")
_GIVES = {
    "COUNT": "number",
    "NOW": "dateTime",
    "DATATYPE": NOT_A_LITERAL,
    **dict.fromkeys(("STR", "LANG"), "string"),
}
# What a function takes, and what it then gives.
_SIGNATURES = {
    **dict.fromkeys(("SUM", "AVG", "ABS", "ROUND", "CEIL", "FLOOR", "+", "-"), ({"number"}, "number")),
    **dict.fromkeys(("YEAR", "MONTH", "DAY"), ({"date", "dateTime"}, "number")),
    **dict.fromkeys(("LCASE", "UCASE", "REPLACE", "STRAFTER", "STRBEFORE"), ({"string"}, "string")),
    "STRLEN": ({"string", "text in a language"}, "number"),
}


class Kinds:
    """An empty set means that the data gives the expression no value."""

    def __init__(self, graph: Graph, sparql: ShapeQuery, parameters: Iterable[str] = ()) -> None:
        self._graph, self._sparql = graph, sparql
        self._variables: dict[str, set[str]] = {name: {UNKNOWN} for name in parameters}

    def of(self, expression: Expression) -> set[str]:
        operands = [item for item in expression if isinstance(item, Term | Call)]
        arithmetic = all(item in ("+", "-", "*", "/", "DISTINCT") for item in expression if item not in operands)
        return self.of_run(operands) if operands and arithmetic else {UNKNOWN}

    def of_run(self, operands: Sequence[Term | Call]) -> set[str]:
        """Of one operand, or of arithmetic on several."""
        each = [self._of_call(item) if isinstance(item, Call) else self.of_term(item.value) for item in operands]
        if len(each) == 1 or all(kinds == {"number"} for kinds in each):
            return each[0]
        if len(moved := [kinds for kinds in each if kinds != {"duration"}]) == 1 and moved[0] <= DATES:
            return moved[0]
        return {UNKNOWN} if all(each) else set()

    def _of_call(self, call: Call) -> set[str]:
        if call.name in _GIVES:
            return {_GIVES[call.name]}
        given = [self.of(argument) for argument in call.arguments]
        if call.name == "COALESCE" and not any(
            getattr(a[0], "name", "") == extensions.CALCULATE for a in call.arguments
        ):
            return set().union(*given)
        if len(given) == 1 and (family := date_family(call.name)):
            return given[0] and {family} | ({UNKNOWN} if given[0] - DATES else set())
        if given and call.name in (*_PASSING_ON, "COALESCE"):
            return given[0]
        if given and call.name in _SIGNATURES and given[0] <= _SIGNATURES[call.name][0]:
            return given[0] and {_SIGNATURES[call.name][1]}
        return {UNKNOWN} if call.name == "IF" or all(given) else set()

    def of_term(self, term: str) -> set[str]:
        term = self._sparql.bindings.get(term, term)
        if term[0] != "?":
            return {_kind(term)}
        if term not in self._variables:
            self._variables[term] = set()  # in case it is defined by itself
            self._variables[term] = self._of_variable(term)
        return self._variables[term]

    def _of_variable(self, variable: str) -> set[str]:
        query = self._sparql.query
        if any(variable in (each.subject, each.path) and not may_be_empty(each.path) for each in self.triples):
            return {NOT_A_LITERAL}
        sources = [self.of(each.expression) for each in query.computed if each.variable == variable]
        for triple in (each for each in self.triples if variable in (each.subject, each.object)):
            steps = _last_steps(triple.path) if triple.object == variable else [UNKNOWN]
            sources += (self.of_objects(step) if step[0] == "<" else {UNKNOWN} for step in steps)
        if sources:
            return set().union(*sources)
        graphs = [each.graph for each in query.elements() if isinstance(each, Nested)]
        return {UNKNOWN if variable in (THIS, "?value", *graphs) or "VALUES" in query.keywords else "unbound"}

    @cached_property
    def triples(self) -> list[TriplePattern]:
        return [element for element in self._sparql.query.elements() if isinstance(element, TriplePattern)]

    def of_objects(self, predicate: str) -> set[str]:
        """One value stands for each datatype: if that is well formed, not every row can fail for its form."""
        values = dict.fromkeys(map(self._graph.objects.__getitem__, self._graph.rows.get(predicate, ())))
        return set(map(_kind, {datatype_of(value): value for value in values}.values()))


def _kind(term: str) -> str:
    datatype = datatype_of(term)
    if datatype is None:
        return NOT_A_LITERAL
    if datatype == LANG_STRING:
        return "text in a language"
    family = family_of(term)
    if family == "number" and len(text_of(term)) > _MOST_DIGITS:
        return "long number"
    if family and family != "unordered":
        return family
    ill_formed = family is None and datatype.startswith(XSD, 1) and datatype != f"<{XSD}anyURI>"
    return "ill-formed " * ill_formed + compact(datatype, STANDARD_PREFIXES)


def _last_steps(path: PropertyPath) -> list[str]:
    if isinstance(path, str):
        return [path]
    if path.operator in "^!":
        return [UNKNOWN]
    parts = path.parts[-1:] if path.operator == "/" else path.parts
    return [UNKNOWN] * (path.operator in "*?") + [step for part in parts for step in _last_steps(part)]
