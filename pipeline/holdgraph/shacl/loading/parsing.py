"""Reads RDF documents into a graph: literals as written, each statement with its line, and nothing fetched."""

import gzip
import hashlib
import io
import re
import sys
import threading
import zlib
from array import array
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, cast

import pyoxigraph as ox

from holdgraph.model.errors import InputError
from holdgraph.shacl.loading.addresses import Addresses
from holdgraph.shacl.loading.odd_terms import OddTerms
from holdgraph.shacl.rdf.graph import Document, Graph, at_line
from holdgraph.shacl.rdf.terms import PLAIN_IRI, STRING

_SYNTAXES = {
    ox.RdfFormat.TURTLE: ("turtle", "ttl", "shacl"),
    ox.RdfFormat.TRIG: ("trig",),
    ox.RdfFormat.N_TRIPLES: ("nt", "ntriples", "n-triples", "nt11"),
    ox.RdfFormat.N_QUADS: ("nquads", "nq", "n-quads"),
    ox.RdfFormat.RDF_XML: ("xml", "rdf", "owl", "rdfs", "rdfxml"),
    ox.RdfFormat.JSON_LD: ("json-ld", "jsonld", "json"),
    ox.RdfFormat.N3: ("n3",),
}
_BY_NAME = {name: syntax for syntax, names in _SYNTAXES.items() for name in names}
_BLOCK_BYTES = 1 << 20
_BLOCK_STATEMENTS = 4096
_OPENING = ord("<")  # quicker to look for than bytes
_DEEPEST_TERM = 2000
_TRIPLE_TERMS = "it has RDF 1.2 triple terms, which belong to SHACL 1.2 and are not supported"


class _Hashing(io.RawIOBase):
    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self._digest = stream, hashlib.sha256()
        self._hashing: threading.Thread | None = None

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = cast(io.BufferedIOBase, self.stream).readinto(buffer)
        self._finish()
        if size < _BLOCK_BYTES // 2:
            self._digest.update(memoryview(buffer)[:size])
        else:  # another core can hash a large block while this one parses it
            self._hashing = threading.Thread(target=self._digest.update, args=[bytes(memoryview(buffer)[:size])])
            self._hashing.start()
        return size

    def _finish(self) -> None:
        if self._hashing:
            self._hashing.join()

    def hexdigest(self) -> str:
        self._finish()
        return self._digest.hexdigest()


class _LineByLine:
    """Hands the parser one line at a time, which tells on what line each statement ends."""

    def __init__(self, stream: IO[bytes], line_starts: "array[int]", first_row: int) -> None:
        self.readline, self.line_starts, self.first_row = stream.readline, line_starts, first_row
        self.statements: list[Any] = []
        self.at_line_start = True
        self.open_terms = 0

    def read(self, size: int) -> bytes:
        line = self.readline(size)
        if _OPENING in line and b"<<" in line:
            # Oxigraph recurses on triple terms, and a stack overflow there would end the process.
            self.open_terms = max(0, self.open_terms + line.count(b"<<") - line.count(b">>"))
            if self.open_terms > _DEEPEST_TERM:
                raise ValueError(_TRIPLE_TERMS)
        if self.at_line_start and line:
            self.line_starts.append(self.first_row + len(self.statements))
        self.at_line_start = line[-1:] == b"\n"
        return line


class GraphReader:
    """Blank nodes are relabelled `label` and a number, so they are stable, and distinct between documents."""

    def __init__(self, label: str = "b", addresses: Addresses | None = None, graph: Graph | None = None) -> None:
        self.graph = Graph() if graph is None else graph
        self.label, self.addresses = label, addresses or Addresses({})
        self.odd_terms: OddTerms | None = None  # without it, Oxigraph alone judges IRIs
        self._earlier_blanks = 0
        self._blanks: dict[str, str] = {}

    def read_file(self, path: Path, syntax: str | None = None, base: str | None = None) -> None:
        """`-` is standard input."""
        if str(path) == "-":
            self._read(sys.stdin.buffer, "standard input", syntax, Path.cwd().as_uri() + "/")
            return
        with _blamed_on(str(path)), path.open("rb") as stream:
            self._read(stream, str(path), syntax, base or path.resolve().as_uri())

    def read_text(self, text: str | bytes, name: str, syntax: str | None = None, base: str | None = None) -> None:
        with _blamed_on(name):
            content = text.encode() if isinstance(text, str) else text
        self._read(io.BytesIO(content), name, syntax, base or Path.cwd().as_uri() + "/")

    def _read(self, source: IO[bytes], name: str, stated: str | None, base: str) -> None:
        self._earlier_blanks += len(self._blanks)
        self._blanks = {}
        document, hashing = Document(name, len(self.graph), base=base), _Hashing(source)
        self.graph.documents.append(document)
        with _blamed_on(name):
            stream = _decoded(io.BufferedReader(hashing, _BLOCK_BYTES))
            syntax = _syntax_of(stated, name, stream.peek(_BLOCK_BYTES))
            if syntax == ox.RdfFormat.N_TRIPLES:
                self._read_ntriples(stream, base, document)
            elif syntax == ox.RdfFormat.JSON_LD:
                content = self.addresses.with_contexts(stream.read(), name, base)
                self._with_oxigraph(io.BytesIO(content), syntax, base, None)
            else:
                self._with_oxigraph(stream, syntax, base, None if syntax == ox.RdfFormat.RDF_XML else document)
        document.sha256 = hashing.hexdigest()

    def _read_ntriples(self, stream: IO[bytes], base: str, document: Document) -> None:
        while block := stream.read(_BLOCK_BYTES) + stream.readline():
            first = len(self.graph)
            if self._add_canonical(block):
                document.line_starts.extend(range(first, len(self.graph)))
                continue
            self.graph.truncate(first)
            with _blamed_on(document.name, len(document.line_starts)):
                self._with_oxigraph(io.BytesIO(block), ox.RdfFormat.N_TRIPLES, base, document)

    def _add_canonical(self, block: bytes) -> bool:
        """Most N-Triples are canonical already. Then splitting lines and checking each distinct term is enough."""
        graph = self.graph
        first, known = len(graph), len(graph.rows)
        try:
            *statements, rest = block.decode().rsplit(" .\n")  # the same as split, and quicker
            terms = graph.extend(statements)
        except ValueError:
            return False
        listed = "\n" + "\n".join(terms)
        if (
            rest
            or listed.count("\n") != len(terms)
            or not _canonical_terms().fullmatch(listed)
            or not all(re.fullmatch(PLAIN_IRI, predicate) for predicate in islice(graph.rows, known, None))
            or min(graph.subjects[first:]).startswith('"')
        ):
            return False
        self._note_terms(first, listed)
        return True

    def _with_oxigraph(self, stream: IO[bytes], syntax: ox.RdfFormat, base: str, document: Document | None) -> None:
        graph = self.graph
        feed = _LineByLine(stream, document.line_starts if document else array("I"), len(graph))
        odd = self.odd_terms if self.odd_terms and self.odd_terms.judges(syntax) else None
        parser = ox.parse(cast(IO[bytes], feed) if document else stream, syntax, base_iri=base, lenient=bool(odd))
        name = graph.documents[-1].name
        parsed = odd.sound(parser, syntax, base, lambda: at_line(name, len(feed.line_starts))) if odd else parser
        quads = syntax.supports_datasets or syntax == ox.RdfFormat.N3
        items: Iterator[Any] = parsed if quads else map(str, parsed)
        while True:
            # The list grows while the parser reads, which is how the feed counts statements.
            feed.statements.extend(islice(items, _BLOCK_STATEMENTS))
            if not feed.statements:
                break
            terms = graph.extend(self._without_graph_names(feed.statements) if quads else feed.statements)
            self._note_terms(feed.first_row, "\n" + "\n".join(terms))
            feed.first_row, feed.statements = len(graph), []
        graph.prefixes = (odd.sound_prefixes(parser.prefixes, base) if odd else parser.prefixes) | graph.prefixes

    def _without_graph_names(self, quads: Iterable[ox.Quad]) -> Iterator[str]:
        for row, quad in enumerate(quads, len(self.graph)):
            if not isinstance(quad.graph_name, ox.DefaultGraph):
                self.graph.graph_names[row] = sys.intern(self._relabelled(str(quad.graph_name)))
            yield str(quad.triple)

    def _note_terms(self, first: int, listed_terms: str) -> None:
        # A search for one character is many times quicker than one for two.
        if ")" in listed_terms and "\n<<" in listed_terms:
            raise ValueError(_TRIPLE_TERMS)
        if "_" in listed_terms and "\n_" in listed_terms:
            self._relabel(first)

    def _relabel(self, first: int) -> None:
        """The blank nodes from this row on, numbered in the order in which they occur."""
        subjects, objects = self.graph.subjects[first:], self.graph.objects[first:]
        for term in dict.fromkeys(chain.from_iterable(zip(subjects, objects, strict=True))):
            if term[0] == "_":
                self._relabelled(term)
        self.graph.subjects[first:] = map(self._blanks.get, subjects, subjects)
        self.graph.objects[first:] = map(self._blanks.get, objects, objects)

    def _relabelled(self, term: str) -> str:
        if term[0] == "_" and term not in self._blanks:
            self._blanks[term] = f"_:{self.label}{self._earlier_blanks + len(self._blanks) + 1}"
        return self._blanks.get(term, term)


# Narrower than the grammar: whatever these do not match is left for Oxigraph to judge.
_PLAIN = r'[^"\\\x00-\x1f\x7f\ufffe\uffff]*+'


@cache
def _canonical_terms() -> re.Pattern[str]:
    suffix = rf"\^\^(?!{re.escape(STRING)}){PLAIN_IRI}|@[a-z]{{2,3}}(?:-[a-z]{{2}})?"
    return re.compile(rf'(?:\n(?:{PLAIN_IRI}|"{_PLAIN}(?:\\[nrt"\\]{_PLAIN})*+"(?:{suffix})?+|_:[A-Za-z0-9_]++))*+')


def _decoded(stream: "io.BufferedReader[Any]") -> "io.BufferedReader[Any]":
    """Without compression or a byte-order mark, and in UTF-8."""
    if stream.peek(2)[:2] == b"\x1f\x8b":
        stream = io.BufferedReader(gzip.GzipFile(fileobj=stream), _BLOCK_BYTES)
    head = stream.peek(3)
    if head.startswith(BOM_UTF8):
        stream.read(3)
    elif head.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
        text = re.sub(r"\A<\?xml[^>]*>", "", stream.read().decode("utf-16"))
        return io.BufferedReader(io.BytesIO(text.encode()))
    return stream


def _syntax_of(stated: str | None, name: str, head: bytes) -> ox.RdfFormat:
    if stated and stated != "auto":
        if found := _BY_NAME.get(stated.lower()) or ox.RdfFormat.from_media_type(stated):
            return found
        raise ValueError(f'"{stated}" is not an RDF format; use {", ".join(names[0] for names in _SYNTAXES.values())}')
    extension = name.lower().removesuffix(".gz").rpartition(".")[2]
    if extension in _BY_NAME and extension != "owl":
        return _BY_NAME[extension]
    if re.match(rb"\s*<(\?xml|!--|!DOCTYPE|[\w:]+\s+[\w:]+\s*=)", head):
        return ox.RdfFormat.RDF_XML
    if re.match(rb'\s*(\[\s*)?\{\s*["}]', head):
        return ox.RdfFormat.JSON_LD
    with suppress(SyntaxError):
        quads = ox.parse(head, ox.RdfFormat.N_QUADS)
        if any(quad.graph_name != ox.DefaultGraph() for quad in quads):
            return ox.RdfFormat.N_QUADS
    return ox.RdfFormat.TRIG  # which includes Turtle and N-Triples


@contextmanager
def _blamed_on(name: str, earlier_lines: int = 0) -> Iterator[None]:
    try:
        yield
    except SyntaxError as error:
        cause = re.sub(r"^Parser error (at|between) [^:]*: ", "", str(error.msg))
        raise InputError(f"{at_line(name, error.lineno and error.lineno + earlier_lines)}: {cause}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"{name}: cannot be read ({getattr(error, 'strerror', None) or error})") from None
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None
