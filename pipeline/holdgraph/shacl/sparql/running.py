"""Runs the queries of some shapes over one graph, and the SHACL functions that they call."""

import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from holdgraph.model.errors import InputError
from holdgraph.shacl.compiling.shapes import Function, ShapeQuery, Shapes
from holdgraph.shacl.limits import MAX_CALL_DEPTH
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.terms import FALSE, THIS, TRUE, as_oxigraph
from holdgraph.shacl.sparql import extensions
from holdgraph.shacl.sparql.filtering import passing
from holdgraph.shacl.sparql.literals import undisguised
from holdgraph.shacl.sparql.planning import finds_nothing
from holdgraph.shacl.sparql.store import QueryStore, Solution

if TYPE_CHECKING:
    from holdgraph.shacl.sparql.matching import Matcher

_Run = Callable[[QueryStore, ShapeQuery], Iterable[Solution]]


class QueryRunner:
    """Nothing is loaded into Oxigraph until a query needs it."""

    def __init__(self, shapes: Shapes, graph: Graph, queries: Iterable[ShapeQuery], only_oxigraph: bool) -> None:
        self._only_oxigraph = only_oxigraph
        self.plain: set[ShapeQuery] = set()  # those that were answered without Oxigraph
        self.shapes, self.graph = shapes, graph
        every = dict.fromkeys([*queries, *(function.sparql for function in shapes.functions.values())])
        self._queries = dict.fromkeys(each for each in every if not finds_nothing(each.query, graph))
        self._stores: dict[bool, QueryStore] = {}
        self._values: dict[tuple[str, tuple[str, ...]], str | None] = {}
        self._runs: defaultdict[ShapeQuery, list[_Run]] = defaultdict(list)
        self._depth = 0
        self._error: BaseException | None = None

    def select(self, sparql: ShapeQuery, focus: Set[str]) -> list[Solution]:
        """The solutions for these focus nodes, each with `?this`."""
        select = sparql.query.select
        return self._solutions(sparql, focus, {THIS, *(select.projection or sparql.query.variables)}, select.distinct)

    def distinct(self, sparql: ShapeQuery, focus: Set[str] | None, wanted: Set[str]) -> list[Solution]:
        """For a rule or, without focus nodes, a target: only these variables matter, and not how often they repeat."""
        return self._solutions(sparql, focus, wanted, True)

    def _solutions(
        self, sparql: ShapeQuery, focus: Set[str] | None, wanted: Set[str], distinct: bool
    ) -> list[Solution]:
        if sparql not in self._queries or focus == set():
            return []
        run: _Run = QueryStore.unbound if focus is None else lambda store, query: store.select(query, focus)
        if self._only_oxigraph or (rows := self._matched(sparql, focus, wanted, distinct)) is None:
            return self._run(sparql, run)
        self.plain.add(sparql)
        self._runs[sparql].append(run)
        return rows

    def _matched(
        self, sparql: ShapeQuery, focus: Set[str] | None, wanted: Set[str], distinct: bool
    ) -> list[Solution] | None:
        query = sparql.query
        prebound: dict[str, Set[str]] = {THIS: focus} if focus else {}
        prebound |= {name: {term} for name, term in sparql.bindings.items() if name in query.variables}
        rows = self._matcher.solutions(query, prebound, wanted, distinct, partial(passing, self._on_graph, sparql))
        return [] if rows is None and sparql.reads.everything and self._matcher.finds_nothing(query, prebound) else rows

    def _on_graph(self, graph: Graph, sparql: ShapeQuery) -> list[Solution]:
        return self._checked(QueryStore(graph, self.shapes.graph, [sparql], self._functions()).unbound(sparql))

    @cached_property
    def _matcher(self) -> "Matcher":
        from holdgraph.shacl.sparql.matching import Matcher

        return Matcher(self.graph)

    def denied(self, sparql: ShapeQuery, pairs: list[tuple[str, str]]) -> list[Solution]:
        return self._run(sparql, lambda store, query: store.denied(query, pairs))

    def repeats(
        self, sparql: ShapeQuery, variant: ShapeQuery, name: str, function: Callable[..., str | None]
    ) -> Iterator[list[Solution]]:
        """Runs a variant of a query, which calls one more function, in each way that the query has been run."""
        for run in list(self._runs.get(sparql, ())):
            store = self._store(sparql)
            store.functions[as_oxigraph(name)] = self._for_a_store(function)
            yield self._checked(run(store, variant))

    def called(self) -> list[Function]:
        return [function for function in self.shapes.functions.values() if function.sparql in self._runs]

    def _run(self, sparql: ShapeQuery, run: _Run) -> list[Solution]:
        self._runs[sparql].append(run)
        return self._checked(run(self._store(sparql), sparql))

    def answers(self, sparql: ShapeQuery, bindings: Mapping[str, str]) -> list[str]:
        """The answer of an ASK, or the values of the one variable of a SELECT."""
        if sparql not in self._queries:
            return []
        rows = self._run(sparql, lambda store, query: store.bound(query, bindings))
        if sparql.query.form == "ASK":
            return [TRUE if rows else FALSE]
        return [value for row in rows for value in row.values()]

    def call(self, name: str, arguments: tuple[str, ...]) -> str | None:
        """An empty argument is one that was left out. None is SPARQL's error."""
        if (name, arguments) not in self._values:
            parameters, sparql = self.shapes.functions[name]
            bindings = {each.variable: term for each, term in zip(parameters, arguments, strict=False) if term}
            if any(not each.optional and each.variable not in bindings for each in parameters):
                return None
            if self._depth >= MAX_CALL_DEPTH:
                raise InputError(f"{sparql.place}: functions call each other past the limit of {MAX_CALL_DEPTH} deep")
            self._depth += 1
            self._values[name, arguments] = next(iter(self.answers(sparql, bindings)), None)
            self._depth -= 1
        return self._values[name, arguments]

    def _declared(self, name: str, *arguments: str) -> str | None:
        return self.call(name, arguments)

    def _called(self, function: Callable[..., str | None], *arguments: object) -> Any:
        """Oxigraph takes an exception for SPARQL's error and carries on, so it is kept until the query ends."""
        try:
            value = None if self._error else function(*(undisguised(str(each)) for each in arguments))
            return as_oxigraph(value) if value else None
        except BaseException as error:
            self._error = error
            return None

    def _checked(self, rows: Iterable[Solution]) -> list[Solution]:
        found = list(rows)
        if self._error:
            raise self._error
        return found

    def _store(self, sparql: ShapeQuery) -> QueryStore:
        whole = sparql.reads.everything
        if whole not in self._stores:
            alike = [each for each in self._queries if each.reads.everything == whole]
            self._stores[whole] = QueryStore(self.graph, self.shapes.graph, alike, self._functions())
        return self._stores[whole]

    def _functions(self) -> dict[Any, Any]:
        declared = {name: partial(QueryRunner._declared, weakref.proxy(self), name) for name in self.shapes.functions}
        return {as_oxigraph(name): self._for_a_store(it) for name, it in (extensions.FUNCTIONS | declared).items()}

    def _for_a_store(self, function: Callable[..., str | None]) -> Callable[..., Any]:
        """A store that kept its runner alive would stay in memory until the garbage collector next ran."""
        return partial(QueryRunner._called, weakref.proxy(self), function)
