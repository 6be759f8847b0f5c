"""Runs the queries of a shapes graph on Oxigraph, over only the triples that they can read."""

from collections.abc import Iterable, Iterator, Mapping, Set
from typing import Any

import pyoxigraph as ox

from holdgraph.model.errors import InputError
from holdgraph.shacl.compiling.shapes import SHAPES_GRAPH, ShapeQuery
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import Compound, steps
from holdgraph.shacl.rdf.terms import THIS, is_blank
from holdgraph.shacl.sparql import joins, literals
from holdgraph.shacl.sparql.literals import Edit, disguised, fragile, undisguised
from holdgraph.shacl.sparql.planning import Reads
from holdgraph.shacl.sparql.syntax import Call, Computed, Group, Nested, Query, Term, TriplePattern

Solution = dict[str, str]

# A query cannot name a blank node, so one that is pre-bound is looked up in this graph.
_BLANKS = "<urn:holdgraph:pre-bound>"
_PRESENT = "<urn:holdgraph:present>"
_NOWHERE = "<urn:holdgraph:nowhere>"
_SLOT = "\ud800"  # no query holds a lone surrogate


class QueryStore:
    """One Oxigraph store, for queries that all read everything or all read only some predicates."""

    def __init__(self, graph: Graph, shapes_graph: Graph, queries: list[ShapeQuery], functions: dict[Any, Any]) -> None:
        self.functions = functions
        self.store = ox.Store()
        self.whole = queries[0].reads.everything
        self.hidden: set[str] = set()
        self._examined: set[str] = set()
        self._rows: dict[ShapeQuery, list[Solution]] = {}
        self._examine(term.value for each in queries for term in literals.exact_literals(each.query))
        self._examine(value for each in queries for value in each.bindings.values())
        self._load(graph, _union(each.reads for each in queries))
        if any("GRAPH" in each.query.keywords for each in queries):
            self._load_named_graphs(graph, shapes_graph)

    def select(self, sparql: ShapeQuery, focus: Set[str]) -> Iterator[Solution]:
        """The solutions for these focus nodes, each with `?this`."""
        mode = sparql.plan.mode
        if mode == "once":
            return (row for row in self.unbound(sparql) if row[THIS] in focus)
        self._prepare(sparql, THIS, focus)
        singly = set(filter(is_blank, focus)) if mode == "seeded" else focus
        found: list[Solution] = []
        if together := focus - singly:
            listed = f" VALUES {THIS} {{ {' '.join(map(self._stored, together))} }} "
            seeded = self._text(sparql, [sparql.query.select.where.start])
            found += self._solutions(sparql, seeded.replace(_SLOT, listed))
        text = self._text(sparql, _openings(sparql))
        for node in singly:
            rows = self._solutions(sparql, text.replace(_SLOT, self._bind(THIS, node)))
            found += (row | {THIS: node} for row in rows)
        return iter(found)

    def unbound(self, sparql: ShapeQuery) -> list[Solution]:
        """The solutions with `$this` left free."""
        if sparql not in self._rows:
            self._rows[sparql] = self._solutions(sparql, self._text(sparql, []))
        return self._rows[sparql]

    def bound(self, sparql: ShapeQuery, bindings: Mapping[str, str]) -> list[Solution]:
        """The solutions with these variables pre-bound. A true ASK has one."""
        text = self._text(sparql.variant(sparql.query, bindings), [])
        return [{}] * bool(self._query(sparql, text)) if sparql.query.form == "ASK" else self._solutions(sparql, text)

    def denied(self, sparql: ShapeQuery, pairs: list[tuple[str, str]]) -> Iterator[Solution]:
        """The focus and value nodes for which an ASK is false."""
        self._prepare(sparql, THIS, {node for node, _ in pairs})
        self._prepare(sparql, "?value", {value for _, value in pairs})
        text, answers = self._text(sparql, _openings(sparql)), {}
        for node, value in pairs:
            row = {THIS: node, "?value": value}
            bound = "".join(self._bind(name, term) for name, term in row.items() if name in sparql.query.variables)
            if bound not in answers:
                answers[bound] = bool(self._query(sparql, text.replace(_SLOT, bound)))
            if not answers[bound]:
                yield row

    def _solutions(self, sparql: ShapeQuery, text: str) -> list[Solution]:
        rows = self._query(sparql, text)
        assert isinstance(rows, ox.QuerySolutions)
        names = [f"?{variable.value}" for variable in rows.variables]
        found = [{name: str(term) for name, term in zip(names, row) if term is not None} for row in rows]  # noqa: B905
        if self.hidden:
            return [{name: undisguised(term) for name, term in row.items()} for row in found]
        return found

    def _query(self, sparql: ShapeQuery, text: str) -> object:
        functions = literals.AGGREGATE_FUNCTIONS if self.hidden else None
        try:
            return self.store.query(
                text,
                prefixes=sparql.query.prefixes,
                custom_functions=self.functions,
                custom_aggregate_functions=functions,
            )
        except (SyntaxError, RuntimeError, OSError) as error:
            raise InputError(f"{sparql.place}: the query cannot be run: {error}") from None

    def _text(self, sparql: ShapeQuery, slots: list[int]) -> str:
        """The query with its constants pre-bound, and a slot at each position for the variables that change."""
        query = sparql.query
        changing = {THIS, "?value"} if set(slots) - {query.select.where.start} else set()
        edits = [*joins.lookups(query, changing | sparql.bindings.keys())]
        edits += (Edit(start, start, _SLOT) for start in slots)
        for name, term in sparql.bindings.items():
            if name in query.variables:
                self._prepare(sparql, name, {term})
                edits += (Edit(start, start, self._bind(name, term)) for start in _openings(sparql, name))
        self._mark(origin for origin in sparql.reads.origins if origin[0] != "?")
        for nested in (each for each in query.elements() if isinstance(each, Nested)):
            if nested.graph and nested.graph[0] == "?" and nested.graph not in sparql.bindings:
                not_ours = f" FILTER ({nested.graph} NOT IN ({_BLANKS}, {SHAPES_GRAPH})) "
                edits.append(Edit(nested.start, nested.start, not_ours))
        edits += _unsplit_paths(query)
        disguises = literals.edits(query, self.hidden) if self.hidden else ()
        constants = list(self._constants_after_grouping(sparql))
        replaced = {edit[:2] for edit in constants}
        edits += constants + [edit for edit in disguises if edit[:2] not in replaced]
        edited, position = "", 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            edited += query.text[position:start] + text
            position = end
        return edited + query.text[position:]

    def _constants_after_grouping(self, sparql: ShapeQuery) -> Iterator[Edit]:
        """Grouping would hide a parameter from `HAVING (COUNT(?x) > $most)`, so its value is written there."""
        for each in (each for select in sparql.query.selects for each in select.computed):
            operands = list(literals.operands_of(each.expression, each.exact))
            tested = [item.arguments[0][0] for item, _ in operands if isinstance(item, Call) and item.name == "BOUND"]
            for item, as_term in operands:
                term = sparql.bindings.get(item.value) if isinstance(item, Term) and item not in tested else None
                if term and not is_blank(term):
                    yield Edit(item.start, item.end, f"({self._stored(term) if as_term else term})")

    def _bind(self, variable: str, term: str) -> str:
        if is_blank(term):
            return f" GRAPH {_BLANKS} {{ <urn:blank:{term[2:]}> {_PRESENT} {variable} }} "
        return f" VALUES {variable} {{ {self._stored(term)} }} "

    def _prepare(self, sparql: ShapeQuery, variable: str, terms: Set[str]) -> None:
        """Make the store ready for the variable to be bound to any of these terms."""
        self._examine(terms)
        self._insert(f"<urn:blank:{term[2:]}> {_PRESENT} {term} {_BLANKS} .\n" for term in terms if is_blank(term))
        if variable in sparql.reads.origins:
            self._mark(terms)

    def _mark(self, terms: Iterable[str]) -> None:
        """Oxigraph starts a path of length zero only at a term that occurs in the store."""
        if not self.whole:
            self._insert(f"{_PRESENT} {_PRESENT} {self._stored(term)} .\n" for term in terms)

    def _examine(self, terms: Iterable[str]) -> None:
        new = set(terms) - self._examined
        self._examined |= new
        self.hidden |= fragile(new)

    def _stored(self, term: str) -> str:
        return disguised(term) if term in self.hidden else term

    def _load(self, graph: Graph, reads: Reads) -> None:
        for predicate in graph.rows if reads.everything else sorted(reads.objects.keys() & graph.rows.keys()):
            subjects, objects = graph.columns(predicate)
            only = None if reads.everything else reads.objects[predicate]
            distinct = set(objects)
            self._examine(distinct if only is None else distinct & only)
            pairs: Iterable[tuple[str, str]] = zip(subjects, objects, strict=True)
            if only is not None:
                pairs = [pair for pair in pairs if pair[1] in only]
            if not self.hidden.isdisjoint(distinct):
                pairs = [(subject, self._stored(value)) for subject, value in pairs]
            self._insert([f"{subject} {predicate} {value} .\n" for subject, value in pairs])

    def _load_named_graphs(self, graph: Graph, shapes_graph: Graph) -> None:
        self._examine(shapes_graph.objects)
        self._insert(f"{s} {p} {self._stored(o)} {SHAPES_GRAPH} .\n" for s, p, o in shapes_graph)
        self._insert(
            f"{graph.subjects[row]} {predicate} {self._stored(graph.objects[row])} {graph.graph_names[row]} .\n"
            for predicate, rows in graph.rows.items()
            for row in rows
            if row in graph.graph_names
        )

    def _insert(self, lines: Iterable[str]) -> None:
        text = "".join(lines)
        if "_:" in text:
            # `load` is quicker, but renames blank nodes.
            self.store.extend(ox.parse(text, ox.RdfFormat.N_QUADS, lenient=True))
        elif text:
            self.store.load(text, ox.RdfFormat.N_QUADS, lenient=True)


def _union(all_reads: Iterable[Reads]) -> Reads:
    union = Reads()
    for reads in all_reads:
        union.everything |= reads.everything
        for predicate, objects in reads.objects.items():
            union.add(predicate, objects)
    return union


def _unsplit_paths(query: Query) -> Iterator[Edit]:
    """Oxigraph splits `$this p*/q ?x` in an EXISTS, and then scans all of `q` for each solution.

    An alternative that matches nothing keeps the path whole, so that it is followed from its bound end.
    """
    for group in (item for expression in query.expressions() for item in expression if isinstance(item, Group)):
        match [each for each in group.elements if not isinstance(each, Computed)]:
            case [TriplePattern(_, Compound("/", _) as path, _, end)] if {"*", "+"} & set(steps(path)):
                yield Edit(end, end, f"|{_NOWHERE} ")


def _openings(sparql: ShapeQuery, variable: str | None = None) -> list[int]:
    """Where a pre-bound value is joined in: the start of each group that could tell."""
    wheres = {select.where.start for select in sparql.query.selects}
    wanted = {variable} if variable else {THIS, "?value"} if sparql.query.form == "ASK" else {THIS}
    return [
        group.start
        for group in sparql.query.groups
        if (group.start in wheres or wanted & group.variables) and not group.has_subquery()
    ]
