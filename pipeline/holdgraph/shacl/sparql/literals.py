"""Lets Oxigraph see literals as they were written.

Its store turns `"03"^^xsd:int` into `"3"^^xsd:integer`. A literal that it would change is therefore stored in
disguise, under a datatype that it does not know. The query is edited to match: where it needs such a literal's value,
the disguise comes off; where it needs the term, the disguise stays on until the results are read.
"""

import re
from collections.abc import Iterable, Iterator, Set
from itertools import filterfalse
from typing import Any, NamedTuple

import pyoxigraph as ox

from holdgraph.shacl.rdf.terms import XSD
from holdgraph.shacl.sparql.syntax import Call, Expression, Query, Term
from holdgraph.shacl.sparql.tokens import token_at

_DISGUISE = "urn:holdgraph:as-written:"
_SURVIVES = re.compile(rf'"(?:0|-?[1-9][0-9]{{0,17}})"\^\^<{re.escape(XSD)}integer>')
_READ_THE_TERM = {"STR", "DATATYPE", "LANG", "BOUND", "SAMETERM", "ISIRI", "ISURI", "ISBLANK", "ISLITERAL", "COUNT"}
_PASS_THE_TERM_ON = {"", "COALESCE", "IF", "SAMPLE", "MIN", "MAX"}


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def fragile(terms: Iterable[str]) -> set[str]:
    """The literals among these terms that Oxigraph would change. It is asked, so no list of its habits is kept."""
    typed = [term for term in terms if term[0] == '"' and term[-1] == ">" and f'"^^<{XSD}' in term]
    doubtful = {f"<urn:x:{number}>": term for number, term in enumerate(filterfalse(_SURVIVES.fullmatch, typed))}
    if not doubtful:
        return set()
    store = ox.Store()
    store.load(
        "".join(f"{key} <urn:x:is> {term} .\n" for key, term in doubtful.items()), ox.RdfFormat.N_TRIPLES, lenient=True
    )
    return {term for quad in store if (term := doubtful[str(quad.subject)]) != str(quad.object)}


def disguised(term: str) -> str:
    cut = term.rindex('"') + 4
    return term[:cut] + _DISGUISE + term[cut:]


def undisguised(term: str) -> str:
    return term.replace(f'"^^<{_DISGUISE}', '"^^<') if term[-1:] == ">" else term


def exact_literals(query: Query) -> list[Term]:
    """The query's constants that are matched or returned as terms."""
    exact = [item for item, as_term in _operands(query) if as_term and isinstance(item, Term) and item.value[0] == '"']
    return query.matched_literals + exact


def edits(query: Query, hidden: Set[str]) -> Iterator[Edit]:
    """Make the query give, over disguised literals, the answers that it should give over the real ones."""
    for term in exact_literals(query):
        if term.value in hidden:
            yield Edit(term.start, term.end, f" {disguised(term.value)} ")
    for item, as_term in _operands(query):
        if isinstance(item, Term):
            if item.value[0] == "?" and not as_term:
                yield Edit(item.start, item.end, f" {_value_of(item.value)} ")
        elif item.name == "DATATYPE":
            yield Edit(item.start, item.start, " IRI(REPLACE(STR(")
            yield Edit(item.end, item.end, f'), "^{_DISGUISE}", ""))')
        elif item.name in ("MIN", "MAX") and as_term:
            # Oxigraph takes no DISTINCT in a custom aggregate, and here it makes no difference.
            bracket = token_at(query.text, item.start + len(item.name))
            following = token_at(query.text, bracket.end)
            end = following.end if following.text == "DISTINCT" else bracket.end
            yield Edit(item.start, end, f" <{_DISGUISE}{item.name}>(")


def _value_of(variable: str) -> str:
    datatype = f"STR(DATATYPE({variable}))"
    restored = f'STRDT(STR({variable}), IRI(STRAFTER({datatype}, "{_DISGUISE}")))'
    return f'COALESCE(IF(STRSTARTS({datatype}, "{_DISGUISE}"), {restored}, {variable}), {variable})'


def _operands(query: Query) -> Iterator[tuple[Term | Call, bool]]:
    for each in query.computed:
        yield from operands_of(each.expression, each.exact)


def operands_of(expression: Expression, as_term: bool) -> Iterator[tuple[Term | Call, bool]]:
    """Each operand, and whether it is needed as a term. Beside any operator, it is needed as a value."""
    as_term = as_term and len(expression) - expression.count("DISTINCT") == 1
    for item in expression:
        if isinstance(item, Term | Call):
            yield item, as_term
        if isinstance(item, Call):
            declared = item.name[:1] == "<" and not item.name.startswith(XSD, 1)  # a SHACL function, not a cast
            for place, argument in enumerate(item.arguments):
                passed_on = as_term and item.name in _PASS_THE_TERM_ON and (item.name, place) != ("IF", 0)
                yield from operands_of(argument, passed_on or item.name in _READ_THE_TERM or declared)


class _Extreme:
    """MIN or MAX by value, returning the term in its disguise so that it still joins with the data."""

    def __init__(self, direction: str) -> None:
        self.direction = direction
        self.store = ox.Store()

    def accumulate(self, term: Any) -> None:
        self.store.add(ox.Quad(ox.NamedNode("urn:x:group"), ox.NamedNode("urn:x:has"), term))

    def finish(self) -> Any:
        rows = self.store.query(f"SELECT ?v {{ ?s ?p ?v }} ORDER BY {self.direction}({_value_of('?v')}) LIMIT 1")
        assert isinstance(rows, ox.QuerySolutions)
        return next((row[0] for row in rows), None)


AGGREGATE_FUNCTIONS: dict[ox.NamedNode, Any] = {
    ox.NamedNode(_DISGUISE + "MIN"): lambda: _Extreme("ASC"),
    ox.NamedNode(_DISGUISE + "MAX"): lambda: _Extreme("DESC"),
}
