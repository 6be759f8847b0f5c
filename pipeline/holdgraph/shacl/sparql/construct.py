"""Splits a CONSTRUCT query into its template and a SELECT, which can be planned and pre-bound like any constraint."""

from collections.abc import Mapping
from itertools import accumulate

from holdgraph.model.errors import QueryError
from holdgraph.shacl.rdf.terms import THIS, Statement
from holdgraph.shacl.sparql.syntax import TriplePattern, parse
from holdgraph.shacl.sparql.tokens import tokens

_NESTING = {"{": 1, "}": -1}


def is_placeholder(term: str) -> bool:
    """Whether a term of a template is a blank node, which the parser writes as a variable that no query can name."""
    return term.startswith(("?[", "?(", "?_:"))


def before_grouping(text: str) -> str:
    """Oxigraph refuses a CONSTRUCT that groups its solutions. That clause is checked as part of the SELECT."""
    found = list(tokens(text))
    depths = accumulate(_NESTING.get(token.text, 0) for token in found)
    clauses = (token for token, depth in zip(found, depths, strict=True) if not depth)
    return text[: next((token.start for token in clauses if token.text in ("GROUP", "HAVING")), None)]


def split(text: str, prefixes: Mapping[str, str]) -> tuple[tuple[Statement, ...], str]:
    """The query must be valid SPARQL, as far as its grouping."""
    found = list(tokens(text))
    first = next((n for n, token in enumerate(found) if token.text in ("CONSTRUCT", "{")), None)
    if first is None or found[first].text != "CONSTRUCT":
        raise QueryError("sh:construct holds a query of another form")
    opening = next(n for n, token in enumerate(found) if token.text == "{")
    depths = list(accumulate(_NESTING.get(token.text, 0) for token in found))
    start, end = found[opening].start, found[depths.index(0, opening)].end
    prologue = text[: found[first].start]
    patterns = parse(f"{prologue} SELECT * {text[start:end]}", prefixes).elements()
    template = tuple((each.subject, str(each.path), each.object) for each in patterns if type(each) is TriplePattern)
    terms = dict.fromkeys([THIS, *(term for triple in template for term in triple if term[0] == "?")])
    variables = [term for term in terms if not is_placeholder(term)]
    # Equal solutions matter only if each makes its own blank nodes, or if they are counted.
    counted = len(variables) < len(terms) or any(token.text in ("LIMIT", "OFFSET") for token in found)
    # In `CONSTRUCT WHERE { … }` the template is the pattern too.
    rest = text[end if opening == first + 1 else found[first].end :]
    return template, f"{prologue}SELECT {'' if counted else 'DISTINCT '}{' '.join(variables)} {rest}"
