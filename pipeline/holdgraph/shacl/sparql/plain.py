"""Finds the plain part of a query: triple patterns, UNION, and filters, which may test further patterns."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from holdgraph.shacl.rdf.paths import PropertyPath, steps
from holdgraph.shacl.sparql.syntax import Call, Computed, Expression, Group, Nested, Query, Term, TriplePattern, within
from holdgraph.shacl.sparql.tokens import tokens

_MOST_ALTERNATIVES = 32
UNPREDICTABLE = {"RAND", "UUID", "STRUUID", "BNODE", "NOW"}
# How the variables begin that stand for the nodes inside a sequence path.
_BETWEEN = "?/"


class Condition(NamedTuple):
    """A FILTER without EXISTS."""

    text: str
    variables: frozenset[str]
    comparison: tuple[str, str, str] | None  # if it is only `=` or `!=` between two terms


class Exists(NamedTuple):
    group: "PlainGroup"
    wanted: bool


class PlainGroup(NamedTuple):
    alternatives: list[list[TriplePattern]]  # with each UNION multiplied out
    conditions: list[Condition]
    tests: list[Exists]
    is_whole: bool  # otherwise the group has more, and these are only things that each solution needs
    variables: frozenset[str]


def whole_select(query: Query) -> tuple[PlainGroup, dict[str, str]] | None:
    """The pattern of a plain query, and the term or variable for which each of its further names stands."""
    select, elements = query.select, query.select.where.elements
    # A BIND sees only the patterns before it.
    last_pattern = max((place for place, each in enumerate(elements) if not isinstance(each, Computed)), default=-1)
    binds = [each for each in elements[last_pattern + 1 :] if isinstance(each, Computed) and each.variable]
    aliases = {}
    for each in (*binds, *select.computed):
        match each.variable, each.expression:
            case str(name), [Term(term, _, _)]:
                aliases[name] = term
            case _:
                return None
    group = plain_part(select.where, query.text, binds)
    read = {*aliases.values()}.union(
        *(each.variables for each in group.conditions), *(each.group.variables for each in group.tests)
    )
    is_plain = group.is_whole and not (select.keys or select.sliced or "VALUES" in query.keywords)
    return (group, aliases) if is_plain and read.isdisjoint(aliases) else None


def plain_part(group: Group, text: str, without: Sequence[Computed] = ()) -> PlainGroup:
    alternatives: list[list[TriplePattern]] = [[]]
    conditions, tests, whole = [], [], True
    for element, (start, end) in zip(group.elements, group.spans, strict=True):
        if element in without:
            continue
        if (options := _options(element)) and len(alternatives) * len(options) <= _MOST_ALTERNATIVES:
            alternatives = [patterns + option for patterns in alternatives for option in options]
            continue
        match _bare(element.expression) if isinstance(element, Computed) and not element.variable else None:
            case [Group() as inner] if (nested := plain_part(inner, text)).is_whole:
                words = [token.text for token in tokens(text[start : inner.start])]
                tests.append(Exists(nested, "NOT" not in words))
            case [Term(left, _, _), "=" | "!=" as operator, Term(right, _, _)]:
                variables = frozenset(term for term in (left, right) if term[0] == "?")
                conditions.append(Condition(text[start:end], variables, (left, operator, right)))
            case [*items] if not any(map(_needs_more_than_its_variables, operands := _operands(items))):
                variables = frozenset(
                    each.value for each in operands if isinstance(each, Term) and each.value[0] == "?"
                )
                conditions.append(Condition(text[start:end], variables, None))
            case _:
                whole = False
    return PlainGroup(alternatives, conditions, tests, whole, group.variables)


def terms_of(pattern: TriplePattern) -> tuple[str, ...]:
    return tuple(term for term in pattern[:3] if isinstance(term, str))


def _bare(expression: Expression) -> Expression:
    match expression:
        case [Call("", [inner], _, _)]:
            return _bare(inner)
    return expression


def _operands(expression: Expression) -> list[object]:
    return [item for part in within(expression) for item in part]


def _needs_more_than_its_variables(operand: object) -> bool:
    return isinstance(operand, Group) or (isinstance(operand, Call) and operand.name in UNPREDICTABLE)


def _options(element: object) -> list[list[TriplePattern]] | None:
    if isinstance(element, TriplePattern) and "!" not in steps(element.path):
        return [list(_split(element.subject, element.path, element.object, f"{_BETWEEN}{id(element)}"))]
    if isinstance(element, Nested) and element.keyword == "UNION":
        branches = [_multiplied(branch.elements) for branch in element.groups]
        return [patterns for branch in branches for patterns in branch] if all(branches) else None
    return None


def _multiplied(elements: Iterable[object]) -> list[list[TriplePattern]]:
    """Empty if there is anything but triple patterns and unions."""
    found: list[list[TriplePattern]] = [[]]
    for element in elements:
        found = [patterns + option for patterns in found for option in _options(element) or ()]
        if len(found) > _MOST_ALTERNATIVES:
            return []
    return found


def _split(subject: str, path: PropertyPath, value: str, name: str) -> Iterator[TriplePattern]:
    """As SPARQL does, so that each way along a sequence is a solution of its own."""
    if isinstance(path, str) or path.operator not in "/^":
        yield TriplePattern(subject, path, value)
    elif path.operator == "^":
        yield from _split(value, path.parts[0], subject, name)
    else:
        ends = [subject, *(f"{name}.{place}" for place in range(1, len(path.parts))), value]
        for place, part in enumerate(path.parts):
            yield from _split(ends[place], part, ends[place + 1], f"{name}:{place}")
