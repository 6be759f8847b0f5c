"""The functions that `dialect` and `comparisons` write into a query, and that Oxigraph calls back."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import pyoxigraph as ox

from holdgraph.model.errors import InputError
from holdgraph.shacl.rdf import patterns
from holdgraph.shacl.rdf.datatypes import not_of_datatype
from holdgraph.shacl.rdf.terms import LANG_STRING, STRING, XSD, datatype_of, text_of

NAMESPACE = "urn:holdgraph:extension:"
REGEX, REPLACE, CALCULATE, CAST, TALLY = (f"<{NAMESPACE}{n}>" for n in ("regex", "replace", "calculate", "cast", "tally"))


@dataclass
class Calls:
    """Oxigraph swallows whatever a function raises, so it is kept here."""

    error: InputError | None = None
    tallies: Counter[tuple[int, bool]] = field(default_factory=Counter)  # by comparison, and whether it had a value


_calls: ContextVar[Calls] = ContextVar("calls")


@contextmanager
def watched() -> Iterator[Calls]:
    """Queries must run inside this. It ends by raising what a function could not."""
    calls = Calls()
    token = _calls.set(calls)
    try:
        yield calls
    finally:
        _calls.reset(token)
    if calls.error:
        raise calls.error


def called_by(query: str) -> dict[ox.NamedNode, Callable[..., Any]]:
    return _FUNCTIONS if NAMESPACE in query else {}


def _on_strings(function: Callable[..., Any], text: Any, others: tuple[Any, ...]) -> Any:
    calls, kinds = _calls.get(), [datatype_of(str(term)) for term in (text, *others)]
    if calls.error or kinds[0] not in (STRING, LANG_STRING) or set(kinds[1:]) != {STRING}:
        return None
    try:
        return function(text.value, *(term.value for term in others))
    except InputError as error:
        calls.error = error
    except ValueError:  # a malformed pattern in the data is an error for that row alone
        pass
    return None


def _regex(text: Any, pattern: Any, flags: Any = None) -> ox.Literal | None:
    found = _on_strings(patterns.matches, text, (pattern, flags or ox.Literal("")))
    return None if found is None else ox.Literal(found)


def _replace(text: Any, pattern: Any, replacement: Any, flags: Any = None) -> ox.Literal | None:
    result = _on_strings(patterns.replaced, text, (pattern, replacement, flags or ox.Literal("")))
    return None if result is None else ox.Literal(result, language=text.language)


def _calculate(operators: ox.Literal, *operands: Any) -> ox.Literal | None:
    from holdgraph.shacl.sparql.arithmetic import calculated

    result = all(isinstance(each, ox.Literal) for each in operands) and calculated(operators.value, [*map(str, operands)])
    return ox.Literal(text_of(result), datatype=ox.NamedNode(str(datatype_of(result))[1:-1])) if result else None


def _cast(datatype: ox.NamedNode, term: Any) -> ox.Literal | None:
    cast = ox.Literal(term.value, datatype=datatype)
    return None if not_of_datatype([str(cast)], str(datatype)) else cast


def _tally(number: ox.Literal, outcome: ox.Literal) -> ox.Literal | None:
    has_value = outcome.datatype.value == f"{XSD}boolean"
    _calls.get().tallies[int(number.value), has_value] += 1
    return outcome if has_value else None


_FUNCTIONS: dict[ox.NamedNode, Callable[..., Any]] = {
    ox.NamedNode(REGEX[1:-1]): _regex,
    ox.NamedNode(REPLACE[1:-1]): _replace,
    ox.NamedNode(CALCULATE[1:-1]): _calculate,
    ox.NamedNode(CAST[1:-1]): _cast,
    ox.NamedNode(TALLY[1:-1]): _tally,
}
