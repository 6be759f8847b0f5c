"""The structure of a SELECT or ASK query, with positions, for deciding how it may be run.

Oxigraph checks the syntax first but does not show its tree, and rdflib's parser takes longer over a few
constraints than the rest of a small validation. Variables are written `?name`, other terms as in N-Triples.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, TypeAlias
from urllib.parse import urljoin

from holdgraph.model.errors import QueryError
from holdgraph.shacl.rdf.paths import Compound, PropertyPath
from holdgraph.shacl.rdf.terms import FIRST, NIL, REST, TYPE, XSD, literal, unescaped
from holdgraph.shacl.sparql.tokens import Token, token_at

AGGREGATES = frozenset({"COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT"})


class Term(NamedTuple):
    value: str
    start: int
    end: int


class Call(NamedTuple):
    """A function by its keyword or IRI, or a sign before an operand. Plain brackets have an empty name."""

    name: str
    arguments: list["Expression"]
    start: int
    end: int


class TriplePattern(NamedTuple):
    subject: str
    path: PropertyPath
    object: str
    path_end: int = 0


class Computed(NamedTuple):
    """A FILTER, or, with a variable, a BIND. `exact` is set where the term matters and not only its value."""

    expression: "Expression"
    variable: str | None = None
    exact: bool = False


class Nested(NamedTuple):
    """`keyword` is OPTIONAL, MINUS, GRAPH or UNION; a plain group is a union of one."""

    keyword: str
    groups: list["Group"]
    start: int
    graph: str | None = None


class Group:
    def __init__(self, start: int) -> None:
        self.start = start  # just after its brace
        self.elements: list[TriplePattern | Computed | Nested | Select] = []
        self.variables: frozenset[str] = frozenset()  # every one that occurs inside, at any depth
        self.spans: list[tuple[int, int]] = []  # of each element; triples share one if they are written as one

    def has_subquery(self) -> bool:
        return any(isinstance(element, Select) for element in self.elements)


class Select:
    def __init__(self) -> None:
        self.where = Group(0)
        self.projection: list[str] | None = None  # None for `*` and for ASK
        self.projected: list[Term] = []  # those of its variables that are not computed
        self.computed: list[Computed] = []  # projected, GROUP BY, HAVING and ORDER BY expressions
        self.keys: list[str] | None = None  # the variables of GROUP BY
        self.keys_start = 0
        self.sliced = False
        self.distinct = False


# Operands and operators in the order written: nothing here depends on precedence. A Group is an EXISTS.
Expression: TypeAlias = list[Term | Call | Group | str]


class Query:
    def __init__(self, text: str, prefixes: dict[str, str]) -> None:
        self.text, self.prefixes = text, prefixes
        self.form = "SELECT"
        self.select = Select()
        self.variables: frozenset[str] = frozenset()
        self.keywords: set[str] = set()  # those among MINUS, VALUES and GRAPH
        # Every part, at any depth.
        self.groups: list[Group] = []
        self.selects: list[Select] = []
        self.computed: list[Computed] = []
        self.matched_literals: list[Term] = []

    def expressions(self) -> Iterator[Expression]:
        for each in self.computed:
            yield from within(each.expression)

    def elements(self) -> Iterator[TriplePattern | Computed | Nested | Select]:
        return (element for group in self.groups for element in group.elements)


def within(expression: Expression) -> Iterator[Expression]:
    """The expression and the arguments inside it, but not those inside its EXISTS."""
    yield expression
    for item in expression:
        if isinstance(item, Call):
            for argument in item.arguments:
                yield from within(argument)


def parse(text: str, prefixes: Mapping[str, str]) -> Query:
    return _Parser(Query(text, dict(prefixes))).whole()


class _Parser:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.namespaces = dict(query.prefixes)
        self.base = ""
        self.next = token_at(query.text, 0)
        self.position = 0
        self.mentioned: list[str] = []

    def take(self) -> Token:
        token = self.next
        if token.kind == "end":
            raise self.unexpected()
        self.position, self.next = token.end, token_at(self.query.text, token.end)
        return token

    def accept(self, *texts: str) -> str | None:
        return self.take().text if self.next.text in texts else None

    def expect(self, text: str) -> None:
        if not self.accept(text):
            raise self.unexpected()

    def unexpected(self) -> QueryError:
        line = self.query.text.count("\n", 0, self.next.start) + 1
        return QueryError(f"line {line} of the query is not standard SPARQL 1.1, at {self.next.text or 'its end'}")

    def whole(self) -> Query:
        while keyword := self.accept("PREFIX", "BASE"):
            if keyword == "BASE":
                self.base = self.iri()[1:-1]
            else:
                prefix = self.take().text[:-1]
                self.namespaces[prefix] = self.iri()[1:-1]
        self.query.form = self.next.text
        if self.query.form not in ("SELECT", "ASK"):
            raise QueryError("the query must be a SELECT or an ASK")
        self.query.select = self.select()
        if self.next.kind != "end":
            raise self.unexpected()
        self.query.variables = frozenset(self.mentioned)
        return self.query

    def select(self) -> Select:
        select = Select()
        self.query.selects.append(select)
        self.take()
        select.distinct = bool(self.accept("DISTINCT", "REDUCED"))
        if not self.accept("*") and self.next.text not in ("WHERE", "{", "FROM"):
            select.projection = []
            while self.next.kind == "variable" or self.next.text == "(":
                first = self.next
                select.projection.append(name := self.key(select) or "")
                select.projected += [Term(name, first.start, first.end)] if first.kind == "variable" else []
        if self.accept("FROM"):
            self.accept("NAMED")
            raise QueryError(f"FROM {self.next.text} is refused: a constraint reads the data graph and no other")
        self.accept("WHERE")
        select.where = self.group()
        self.modifiers(select)
        return select

    def modifiers(self, select: Select) -> None:
        ends = ("GROUP", "HAVING", "ORDER", "LIMIT", "OFFSET", "VALUES", "}", "")
        while clause := self.accept(*ends[:-2]):
            self.accept("BY")
            if clause == "VALUES":
                self.values()
            elif clause == "GROUP":
                select.keys, select.keys_start = [], self.position
                while self.next.text not in ends:
                    select.keys.append(self.key(select) or "")
            else:
                select.sliced |= clause in ("LIMIT", "OFFSET")
                while self.next.text not in ends:
                    select.computed.append(self.computed([self.operand()]))

    def key(self, select: Select) -> str | None:
        """One item of a projection or of GROUP BY."""
        if self.next.kind == "variable":
            return self.term().value
        select.computed.append(self.assignment() if self.next.text == "(" else self.computed([self.operand()]))
        return select.computed[-1].variable

    def assignment(self) -> Computed:
        self.expect("(")
        expression = self.expression()
        variable = self.term().value if self.accept("AS") else None
        self.expect(")")
        return self.computed(expression, variable, exact=True)

    def computed(self, expression: Expression, variable: str | None = None, exact: bool = False) -> Computed:
        self.query.computed.append(Computed(expression, variable, exact))
        return self.query.computed[-1]

    def values(self) -> None:
        self.query.keywords.add("VALUES")
        while not self.accept("}"):
            if not self.accept("{", "(", ")", "UNDEF"):
                self.node([])

    def group(self) -> Group:
        self.expect("{")
        group, earlier = Group(self.position), len(self.mentioned)
        self.query.groups.append(group)
        while not self.accept("}"):
            start = self.next.start
            if self.next.text == "SELECT":
                group.elements.append(self.select())
            elif self.next.text == "{":
                branches = [self.group()]
                while self.accept("UNION"):
                    branches.append(self.group())
                group.elements.append(Nested("UNION", branches, start))
            elif keyword := self.accept("OPTIONAL", "MINUS", "GRAPH"):
                self.query.keywords.add(keyword)
                name = self.term().value if keyword == "GRAPH" else None
                group.elements.append(Nested(keyword, [self.group()], start, name))
            elif self.accept("FILTER"):
                group.elements.append(self.computed([self.operand()]))
            elif self.accept("BIND"):
                group.elements.append(self.assignment())
            elif self.accept("VALUES"):
                self.values()
            elif not self.accept("."):
                triples: list[TriplePattern] = []
                self.properties(self.node(triples), triples)
                group.elements += triples
            group.spans += [(start, self.position)] * (len(group.elements) - len(group.spans))
        group.variables = frozenset(self.mentioned[earlier:])
        return group

    def properties(self, subject: str, triples: list[TriplePattern]) -> None:
        while self.next.kind in ("variable", "iri", "name") or self.next.text in ("A", "(", "^", "!"):
            path = self.term().value if self.next.kind == "variable" else self.path()
            path_end = self.position
            triples.append(TriplePattern(subject, path, self.node(triples), path_end))
            while self.accept(","):
                triples.append(TriplePattern(subject, path, self.node(triples), path_end))
            if not self.accept(";"):
                return
            while self.accept(";"):
                pass

    def node(self, triples: list[TriplePattern]) -> str:
        blank = f"?[{self.next.start}]"
        if self.accept("["):
            self.properties(blank, triples)
            self.expect("]")
            return blank
        if self.accept("("):
            cell = blank
            while not self.accept(")"):
                triples.append(TriplePattern(cell, FIRST, self.node(triples)))
                following = NIL if self.next.text == ")" else f"?({self.next.start})"
                triples.append(TriplePattern(cell, REST, following))
                cell = following
            return blank if cell == NIL else NIL
        term = self.term()
        if term.value[0] == '"':
            self.query.matched_literals.append(term)
        return term.value

    def path(self, operators: str = "|/") -> PropertyPath:
        if operators:
            parts = [self.path(operators[1:])]
            while self.accept(operators[0]):
                parts.append(self.path(operators[1:]))
            return Compound(operators[0], tuple(parts)) if len(parts) > 1 else parts[0]
        if prefix := self.accept("^", "!"):
            inner = self.path("")
            if prefix == "!" and isinstance(inner, Compound) and inner.operator in "*+?":
                return Compound(inner.operator, (Compound("!", inner.parts),))
            return Compound(prefix, (inner,))
        if self.accept("("):
            path = NIL if self.next.text == ")" else self.path()
            self.expect(")")
        else:
            path = TYPE if self.accept("A") else self.iri()
        suffix = self.accept("*", "+", "?")
        return Compound(suffix, (path,)) if suffix else path

    def expression(self) -> Expression:
        items: Expression = []
        while self.next.text not in (")", ",", ";", "AS"):
            after_operand = items and not isinstance(items[-1], str)
            if after_operand and self.next.kind == "iri":
                # In `?a<?b&&?c>?d` what looks like an IRI starts with an operator.
                self.next = Token("mark", "<", self.next.start, self.next.start + 1)
            if not after_operand and self.next.text in ("+", "-"):
                sign = self.take()
                items.append(Call(sign.text, [[self.operand()]], sign.start, self.position))
            elif (self.next.kind == "mark" and self.next.text != "(") or self.next.text == "DISTINCT":
                items.append(self.take().text)
            else:
                items.append(self.operand())
        return items

    def operand(self) -> Term | Call | Group:
        start = self.next.start
        self.accept("NOT")
        if self.accept("EXISTS"):
            return self.group()
        if self.next.text == "(":
            name = ""
        elif self.next.kind == "word" and self.next.text not in ("TRUE", "FALSE"):
            name = self.take().text
        else:
            term = self.term()
            if term.value[0] != "<" or self.next.text != "(":
                return term
            name = term.value
        self.expect("(")
        arguments = []
        while not self.accept(")"):
            if self.accept(";"):
                self.expect("SEPARATOR")
            if self.next.text == "AS":
                raise self.unexpected()
            arguments.append(self.expression())
            self.accept(",")
        return Call(name, arguments, start, self.position)

    def term(self) -> Term:
        token = self.next
        if token.kind == "variable":
            value = "?" + self.take().text[1:]
            self.mentioned.append(value)
        elif token.kind == "blank":
            value = "?" + self.take().text
        elif token.kind == "string":
            quotes = 3 if self.take().text[:3] in ('"""', "'''") else 1
            language = self.take().text[1:] if self.next.kind == "language" else ""
            datatype = self.iri() if self.accept("^^") else None
            value = literal(unescaped(token.text[quotes:-quotes]), datatype, language)
        elif token.kind == "number":
            kind = "double" if "e" in token.text.lower() else "decimal" if "." in token.text else "integer"
            value = literal(self.take().text, f"<{XSD}{kind}>")
        elif self.accept("TRUE", "FALSE"):
            value = literal(token.text.lower(), f"<{XSD}boolean>")
        else:
            value = self.iri()
        return Term(value, token.start, self.position)

    def iri(self) -> str:
        if self.next.kind == "iri":
            address = unescaped(self.take().text[1:-1])
            relative = ":" not in address.partition("/")[0]
            return f"<{urljoin(self.base, address) + '#' * address.endswith('#') if relative else address}>"
        prefix, _, local = self.next.text.partition(":")
        if self.next.kind != "name" or prefix not in self.namespaces:
            raise self.unexpected()
        self.take()
        return "<" + self.namespaces[prefix] + local.replace("\\", "") + ">"
