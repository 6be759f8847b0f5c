"""`holdgraph validate`: pySHACL's flags, over `holdgraph.validate`."""

import os
from pathlib import Path
from typing import Annotated, BinaryIO

import typer
from typer import Option

from holdgraph.cli.output import destination, tell
from holdgraph.model.errors import InputError
from holdgraph.shacl.api import Inference, validate
from holdgraph.shacl.engine import Engine
from holdgraph.shacl.results.report import Format

_SYNTAXES = "turtle, trig, nt, nquads, xml, json-ld or n3"


def command(
    data: Annotated[
        list[str], typer.Argument(metavar="DATA", help="RDF files, possibly gzipped, or capsules; - is standard input.")
    ],
    shapes: Annotated[
        list[str] | None,
        Option("-s", "--shapes", "--shacl", metavar="FILE", help="Shapes (repeatable). Default: the data's own."),
    ] = None,
    ontology: Annotated[
        list[str] | None,
        Option("-e", "--ont-graph", metavar="FILE", help="RDFS and OWL definitions to add to the data."),
    ] = None,
    inference: Annotated[Inference, Option("-i", "--inference", help="Infer before validating.")] = "none",
    meta: Annotated[bool, Option("-m", "--metashacl", help="Also check the shapes against SHACL's own.")] = False,
    advanced: Annotated[bool, Option("-a", "--advanced", help="Allow SPARQL targets, rules and functions.")] = False,
    iterate: Annotated[bool, Option("-it", "--iterate-rules", help="With -a, repeat rules until stable.")] = False,
    imports: Annotated[bool, Option("-im", "--imports", help="Follow owl:imports, over the network too.")] = False,
    allow_warnings: Annotated[
        bool, Option("-w", "--allow-warning", "--allow-warnings", help="Conform despite Warning and Info results.")
    ] = False,
    allow_infos: Annotated[bool, Option("--allow-info", "--allow-infos", help="Conform despite Info results.")] = False,
    allow_empty: Annotated[bool, Option("--allow-empty", help="Conform even if no shape has a focus node.")] = False,
    lenient: Annotated[
        bool, Option("--lenient", help="Skip faulty shapes and mend odd IRIs, naming each in the report.")
    ] = False,
    abort: Annotated[bool, Option("--abort", help="Stop at the first result that breaks conformance.")] = False,
    focus: Annotated[list[str] | None, Option("--focus", metavar="IRI,...", help="Check only these nodes.")] = None,
    shape: Annotated[list[str] | None, Option("--shape", metavar="IRI,...", help="Use only these shapes.")] = None,
    data_format: Annotated[
        str | None, Option("-df", "--data-file-format", metavar="SYNTAX", help=f"{_SYNTAXES}. Default: detected.")
    ] = None,
    shapes_format: Annotated[
        str | None, Option("-sf", "--shacl-file-format", metavar="SYNTAX", help="The same, for the shapes.")
    ] = None,
    ontology_format: Annotated[
        str | None, Option("-ef", "--ont-file-format", metavar="SYNTAX", help="The same, for the ontology.")
    ] = None,
    map_iri: Annotated[
        list[str] | None, Option("--map-iri", metavar="IRI=FILE", help="Read a context or import from a local file.")
    ] = None,
    report_format: Annotated[Format, Option("-f", "--format", help="The report's format.")] = "human",
    output: Annotated[Path | None, Option("-o", "--output", metavar="FILE", help="Write the report here.")] = None,
    engine: Annotated[Engine, Option("--engine", help="pyshacl is the slow reference.")] = "fast",
    verbose: Annotated[
        bool, Option("--verbose", "-d", "--debug", help="Say where each constraint ran, and why.")
    ] = False,
    workspace: Annotated[Path | None, Option("--workspace", hidden=True)] = None,
) -> None:
    """Validate any RDF against any SHACL shapes. Needs no workspace.

    Exits 0 if the data conforms, 1 if it does not, and 2 if it could not be checked.
    """
    mapped = dict(map(_mapping, map_iri or ()))
    inputs = [*data, *(shapes or ()), *(ontology or ()), *mapped.values()]
    with destination(output, workspace, inputs, spreadsheet=report_format == "csv") as out:
        graphs, own_shapes = _opened(data, data_format)
        report = validate(
            graphs,
            shapes or own_shapes or None,
            ont_graph=ontology or None,
            inference=inference,
            advanced=advanced,
            iterate_rules=iterate,
            meta_shacl=meta,
            do_owl_imports=imports,
            abort_on_first=abort,
            allow_infos=allow_infos,
            allow_warnings=allow_warnings,
            focus_nodes=_split(focus),
            use_shapes=_split(shape),
            data_graph_format=data_format,
            shacl_graph_format=shapes_format,
            ont_graph_format=ontology_format,
            debug=verbose,
            lenient=lenient,
            allow_empty=allow_empty,
            map_iri=mapped,
            engine=engine,
        )
        for warning in report.warnings:
            tell(f"warning: {warning}")
        out.write(report.serialize(report_format).encode(errors="backslashreplace"))
    raise typer.Exit(0 if report.conforms else 1)


def _opened(data: list[str], syntax: str | None) -> tuple[list[str | BinaryIO], list[BinaryIO]]:
    """The data with each capsule's graph in its place, and the capsules' own shapes."""
    graphs: list[str | BinaryIO] = []
    shapes: list[BinaryIO] = []
    for name in data:
        if not os.path.isdir(name) and not name.lower().endswith(".zip"):
            graphs.append(name)
            continue
        if syntax:
            raise InputError(f"{name}: is read as a capsule, whose syntax is known; leave out --data-file-format")
        from holdgraph.workspace.capsules import Capsules  # here, since other data needs none of the workspace

        capsule = Capsules.graphs(name)
        graphs += capsule.data
        shapes = [capsule.shapes]
    if shapes and len(data) > 1:
        # One capsule's rules would silently stand in for another's, or for shapes in the other data.
        return graphs, []
    return graphs, shapes


def _split(options: list[str] | None) -> list[str]:
    return [name for option in options or () for name in option.split(",") if name.strip()]


def _mapping(option: str) -> tuple[str, str]:
    # An address may hold "=" in its query; a file name seldom does.
    address, _, path = option.rpartition("=")
    if not address or not path:
        raise InputError(f'--map-iri "{option}" must be written IRI=FILE')
    return address, path
