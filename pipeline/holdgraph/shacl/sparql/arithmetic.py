"""XPath's arithmetic on dates, durations and decimals, for the cases that Oxigraph leaves without an answer."""

import re
from decimal import Decimal
from functools import lru_cache
from math import floor

import pyoxigraph as ox

from holdgraph.shacl.rdf.datatypes import compare, duration_of, family_of, number_of
from holdgraph.shacl.rdf.terms import XSD, datatype_of, literal, text_of

_MOMENTS = "date", "dateTime", "time"
_ZONE = re.compile(r"(?:Z|[+-]\d\d:\d\d)$")
_ORDERS = {"<": {-1}, "<=": {-1, 0}, "=": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


def calculated(operators: str, operands: list[str]) -> str | None:
    """The value of literals with one of `+ - * /` between each two, or None if it has none."""
    if not all(family_of(term) in ("number", "duration", *_MOMENTS) for term in operands):
        return None
    signs, terms = "", [operands[0]]
    for operator, operand in zip(operators, operands[1:], strict=True):
        if operator in "+-":
            signs += operator
            terms.append(operand)
        elif product := _scaled(terms[-1], operator, operand):
            terms[-1] = product
        else:
            return None
    total: str | None = terms[0]
    for sign, term in zip(signs, terms[1:], strict=True):
        total = total and _sum(total, sign, term)
    return total


def holds_between_dates(left: str, operator: str, right: str) -> bool | None:
    """None unless they are dates or times of one type."""
    order = compare(_zoned(left), _zoned(right)) if family_of(left) in _MOMENTS else None
    return None if order is None else order in _ORDERS[operator]


def _zoned(moment: str) -> str:
    """XPath gives a date or time that has no zone an implicit one. Ours is UTC, as NOW's is."""
    text = text_of(moment)
    return moment if _ZONE.search(text) else literal(f"{text}Z", datatype_of(moment))


def _scaled(left: str, operator: str, right: str) -> str | None:
    if operator == "*" and duration_of(right):
        left, right = right, left
    duration = duration_of(left)
    if duration is None:
        return _of_numbers(left, operator, right)
    months, seconds = duration
    if months and seconds:
        return None
    if operator == "/" and (divisor := duration_of(right)):
        own, other = (months, divisor[0]) if divisor[0] else (seconds, divisor[1])
        alike = other and not all(divisor) and own == months + seconds
        return literal(f"{own / other:.18f}", f"<{XSD}decimal>") if alike else None
    factor = number_of(right)
    if factor is None or not factor.is_finite() or (operator == "/" and not factor):
        return None
    length = (months + seconds) * factor if operator == "*" else (months + seconds) / factor
    if months:
        whole = floor(length + Decimal("0.5"))
        return literal(f"{'-' * (whole < 0)}P{abs(whole)}M", f"<{XSD}yearMonthDuration>")
    return literal(f"{'-' * (length < 0)}PT{abs(length):.9f}S", f"<{XSD}dayTimeDuration>")


def _sum(left: str, sign: str, right: str) -> str | None:
    """Oxigraph may swap the two sides of `+`, and cannot add a date to a duration. It can always subtract."""
    if sign == "+" and duration_of(left):
        left, right = right, left
    if sign == "+" and duration_of(right):
        sign, right = "-", '"' + right[2:] if right[1] == "-" else '"-' + right[1:]
    if family_of(left) in _MOMENTS and family_of(right) in _MOMENTS:
        left, right = _zoned(left), _zoned(right)
    return _by_oxigraph(left, sign, right)


def _of_numbers(left: str, operator: str, right: str) -> str | None:
    """Oxigraph gives up on a product with more than 18 decimal places, such as that of two quotients."""
    a, b = number_of(left), number_of(right)
    if a is None or b is None:
        return None
    if (exact := _by_oxigraph(left, operator, right)) or (operator == "/" and not b):
        return exact
    return literal(f"{a * b if operator == '*' else a / b:.18f}", f"<{XSD}decimal>")


@lru_cache(maxsize=1 << 14)
def _by_oxigraph(left: str, operator: str, right: str) -> str | None:
    expression = f"{left} {operator} {right}".replace(f"<{XSD}dateTimeStamp>", f"<{XSD}dateTime>")
    rows = ox.Store().query(f"SELECT ({expression} AS ?value) {{}}")
    assert isinstance(rows, ox.QuerySolutions)
    value = next(rows)[0]
    return None if value is None else str(value)
