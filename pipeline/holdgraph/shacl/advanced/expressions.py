"""Evaluates a node expression for all its focus nodes at once."""

from collections.abc import Iterator, Set
from itertools import product
from math import prod
from typing import TYPE_CHECKING

from holdgraph.model.errors import InputError
from holdgraph.shacl.compiling.shapes import NodeExpression, Step
from holdgraph.shacl.limits import MAX_COMBINATIONS
from holdgraph.shacl.rdf.paths import follow
from holdgraph.shacl.rdf.terms import FALSE, TRUE

if TYPE_CHECKING:
    from holdgraph.shacl.validating.fast import FastEngine

# The nodes that an expression gives, for each focus node in turn.
Column = list[Set[str]]


def evaluate(engine: "FastEngine", expression: NodeExpression, focus: list[str]) -> Column:
    columns: list[Column] = []
    for step in expression:
        columns.append(_column(engine, step, [columns[position] for position in step.inputs], focus))
    return columns[-1]


def not_true(engine: "FastEngine", expression: NodeExpression, nodes: Set[str]) -> set[str]:
    focus = list(nodes)
    return {node for node, found in zip(focus, evaluate(engine, expression, focus), strict=True) if found != {TRUE}}


def _column(engine: "FastEngine", step: Step, inputs: list[Column], focus: list[str]) -> Column:
    rows: Iterator[tuple[Set[str], ...]] = zip(*inputs, strict=True) if inputs else (() for _ in focus)
    match step.operator:
        case "this":
            return [{node} for node in focus]
        case "constant":
            return [{step.argument}] * len(focus)
        case "path":
            links = follow(engine.graph, step.argument, set[str]().union(*inputs[0]))
            return [{value for node in nodes for value in links.of(node)} for nodes in inputs[0]]
        case "filterShape":
            failing = engine.failing(step.argument, set[str]().union(*inputs[0]))
            return [nodes - failing for nodes in inputs[0]]
        case "union":
            return [set[str]().union(*row) for row in rows]
        case "intersection":
            return [set(first).intersection(*others) for first, *others in rows]
        case "exists":
            return [{TRUE if nodes else FALSE} for nodes in inputs[0]]
        case "if":
            return [
                dict(zip(step.argument, branches, strict=True)).get("then" if test == {TRUE} else "else", set())
                for test, *branches in rows
            ]
        case "query":
            answers = engine.queries.answers
            return [{each for node in nodes for each in answers(step.argument, {"?this": node})} for nodes in inputs[0]]
    return [_calls(engine, step.argument, row) for row in rows]


def _calls(engine: "FastEngine", function: str, arguments: tuple[Set[str], ...]) -> set[str]:
    if prod(len(nodes) or 1 for nodes in arguments) > MAX_COMBINATIONS:
        place = engine.shapes.functions[function].sparql.place
        raise InputError(
            f"{place}: one node gives the function past the limit of {MAX_COMBINATIONS:,} sets of arguments"
        )
    combinations = product(*(nodes or [""] for nodes in arguments))
    return {value for each in combinations if (value := engine.queries.call(function, each))}
