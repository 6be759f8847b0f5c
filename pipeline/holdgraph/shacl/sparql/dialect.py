"""Rewrites a query wherever Oxigraph would refuse it, or answer otherwise than SPARQL and XPath do."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import pairwise

from holdgraph.model.errors import QueryError
from holdgraph.shacl.rdf import patterns
from holdgraph.shacl.rdf.datatypes import INTEGER_TYPES, number_of
from holdgraph.shacl.rdf.terms import XSD, is_literal, literal, text_of
from holdgraph.shacl.rdf.xpath_regex import replacement_parts
from holdgraph.shacl.sparql import extensions
from holdgraph.shacl.sparql.literals import Edit
from holdgraph.shacl.sparql.syntax import Call, Expression, Group, Query, Term, parse, within
from holdgraph.shacl.sparql.tokens import tokens

# The casts that Oxigraph lacks, each with the one that comes first.
CASTS = {
    **dict.fromkeys(INTEGER_TYPES - {f"<{XSD}integer>"}, f"<{XSD}integer>"),
    **{f"<{XSD}{name}>": "STR" for name in ("anyURI", "token", "normalizedString", "language")},
}
_MAY_NEED_RESPELLING = re.compile(
    r":[^\s/<>.]*+\.++[^\s/<>.]++\.++[^\s/<>.]|<[^\s:<>]*+>|(?!true|false)(?i:true|false)"
)
_MAY_BE_NEWER = re.compile(r"<<|\{\||(?i:version)")
_FLAGS_ARGUMENT = {"REGEX": 2, "REPLACE": 3}
ORDERINGS, EQUALITIES = ("<", "<=", ">", ">="), ("=", "!=")
_DEEPEST_ARITHMETIC = 4  # each level doubles the text


def refuse_newer(text: str) -> None:
    for token in tokens(text) if _MAY_BE_NEWER.search(text) else ():
        if token.text == "VERSION" or (token.kind == "mark" and text.startswith(("<<", "{|"), token.start)):
            raise QueryError("the query is in SPARQL 1.2, which belongs to SHACL 1.2 and is not supported")


def respelt(text: str, base: Callable[[], str] = str) -> str:
    """Oxigraph's parser refuses `TRUE`, a relative IRI, and a prefixed name with two dots such as `ex:a.b.c`."""
    if not _MAY_NEED_RESPELLING.search(text):
        return text
    edits, relative = [], False
    for token in tokens(text):
        prefix, colon, local = token.text.partition(":")
        if token.kind == "word" and token.text in ("TRUE", "FALSE"):
            edits.append(Edit(token.start, token.end, token.text.lower()))
        elif token.kind == "name" and local.count(".") > 1:
            edits.append(Edit(token.start, token.end, prefix + colon + re.sub(r"\\?\.", r"\\.", local)))
        relative |= token.kind == "iri" and (not colon or "/" in prefix)
    return (f"BASE <{base()}> " if relative and base() else "") + edited(text, edits)


def adapted(query: Query, bindings: Mapping[str, str]) -> Query:
    """With XPath's regular expressions, casts and arithmetic. Raises QueryError for a malformed pattern."""
    for rewrite in rewrites(bindings):
        query = with_edits(query, list(rewrite(query)))
    return query


def rewrites(bindings: Mapping[str, str]) -> list[Callable[[Query], Iterable[Edit]]]:
    """Each is applied to what the one before it has made."""
    return [
        lambda query: (edit for call in _calls(query) for edit in _call_edits(query.text, call, bindings)),
        lambda query: (edit for each in query.expressions() for edit in _language_tags(each, bindings)),
        lambda query: (edit for each in query.computed for edit in _arithmetic(query.text, each.expression)),
        _comparisons_with_now,
    ]


def _calls(query: Query) -> list[Call]:
    return [item for expression in query.expressions() for item in expression if isinstance(item, Call)]


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts: list[str] = []
    position = 0
    for start, end, words in sorted(edits, key=lambda edit: edit[:2]):
        parts += text[position:start], words
        position = end
    return "".join(parts) + text[position:]


def with_edits(query: Query, edits: list[Edit]) -> Query:
    if not edits:
        return query
    mended = parse(edited(query.text, edits), query.prefixes)
    for select, written in zip(mended.selects, query.selects, strict=True):
        select.projection = written.projection  # SHACL's rules on pre-binding are about the query as written
    return mended


def runs(expression: Expression) -> Iterator[tuple[list[Term | Call], str]]:
    """Each operand, or each stretch of them that `+ - * /` join, with those operators."""
    operands: list[Term | Call] = []
    operators, signed = "", False
    for before, item in pairwise(["(", *expression, ")"]):
        follows_operand = isinstance(before, Term | Call)
        if isinstance(item, str) and item in "+-*/" and follows_operand:
            operators += item
        elif isinstance(item, Term | Call) and not follows_operand:
            operands.append(item)
        elif isinstance(item, Term):  # in `?a -1` the sign was read as part of the number
            operands, operators = [*operands, item], operators + "+"
        elif item == "!" or isinstance(item, Group):
            signed = True  # its position is not known, so the stretch is left out
        else:
            if operands and not signed:
                yield operands, operators
            operands, operators, signed = [], "", False


def compared(expression: Expression) -> Iterator[tuple[list[Term | Call], str, list[Term | Call]]]:
    """The two sides and the operator of each comparison, but not of those inside its operands."""
    for (left, _), (right, _) in pairwise(runs(expression)):
        between = expression[expression.index(left[-1]) + 1 : expression.index(right[0])]
        if len(between) == 1 and isinstance(operator := between[0], str) and operator in ORDERINGS + EQUALITIES:
            yield left, operator, right


def _language_tags(expression: Expression, bindings: Mapping[str, str]) -> Iterator[Edit]:
    """Tags are read in lower case, so `LANG(?label) = "en-GB"` would never hold."""
    for left, operator, right in compared(expression):
        for side, other in ((left, right), (right, left)) if operator in EQUALITIES else ():
            match side, other:
                case [Call("LANG")], [Term() as tag]:
                    yield from _lowered(tag, bindings)
    for place in range(len(expression) - 1):
        match expression[place : place + 2]:
            case [Call("LANG"), Call("IN", members)]:
                tags = (item for member in members for item in member if isinstance(item, Term))
                yield from (edit for tag in tags for edit in _lowered(tag, bindings))


def _lowered(tag: Term, bindings: Mapping[str, str]) -> Iterator[Edit]:
    value = bindings.get(tag.value, tag.value)
    if re.fullmatch('"[-a-zA-Z0-9]+"', value) and value != value.lower():
        yield Edit(tag.start, tag.end, value.lower())


def _comparisons_with_now(query: Query) -> Iterator[Edit]:
    """NOW has a time zone, and Oxigraph cannot order it against a nearby date that has none, such as today's."""
    if not any(call.name == "NOW" for call in _calls(query)):
        return
    timely = {"NOW"}  # and the variables that are computed from it
    for each in query.computed:
        timely.update([each.variable] if each.variable and timely & _names(each.expression) else ())
    for left, operator, right in (each for expression in query.expressions() for each in compared(expression)):
        sides: Expression = [*left, *right]
        nested = any(next(compared(part), None) for part in list(within(sides))[1:])
        if nested or _holds_exists(left + right) or not timely & _names(sides):
            continue
        a, b = (query.text[side[0].start : side[-1].end] for side in (left, right))
        in_utc, plain = f'{extensions.COMPARE}("{operator}", {a}, {b})', f"{a} {operator} {b}"
        # Oxigraph is sure that such dates differ, so it cannot go first there.
        first, second = (in_utc, plain) if operator in EQUALITIES else (plain, in_utc)
        yield Edit(left[0].start, right[-1].end, f" COALESCE({first}, {second}) ")


def _names(expression: Expression) -> set[str]:
    operands = (item for part in within(expression) for item in part if isinstance(item, Term | Call))
    return {item.name if isinstance(item, Call) else item.value for item in operands}


def _arithmetic(text: str, expression: Expression, depth: int = 0) -> Iterator[Edit]:
    """Oxigraph goes first, so numbers cost nothing more."""
    wrapped: list[Term | Call] = []
    for operands, operators in runs(expression) if depth < _DEEPEST_ARITHMETIC else ():
        if not _may_go_unanswered(operands, operators) or _holds_exists(operands):
            continue
        wrapped += operands
        start, end = operands[0].start, operands[-1].end
        parts = [_part(text, each, depth + 1) for each in operands]
        exact = parts[0] + "".join(f" {operator} {part}" for operator, part in zip(operators, parts[1:], strict=True))
        yield Edit(start, end, f' COALESCE({exact}, {extensions.CALCULATE}("{operators}", {", ".join(parts)})) ')
    for item in expression:
        if isinstance(item, Call) and item not in wrapped:
            yield from (edit for argument in item.arguments for edit in _arithmetic(text, argument, depth))


def _part(text: str, operand: Term | Call, depth: int) -> str:
    inner = _arithmetic(text, [operand], depth)
    moved = [Edit(edit.start - operand.start, edit.end - operand.start, edit.text) for edit in inner]
    return edited(text[operand.start : operand.end], moved)


def _may_go_unanswered(operands: list[Term | Call], operators: str) -> bool:
    of_numbers = any(isinstance(each, Term) and number_of(each.value) is not None for each in operands)
    return bool(operators) and not (of_numbers and set(operators) <= {"+", "-"})


def _holds_exists(operands: list[Term | Call]) -> bool:
    return any(isinstance(item, Group) for part in within([*operands]) for item in part)


def _call_edits(text: str, call: Call, bindings: Mapping[str, str]) -> Iterator[Edit]:
    if call.name not in CASTS and call.name not in _FLAGS_ARGUMENT:
        return
    bracket = call.start + next(token.start for token in tokens(text[call.start : call.end]) if token.text == "(")
    if call.name in CASTS:
        yield Edit(call.start, bracket, f" {extensions.CAST}({call.name}, {CASTS[call.name]}")
        yield Edit(call.end - 1, call.end, "))")
        return
    written = [each[0] for each in call.arguments[1:] if len(each) == 1 and isinstance(each[0], Term)]
    values = [bindings.get(term.value, term.value) for term in written]
    if len(written) == len(call.arguments) - 1 and all(map(is_literal, values)):
        pattern, flags = text_of(values[0]), "".join(map(text_of, values[_FLAGS_ARGUMENT[call.name] - 1 :]))
        if not patterns.is_valid(pattern, flags):
            raise QueryError(f"{literal(pattern)} with its flags is not a regular expression")
        if (translation := patterns.for_oxigraph(pattern, flags)) is not None:
            replacement = [_replacement(text_of(values[1]), pattern, flags)] if call.name == "REPLACE" else []
            for term, value in zip(written, [translation, *replacement, ""], strict=False):
                if literal(value) != term.value:
                    yield Edit(term.start, term.end, literal(value))
            return
    yield Edit(call.start, bracket, f" {extensions.REGEX if call.name == 'REGEX' else extensions.REPLACE}")


def _replacement(replacement: str, pattern: str, flags: str) -> str:
    parts = replacement_parts(replacement, pattern, flags)
    return "".join(part.replace("$", "$$") if isinstance(part, str) else f"${{{part}}}" for part in parts)
