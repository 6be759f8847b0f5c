"""`validate`: any RDF against any SHACL shapes."""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from holdgraph.model.errors import InputError
from holdgraph.model.text import listed, printable
from holdgraph.shacl import compatibility
from holdgraph.shacl.compiling.compiler import compile_shapes
from holdgraph.shacl.compiling.forgiving import compile_forgivingly, skip_newer_data
from holdgraph.shacl.compiling.problems import w3c_file
from holdgraph.shacl.compiling.shapes import INFO, WARNING
from holdgraph.shacl.engine import Engine, check_engine, collector_paused
from holdgraph.shacl.expansion import expand
from holdgraph.shacl.loading.addresses import Addresses
from holdgraph.shacl.loading.odd_terms import ADVICE, COMPLAINT, OddTerms
from holdgraph.shacl.loading.parsing import GraphReader
from holdgraph.shacl.loading.sources import Sources, as_list, follow_imports, read_all
from holdgraph.shacl.rdf.graph import Graph, at_line
from holdgraph.shacl.rdf.terms import STANDARD_PREFIXES, sh
from holdgraph.shacl.results.report import ValidationReport, ValidationResult
from holdgraph.shacl.validation import Validation, named_iri

__all__ = ["ValidationReport", "ValidationResult", "validate"]

Inference = Literal["none", "rdfs", "owlrl", "both"]
_BLANK_LABELS = {"data graph": "b", "shapes graph": "s", "ontology": "o"}


@collector_paused()
def validate(
    data_graph: Sources,
    shacl_graph: "Sources | None" = None,
    *,
    ont_graph: "Sources | None" = None,
    inference: Inference | None = None,
    advanced: bool = False,
    iterate_rules: bool = False,
    meta_shacl: bool = False,
    do_owl_imports: bool = False,
    abort_on_first: bool = False,
    allow_infos: bool = False,
    allow_warnings: bool = False,
    focus_nodes: Sequence[str] | None = None,
    use_shapes: Sequence[str] | None = None,
    data_graph_format: str | None = None,
    shacl_graph_format: str | None = None,
    ont_graph_format: str | None = None,
    serialize_report_graph: bool | str = False,
    debug: bool = False,
    max_validation_depth: int | None = None,
    abort_on_error: bool = False,
    inplace: bool = False,
    multi_data_graphs_mode: str | None = None,
    js: bool = False,
    sparql_mode: bool = False,
    check_dash_result: bool = False,
    lenient: bool = False,
    allow_empty: bool = False,
    map_iri: Mapping[str, str | os.PathLike[str]] | None = None,
    engine: Engine = "fast",
) -> ValidationReport:
    """Validate data against shapes. The arguments are those of `pyshacl.validate`, apart from the last four.

    A graph is a path, RDF text, an open file, an rdflib graph, or a list of these. Without `shacl_graph` the shapes
    are in the data. Raises InputError for unreadable input and malformed shapes, and, unless `allow_empty`, if no
    shape has a focus node. `map_iri` points the address of a JSON-LD context or an import at a local file.
    `lenient` carries on past faulty shapes and odd IRIs, and lists them in the report's `skipped`.
    `max_validation_depth` has no effect, since shapes are followed to any depth.
    """
    check_engine(engine)
    adds_triples = advanced or ont_graph is not None or inference not in (None, "none")
    compatibility.refuse(
        js=js,
        sparql_mode=sparql_mode,
        check_dash_result=check_dash_result,
        inplace=inplace and adds_triples and any(hasattr(each, "triples") for each in as_list(data_graph)),
        multi_data_graphs_mode=(multi_data_graphs_mode or "combine").lower() != "combine",
    )
    graph_format = compatibility.graph_format(serialize_report_graph)
    if inference not in (None, *get_args(Inference)):
        raise InputError(f'there is no inference "{inference}"; use {listed(get_args(Inference), "or")}')
    addresses = Addresses(map_iri or {})
    warnings: list[str] = []
    odd_terms = OddTerms(lenient)

    def read(sources: Sources, syntax: str | None, role: str) -> GraphReader:
        reader = GraphReader(_BLANK_LABELS[role], addresses)
        reader.odd_terms = odd_terms
        try:
            read_all(reader, sources, syntax, role)
        except InputError as error:
            if lenient or ADVICE in str(error) or not COMPLAINT.search(str(error)):
                raise
            raise InputError(f"{error}; {ADVICE}") from None
        return reader

    try:
        data = ontology = None
        if shacl_graph is None or _same_sources(shacl_graph, data_graph):
            data = read(data_graph, data_graph_format or shacl_graph_format, "data graph").graph
            shape_reader = GraphReader("s", addresses, data.copy())
            shape_reader.odd_terms = odd_terms
        else:
            shape_reader = read(shacl_graph, shacl_graph_format, "shapes graph")
        warnings += follow_imports(shape_reader, do_owl_imports)
        if data is None and ont_graph is not None and shacl_graph is not None and _same_sources(ont_graph, shacl_graph):
            ontology = shape_reader.graph.copy()
        chosen = [named_iri(name, STANDARD_PREFIXES | shape_reader.graph.prefixes) for name in use_shapes or ()]
        shapes, skipped = compile_forgivingly(shape_reader.graph, advanced=advanced, lenient=lenient, chosen=chosen)
        if meta_shacl:
            _check_against_shacl_shacl(shapes.graph)
        regimes = set(shapes.graph.columns(sh("entailment"))[1])
        if sh("Rules") in regimes and not advanced:
            raise InputError(f"{shapes.graph.name()}: sh:entailment asks for rules; pass -a to run them")
        if regimes - {sh("Rules")} and inference in (None, "none"):
            raise InputError(f"{shapes.graph.name()}: sh:entailment asks for inference; pass -i to choose it")
        data = read(data_graph, data_graph_format, "data graph").graph if data is None else data
        if ontology is None and ont_graph is not None:
            ontology_reader = read(ont_graph, ont_graph_format, "ontology")
            warnings += follow_imports(ontology_reader, do_owl_imports)
            ontology = ontology_reader.graph
        warnings += expand(data, shapes, ontology, inference, iterate_rules, engine)
        allowed = {INFO, WARNING} if allow_warnings else {INFO} if allow_infos else set()
        validation = Validation(shapes, data, engine, advanced, use_shapes, focus_nodes)
        skipped += odd_terms.skipped + skip_newer_data(data, shapes, lenient)
        if not allow_empty:
            try:
                validation.refuse_empty()
            except InputError as error:
                raise InputError([*skipped, *error.faults]) from None
        report = validation.report(allowed, abort_on_first or abort_on_error, warnings + odd_terms.warnings)
        report.skipped, report._graph_format = tuple(dict.fromkeys(skipped)), graph_format
    except RecursionError:
        raise InputError("the shapes or the data are nested too deeply to validate") from None
    for line in report.plan if debug else ():
        print(printable(line), file=sys.stderr)
    return report


def _same_sources(shapes: Sources, data: Sources) -> bool:
    """Then a blank node is the same in both, and standard input is read only once."""
    pairs = zip(as_list(shapes), as_list(data), strict=False)
    return len(as_list(shapes)) == len(as_list(data)) and all(
        a is b or (isinstance(a, str | os.PathLike) and a == b) for a, b in pairs
    )


def _check_against_shacl_shacl(graph: Graph) -> None:
    reader = GraphReader("m")
    reader.read_file(w3c_file("shacl-shacl.ttl"))
    report = Validation(compile_shapes(reader.graph), graph, "fast").report({INFO, WARNING}, False, [])
    if not report.conforms:
        raise InputError(f"{at_line(str(each.file), each.line)}: {each.reason}" for each in report.results)
