"""`holdgraph validate`: pySHACL's flags, over `holdgraph.validate`."""

import os
from typing import BinaryIO

from holdgraph.cli.output import destination, tell
from holdgraph.cli.validate_flags import parse
from holdgraph.model.errors import InputError
from holdgraph.shacl.api import validate


def run(arguments: list[str]) -> int:
    """Returns the exit status."""
    flags = parse(arguments)
    mapped = dict(map(_mapping, flags.map_iri))
    inputs = [*flags.data, *flags.shapes, *flags.ont_graph, *mapped.values()]
    with destination(flags.output, flags.workspace, inputs, spreadsheet=flags.format == "csv") as out:
        graphs, own_shapes = _opened(flags.data, flags.data_file_format)
        report = validate(
            graphs,
            flags.shapes or own_shapes or None,
            ont_graph=flags.ont_graph or None,
            inference=flags.inference,
            advanced=flags.advanced,
            iterate_rules=flags.iterate_rules,
            meta_shacl=flags.metashacl,
            do_owl_imports=flags.imports,
            abort_on_first=flags.abort,
            allow_infos=flags.allow_infos,
            allow_warnings=flags.allow_warnings,
            focus_nodes=_split(flags.focus),
            use_shapes=_split(flags.shape),
            data_graph_format=flags.data_file_format,
            shacl_graph_format=flags.shacl_file_format,
            ont_graph_format=flags.ont_file_format,
            debug=flags.verbose,
            lenient=flags.lenient,
            allow_empty=flags.allow_empty,
            map_iri=mapped,
            engine=flags.engine,
        )
        for warning in report.warnings:
            tell(f"warning: {warning}")
        out.write(report.serialize(flags.format).encode(errors="backslashreplace"))
    return 0 if report.conforms else 1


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


def _split(options: list[str]) -> list[str]:
    return [name for option in options for name in option.split(",") if name.strip()]


def _mapping(option: str) -> tuple[str, str]:
    # An address may hold "=" in its query; a file name seldom does.
    address, _, path = option.rpartition("=")
    if not address or not path:
        raise InputError(f'--map-iri "{option}" must be written IRI=FILE')
    return address, path
