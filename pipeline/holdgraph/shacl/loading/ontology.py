"""The part of an ontology that joins the data: its RDFS and OWL definitions, as in pySHACL, and its individuals."""

from collections.abc import Iterable, Set
from itertools import compress, count
from typing import NamedTuple

from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.terms import OWL, RDF, RDFS, SH, TYPE, is_blank, is_iri

_VOCABULARIES = tuple(f"<{namespace}" for namespace in (RDF, RDFS, OWL, SH))
_DEFINING = (f"<{RDFS}", f"<{OWL}")
_NAMED_INDIVIDUAL = f"<{OWL}NamedIndividual>"
_ANY_INDIVIDUAL = f"<{OWL}Thing>", f"<{RDFS}Resource>"


class Selection(NamedTuple):
    rows: Set[int]
    # The nodes that individuals bring, apart from those that RDFS or OWL gives a type, such as owl:NamedIndividual.
    background: Set[str]


def select(ontology: Graph) -> Selection:
    subjects, objects = ontology.subjects, ontology.objects
    types = ontology.rows.get(TYPE, ())
    rows = {row for row in types if objects[row].startswith(_DEFINING)}
    defined = {subjects[row] for row in rows}
    rows.update(*(own for predicate, own in ontology.rows.items() if predicate.startswith(_DEFINING)))
    declared = {subjects[row] for row in types if objects[row] == _NAMED_INDIVIDUAL}
    rows |= _rows_with(objects, declared)
    blanks = filter(is_blank, (column[row] for row in rows for column in (subjects, objects)))
    rows |= _describing(ontology, declared.union(blanks))
    individuals = {
        subjects[row] for row in types if objects[row] in _ANY_INDIVIDUAL or not objects[row].startswith(_VOCABULARIES)
    }
    # An unnamed one comes with whatever it is a value of.
    further = _describing(ontology, set(filter(is_iri, individuals))) - rows
    return Selection(rows | further, {column[row] for row in further for column in (subjects, objects)} - defined)


def _describing(graph: Graph, nodes: set[str]) -> set[int]:
    """The statements about these nodes, and about the blank nodes that they lead to."""
    if not nodes:
        return set()
    rows = _rows_with(graph.subjects, nodes)
    of_blank: dict[str, list[int]] = {}
    for row, subject in enumerate(graph.subjects):
        if subject[0] == "_" and subject not in nodes:
            of_blank.setdefault(subject, []).append(row)
    pending = list(rows)
    for row in pending:  # grows
        pending += of_blank.pop(graph.objects[row], ())
    return set(pending)


def _rows_with(column: Iterable[str], nodes: Set[str]) -> set[int]:
    return set(compress(count(), map(nodes.__contains__, column))) if nodes else set()
