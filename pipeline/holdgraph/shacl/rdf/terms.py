"""RDF terms as canonical N-Triples strings: equal terms are equal strings, and a literal keeps its wording."""

import re
from collections.abc import Mapping
from functools import cache

import pyoxigraph as ox

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SH = "http://www.w3.org/ns/shacl#"
STANDARD_PREFIXES = {"rdf": RDF, "rdfs": RDFS, "owl": OWL, "xsd": XSD, "sh": SH}

Statement = tuple[str, str, str]

TYPE, FIRST, REST, NIL = (f"<{RDF}{name}>" for name in ("type", "first", "rest", "nil"))
SUBCLASS_OF = f"<{RDFS}subClassOf>"
IMPORTS = f"<{OWL}imports>"
THIS = "?this"  # the variable of the focus node
STRING = f"<{XSD}string>"
LANG_STRING = f"<{RDF}langString>"
_DIRECTED_STRING = f"<{RDF}dirLangString>"  # RDF 1.2's, as in "text"@ar--rtl
TRUE = f'"true"^^<{XSD}boolean>'
FALSE = f'"false"^^<{XSD}boolean>'

# Narrower than the grammar, so whatever it matches is a valid IRI.
PLAIN_IRI = (
    r"<[A-Za-z][A-Za-z0-9+.-]*+:(?://[A-Za-z0-9._-]*+(?::[0-9]++)?+(?=[/#>])|(?!//))"
    r"[!$&-;=?-Z_a-z~]*+(?:%[0-9A-Fa-f]{2}[!$&-;=?-Z_a-z~]*+)*+(?:#[!$&-;=?-Z_a-z~]*+)?+>"
)

_ESCAPE = re.compile(r"\\(u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)", re.DOTALL)
_ESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_LOCAL_NAME = re.compile(r"(\w([\w.-]*[\w-])?)?")


@cache
def sh(name: str) -> str:
    return f"<{SH}{name}>"


def is_iri(term: str) -> bool:
    return term[0] == "<"


def is_blank(term: str) -> bool:
    return term[0] == "_"


def is_literal(term: str) -> bool:
    return term[0] == '"'


def unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda m: chr(int(m[1][1:], 16)) if len(m[1]) > 1 else _ESCAPED.get(m[1], m[1]), text)


def text_of(term: str) -> str:
    """SPARQL's STR: the lexical form of a literal, or an IRI without its brackets. A blank node gives its label."""
    if term[0] == '"':
        return unescaped(term[1 : term.rindex('"')])
    return term[1:-1] if term[0] == "<" else term


def datatype_of(term: str) -> str | None:
    if term[0] != '"':
        return None
    suffix = term[term.rindex('"') + 1 :]
    if suffix.startswith("@"):
        return _DIRECTED_STRING if "--" in suffix else LANG_STRING
    return suffix[2:] or STRING


def language_of(term: str) -> str:
    return term[term.rindex('"') + 2 :] if term[0] == '"' and term[-1] not in '">' else ""


def literal(text: str, datatype: str | None = None, language: str = "") -> str:
    quoted = str(ox.Literal(text))
    if language:
        return f"{quoted}@{language.lower()}"
    return quoted if datatype in (None, STRING) else f"{quoted}^^{datatype}"


def as_oxigraph(term: str) -> object:
    return next(ox.parse(f"<urn:x> <urn:x> {term} .", ox.RdfFormat.N_TRIPLES, lenient=True)).object


def preferred(messages: tuple[str, ...]) -> str:
    """The text of the message without a language, or else in English, or else the first."""
    ranked = sorted(messages, key=lambda each: (language_of(each) != "", not language_of(each).startswith("en")))
    return text_of(ranked[0]) if ranked else ""


def local_name(term: str) -> str:
    return re.split("[#/:]", term[1:-1])[-1]


def compact(term: str, prefixes: Mapping[str, str]) -> str:
    """The term as a person would write it in Turtle."""
    if term[0] == '"' and term[-1] == ">":
        cut = term.rindex('"') + 3
        return term[:cut] + compact(term[cut:], prefixes)
    if term[0] == "<":
        for prefix, namespace in prefixes.items():
            if term.startswith(namespace, 1) and _LOCAL_NAME.fullmatch(term, len(namespace) + 1, len(term) - 1):
                return f"{prefix}:{term[len(namespace) + 1 : -1]}"
    return term
