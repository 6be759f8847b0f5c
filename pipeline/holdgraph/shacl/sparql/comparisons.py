"""Warns of a comparison that fails on every row. SPARQL drops such rows, so a constraint would pass in silence.

The types in the data clear most comparisons. A query with any other is run once more, counting their outcomes.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from holdgraph.model.text import listed, shortened
from holdgraph.shacl.compiling.shapes import ShapeQuery
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.terms import FALSE, TRUE, text_of
from holdgraph.shacl.sparql import extensions, mixed_dates
from holdgraph.shacl.sparql.dialect import EQUALITIES, compared, with_edits
from holdgraph.shacl.sparql.kinds import DATES, NOT_A_LITERAL, UNKNOWN, Kinds
from holdgraph.shacl.sparql.literals import Edit
from holdgraph.shacl.sparql.running import QueryRunner
from holdgraph.shacl.sparql.syntax import Call, Expression

_TALLY = f"<{extensions.NAMESPACE}tally>"
_ORDERED = {"number", "string", "duration", *DATES}
_EQUATED = {*_ORDERED, "boolean", "text in a language", "long number", NOT_A_LITERAL}
_ON_STRINGS = {"REGEX": 1, extensions.REGEX: 1, "LANGMATCHES": 1, "CONTAINS": 2, "STRSTARTS": 2, "STRENDS": 2}
_TYPE_TESTS = {"DATATYPE", "ISNUMERIC", "ISLITERAL", "ISIRI", "ISURI"}


class _Comparison(NamedTuple):
    start: int
    end: int
    operator: str
    sides: list[set[str]]  # the kinds of value that each may have


def warnings(graph: Graph, queries: Iterable[ShapeQuery], runner: QueryRunner | None) -> Iterator[str]:
    """Of the queries and the functions that they called. Without the `runner` that ran them, only types are judged."""
    for sparql in dict.fromkeys(queries):
        yield from _warnings(Kinds(graph, sparql), sparql, runner)
    for parameters, sparql in runner.called() if runner else ():
        yield from _warnings(Kinds(graph, sparql, {each.variable for each in parameters}), sparql, runner)


def _warnings(kinds: Kinds, sparql: ShapeQuery, runner: QueryRunner | None) -> Iterator[str]:
    doubtful = []
    for each in (each for expression in sparql.query.expressions() for each in _comparisons(expression, kinds)):
        if not all(each.sides):
            continue  # the data has no value to compare
        every = set().union(*each.sides)
        if each.operator in _ON_STRINGS:
            doubtful += [each] * (not every <= {"string", "text in a language"})
            continue
        left, right = each.sides
        mixed = [(a, b) for a, b in sorted(product(left & DATES, right & DATES)) if a != b]
        yield from (mixed_dates.warning(sparql.place, *pair, "the query may have missed results") for pair in mixed)
        if mixed:
            continue
        if each.operator == "=" and not left & right and not every & {UNKNOWN, NOT_A_LITERAL, "unbound", "long number"}:
            yield _warning(sparql, each, "never finds the two sides equal")
        elif every - _EQUATED if each.operator in EQUALITIES else len(every) > 1 or every - _ORDERED:
            doubtful.append(each)
    if doubtful and runner:
        yield from (
            _warning(sparql, each, "could not be evaluated on any row") for each in _failing(sparql, doubtful, runner)
        )


def impossible(graph: Graph, sparql: ShapeQuery) -> Iterator[str]:
    """The comparisons that the types alone show can never hold, unless the query allows for other types."""
    kinds, expressions = Kinds(graph, sparql), list(sparql.query.expressions())
    if any(isinstance(item, Call) and item.name in _TYPE_TESTS for expression in expressions for item in expression):
        return
    for _, path, value, _ in kinds.triples:
        if isinstance(path, str) and value[0] == '"' and (stated := kinds.of_objects(path)):
            every = stated | kinds.of_term(value)
            if stated < every <= _ORDERED and not every <= DATES:
                yield f"{sparql.place}: {path} has a {listed(sorted(stated), 'or')} and can never be {shortened(value)}"
    has_choices = any("||" in expression for expression in expressions)
    for each in (each for expression in expressions for each in _comparisons(expression, kinds)):
        every = set().union(*each.sides)
        if each.operator == "!=" or not all(each.sides) or not every <= {*_ORDERED, "unbound"}:
            continue
        if each.operator in _ON_STRINGS:
            never = any("string" not in side for side in each.sides)
        else:
            # A year, a month or a day may be compared with one constant of each type in turn.
            never = set.isdisjoint(*each.sides) and not (has_choices and every <= DATES - {"dateTime"})
        if never:
            yield f"{sparql.place}: {_described(sparql, each, 'can never hold')}"


def _failing(sparql: ShapeQuery, comparisons: list[_Comparison], runner: QueryRunner) -> list[_Comparison]:
    outcomes: list[set[bool]] = [set() for _ in comparisons]

    def tally(number: str, outcome: str) -> str | None:
        outcomes[int(text_of(number))].add(outcome in (TRUE, FALSE))
        return outcome if outcome in (TRUE, FALSE) else None

    edits = [Edit(each.start, each.start, f" {_TALLY}({n}, COALESCE(") for n, each in enumerate(comparisons)]
    edits += [Edit(each.end, each.end, ", 0))") for each in comparisons]
    for _ in runner.repeats(sparql, sparql.variant(with_edits(sparql.query, edits), {}), _TALLY, tally):
        if all(True in seen for seen in outcomes):
            break
    return [each for each, seen in zip(comparisons, outcomes, strict=True) if seen == {False}]


def _comparisons(expression: Expression, kinds: Kinds) -> Iterator[_Comparison]:
    for item in expression:
        if isinstance(item, Call) and item.name in _ON_STRINGS:
            sides = [kinds.of(argument) for argument in item.arguments[: _ON_STRINGS[item.name]]]
            yield _Comparison(item.start, item.end, item.name, sides)
    for left, operator, right in compared(expression):
        yield _Comparison(left[0].start, right[-1].end, operator, [kinds.of_run(left), kinds.of_run(right)])


def _warning(sparql: ShapeQuery, comparison: _Comparison, outcome: str) -> str:
    return f"{sparql.place}: {_described(sparql, comparison, outcome)}, so the query may have missed results"


def _described(sparql: ShapeQuery, comparison: _Comparison, outcome: str) -> str:
    written = shortened(" ".join(sparql.query.text[comparison.start : comparison.end].split()))
    known = all(UNKNOWN not in side for side in comparison.sides)
    given = " against ".join(listed(sorted(side), "or") for side in comparison.sides)
    about = "a comparison" if extensions.NAMESPACE in written or "COALESCE" in written else f"the comparison {written}"
    return f"{about} {outcome}{f' ({given})' * known}"
