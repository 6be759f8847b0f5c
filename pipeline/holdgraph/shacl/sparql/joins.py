"""Tells Oxigraph to look a pattern up for each solution so far, where it would choose a far slower join.

It orders plain triple patterns well. Across a BIND or a UNION it may run one whole side again for each row of the
other, which takes seconds where LATERAL takes milliseconds. For triple patterns the answers are the same.
"""

from collections.abc import Iterator, Sequence, Set

from holdgraph.shacl.rdf.paths import may_be_empty
from holdgraph.shacl.sparql.literals import Edit
from holdgraph.shacl.sparql.syntax import Computed, Group, Nested, Query, TriplePattern


def lookups(query: Query, prebound: Set[str]) -> Iterator[Edit]:
    """`prebound` variables are assigned in each group that uses them. LATERAL allows neither that nor VALUES."""
    for select in () if "VALUES" in query.keywords else query.selects:
        for start, end in _spans(select.where, prebound):
            yield from (Edit(start, start, " LATERAL { "), Edit(end, end, " } "))


def _spans(group: Group, prebound: Set[str]) -> Iterator[tuple[int, int]]:
    before: list[set[str]] = []  # the variables of each pattern so far
    for place, element in enumerate(group.elements):
        if isinstance(element, TriplePattern):
            before.append(_variables(element))
        elif isinstance(element, Computed) and element.variable and _connected(before):
            before[0].add(element.variable)
            if _continues(before, triples := _leading_triples(group.elements[place + 1 :])):
                yield group.spans[place + 1][0], group.spans[place + len(triples)][1]
        elif isinstance(element, Nested) and element.keyword == "UNION" and len(element.groups) > 1:
            branches = [(each, _leading_triples(each.elements)) for each in element.groups]
            if all(
                len(triples) == len(each.elements)
                and prebound.isdisjoint(each.variables)
                and _continues(before, triples)
                for each, triples in branches
            ):
                yield group.spans[place]


def _continues(before: list[set[str]], triples: list[TriplePattern]) -> bool:
    """Whether looking the triples up is both right and cheap. A path of length zero depends on what is bound."""
    if not triples or any(may_be_empty(each.path) for each in triples):
        return False
    # Oxigraph finds a subject's statements quickly, but scans all that have an object.
    if not any(triples[0].subject in each for each in before):
        return False
    return _connected(before) and _connected([*before, *map(_variables, triples)])


def _connected(patterns: list[set[str]]) -> bool:
    """Whether shared variables join them all, so that they make no cross product."""
    if not patterns:
        return False
    joined, *rest = patterns
    while touching := [each for each in rest if each & joined]:
        joined, rest = joined.union(*touching), [each for each in rest if each not in touching]
    return not rest


def _variables(triple: TriplePattern) -> set[str]:
    return {term for term in triple[:3] if isinstance(term, str) and term[0] == "?"}


def _leading_triples(elements: Sequence[object]) -> list[TriplePattern]:
    triples = []
    for element in elements:
        if not isinstance(element, TriplePattern):
            break
        triples.append(element)
    return triples
