"""IRIs and language tags that the syntax can carry but that are not valid, such as `<http://example.org/a b>`."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any
from urllib.parse import quote, urljoin

import pyoxigraph as ox

from holdgraph.model.errors import InputError
from holdgraph.model.text import shortened
from holdgraph.shacl.rdf.terms import LANG_STRING, PLAIN_IRI

ADVICE = "pass --lenient to carry on past it"
# How Oxigraph's parsers word these faults.
_LITERAL_SUBJECT = r'(?:["0-9]|\btrue|\bfalse) is not a valid subject'
COMPLAINT = re.compile(
    rf"Invalid IRI|No scheme found|Invalid character '|Invalid host|subtag|language tag|triple terms|{_LITERAL_SUBJECT}"
)
_PARTS = re.compile(r"((?:[^:/?#]+://\[[0-9A-Fa-f:.]+\])?)([^#]*)(#?)(.*)", re.DOTALL)
_STRAY = re.compile(r"%(?![0-9A-Fa-f]{2})|[^\w%!$&-/:;=?@~]")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")


@cache
def _plainly_sound() -> re.Pattern[str]:
    """Most statements need no closer look than this."""
    value = rf'"(?:[^"\\]++|\\.)*+"(?:\^\^(?!{re.escape(LANG_STRING)}){PLAIN_IRI}|@[a-z]{{2,3}}(?:-[a-z]{{2}})?)?+'
    node = rf"{PLAIN_IRI}|_:\w++"
    return re.compile(rf"(?:{node}) {PLAIN_IRI} (?:{node}|{value})")


class OddTerms:
    """Judges what a parser has let through unchecked. Refuses an odd term or, if lenient, mends it and says so."""

    def __init__(self, lenient: bool) -> None:
        self.lenient = lenient
        self.skipped: list[str] = []
        self.warnings: list[str] = []
        self._iris: dict[str, ox.NamedNode | None] = {}
        self._languages: dict[str, str | None] = {"": None}  # RDF/XML's xml:lang="" means no language
        self._keys: set[str] = set()

    def judges(self, syntax: ox.RdfFormat) -> bool:
        """Left to itself, Oxigraph drops odd terms from JSON-LD without a word, and refuses an empty xml:lang."""
        return self.lenient or syntax in (ox.RdfFormat.JSON_LD, ox.RdfFormat.RDF_XML)

    def sound(
        self, quads: Iterator[ox.Quad], syntax: ox.RdfFormat, base: str, place: Callable[[], str]
    ) -> Iterator[ox.Quad]:
        is_sound = _plainly_sound().fullmatch
        for quad in self._past_literal_subjects(quads, place) if self.lenient else quads:
            if is_sound(str(quad)):
                yield quad
                continue
            terms = list(quad)
            if self.lenient and isinstance(quad.object, ox.Triple):
                self.skipped.append(f"{place()}: an RDF 1.2 triple term belongs to SHACL 1.2; its statement is skipped")
                continue
            if syntax == ox.RdfFormat.JSON_LD and not _SCHEME.match(key := quad.predicate.value):
                if key not in self._keys:
                    self._keys.add(key)
                    self.warnings.append(f'{place()}: the key "{key}" is not in the context, so its values are ignored')
                continue
            mended = [self._term(term, base, place) for term in terms]
            if mended == terms:
                yield quad
            elif None not in mended:
                yield ox.Quad(*mended)

    def _past_literal_subjects(self, quads: Iterator[ox.Quad], place: Callable[[], str]) -> Iterator[ox.Quad]:
        """rdflib writes these after inference. Oxigraph carries on from the next full stop."""
        while True:
            try:
                yield from quads
                return
            except SyntaxError as error:
                if not re.search(_LITERAL_SUBJECT, str(error.msg)):
                    raise
                self.skipped.append(f"{place()}: a literal cannot be a subject; what is said of it is skipped")

    def sound_prefixes(self, prefixes: Mapping[str, str], base: str) -> dict[str, str]:
        mended = {prefix: valid_iri(iri) or mended_iri(iri, base) for prefix, iri in prefixes.items()}
        return {prefix: iri.value for prefix, iri in mended.items() if iri}

    def _term(self, term: Any, base: str, place: Callable[[], str]) -> Any:
        if isinstance(term, ox.NamedNode):
            return self._iri(term.value, base, place)
        if not isinstance(term, ox.Literal):
            return term
        if term.language is None and term.datatype.value == LANG_STRING[1:-1]:
            self._note(f"{place()}: an rdf:langString has no language tag", "it is read as a plain string")
            return ox.Literal(term.value)
        if term.language is None:
            datatype = self._iri(term.datatype.value, base, place)
            return term if datatype == term.datatype else datatype and ox.Literal(term.value, datatype=datatype)
        language = self._language(term.language, place)
        return term if language == term.language else ox.Literal(term.value, language=language)

    def _iri(self, address: str, base: str, place: Callable[[], str]) -> ox.NamedNode | None:
        if address not in self._iris:
            self._iris[address] = valid_iri(address)
            if self._iris[address] is None:
                mended = self._iris[address] = mended_iri(address, base)
                outcome = f"it is read as {mended}" if mended else "the statements that use it are skipped"
                self._note(f"{place()}: <{shortened(address, 300)}> is not a valid IRI", outcome)
        return self._iris[address]

    def _language(self, tag: str, place: Callable[[], str]) -> str | None:
        if tag not in self._languages:
            self._languages[tag] = _valid_language(tag)
            if self._languages[tag] is None:
                mended = self._languages[tag] = _valid_language(tag.replace("_", "-")) or "und"
                self._note(f'{place()}: "{shortened(tag)}" is not a valid language tag', f'it is read as "{mended}"')
        return self._languages[tag]

    def _note(self, fault: str, outcome: str) -> None:
        if not self.lenient:
            raise InputError(f"{fault}; {ADVICE}")
        self.skipped.append(f"{fault}; {outcome}")


def mended_iri(address: str, base: str) -> ox.NamedNode | None:
    """Made absolute, with each character that may not stand where it does percent-encoded."""
    parts = _PARTS.fullmatch(address)
    assert parts, "every part is optional"
    host, path, mark, fragment = parts.groups()
    path, fragment = (_STRAY.sub(lambda found: quote(found[0], safe=""), part) for part in (path, fragment))
    encoded = host + path + mark + fragment
    if _SCHEME.match(encoded):
        return valid_iri(encoded)
    try:
        return valid_iri(urljoin(base, encoded) + "#" * encoded.endswith("#"))
    except ValueError:
        return None


def valid_iri(address: str) -> ox.NamedNode | None:
    try:
        return ox.NamedNode(address)
    except ValueError:
        return None


def _valid_language(tag: str) -> str | None:
    try:
        return ox.Literal("", language=tag).language
    except ValueError:
        return None
