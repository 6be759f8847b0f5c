"""Matches XPath's regular expressions, for `sh:pattern` and for SPARQL's REGEX and REPLACE.

Oxigraph matches in linear time. The `regex` package takes what it cannot, such as a back-reference or a block.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import TYPE_CHECKING

import pyoxigraph as ox

from holdgraph.model.errors import InputError
from holdgraph.model.text import shortened
from holdgraph.shacl.rdf.terms import is_blank, literal, text_of
from holdgraph.shacl.rdf.xpath_regex import replacement_parts, translated

if TYPE_CHECKING:
    import regex

MAX_SECONDS = 5  # for one value, where matching backtracks
# Patterns written for UTF-16 name surrogates. No text holds one, and Oxigraph refuses it.
_SURROGATES = re.compile(r"(?<!-)\\U0000D[89A-F]\w\w(?:-\\U0000D[89A-F]\w\w)?+(?!-)")
_NO_CHARACTER = r"[^\x00-\U0010FFFF]"


def is_valid(pattern: str, flags: str) -> bool:
    return for_oxigraph(pattern, flags) is not None or can_backtrack(pattern, flags)


def can_backtrack(pattern: str, flags: str) -> bool:
    try:
        return bool(_compiled(pattern, flags))
    except ValueError:
        return False


@lru_cache(maxsize=1024)
def for_oxigraph(pattern: str, flags: str) -> str | None:
    """The same pattern, with its flags, as Oxigraph must be given it; None if it cannot be."""
    try:
        translation = _SURROGATES.sub(lambda _: _NO_CHARACTER, translated(pattern, flags))
    except ValueError:
        return None
    return translation if _selected(['""'], "isLiteral", translation) else None


def not_matching(terms: Iterable[str], pattern: str, flags: str) -> list[str]:
    terms = list(terms)
    blanks, named = list(filter(is_blank, terms)), [term for term in terms if not is_blank(term)]
    if (translation := for_oxigraph(pattern, flags)) is not None:
        return blanks + _selected(named, "!", translation)
    search = _compiled(pattern, flags).search
    with _limited(pattern):
        return blanks + [term for term in named if not search(text_of(term), timeout=MAX_SECONDS)]


def matches(text: str, pattern: str, flags: str) -> bool:
    with _limited(pattern):
        return bool(_compiled(pattern, flags).search(text, timeout=MAX_SECONDS))


def replaced(text: str, pattern: str, replacement: str, flags: str) -> str:
    compiled, parts = _compiled(pattern, flags), replacement_parts(replacement, pattern, flags)

    def filled(found: "regex.Match[str]") -> str:
        return "".join(part if isinstance(part, str) else found[part] or "" for part in parts)

    with _limited(pattern):
        return compiled.sub(filled, text, timeout=MAX_SECONDS)


def _selected(terms: list[str], test: str, translation: str) -> list[str]:
    # Only a constant pattern is compiled once. Each string is quoted as in N-Triples, which SPARQL reads unchanged.
    condition = f"{test}(REGEX(?text, {literal(translation)}))"
    strings = (f'"{term[1:-1]}"' if term[0] == "<" else term[: term.rindex('"') + 1] for term in terms)
    table = "".join(f"({number} {string})" for number, string in enumerate(strings))
    rows = ox.Store().query(f"SELECT ?number {{ VALUES (?number ?text) {{ {table} }} FILTER ({condition}) }}")
    assert isinstance(rows, ox.QuerySolutions)
    return [terms[int(text_of(str(row[0])))] for row in rows]


@lru_cache(maxsize=1024)
def _compiled(pattern: str, flags: str) -> "regex.Pattern[str]":
    import regex

    try:
        # Version 1 has the operators on classes. Its folding would let "ss" match "ß", which XPath's does not.
        return regex.compile("(?-f)" + translated(pattern, flags), regex.VERSION1)
    except (regex.error, OverflowError) as error:
        raise ValueError(str(error)) from None


@contextmanager
def _limited(pattern: str) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        quoted = literal(shortened(pattern))
        raise InputError(f"the pattern {quoted} took over {MAX_SECONDS} seconds on one value; simplify it") from None
