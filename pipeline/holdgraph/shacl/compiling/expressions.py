"""Reads node expressions."""

from collections.abc import Callable, Iterator

from holdgraph.model.errors import QueryError
from holdgraph.shacl.compiling.queries import QueryCompiler
from holdgraph.shacl.compiling.shapes import NodeExpression, Step
from holdgraph.shacl.rdf.paths import PropertyPath
from holdgraph.shacl.rdf.terms import SH, is_blank, is_literal, sh

_THIS = sh("this")
_OPERATORS = ("path", "filterShape", "union", "intersection", "exists", "if", "select", "ask")
_OPERANDS = {sh(name) for name in (*_OPERATORS, "nodes", "then", "else")}
_ANNOTATIONS = {sh(name) for name in ("message", "prefixes", "name", "description")}


class ExpressionCompiler:
    def __init__(self, queries: QueryCompiler, read_path: Callable[[str, str], PropertyPath | None]) -> None:
        self.queries, self.graph, self.problems = queries, queries.graph, queries.problems
        self.read_path = read_path

    def expression(self, owner: str, predicate: str, node: str) -> NodeExpression | None:
        """A fault anywhere inside is laid to the statement that holds the whole expression."""
        if not is_blank(node):
            return (_term(node),)
        steps: list[Step] = []
        positions: dict[str, int | None] = {}

        def position(part: str) -> int:
            if part not in positions:
                positions[part] = None
                steps.append(self.step(part, position) if is_blank(part) else _term(part))
                positions[part] = len(steps) - 1
            if (found := positions[part]) is None:
                raise QueryError("a node expression may not contain itself")
            return found

        try:
            position(node)
        except QueryError as error:
            self.problems.fault(owner, predicate, str(error))
            return None
        return tuple(steps)

    def step(self, node: str, position: Callable[[str], int]) -> Step:
        stated = self.graph.about(node)
        for predicate in sorted(stated.keys() - _OPERANDS - _ANNOTATIONS):
            if predicate.startswith(SH, 1):
                raise QueryError(f"{self.problems.short(predicate)} is not supported in a node expression")

        def one(name: str, default: str | None = None) -> str:
            values = stated.get(sh(name)) or ([default] if default else [])
            if len(values) != 1:
                raise QueryError(f"this node expression needs exactly one sh:{name}")
            return values[0]

        match [name for name in _OPERATORS if sh(name) in stated]:
            case ["path"]:
                if (path := self.read_path(node, one("path"))) is None:
                    raise QueryError("the sh:path of a node expression is not a well-formed property path")
                return Step("path", path, (position(one("nodes", _THIS)),))
            case ["filterShape"]:
                if is_literal(one("filterShape")):
                    raise QueryError("sh:filterShape needs a shape")
                return Step("filterShape", one("filterShape"), (position(one("nodes", _THIS)),))
            case ["union" | "intersection" as name]:
                if not (members := self.graph.items(one(name))):
                    raise QueryError(f"sh:{name} needs a list of node expressions in round brackets")
                return Step(name, None, tuple(map(position, members)))
            case ["exists"]:
                return Step("exists", None, (position(one("exists")),))
            case ["if"]:
                branches = [name for name in ("then", "else") if sh(name) in stated]
                return Step("if", tuple(branches), tuple(position(one(name)) for name in ("if", *branches)))
            case ["select" | "ask" as form]:
                return Step("query", self.queries.value_query(node, form, ("?this",)), (position(one("nodes", _THIS)),))
            case []:
                return self.call(stated, position)
            case names:
                raise QueryError(f"a node expression cannot have both sh:{names[0]} and sh:{names[1]}")

    def call(self, stated: dict[str, list[str]], position: Callable[[str], int]) -> Step:
        calls = list(self.lists(stated))
        if len(calls) != 1:
            raise QueryError("a node expression needs sh:path or the like, or one function with a list of arguments")
        name, arguments = calls[0]
        self.queries.check_function(name, len(arguments))
        return Step("function", name, tuple(map(position, arguments)))

    def lists(self, stated: dict[str, list[str]]) -> Iterator[tuple[str, list[str]]]:
        for predicate, values in stated.items():
            yield from ((predicate, items) for value in values if (items := self.graph.items(value)) is not None)


def _term(term: str) -> Step:
    return Step("this") if term == _THIS else Step("constant", term)
