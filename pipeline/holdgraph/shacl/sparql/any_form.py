"""Gives a query of any form the rewrites that the queries in shapes get.

Our parser reads only SELECT and ASK, without a dataset. It is shown a copy in which the rest is blanked out, so that
every expression is in the same place in both.
"""

from collections.abc import Iterator, Mapping

from holdgraph.model.errors import QueryError
from holdgraph.shacl.sparql import dialect
from holdgraph.shacl.sparql.literals import Edit
from holdgraph.shacl.sparql.syntax import parse
from holdgraph.shacl.sparql.tokens import tokens


def adapted(text: str, prefixes: Mapping[str, str]) -> str:
    """Raises QueryError for a malformed pattern. A query that our parser cannot read is only respelt."""
    text, query = dialect.respelt(text), None
    for rewrite in dialect.rewrites({}):
        try:
            query = query or parse(dialect.edited(text, _blanked(text)), prefixes)
        except (QueryError, RecursionError):  # DESCRIBE without a pattern, or a triple term
            break
        if edits := list(rewrite(query)):
            text, query = dialect.edited(text, edits), None
    return text


def _blanked(text: str) -> Iterator[Edit]:
    found = list(tokens(text))
    words = [token.text for token in found]
    for place, token in enumerate(found[:-1]):
        last, instead = place, ""
        if token.text == "CONSTRUCT":
            last, instead = words.index("}", place) if words[place + 1] == "{" else place, "ASK"
        elif token.text == "DESCRIBE":
            instead = "ASK"
            while last + 1 < len(found) and found[last + 1].kind != "word" and words[last + 1] != "{":
                last += 1
        elif token.text == "FROM":
            last += 2 if words[place + 1] == "NAMED" else 1
        elif token.text == "VERSION":
            last += 1
        elif token.text != "LATERAL":
            continue
        yield Edit(token.start, found[last].end, instead.ljust(found[last].end - token.start))
