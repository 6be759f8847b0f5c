"""Reads a query that selects `$this` beside an aggregate without grouping by it.

SPARQL forbids that for a variable, but `$this` is a constant to each run, and published shapes rely on it.
Others group by the name that they give an aggregate, which has no value yet and so divides nothing.
"""

from collections.abc import Iterator, Mapping

from holdgraph.model.errors import QueryError
from holdgraph.shacl.rdf.terms import THIS
from holdgraph.shacl.sparql.planning import is_aggregated
from holdgraph.shacl.sparql.syntax import AGGREGATES, Call, Expression, Group, Query, Select, Term, parse
from holdgraph.shacl.sparql.tokens import token_at, tokens


def regrouped(text: str, prefixes: Mapping[str, str]) -> Query | None:
    """The same query without those faults, or None if it has neither."""
    try:
        query = parse(text, prefixes)
    except (QueryError, RecursionError, ValueError, OverflowError):  # the last two from escapes that name nothing
        return None
    edits = [edit for select in query.selects if is_aggregated(select) for edit in _edits(query, select)]
    if not edits:
        return None
    for start, end, words in sorted(edits, reverse=True):
        text = text[:start] + words + text[end:]
    mended = parse(text, prefixes)
    for select, written in zip(mended.selects, query.selects, strict=True):
        select.projection = written.projection  # SHACL's rules on pre-binding are about the query as written
    return mended


def _edits(query: Query, select: Select) -> Iterator[tuple[int, int, str]]:
    if select.keys is not None:
        if THIS not in select.keys:
            yield select.keys_start, select.keys_start, f" {THIS} "
        unset = {each.variable for each in select.computed} - select.where.variables
        key = token_at(query.text, select.keys_start)
        while key.kind == "variable":
            if f"?{key.text[1:]}" in unset:
                yield key.start, key.end, ""
            key = token_at(query.text, key.end)
    elif not any(_uses_this(each.expression) for each in select.computed):
        # With no GROUP BY there is one row even if nothing matches, which grouping by $this would lose.
        longest = max((token.text[1:] for token in tokens(query.text) if token.kind == "variable"), key=len, default="")
        for term in (each for each in select.projected if each.value == THIS):
            yield term.start, term.end, f"(COUNT(*) AS ?{longest}_{term.start})"


def _uses_this(expression: Expression) -> bool:
    """Outside an aggregate, where it would be unbound."""
    return any(
        (isinstance(item, Term) and item.value == THIS)
        or (isinstance(item, Group) and THIS in item.variables)
        or (isinstance(item, Call) and item.name not in AGGREGATES and any(map(_uses_this, item.arguments)))
        for item in expression
    )
