"""pySHACL as the reference engine, and for RDFS and OWL inference."""

import logging
import threading
import warnings
from collections import defaultdict
from collections.abc import Iterator, Set
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any

import rdflib
from pyshacl import Validator as PyshaclValidator
from pyshacl.errors import ReportableRuntimeError
from pyshacl.functions import apply_functions, gather_functions, unapply_functions
from pyshacl.graph_abstraction import DataGraph
from pyshacl.helper.sparql_query_helper import SPARQLQueryHelper
from pyshacl.rules import apply_rules, gather_rules
from pyshacl.target import apply_target_types, gather_target_types
from rdflib.plugins import sparql as rdflib_sparql
from rdflib.plugins.sparql import evaluate

from holdgraph.model.errors import HoldgraphError, InputError
from holdgraph.shacl.compiling.shapes import (
    NAME_THEIR_CONSTRAINT,
    Breach,
    Constraint,
    Failure,
    Shape,
    Shapes,
    queries_of,
)
from holdgraph.shacl.rdf.datatypes import not_of_datatype
from holdgraph.shacl.rdf.graph import Document, Graph
from holdgraph.shacl.rdf.rdflib_terms import from_rdflib, to_rdflib
from holdgraph.shacl.rdf.terms import STANDARD_PREFIXES, is_literal, language_of, literal, local_name, text_of

_SH = rdflib.SH
_DEEPEST = 100
# The settings that a run needs are global in rdflib.
_ONE_AT_A_TIME = threading.RLock()


class _ParseOnce(rdflib.Graph):
    """pySHACL sends the same text for every focus node, and parsing it is most of the cost."""

    def query(self, query_object: Any, *args: Any, **options: Any) -> Any:
        if isinstance(query_object, str):
            query_object = _prepared(query_object, tuple(self.namespaces()))
        return super().query(query_object, *args, **options)


@lru_cache(maxsize=1024)
def _prepared(text: str, namespaces: tuple[tuple[str, rdflib.URIRef], ...]) -> Any:
    return rdflib_sparql.prepareQuery(text, initNs=dict(namespaces))


def _refuse_service(*_: object) -> None:
    """rdflib resolves escapes before it parses, so it can find a SERVICE where Oxigraph saw a string."""
    raise InputError("SERVICE is refused: a query may not use the network")


@contextmanager
def _pyshacl() -> Iterator[None]:
    """Keep literals as written and the network off, and turn pySHACL's errors into ours."""
    # pySHACL looks for forbidden keywords even inside strings. The parsed queries have been checked already.
    changes: list[tuple[Any, str, Any]] = [
        (rdflib, "NORMALIZE_LITERALS", False),
        (rdflib_sparql, "SPARQL_LOAD_GRAPHS", False),
        (evaluate, "evalServiceQuery", _refuse_service),
        (SPARQLQueryHelper, "check_invalid_sparql", lambda *args, **options: True),
        (logging.getLogger("rdflib.term"), "disabled", True),
    ]
    with _ONE_AT_A_TIME, warnings.catch_warnings(action="ignore"):
        before = [(owner, name, getattr(owner, name)) for owner, name, _ in changes]
        try:
            for change in changes:
                setattr(*change)
            yield
        except HoldgraphError:
            raise
        except Exception as error:
            cause = error.message if isinstance(error, ReportableRuntimeError) else f"{type(error).__name__}: {error}"
            raise InputError(f"pySHACL could not run these shapes: {' '.join(str(cause).split())}") from error
        finally:
            for change in before:
                setattr(*change)


def _judged(term: str) -> rdflib.term.Node:
    """rdflib takes some ill-formed literals, such as a day typed xsd:dateTime, for well-formed ones."""
    node = to_rdflib(term)
    if isinstance(node, rdflib.Literal) and node.datatype and not_of_datatype([term], f"<{node.datatype}>"):
        node._ill_typed = True
    return node


def _as_rdflib(graph: Graph) -> rdflib.Graph:
    converted, convert = _ParseOnce(bind_namespaces="none"), cache(_judged)
    for subject, predicate, value in graph:
        converted.add((convert(subject), convert(predicate), convert(value)))
    return converted


def _add_new(graph: Graph, name: str, triples: rdflib.Graph) -> None:
    """Inference may put a literal in the place of a subject, which RDF does not allow."""
    derived = {(from_rdflib(s), from_rdflib(p), from_rdflib(o)) for s, p, o in triples}
    graph.documents.append(Document(name, len(graph), derived=True))
    graph.add_new({each for each in derived if not is_literal(each[0]) and each[1][0] == "<"})


def infer(graph: Graph, regime: str) -> None:
    with _pyshacl():
        expanded = _as_rdflib(graph)
        PyshaclValidator._run_pre_inference(DataGraph.from_rdflib(expanded), regime)
        _add_new(graph, "inference", expanded)


class ReferenceEngine:
    """One run of pySHACL, shape by shape, with the methods of the fast engine's `FastEngine`."""

    def __init__(self, shapes: Shapes, graph: Graph, advanced: bool = False) -> None:
        self.shapes, self.graph, self.advanced = shapes, graph, advanced
        self.warnings: list[str] = []
        with _pyshacl():
            self._triples = _as_rdflib(graph)
            prefixes = STANDARD_PREFIXES | shapes.graph.prefixes
            for sparql in queries_of(shapes.by_node.values()):
                prefixes |= sparql.query.prefixes
            for prefix, namespace in prefixes.items():
                self._triples.store.bind(prefix, rdflib.URIRef(namespace))
            self._data = DataGraph.from_rdflib(self._triples)
            options = {"advanced": advanced, "max_validation_depth": _DEEPEST}
            validator = PyshaclValidator(self._data, shacl_graph=_as_rdflib(shapes.graph), options=options)
            self._executor, self._shapes_graph = validator.make_executor(), validator.shacl_graph
            self._by_node = {from_rdflib(shape.node): shape for shape in self._shapes_graph.shapes}
            if advanced:
                apply_target_types(gather_target_types(self._shapes_graph))
                for shape in self._by_node.values():
                    shape.set_advanced(True)

    @contextmanager
    def _functions(self) -> Iterator[None]:
        with _pyshacl():
            functions = gather_functions(self._executor, self._shapes_graph) if self.advanced else []
            apply_functions(self._executor, functions, self._data)
            try:
                yield
            finally:
                unapply_functions(functions, self._data)

    def apply_rules(self, iterate: bool) -> None:
        """Add what the shapes' rules derive to the graph."""
        self._executor.iterate_rules = iterate
        with self._functions():
            apply_rules(self._executor, gather_rules(self._executor, self._shapes_graph), self._data)
            _add_new(self.graph, "rules", self._triples)

    def focus_nodes(self, shape: Shape) -> Set[str]:
        with self._functions():
            return set(map(from_rdflib, self._by_node[shape.node].focus_nodes(self._data)))

    def breaches(self, shape: Shape, focus: Set[str]) -> Iterator[Breach]:
        if shape.deactivated or not focus:
            return
        with self._functions():
            _, results = self._by_node[shape.node].validate(self._executor, self._data, focus=list(map(_judged, focus)))
        for _, node, triples in results:
            stated = defaultdict(list)
            for subject, predicate, value in triples:
                if subject == node and predicate != _SH.detail:
                    stated[predicate].append(from_rdflib(value[1] if isinstance(value, tuple) else value))
            yield self._breach(stated)

    def _breach(self, stated: dict[rdflib.URIRef, list[str]]) -> Breach:
        def one(predicate: rdflib.URIRef) -> str:
            return stated[predicate][0] if stated[predicate] else ""

        shape, component = self.shapes.by_node[one(_SH.sourceShape)], one(_SH.sourceConstraintComponent)
        candidates = [each for each in shape.constraints if each.component == component]
        if component in NAME_THEIR_CONSTRAINT:
            candidates = [each for each in candidates if each.argument == one(_SH.sourceConstraint)]
        # pySHACL does not say which of several values of one parameter was broken.
        constraint = candidates[0] if len(candidates) == 1 else Constraint(local_name(component), component, "")
        wording = candidates[0].messages if candidates else shape.messages
        messages = wording
        if any("{" in each for each in wording) and candidates and candidates[0].sparql:
            said = stated[_SH.resultMessage]
            messages = tuple(literal(text_of(a), language=language_of(b)) for a, b in zip(said, wording, strict=False))
        path = one(_SH.resultPath)
        own_path = path if path[:1] == "<" and path != shape.path else ""
        return Breach(shape, shape.name, constraint, [Failure(one(_SH.focusNode), one(_SH.value), own_path, messages)])
