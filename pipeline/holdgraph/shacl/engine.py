"""Compiles shapes once and validates many graphs."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from typing import TYPE_CHECKING, Literal, NamedTuple, get_args

from holdgraph.model.errors import InputError
from holdgraph.shacl.compiling.compiler import compile_shapes
from holdgraph.shacl.compiling.problems import PASS_ADVANCED
from holdgraph.shacl.compiling.shapes import INFO, WARNING, Breach, Shape, Shapes, queries_of
from holdgraph.shacl.limits import refuse_repetition
from holdgraph.shacl.loading.parsing import GraphReader
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import as_sparql, steps
from holdgraph.shacl.rdf.terms import SUBCLASS_OF, TYPE, is_iri, preferred
from holdgraph.shacl.validating.fast import FastEngine

if TYPE_CHECKING:
    from holdgraph.shacl.validating.reference import ReferenceEngine

Engine = Literal["fast", "pyshacl"]


class Result(NamedTuple):
    """Terms are N-Triples strings, and a path is in SPARQL's syntax. A severity of the user's own is a Violation."""

    focus: str
    shape: str  # the nearest named shape
    source_shape: str
    severity: str
    component: str
    path: str | None
    value: str | None
    message: str


class Outcome(NamedTuple):
    results: list[Result]  # distinct, and in the same order whichever engine ran
    focus: Mapping[str, Set[str]]  # for each active shape with targets
    # Only if the run was asked to examine its comparisons:
    warnings: Sequence[str] = ()
    faults: Sequence[str] = ()  # those that can never hold


@contextmanager
def collector_paused() -> Iterator[None]:
    """A run makes millions of objects that hold no cycles, and the garbage collector would keep walking them."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class Validator:
    """Shapes given as Turtle. Can be pickled.

    `local` is true only if no constraint or target looks beyond what is reachable forward from its focus node.
    `predicates` holds the IRI, without brackets, of every predicate that the shapes can read, or None for any.
    `terms` holds the predicates and classes that they name, and `idle` the named shapes that no target leads to.
    """

    def __init__(self, shapes: str, *, engine: Engine = "fast", name: str = "shapes") -> None:
        check_engine(engine)
        reader = GraphReader("s")
        reader.read_text(shapes, name, "turtle", "urn:holdgraph:shapes/")
        try:
            self.shapes = compile_shapes(reader.graph)
        except InputError as error:
            instead = "only `validate -a` runs those, so write the rule as a constraint"
            raise InputError(fault.replace(PASS_ADVANCED, instead) for fault in error.faults) from None
        self.engine = engine
        self.warnings = tuple(self.shapes.warnings)
        self._roots = [shape for shape in self.shapes.targeted() if not shape.deactivated]
        active = self.shapes.reachable(shape.node for shape in self._roots)
        used = {shape.node for shape in self.shapes.reachable(shape.node for shape in self.shapes.targeted())}
        self.idle = [
            node
            for node, shape in self.shapes.by_node.items()
            if is_iri(node) and not (node in used or shape.deactivated)
        ]
        self.local = all(map(_looks_only_forward, active))
        read = {predicate for shape in active for predicate in _predicates(shape)}
        self.terms = frozenset(filter(None, read)).union(*map(_classes, active))
        self.predicates = None if None in read else frozenset(each[1:-1] for each in read if each)

    @collector_paused()
    def run(self, ntriples: str, *, examine: bool = False) -> Outcome:
        """Validate canonical N-Triples, one triple a line. They are trusted, not checked."""
        # These shapes are written for Oxigraph, and their queries share one store that is loaded in any case.
        graph = Graph.from_ntriples(ntriples)
        run = start(self.engine, self.shapes, graph, self._roots, only_oxigraph=True)
        focus = {shape.node: run.focus_nodes(shape) for shape in self._roots}
        results: list[Result] = []
        for shape in self._roots:
            found = {result for breach in run.breaches(shape, focus[shape.node]) for result in _results(breach)}
            results += sorted(found, key=lambda each: [part or "" for part in each])
        if not examine:
            return Outcome(results, focus)
        from holdgraph.shacl.sparql import comparisons

        ran = self.shapes.reachable(node for node, nodes in focus.items() if nodes)
        queries, runner = list(queries_of([*self._roots, *ran])), run.queries if isinstance(run, FastEngine) else None
        warnings = [*run.warnings, *comparisons.warnings(graph, queries, runner)]
        faults = [fault for sparql in queries for fault in comparisons.impossible(graph, sparql)]
        return Outcome(results, focus, warnings, faults)


def check_engine(engine: str) -> None:
    if engine not in get_args(Engine):
        raise InputError(f'there is no engine "{engine}"; use fast or pyshacl')


def start(
    engine: Engine,
    shapes: Shapes,
    graph: Graph,
    roots: Iterable[Shape],
    advanced: bool = False,
    only_oxigraph: bool = False,
) -> "FastEngine | ReferenceEngine":
    if engine == "fast":
        roots = list(roots)
        return FastEngine(
            shapes, graph, queries_of([*roots, *shapes.reachable(shape.node for shape in roots)]), only_oxigraph
        )
    from holdgraph.shacl.validating.reference import ReferenceEngine

    refuse_repetition(shapes, roots)
    return ReferenceEngine(shapes, graph, advanced)


def _results(breach: Breach) -> list[Result]:
    shape, name, constraint, failures = breach
    severity = {WARNING: "Warning", INFO: "Info"}.get(shape.severity, "Violation")
    own_path, usual = shape.path and as_sparql(shape.path), preferred(constraint.messages)
    source = name, shape.node, severity, constraint.component
    return [
        Result(focus, *source, path or own_path, value or None, preferred(said) if said else usual)
        for focus, value, path, said in failures
    ]


def _looks_only_forward(shape: Shape) -> bool:
    return (
        all(target.parameter in ("targetClass", "targetSubjectsOf") for target in shape.targets)
        and not any(constraint.sparql for constraint in shape.constraints)
        and (shape.path is None or "^" not in steps(shape.path))
    )


def _classes(shape: Shape) -> Iterator[str]:
    yield from (each.argument for each in shape.targets if each.parameter == "targetClass")
    yield from (each.argument for each in shape.constraints if each.parameter == "class")
    for sparql in queries_of([shape]):
        yield from sparql.reads.objects.get(TYPE) or ()


def _predicates(shape: Shape) -> Iterator[str | None]:
    """None stands for any predicate."""
    if shape.path:
        yield from (step for step in steps(shape.path) if step[0] == "<")
    for sparql in queries_of([shape]):
        yield from [None] * sparql.reads.everything
        yield from sparql.reads.objects
    uses = [(each.parameter, each.argument) for each in shape.constraints] + [each[:2] for each in shape.targets]
    for parameter, argument in uses:
        if parameter in ("class", "targetClass"):
            yield from (TYPE, SUBCLASS_OF)
        elif parameter in ("equals", "disjoint", "lessThan", "lessThanOrEquals", "targetSubjectsOf", "targetObjectsOf"):
            yield argument
        elif parameter == "closed":
            yield None
