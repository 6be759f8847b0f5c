"""Has Oxigraph judge one FILTER for rows that were found without it, so that expressions mean the same everywhere."""

from collections.abc import Callable, Sequence

from holdgraph.shacl.compiling.shapes import ShapeQuery
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.terms import THIS
from holdgraph.shacl.sparql import planning
from holdgraph.shacl.sparql.store import Solution
from holdgraph.shacl.sparql.syntax import parse
from holdgraph.shacl.sparql.tokens import tokens


def passing(
    run: Callable[[Graph, ShapeQuery], list[Solution]],
    sparql: ShapeQuery,
    condition: str,
    variables: Sequence[str],
    rows: list[tuple[str, ...]],
) -> set[tuple[str, ...]]:
    """The rows become a small graph, with a node for each, and the FILTER becomes a query of that graph."""
    graph = Graph()
    graph.extend(
        f"<x:{number}> <x:{place}> {term}"
        for number, row in enumerate(rows)
        for place, term in enumerate(row or ("<x:>",))
    )
    text, name = sparql.query.text, max((THIS, *sparql.query.variables), key=len) + "_row"
    prologue = text[: next(token.start for token in tokens(text) if token.text == "SELECT")]
    patterns = "".join(f"{name} <x:{place}> {each} . " for place, each in enumerate(variables or ("<x:>",)))
    query = parse(f"{prologue} SELECT {name} {{ {patterns} {condition} }}", sparql.query.prefixes)
    alone = ShapeQuery(sparql.node, sparql.place, query, sparql.plan, planning.reads(query, set()), {})
    return {rows[int(found[name][3:-1])] for found in run(graph, alone)}
