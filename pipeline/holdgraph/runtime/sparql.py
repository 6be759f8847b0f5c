"""Answers one SPARQL query in a worker process. It imports little, so that the process starts at once."""

import contextlib
import io
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import pyoxigraph as ox

from holdgraph.model.errors import HoldgraphError, QueryError

_MEMORY_BYTES = 6 << 30


class IndexDamagedError(HoldgraphError):
    """The store cannot be read, and should be built again."""


class Question(NamedTuple):
    store: str | None
    query: str
    prefixes: Mapping[str, str]
    most_bytes: int
    default_graphs: Sequence[str] = ()
    named_graphs: Sequence[str] = ()
    functions: Mapping[str, Callable[..., object]] = {}  # by IRI, on Oxigraph's terms


class _Bounded(io.BytesIO):
    def __init__(self, most: int) -> None:
        super().__init__()
        self._most = most

    def write(self, data: Any) -> int:
        if self.tell() + len(data) > self._most:
            raise QueryError(f"the answer is larger than {self._most // 1_000_000} MB; narrow the query or add LIMIT")
        return super().write(data)


def answer(question: Question) -> tuple[str, bytes]:
    """The query's form, with SPARQL JSON results or, for a graph, N-Triples."""
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    out = _Bounded(question.most_bytes)
    try:
        store = ox.Store.read_only(question.store) if question.store else ox.Store()
    except (OSError, RuntimeError) as error:
        raise IndexDamagedError(f"the SPARQL index cannot be opened ({error})") from None
    failures: list[Exception] = []
    functions: dict[ox.NamedNode, Any] = {
        ox.NamedNode(name): partial(_called, function, failures) for name, function in question.functions.items()
    }
    try:
        dataset: dict[str, Any] = {}
        if question.default_graphs or question.named_graphs:
            dataset["default_graph"] = list(map(ox.NamedNode, question.default_graphs))
            dataset["named_graphs"] = list(map(ox.NamedNode, question.named_graphs))
        found = store.query(question.query, prefixes=dict(question.prefixes), custom_functions=functions, **dataset)
        if isinstance(found, ox.QueryTriples):
            found.serialize(out, ox.RdfFormat.N_TRIPLES)
            form = "graph"
        else:
            found.serialize(out, ox.QueryResultsFormat.JSON)
            form = "boolean" if isinstance(found, ox.QueryBoolean) else "solutions"
    except (OSError, RuntimeError, SyntaxError, ValueError) as error:
        if isinstance(error, OSError) or "orruption" in str(error):
            raise IndexDamagedError(f"the SPARQL index cannot be read ({error})") from None
        raise QueryError(f"the query cannot be answered: {error}") from None
    if failures:
        raise QueryError(f"the query cannot be answered: {failures[0]}")
    return form, out.getvalue()


def _called(function: Callable[..., object], failures: list[Exception], *arguments: object) -> object:
    """Oxigraph would take an exception for SPARQL's error, and drop the row in silence."""
    try:
        return None if failures else function(*arguments)
    except Exception as error:
        failures.append(error)
        return None
