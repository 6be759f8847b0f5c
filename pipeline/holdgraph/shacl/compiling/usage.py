"""Which parts of a shapes graph can bear on a report. In doubt, a part counts as used."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from holdgraph.model.reachable import reachable
from holdgraph.shacl.compiling.problems import Fault
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.terms import OWL, RDFS, SH, TRUE, is_literal, local_name, sh

_QUERIES = {sh("select"), sh("ask"), sh("construct")}


class Usage:
    def __init__(self, graph: Graph, chosen: Sequence[str]) -> None:
        self._graph = graph
        self._statements: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        for subject, predicate, value in graph:
            self._statements[subject].append((predicate, value))
        self._components = defaultdict(list)
        for component, parameter in graph.links(sh("parameter")).pairs():
            for predicate in graph.values(parameter, sh("path")):
                self._components[predicate].append(component)
        self._functions = graph.instances(sh("SPARQLFunction"))
        self._inactive = {node for node, value in graph.links(sh("deactivated")).pairs() if value == TRUE}
        # Rules run whichever shapes are chosen.
        roots = [*chosen, *graph.links(sh("rule")).first] if chosen else self._targeted()
        self._used = set(reachable(roots, self._leads_to)) - self._inactive
        self._never_used = self._inactive | (self._statements.keys() - self._used if chosen else set())

    def is_affected_by(self, fault: Fault) -> bool:
        if fault.may_hide_a_target:
            return not self._never_used.issuperset(fault.nodes)
        return not self._used.isdisjoint(fault.nodes)

    def _targeted(self) -> list[str]:
        graph = self._graph
        classes = graph.instances(f"<{RDFS}Class>") | graph.instances(f"<{OWL}Class>")
        targets = [predicate for predicate in graph.rows if predicate.startswith(f"<{SH}target")]
        return [*classes, *(node for predicate in targets for node in graph.links(predicate).first)]

    def _leads_to(self, node: str) -> Iterator[str]:
        for predicate, value in () if node in self._inactive else self._statements.get(node, ()):
            yield from self._components.get(predicate, ())
            if predicate in self._functions:
                yield predicate
            if predicate in _QUERIES:
                yield from (function for function in self._functions if local_name(function) in value)
            elif not is_literal(value):
                yield value
