"""Takes the smallest part that holds a fault out of a shapes graph, and says what went."""

from collections import defaultdict
from collections.abc import Iterator

from holdgraph.shacl.compiling.problems import Fault, ShapeProblems, followed_by
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.terms import FIRST, REST, SH, TRUE, TYPE, is_iri, sh


def _terms(names: str) -> set[str]:
    return set(map(sh, names.split()))


# A shape, a query or a rule means nothing without these.
_ESSENTIAL = _terms("path select ask construct subject predicate object condition deactivated values")
# The links that must go with the part that they lead to. Any other may lead to an empty shape.
_OWNING = _terms("property sparql target rule parameter validator nodeValidator propertyValidator")
_CONTAINING = _OWNING - _terms("target rule") | _terms("node and or qualifiedValueShape") | {FIRST, REST}
_QUALIFIES = {sh("flags"): sh("pattern"), sh("ignoredProperties"): sh("closed")}
_COUNTS = _terms("qualifiedMinCount qualifiedMaxCount")
_ANNOTATIONS = _terms("message severity declare")


class Pruner:
    def __init__(self, graph: Graph) -> None:
        self._graph, self._problems = graph, ShapeProblems(graph.copy())
        # Questions go to the graph as it was written, which also keeps each statement's line.
        self._written = self._problems.graph
        self._parents: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        functions = graph.instances(sh("SPARQLFunction"))
        for subject, predicate, value in graph:
            if predicate.startswith(SH, 1) or predicate in (FIRST, REST, *functions):
                self._parents[value].append((subject, predicate))
        self._weakened: set[str] = set()
        self._gone: set[str] = set()

    def size(self) -> int:
        return sum(map(len, self._graph.rows.values()))

    def skip(self, fault: Fault) -> list[str]:
        """The fault with what was done about it, and then each part that had to go with it."""
        if fault.is_ignored_by_shacl:
            return [followed_by(fault.text, "it is ignored")]
        predicate, said = fault.predicate, []
        for node in (each for each in fault.nodes if each not in self._gone):
            if predicate is None or predicate in _ESSENTIAL:
                self._remove_whole(node)
                part = self._name(node)
            else:
                self._remove(node, predicate, fault.value)
                part = f"{self._problems.short(_QUALIFIES.get(predicate, predicate))} of {self._name(node)}"
            said.append(followed_by(fault.text, f"{part} is skipped"))
            if predicate not in _ANNOTATIONS:
                said += self._skip_what_depends_on(node)
        return said

    def _remove(self, node: str, predicate: str, value: str | None = None) -> None:
        self._graph.remove(node, predicate, value if value in self._written.values(node, predicate) else None)
        for other in _COUNTS if predicate == sh("qualifiedValueShape") else filter(None, [_QUALIFIES.get(predicate)]):
            self._graph.remove(node, other)

    def _remove_whole(self, node: str) -> None:
        self._gone.add(node)
        for predicate in [each for each in self._written.rows if each.startswith(SH, 1) or each == TYPE]:
            if self._written.values(node, predicate):
                self._graph.remove(node, predicate)
        for parent, link in self._parents[node]:
            if link == sh("parameter"):  # the component or function would run without its argument
                self._graph.remove(parent, TYPE)
            if link in _OWNING:
                self._graph.remove(parent, link, node)

    def _skip_what_depends_on(self, node: str) -> Iterator[str]:
        """A shape that has lost a constraint accepts too much, so whatever counts on its rejecting would misjudge."""
        written, pending = self._written, [node]
        while pending:
            if (weak := pending.pop()) in self._weakened:
                continue
            self._weakened.add(weak)
            for parent, link in self._parents[weak]:
                lost = None
                if link == sh("filterShape"):
                    yield from self._skip_users_of(parent, pending)
                if link in (sh("not"), sh("xone"), sh("condition")):
                    lost = link
                elif link == sh("qualifiedValueShape") and written.values(parent, sh("qualifiedMaxCount")):
                    lost = sh("qualifiedMaxCount")
                elif link == sh("property") and not self._graph.values(weak, sh("path")):
                    lost = sh("closed") if TRUE in written.values(parent, sh("closed")) else None
                if lost or link in _CONTAINING:
                    pending.append(parent)
                if lost == sh("condition"):
                    self._remove_whole(parent)
                elif lost:
                    self._remove(parent, lost, weak)
                if lost:
                    part = "the rule" if lost == sh("condition") else self._problems.short(lost)
                    place, owner = self._problems.place(parent, lost), self._name(parent)
                    yield f"{place}: {part} of {owner} is skipped, because it depends on a shape that is faulty"

    def _skip_users_of(self, expression: str, weakened: list[str]) -> Iterator[str]:
        """The rules and the constraints that hold this node expression."""
        parts = [expression]
        for part in parts:  # grows
            for parent, link in self._parents[part]:
                if link == sh("expression"):
                    self._remove(parent, link, part)
                    weakened.append(parent)
                elif link in _terms("subject predicate object"):
                    self._remove_whole(parent)
                else:
                    parts += [parent] * (parent not in parts)
                    continue
                place, owner = self._problems.place(parent, link), self._name(parent)
                skipped = f"sh:expression of {owner}" if link == sh("expression") else owner
                yield f"{place}: {skipped} is skipped, because it depends on a shape that is faulty"

    def _name(self, node: str) -> str:
        """The node itself or, if it has no IRI, its place in the nearest shape that has one."""
        if is_iri(node):
            return self._problems.short(node)
        above = [node]
        for each in above:  # grows
            above += (parent for parent, _ in self._parents[each] if parent not in above)
            if named := next(filter(is_iri, above), None):
                break
        paths = list(filter(is_iri, self._written.values(node, sh("path"))))
        links = {link for _, link in self._parents[node]}
        kinds = [name for name in ("sparql", "target", "rule") if sh(name) in links]
        kind = f"a sh:{kinds[0]}" if kinds else "an unnamed shape"
        kind = f"the shape for {self._problems.short(paths[0])}" if len(paths) == 1 else kind
        return f"{kind} in {self._problems.short(named)}" if named else kind
