"""What `validate` returns."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import compress
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from holdgraph.model.text import counted
from holdgraph.shacl.compiling.shapes import Origin
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import as_sparql
from holdgraph.shacl.rdf.terms import Statement, local_name, preferred
from holdgraph.shacl.results.reasons import Reasons

if TYPE_CHECKING:
    import rdflib

Format = Literal["human", "table", "turtle", "xml", "json-ld", "nt", "n3", "json", "csv", "html"]


class ValidationResult(NamedTuple):
    """Terms are N-Triples strings, such as `<urn:x>`, and the path is in SPARQL's syntax."""

    focus: str
    shape: str  # the nearest named shape
    severity: str  # Violation, Warning, Info, or the local name of a severity of the user's own
    reason: str
    path: str | None
    value: str | None
    component: str
    source_shape: str
    message: str  # the shape's own, or ""
    file: str | None
    line: int | None
    sha256: str | None  # of the file's bytes
    details: tuple["ValidationResult", ...] = ()  # why the value does not conform to a nested shape


class ValidationReport:
    """True if the data conforms. Unpacks as pySHACL's result does: `conforms, graph, text = report`."""

    def __init__(
        self,
        conforms: bool,
        found: list[tuple[ValidationResult, Origin]],
        checked: Mapping[str, int],
        files: Mapping[str, str | None],
        warnings: tuple[str, ...],
        plan: Callable[[], Iterable[str]],
        reasons: Reasons,
    ) -> None:
        self.conforms = conforms
        self.results = tuple(result for result, _ in found)
        self.checked = checked  # how many nodes each shape checked
        self.files = files  # the SHA-256 of each data file
        self.warnings = warnings
        self.skipped: tuple[str, ...] = ()  # each fault that `lenient` passed, and what was done about it
        self._origins = tuple(origin for _, origin in found)
        self._plan, self._reasons = plan, reasons
        self._graph_format: Format | None = None  # unpacks the graph as bytes

    def __repr__(self) -> str:
        return f"<ValidationReport: conforms={self.conforms}, {counted(len(self.results), 'result')}>"

    def __eq__(self, other: object) -> bool:
        stated = attrgetter("conforms", "results", "checked", "files", "warnings", "skipped")
        return isinstance(other, ValidationReport) and stated(self) == stated(other)

    @property
    def plan(self) -> tuple[str, ...]:
        """Where each constraint ran, and why."""
        return tuple(dict.fromkeys(self._plan()))

    def serialize(self, format: Format = "human") -> str:
        from holdgraph.shacl.results.formats import render

        return render(self, format)

    def graph(self) -> "rdflib.Graph":
        """The standard `sh:ValidationReport`."""
        from holdgraph.shacl.rdf.rdflib_terms import as_rdflib_graph
        from holdgraph.shacl.results.report_graph import triples

        return as_rdflib_graph(triples(self), self._reasons.prefixes)

    def __bool__(self) -> bool:
        return self.conforms

    def __getitem__(self, index: int) -> Any:
        return (self.__bool__, self._unpacked_graph, self.serialize)[index]()

    def _unpacked_graph(self) -> "rdflib.Graph | bytes":
        return self.serialize(self._graph_format).encode() if self._graph_format else self.graph()

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(3))


def results_of(origins: list[Origin], graph: Graph, reasons: Reasons) -> list[tuple[ValidationResult, Origin]]:
    """In the order of the data."""
    every = origins.copy()
    for origin in every:  # grows
        every += origin.causes
    stated = _rows_of(graph, set(filter(None, map(_offending_triple, every))))
    described = graph.first_rows({each.failure.focus for each in every if _offending_triple(each) not in stated})
    only_document = graph.documents[0] if len(graph.documents) == 1 else None
    paths = {shape: as_sparql(shape.path) if shape.path else None for shape in {each.breach.shape for each in every}}

    def row_of(origin: Origin) -> int | None:
        return stated.get(_offending_triple(origin), described.get(origin.failure.focus))

    def result(origin: Origin, is_cause: bool = False) -> ValidationResult:
        (shape, name, constraint, _), failure, causes, _ = origin
        document, line = graph.place(row_of(origin))
        document = document or only_document
        return ValidationResult(
            focus=failure.focus,
            shape=name,
            severity=local_name(shape.severity),
            reason=reasons.sentence(origin, is_cause),
            path=failure.path or paths[shape],
            value=failure.value or None,
            component=constraint.component,
            source_shape=shape.node,
            message=preferred(failure.messages or constraint.messages),
            file=document.name if document else None,
            line=line,
            sha256=document.sha256 if document else None,
            details=tuple([result(cause, True) for cause in causes]),
        )

    found = [(len(graph) if (row := row_of(origin)) is None else row, result(origin), origin) for origin in origins]
    found.sort(key=lambda each: (each[0], each[1].reason, each[1].value or "", each[1].source_shape))
    return [each[1:] for each in found]


def _offending_triple(origin: Origin) -> Statement | None:
    focus, value, own_path, _ = origin.failure
    path = own_path or origin.breach.shape.path
    if not value or path is None:
        return None
    if isinstance(path, str):
        return focus, path, value
    return (value, path.parts[0], focus) if path.operator == "^" and isinstance(path.parts[0], str) else None


def _rows_of(graph: Graph, triples: set[Statement]) -> dict[Statement | None, int]:
    """Only rows that were read from a document, not those that were inferred."""
    subjects = defaultdict(set)
    for subject, predicate, _ in triples:
        subjects[predicate].add(subject)
    end = min((each.first_row for each in graph.documents if each.derived and not each.line_starts), default=len(graph))
    found: dict[Statement | None, int] = {}
    for predicate in subjects.keys() & graph.rows.keys():
        rows = graph.rows[predicate]
        for row in compress(rows, map(subjects[predicate].__contains__, map(graph.subjects.__getitem__, rows))):
            if row < end:
                found.setdefault((graph.subjects[row], predicate, graph.objects[row]), row)
    return found
