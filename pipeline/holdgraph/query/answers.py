"""A query's answer, in any of the standard formats or as a table for a terminal."""

import csv
import io
import json
import re
from functools import cached_property
from typing import Any, Literal

import pyoxigraph as ox

from holdgraph.check.terms import PREFIXES
from holdgraph.model.errors import QueryError
from holdgraph.model.text import inert_cell
from holdgraph.query.export import prefixed
from holdgraph.reporting.terminal import table

QueryFormat = Literal["table", "csv", "tsv", "json", "xml", "turtle"]

_RESULTS = {"tsv": ox.QueryResultsFormat.TSV, "xml": ox.QueryResultsFormat.XML}
_GRAPHS = {"turtle": ox.RdfFormat.TURTLE, "xml": ox.RdfFormat.RDF_XML, "json": ox.RdfFormat.JSON_LD}
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?([eE][+-]?\d+)?")


class Answer:
    """`rows` maps each variable to its value's text, or None. An ASK has `ask`; a graph has `s`, `p` and `o`.

    A blank node is `_:label`.
    """

    def __init__(self, form: str, content: bytes) -> None:
        self.form, self._content = form, content

    @cached_property
    def _json(self) -> Any:
        return json.loads(self._content)

    @property
    def variables(self) -> list[str]:
        if self.form == "solutions":
            return list(self._json["head"]["vars"])
        return ["ask"] if self.form == "boolean" else list("spo")

    @cached_property
    def rows(self) -> list[dict[str, str | None]]:
        if self.form == "boolean":
            return [{"ask": json.dumps(self._json["boolean"])}]
        if self.form == "graph":
            quads = ox.parse(self._content, ox.RdfFormat.N_TRIPLES)
            return [{name: _term_text(term) for name, term in zip("spo", quad.triple, strict=True)} for quad in quads]
        names = self.variables
        return [
            {name: _binding_text(row[name]) if name in row else None for name in names}
            for row in self._json["results"]["bindings"]
        ]

    def serialize(self, format: QueryFormat) -> bytes:
        cells = ([value or "" for value in row.values()] for row in self.rows) if format in ("table", "csv") else ()
        if format == "table":
            rows = [[prefixed(value) or value for value in row] for row in cells]
            return "".join(f"{line}\n" for line in table(self.variables, rows)).encode()
        if format == "csv":
            written = io.StringIO()
            csv.writer(written).writerows([self.variables, *(map(_inert, row) for row in cells)])
            return written.getvalue().encode()
        if self.form == "graph":
            if format == "tsv":
                lines = (line.removesuffix(b" .").replace(b" ", b"\t", 2) for line in self._content.split(b"\n"))
                return b"\n".join([b"?s\t?p\t?o", *lines])
            triples = (quad.triple for quad in ox.parse(self._content, ox.RdfFormat.N_TRIPLES))
            return (
                ox.serialize(triples, None, _GRAPHS[format], prefixes=PREFIXES if format == "turtle" else None) or b""
            )
        if format == "turtle":
            raise QueryError("only CONSTRUCT and DESCRIBE give Turtle; use --format table, csv, tsv, json or xml")
        if format == "json":
            return self._content + b"\n"
        return (
            ox.parse_query_results(self._content, ox.QueryResultsFormat.JSON).serialize(None, _RESULTS[format]) or b""
        )


def _term_text(term: object) -> str:
    return term.value if isinstance(term, ox.NamedNode | ox.Literal) else str(term)


def _binding_text(binding: dict[str, Any]) -> str:
    return f"_:{binding['value']}" if binding["type"] == "bnode" else str(binding["value"])


def _inert(value: str) -> str:
    return value if _NUMBER.fullmatch(value) else inert_cell(value)
