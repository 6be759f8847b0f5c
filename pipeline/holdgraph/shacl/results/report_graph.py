"""The standard `sh:ValidationReport`, with each result's file, line and named shape in a namespace of ours."""

from collections.abc import Iterator

from holdgraph.model.text import printable
from holdgraph.shacl.compiling.shapes import NAME_THEIR_CONSTRAINT
from holdgraph.shacl.rdf.graph import Graph
from holdgraph.shacl.rdf.paths import SHACL_OPERATORS, PropertyPath
from holdgraph.shacl.rdf.terms import FIRST, NIL, REST, TYPE, XSD, Statement, is_blank, literal, sh
from holdgraph.shacl.results.report import ValidationReport

NAMESPACE = "urn:holdgraph:validation:"
_REPORT = "_:report"
_PATH_PREDICATES = {operator: sh(name) for name, operator in SHACL_OPERATORS.items()}
_INTEGER = f"<{XSD}integer>"


def triples(report: ValidationReport) -> Iterator[Statement]:
    yield _REPORT, TYPE, sh("ValidationReport")
    yield _REPORT, sh("conforms"), literal(str(report.conforms).lower(), f"<{XSD}boolean>")
    yield from ((_REPORT, sh("result"), f"_:result{number}") for number in range(len(report.results)))
    yield from ((_REPORT, _ours("checked"), f"_:checked{number}") for number in range(len(report.checked)))
    yield from ((_REPORT, _ours("skipped"), literal(printable(each))) for each in report.skipped)
    for number, (shape, nodes) in enumerate(report.checked.items()):
        yield f"_:checked{number}", _ours("shape"), shape
        yield f"_:checked{number}", _ours("nodes"), literal(str(nodes), _INTEGER)
    path_triples: list[Statement] = []
    results = list(zip(report.results, report._origins, strict=True))
    details = []
    for number, (result, origin) in enumerate(results):  # grows
        for cause in zip(result.details, origin.causes, strict=True):
            details.append((f"_:result{number}", sh("detail"), f"_:result{len(results)}"))
            results.append(cause)
    sources = dict.fromkeys(origin.breach.shape for _, origin in results)
    paths = {shape: _path_node(shape.path, path_triples) for shape in sources if shape.path}
    for number, (result, (breach, failure, *_)) in enumerate(results):
        constraint, node = breach.constraint, f"_:result{number}"
        stated = {
            TYPE: sh("ValidationResult"),
            sh("focusNode"): result.focus,
            sh("resultPath"): failure.path or paths.get(breach.shape),
            sh("value"): result.value,
            sh("resultSeverity"): breach.shape.severity,
            sh("sourceConstraintComponent"): result.component,
            sh("sourceShape"): result.source_shape,
            sh("sourceConstraint"): constraint.argument if result.component in NAME_THEIR_CONSTRAINT else "",
            _ours("shape"): result.shape,
            _ours("file"): result.file and literal(result.file.encode(errors="replace").decode()),
            _ours("line"): literal(str(result.line), _INTEGER) if result.line else "",
            _ours("sha256"): result.sha256 and literal(result.sha256),
        }
        yield from ((node, predicate, value) for predicate, value in stated.items() if value)
        for message in failure.messages or constraint.messages or (literal(result.reason),):
            yield node, sh("resultMessage"), message
    yield from details
    yield from path_triples
    yield from _described(report._reasons.shapes.graph, [shape.node for shape in sources])


def _path_node(path: PropertyPath, written: list[Statement]) -> str:
    """Write a path in SHACL's syntax, and return the node that stands for it."""
    if isinstance(path, str):
        return path
    parts = [_path_node(part, written) for part in path.parts]
    argument = parts[0]
    if path.operator in "/|":
        argument = NIL
        for part in reversed(parts):
            cell = f"_:path{len(written)}"
            written += (cell, FIRST, part), (cell, REST, argument)
            argument = cell
    if path.operator == "/":
        return argument
    written.append((f"_:path{len(written)}", _PATH_PREDICATES[path.operator], argument))
    return written[-1][0]


def _described(shapes: Graph, nodes: list[str]) -> Iterator[Statement]:
    """A blank shape means nothing outside its own graph, so the report says what it is."""
    pending = list(dict.fromkeys(filter(is_blank, nodes)))
    met = set(pending)
    for node in pending:  # grows
        for predicate in shapes.rows:
            for value in shapes.values(node, predicate):
                yield node, predicate, value
                if is_blank(value) and value not in met:
                    met.add(value)
                    pending.append(value)


def _ours(name: str) -> str:
    return f"<{NAMESPACE}{name}>"
