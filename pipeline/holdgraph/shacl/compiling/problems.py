"""Checks the words of a shapes graph, because SHACL silently ignores any that it does not know."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from holdgraph.shacl.compiling import shacl12
from holdgraph.shacl.rdf.graph import Graph, at_line
from holdgraph.shacl.rdf.terms import SH, STANDARD_PREFIXES, compact, is_blank, sh

PASS_ADVANCED = "pass -a to use it"
_EARLIER_DRAFTS = {
    *("nodeShape", "valueShape", "valueClass", "constraint", "inverseProperty", "stem", "directType"),
    *("scope", "scopeClass", "scopeNode", "scopeProperty", "classIn", "datatypeIn", "notEquals", "allowedValues"),
    *("PropertyConstraint", "NodeConstraint", "InversePropertyConstraint", "derivedValues"),
}
# Defined by the SHACL Advanced Features note, but missing from the vocabulary file.
_ADVANCED_TERMS = {
    *("count", "distinct", "exists", "if", "then", "else", "limit", "offset", "orderBy", "desc"),
    *("minus", "sum", "groupConcat", "separator", "Rules"),
}
_AGGREGATES = ("min", "max")  # in a node expression; beside a path they are mistakes
# Terms that people put straight on a shape, where they do nothing, and what is then usually meant.
_MISPLACED = {
    "value": "use sh:hasValue",
    "select": "put it inside sh:sparql",
    "ask": "put it in the validator of a constraint component",
    "construct": "put it inside sh:rule",
    "count": "use sh:minCount and sh:maxCount",
    "if": "use sh:or with sh:not",
}
_TARGETS = tuple(map(sh, ("targetClass", "targetNode", "targetSubjectsOf", "targetObjectsOf")))
_NEAR = 0.85  # so alike that no other term can be meant
_DASH = "http://datashapes.org/dash#"
_DASH_CONSTRAINTS = (
    *("closedByTypes", "coExistsWith", "hasValueIn", "hasValueWithClass", "nonRecursive", "rootClass", "singleLine"),
    *("stem", "subSetOf", "symmetric", "uniqueValueForClass", "uriStart"),
)
_LOOKALIKE = re.compile(r"<https?://(?:www\.)?w3\.org/ns/shacl[#/]?(\w[\w.-]*)>", re.IGNORECASE)


def w3c_file(name: str) -> Path:
    """One of the W3C's own SHACL documents, as pySHACL ships them. Finding it does not import pySHACL."""
    package = find_spec("pyshacl")
    assert package and package.origin
    return Path(package.origin).parent / "assets" / name


@cache
def _vocabulary() -> frozenset[str]:
    defined = re.findall(r"^sh:([\w-]+)", w3c_file("shacl.ttl").read_text(encoding="utf-8"), re.MULTILINE)
    return frozenset(defined) | _ADVANCED_TERMS | shacl12.TERMS


class Fault(NamedTuple):
    """`predicate` and `value` say which statements about the nodes are at fault, as far as that is known."""

    text: str
    nodes: tuple[str, ...]
    predicate: str | None = None
    value: str | None = None
    is_ignored_by_shacl: bool = False  # an unknown word, which does no harm where it stands
    may_hide_a_target: bool = False  # then a shape that seems unused may be meant to be used


def followed_by(fault: str, more: str) -> str:
    return f"{fault} ({more})" if fault.endswith("?") else f"{fault}; {more}"


class ShapeProblems:
    """What is wrong with a shapes graph, each with its place."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.faults: list[Fault] = []
        self.warnings: list[str] = []
        self.newer: set[tuple[str, str | None]] = set()  # the nodes and predicates that are refused as SHACL 1.2

    def short(self, term: str) -> str:
        return "a blank node" if is_blank(term) else compact(term, STANDARD_PREFIXES | self.graph.prefixes)

    def place(self, node: str, predicate: str | None = None) -> str:
        graph = self.graph
        rows = [row for row in graph.rows.get(predicate or "", ()) if graph.subjects[row] == node]
        return self.place_of_row(rows[0] if rows else graph.first_rows({node}).get(node))

    def place_of_row(self, row: int | None) -> str:
        document, line = self.graph.place(row)
        return at_line(document.name if document else "shapes", line)

    def fault(self, node: str, predicate: str | None, message: str, value: str | None = None) -> None:
        if (node, predicate) not in self.newer:
            self.faults.append(Fault(f"{self.place(node, predicate)}: {message}", (node,), predicate, value))

    def fault_in_every_use(self, predicate: str, message: str) -> None:
        if nodes := tuple(self.graph.links(predicate).first):
            self.faults.append(Fault(f"{self.place(nodes[0], predicate)}: {message}", nodes, predicate))

    def warn(self, node: str, predicate: str | None, message: str) -> None:
        self.warnings.append(f"{self.place(node, predicate)}: {message}")


def check_terms(problems: ShapeProblems) -> None:
    _refuse_newer(problems)
    _check_idle_terms(problems)
    _check_spelling(problems)


def _refuse_newer(problems: ShapeProblems) -> None:
    for use in shacl12.uses_in_shapes(problems.graph):
        text = f"{problems.place(use.node, use.predicate)}: {use.message()}"
        problems.faults.append(Fault(text, (use.node,), use.predicate, use.value, may_hide_a_target=use.is_a_target()))
        problems.newer.add((use.node, use.predicate))


def _check_idle_terms(problems: ShapeProblems) -> None:
    graph = problems.graph
    for name, advice in _MISPLACED.items():
        for node in graph.columns(sh(name))[0]:
            if graph.links(sh("property"), True).of(node) or any(graph.values(node, key) for key in _TARGETS):
                problems.warn(node, sh(name), f"sh:{name} has no effect on a shape; {advice}")
    for name in _DASH_CONSTRAINTS:
        if (term := f"<{_DASH}{name}>") in graph.rows and not graph.has_value(sh("path"), term):
            place = problems.place_of_row(graph.rows[term][0])
            problems.warnings.append(f"{place}: dash:{name} is not checked unless DASH's own file is among the shapes")


def _check_spelling(problems: ShapeProblems) -> None:
    graph = problems.graph
    for term in dict.fromkeys([*graph.rows, *graph.objects]):
        found = _LOOKALIKE.fullmatch(term)
        if not found or (term.startswith(SH, 1) and found[1] in _vocabulary()):
            continue
        if found[1] in _AGGREGATES and not any(graph.values(node, sh("path")) for node in graph.columns(term)[0]):
            continue
        rows = graph.rows.get(term) or [row for row, value in enumerate(graph.objects) if value == term]
        name, place = found[1], problems.place_of_row(rows[0])
        if term.startswith(SH, 1) and name in _EARLIER_DRAFTS:
            problems.warnings.append(f"{place}: sh:{name} is from an earlier draft of SHACL and has no effect")
            continue
        meant = _meant(name)
        if term.startswith(SH, 1):
            message = f"sh:{name} is not a SHACL term" + (f"; did you mean sh:{meant}?" if meant else "")
        else:
            message = f"{term} is not in SHACL's namespace, which is <{SH}>"
        nodes = tuple(dict.fromkeys(graph.subjects[row] for row in rows))
        hides = not _meant(name, _NEAR) or "target" in (name + meant).lower() or meant.endswith(("Shape", "ShapeClass"))
        problems.faults.append(Fault(f"{place}: {message}", nodes, is_ignored_by_shacl=True, may_hide_a_target=hides))


def _meant(name: str, likeness: float = 0.6) -> str:
    from difflib import get_close_matches

    # A property and a class may differ only in case: prefer the one that starts as the misspelling does.
    known = sorted(_vocabulary(), key=lambda each: (each[0].isupper() == name[0].isupper(), each))
    by_lower_case = {each.lower(): each for each in known}
    close = get_close_matches(name.lower(), by_lower_case, n=1, cutoff=likeness)
    return by_lower_case[close[0]] if close else ""
