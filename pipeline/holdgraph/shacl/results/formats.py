"""Writes a validation report for people and for programs."""

import io
import json
from collections import Counter
from collections.abc import Iterator

import pyoxigraph as ox

from holdgraph.model.errors import InputError
from holdgraph.model.text import counted, inert_cell, listed, printable
from holdgraph.shacl.rdf.graph import at_line
from holdgraph.shacl.results.report import ValidationReport, ValidationResult
from holdgraph.shacl.results.report_graph import NAMESPACE, triples

_RDF = {
    "turtle": ox.RdfFormat.TURTLE,
    "n3": ox.RdfFormat.TURTLE,
    "xml": ox.RdfFormat.RDF_XML,
    "json-ld": ox.RdfFormat.JSON_LD,
    "nt": ox.RdfFormat.N_TRIPLES,
}
_IDLE_LISTED = 20


def render(report: ValidationReport, format: str) -> str:
    if format in _RDF:
        return _as_rdf(report, _RDF[format])
    writers = {"human": _as_text, "table": _as_table, "json": _as_json, "csv": _as_csv, "html": _as_html}
    if format not in writers:
        raise InputError(f'"{format}" is not a report format; use {listed([*writers, *_RDF], "or")}')
    return writers[format](report)


def _as_rdf(report: ValidationReport, syntax: ox.RdfFormat) -> str:
    text = "".join(f"{subject} {predicate} {value} .\n" for subject, predicate, value in triples(report))
    if syntax == ox.RdfFormat.N_TRIPLES:
        return text
    prefixes = {prefix: iri for prefix, iri in report._reasons.prefixes.items() if prefix and f"<{iri}" in text}
    statements = ox.parse(text, ox.RdfFormat.N_TRIPLES, lenient=True)
    written = ox.serialize(statements, format=syntax, prefixes={"validation": NAMESPACE} | prefixes)
    return (written or b"").decode().rstrip("\n") + "\n"


def _place(result: ValidationResult) -> str:
    digest = f" (sha256:{result.sha256[:12]})" if result.sha256 else ""
    return at_line(result.file or "not in the data", result.line) + digest


def _around(report: ValidationReport, results: list[str]) -> str:
    """The first three lines are pySHACL's, which scripts look for."""
    lines = ["Validation Report", f"Conforms: {report.conforms}"]
    if report.results:
        lines += [f"Results ({len(report.results)}):", *results]
    if report.skipped:
        lines += [f"Skipped ({len(report.skipped)}):", *(f"  {each}" for each in report.skipped)]
    lines.append("Checked:")
    idle = sum(not nodes for nodes in report.checked.values())
    shown = {shape: nodes for shape, nodes in report.checked.items() if nodes or idle <= _IDLE_LISTED}
    lines += [f"  {report._reasons.shape_name(shape)}: {counted(nodes, 'node')}" for shape, nodes in shown.items()]
    if idle > _IDLE_LISTED:
        lines.append(f"  {idle:,} shapes had no focus node; -f json lists them")
    lines.append("Data:")
    lines += [f"  {name}{f' sha256:{sha256}' if sha256 else ''}" for name, sha256 in report.files.items()]
    return printable("\n".join(lines)) + "\n"


def _as_text(report: ValidationReport) -> str:
    return _around(report, [f"{each.severity} at {_place(each)}\n{_explained(each, '  ')}" for each in report.results])


def _explained(result: ValidationResult, margin: str = "") -> str:
    return "\n".join([margin + result.reason, *_causes(result, margin + "  ")])


def _causes(result: ValidationResult, margin: str = "") -> Iterator[str]:
    for cause in result.details:
        elsewhere = cause.file and (cause.file, cause.line) != (result.file, result.line)
        yield f"{margin}because {cause.reason}" + (f" ({at_line(cause.file or '', cause.line)})" if elsewhere else "")
        yield from _causes(cause, margin + "  ")


def _as_table(report: ValidationReport) -> str:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(title, overflow="fold") for title in ("Severity", "Where", "Focus node", "Shape", "Reason")))
    short = report._reasons.short
    for each in report.results:
        cells = each.severity, _place(each), short(each.focus), short(each.shape), _explained(each)
        table.add_row(*(Text(printable(cell)) for cell in cells))
    drawn = io.StringIO()
    console = Console(file=drawn, color_system=None)
    console.width = max(console.width, 120)
    console.print(table)
    return _around(report, [drawn.getvalue().rstrip("\n")])


def _as_json(report: ValidationReport) -> str:
    document = {
        "format": 1,
        "conforms": report.conforms,
        "files": [{"file": name, "sha256": sha256} for name, sha256 in report.files.items()],
        "checked": [{"shape": shape, "nodes": nodes} for shape, nodes in report.checked.items()],
        "warnings": report.warnings,
        "skipped": report.skipped,
        "results": list(map(_as_object, report.results)),
    }
    return json.dumps(document) + "\n"


def _as_object(result: ValidationResult) -> dict[str, object]:
    return result._asdict() | {"details": list(map(_as_object, result.details))}


def _as_csv(report: ValidationReport) -> str:
    import csv

    written = io.StringIO()
    writer = csv.writer(written)
    writer.writerow(ValidationResult._fields)
    for result in report.results:
        row = *result[:-1], "\n".join(_causes(result))
        writer.writerow("" if cell is None else inert_cell(printable(str(cell))) for cell in row)
    for each in report.skipped:
        cells = {"severity": "Skipped", "reason": inert_cell(printable(each))}
        writer.writerow(cells.get(name, "") for name in ValidationResult._fields)
    return written.getvalue()


def _as_html(report: ValidationReport) -> str:
    import jinja2

    from holdgraph.model.bundled import bundled

    source = bundled("reports", "templates", "validation.html").read_text(encoding="utf-8")
    template = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined).from_string(source)
    found = Counter(result.shape for result in report.results)
    return printable(template.render(report=report, found=found, short=report._reasons.short))
