"""The functions that `dialect` writes into a query, and that Oxigraph calls back. None is SPARQL's error."""

from collections.abc import Callable

from holdgraph.shacl.rdf import patterns
from holdgraph.shacl.rdf.datatypes import not_of_datatype
from holdgraph.shacl.rdf.terms import (
    FALSE,
    LANG_STRING,
    STRING,
    TRUE,
    as_oxigraph,
    datatype_of,
    language_of,
    literal,
    text_of,
)

NAMESPACE = "urn:holdgraph:extension:"
REGEX, REPLACE, CALCULATE, COMPARE, CAST = (
    f"<{NAMESPACE}{name}>" for name in ("regex", "replace", "calculate", "compare", "cast")
)


def _may_match(text: str, *others: str) -> bool:
    """The pattern comes first among the others, and the flags last."""
    strings = datatype_of(text) in (STRING, LANG_STRING) and all(datatype_of(term) == STRING for term in others)
    return strings and patterns.can_backtrack(text_of(others[0]), text_of(others[-1]))


def _regex(text: str, pattern: str, flags: str = '""') -> str | None:
    if not _may_match(text, pattern, flags):
        return None
    return TRUE if patterns.matches(*map(text_of, (text, pattern, flags))) else FALSE


def _replace(text: str, pattern: str, replacement: str, flags: str = '""') -> str | None:
    if not _may_match(text, pattern, replacement, flags):
        return None
    return literal(patterns.replaced(*map(text_of, (text, pattern, replacement, flags))), language=language_of(text))


def _calculate(operators: str, *operands: str) -> str | None:
    from holdgraph.shacl.sparql.arithmetic import calculated

    return calculated(text_of(operators), list(operands)) if all(map(datatype_of, operands)) else None


def _compare(operator: str, left: str, right: str) -> str | None:
    from holdgraph.shacl.sparql.arithmetic import holds_between_dates

    holds = holds_between_dates(left, text_of(operator), right) if datatype_of(left) and datatype_of(right) else None
    return None if holds is None else TRUE if holds else FALSE


def _cast(datatype: str, term: str) -> str | None:
    cast = literal(text_of(term), datatype)
    return None if not_of_datatype([cast], datatype) else cast


FUNCTIONS: dict[str, Callable[..., str | None]] = {
    REGEX: _regex,
    REPLACE: _replace,
    CALCULATE: _calculate,
    COMPARE: _compare,
    CAST: _cast,
}


def on_oxigraph_terms(name: str, *arguments: object) -> object:
    """For a store that holds no literal in disguise."""
    value = FUNCTIONS[name](*map(str, arguments))
    return value and as_oxigraph(value)
