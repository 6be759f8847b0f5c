"""Answers one SPARQL query in a worker process. It imports little, so that the process starts at once."""

import contextlib
import io
import sys
from collections.abc import Mapping, Sequence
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
    try:
        dataset: dict[str, Any] = {}
        if question.default_graphs or question.named_graphs:
            dataset["default_graph"] = list(map(ox.NamedNode, question.default_graphs))
            dataset["named_graphs"] = list(map(ox.NamedNode, question.named_graphs))
        found = store.query(question.query, prefixes=dict(question.prefixes), **dataset)
        if isinstance(found, ox.QueryTriples):
            found.serialize(out, ox.RdfFormat.N_TRIPLES)
            return "graph", out.getvalue()
        found.serialize(out, ox.QueryResultsFormat.JSON)
        return "boolean" if isinstance(found, ox.QueryBoolean) else "solutions", out.getvalue()
    except (OSError, RuntimeError, SyntaxError, ValueError) as error:
        if isinstance(error, OSError) or "orruption" in str(error):
            raise IndexDamagedError(f"the SPARQL index cannot be read ({error})") from None
        raise QueryError(f"the query cannot be answered: {error}") from None
