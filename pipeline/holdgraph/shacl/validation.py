"""One validation of one graph: which nodes each shape checks, and the report."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cache, partial

import pyoxigraph as ox

from holdgraph.model.errors import InputError
from holdgraph.model.text import counted, listed
from holdgraph.shacl.compiling.shapes import Breach, Origin, Shape, ShapeQuery, Shapes, queries_of
from holdgraph.shacl.engine import Engine, start
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import follow
from holdgraph.shacl.rdf.terms import STANDARD_PREFIXES, TYPE, is_iri, local_name
from holdgraph.shacl.results.reasons import Reasons
from holdgraph.shacl.results.report import ValidationReport, results_of
from holdgraph.shacl.validating.causes import add_causes, has_causes
from holdgraph.shacl.validating.fast import FastEngine

_PLAIN = "once on the graph's own columns: it has only patterns and filters"
_RUNS = {"once": "once on Oxigraph", "seeded": "once on Oxigraph", "each": "node by node on Oxigraph"}


class Validation:
    """`use_shapes` and `focus_nodes` narrow it, and name IRIs in full or with a prefix."""

    def __init__(
        self,
        shapes: Shapes,
        data: Graph,
        engine: Engine,
        advanced: bool = False,
        use_shapes: Sequence[str] | None = None,
        focus_nodes: Sequence[str] | None = None,
    ) -> None:
        self.shapes, self.data, self.engine = shapes, data, engine
        self.reasons = Reasons(shapes, STANDARD_PREFIXES | data.prefixes | shapes.graph.prefixes)
        roots = [self._shape(name) for name in use_shapes] if use_shapes else shapes.targeted()
        self.chosen = {named_iri(name, shapes.graph.prefixes | data.prefixes) for name in focus_nodes or ()}
        self.checker = start(self.engine, shapes, data, roots, advanced)
        self.focus: dict[Shape, Set[str]] = {}
        self.passed_over: set[str] = set()
        for shape in roots:
            if use_shapes and self.chosen:  # as in pySHACL, the two together take the place of targets
                self.focus[shape] = self.chosen
            else:
                nodes = self.checker.focus_nodes(shape) if shape.targets else set()
                self.focus[shape] = nodes & self.chosen if self.chosen else self._without_background(shape, nodes)

    def _without_background(self, shape: Shape, nodes: Set[str]) -> Set[str]:
        """An ontology's individuals are there to be looked up. They are checked if the data or a target names them."""
        if not self.data.background or not (unmentioned := nodes & self.data.background):
            return nodes
        unmentioned -= {target.argument for target in shape.targets if target.parameter == "targetNode"}
        self.passed_over.update(unmentioned if shape.constraints or shape.properties else ())
        return nodes - unmentioned

    def _shape(self, name: str) -> Shape:
        node = named_iri(name, self.reasons.prefixes)
        if node not in self.shapes.by_node:
            raise InputError(f"{self.shapes.graph.name()}: there is no shape {name}")
        return self.shapes.by_node[node]

    def refuse_empty(self) -> None:
        if not any(self.focus.values()):
            raise InputError(f"nothing was checked: {self._why_empty()}; pass --allow-empty if that is expected")

    def _why_empty(self) -> str:
        if not self.data:
            return f"{self.data.name()} holds no triples"
        targets = sorted(target[:2] for shape in self.focus for target in shape.targets)
        if not targets:
            return f"no shape in {self.shapes.graph.name()} has a target"
        if self.chosen:
            return "no shape targets a node that --focus names"
        used = {local_name(term): term for term in {*self.data.rows, *self.data.columns(TYPE)[1]} if is_iri(term)}
        for _, wanted in targets:
            if (similar := used.get(local_name(wanted), wanted)) != wanted:
                return f"no shape has a focus node (the shapes target {wanted}, but the data uses {similar})"
        return f"no shape has a focus node in {self.data.name()}"

    def report(self, allowed: Set[str], abort: bool, warnings: list[str]) -> ValidationReport:
        breaches: list[Breach] = []
        done = []
        for shape, nodes in self.focus.items():
            done.append(shape)
            found = list(self.checker.breaches(shape, nodes))
            blocking = [breach for breach in found if breach.shape.severity not in allowed]
            if abort and blocking:
                first = min(blocking, key=lambda breach: min(breach.failures))
                breaches.append(first._replace(failures=[min(first.failures)]))
                break
            breaches += found
        ran = self.shapes.reachable(shape.node for shape in done if self.focus[shape])
        warnings = [*warnings, *self.shapes.warnings, *self.checker.warnings]
        if self.chosen:
            absent = self.chosen - self.data.first_rows(self.chosen).keys()
            warnings += (f"the focus node {node} is not in {self.data.name()}" for node in sorted(absent))
        if self.passed_over:
            nodes_left = counted(len(self.passed_over), "node")
            warnings.append(f"{nodes_left} that only the ontology mentions went unchecked; give it as data to check it")
        if ran and not any(shape.constraints for shape in ran):
            warnings.append(f"{self.shapes.graph.name()}: the shapes that have focus nodes have no constraints")
        plain: Set[ShapeQuery] = set()
        if (queries := list(queries_of([*done, *ran]))) or self.shapes.functions:
            from holdgraph.shacl.sparql import comparisons

            runner = self.checker.queries if isinstance(self.checker, FastEngine) else None
            warnings += comparisons.warnings(self.data, queries, runner)
            plain = runner.plain if runner else plain
        return ValidationReport(
            conforms=all(breach.shape.severity in allowed for breach in breaches),
            found=results_of(self._origins(breaches), self.data, self.reasons),
            checked=self._checked(done),
            files={document.name: document.sha256 for document in self.data.documents if not document.derived},
            warnings=tuple(dict.fromkeys(warnings)),
            plan=partial(_plan, done, self.reasons, self.engine, plain),
            reasons=self.reasons,
        )

    def _origins(self, breaches: list[Breach]) -> list[Origin]:
        origins = [Origin(breach, failure, [], []) for breach in breaches for failure in breach.failures]
        nesting = [breach.shape for breach in breaches if has_causes(breach.constraint)]
        if nesting:
            own = self.checker if self.engine == "fast" else start("fast", self.shapes, self.data, nesting)
            assert isinstance(own, FastEngine)
            add_causes(own, origins)
        return origins

    def _checked(self, roots: list[Shape]) -> dict[str, int]:
        """For the shapes with targets, and the named shapes that they lead to."""
        reached: defaultdict[Shape, Set[str]] = defaultdict(frozenset)
        pending = [(shape, self.focus[shape]) for shape in roots]

        @cache
        def leads_to_a_name(shape: Shape) -> bool:
            return bool(shape.references) and any(is_iri(each.node) for each in self.shapes.reachable(shape.nested()))

        for shape, nodes in pending:  # grows
            known = reached[shape]
            new = nodes - known if known else nodes
            if new and not shape.deactivated:
                reached[shape] = known | new if known else new
                if leads_to_a_name(shape):
                    values = new if shape.path is None else follow(self.data, shape.path, new).values()
                    pending += ((self.shapes.by_node[node], values) for node in shape.nested())
        return {shape.node: len(nodes) for shape, nodes in reached.items() if shape in self.focus or is_iri(shape.node)}


def _plan(roots: list[Shape], reasons: Reasons, engine: Engine, plain: Set[ShapeQuery]) -> Iterator[str]:
    on_pyshacl = "node by node on pySHACL: that engine was chosen"
    for shape in reasons.shapes.reachable(shape.node for shape in roots):
        name = reasons.shape_name(shape.name)
        if core := [f"sh:{each.parameter}" for each in shape.constraints if not each.sparql]:
            where = on_pyshacl if engine == "pyshacl" else "once over all focus nodes: SHACL Core"
            path = f" on {path}" if (path := reasons.path(shape)) else ""
            yield f"{name}, {listed(core)}{path}: {where}"
        for sparql in queries_of([shape]):
            where = on_pyshacl if engine == "pyshacl" else f"{_RUNS[sparql.plan.mode]}: {sparql.plan.why}"
            yield f"{name}, the query at {sparql.place}: {_PLAIN if sparql in plain else where}"


def named_iri(name: str, prefixes: Mapping[str, str]) -> str:
    address = str(name).strip().removeprefix("<").removesuffix(">")
    prefix, _, local = address.partition(":")
    try:
        return str(ox.NamedNode(prefixes[prefix] + local if prefix in prefixes and local[:2] != "//" else address))
    except ValueError:
        raise InputError(f'"{name}" is not an IRI') from None
