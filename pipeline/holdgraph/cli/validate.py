"""`holdgraph validate`: pySHACL's flags, over `holdgraph.validate`."""

import os
from argparse import Namespace
from typing import BinaryIO

from holdgraph.cli.output import destination, tell
from holdgraph.cli.validate_flags import parse
from holdgraph.model.errors import InputError
from holdgraph.model.text import counted, printable
from holdgraph.shacl.api import ValidationReport, validate


def run(arguments: list[str]) -> int:
    """Returns the exit status."""
    flags = parse(arguments)
    mapped = dict(map(_mapping, flags.map_iri))
    inputs = [*flags.data, *flags.shapes, *flags.ont_graph, *mapped.values()]
    if flags.validate_each and "-" in (*flags.shapes, *flags.ont_graph):
        raise InputError("--validate-each reads the shapes and the ontology for each file, so they cannot be -")
    with destination(flags.output, flags.workspace, inputs, spreadsheet=flags.format == "csv") as out:
        if flags.validate_each:
            return _write_each(flags, mapped, out)
        report = _validated(flags.data, flags, mapped)
        out.write(report.serialize(flags.format).encode(errors="backslashreplace"))
    return 0 if report.conforms else 1


def _write_each(flags: Namespace, mapped: dict[str, str], out: BinaryIO) -> int:
    """A file that cannot be checked does not stop the others. JSON is one report a line, and CSV is one table."""
    statuses: list[int] = []
    for name in flags.data:
        try:
            report = _validated([name], flags, mapped)
        except InputError as error:
            for fault in (f"{name} was not checked:", *error.faults):
                tell(f"error: {fault}")
            statuses.append(2)
            continue
        text = report.serialize(flags.format)
        if flags.format == "csv":
            text = text.partition("\n")[2] if set(statuses) - {2} else text
        elif flags.format != "json":
            text = f"=== Validation result for {printable(name)} ===\n{text}\n"
        out.write(text.encode(errors="backslashreplace"))
        statuses.append(0 if report.conforms else 1)
    return max(statuses)


def _validated(data: list[str], flags: Namespace, mapped: dict[str, str]) -> ValidationReport:
    graphs, own_shapes = _opened(data, flags.data_file_format)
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
    if report.skipped:
        tell(f"warning: the report names {counted(len(report.skipped), 'fault')} that --lenient passed")
    return report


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
