"""The flags of `holdgraph validate`, which are pySHACL's and a few of ours.

They are read with argparse, as pySHACL reads them: importing Typer takes longer than a small validation.
"""

from argparse import SUPPRESS, Action, ArgumentParser, HelpFormatter, Namespace
from functools import partial
from pathlib import Path
from typing import get_args

from holdgraph.model.errors import InputError
from holdgraph.shacl.api import Inference
from holdgraph.shacl.compatibility import REFUSED
from holdgraph.shacl.engine import Engine
from holdgraph.shacl.results.report import Format

SUMMARY = "Validate any RDF against any SHACL shapes. Needs no workspace."
_SYNTAXES = "turtle, trig, nt, nquads, xml, json-ld or n3"
_REFUSED = {
    ("-j", "--js"): REFUSED["js"],
    ("-q", "--sparql-mode"): REFUSED["sparql_mode"],
    ("--rules",): "the inferred triples are not written out; -a runs the rules before it validates",
    ("--server",): "there is no validation server; call holdgraph.validate from your own",
}


class _Refuse(Action):
    def __call__(self, parser: ArgumentParser, flags: Namespace, values: object, name: str | None = None) -> None:
        raise InputError(f"{name} is refused: {self.const}")


class _Version(Action):
    def __call__(self, parser: ArgumentParser, flags: Namespace, values: object, name: str | None = None) -> None:
        from holdgraph.model.software import software_versions

        print("holdgraph", software_versions()["holdgraph"])
        parser.exit()


def parse(arguments: list[str]) -> Namespace:
    # In this mode argparse forgets `--`, and would take a file named -x.ttl after it for a flag.
    end = arguments.index("--") if "--" in arguments else len(arguments)
    files = [f"./{name}" if name.startswith("-") and name != "-" else name for name in arguments[end + 1 :]]
    return parser().parse_intermixed_args([*arguments[:end], *files])


def parser() -> ArgumentParser:
    flags = ArgumentParser(
        prog="holdgraph validate",
        usage="%(prog)s [OPTIONS] DATA...",
        description=f"{SUMMARY} Exits 0 if the data conforms, 1 if it does not, and 2 if it could not be checked.",
        formatter_class=partial(HelpFormatter, width=100),
        allow_abbrev=False,
    )
    value = flags.add_argument
    switch = partial(value, action="store_true")
    several = partial(value, action="append", default=[])
    value("data", nargs="+", metavar="DATA", help="RDF files, possibly gzipped, or capsules; - is standard input.")
    several("-s", "--shapes", "--shacl", metavar="FILE", help="Shapes (repeatable). Default: the data's own.")
    several("-e", "--ont-graph", metavar="FILE", help="An ontology, whose definitions and individuals join the data.")
    value("-i", "--inference", choices=get_args(Inference), default="none", help="Infer before validating.")
    switch("-m", "--metashacl", help="Also check the shapes against SHACL's own.")
    switch("-a", "--advanced", help="Allow SPARQL targets, rules and functions.")
    switch("-it", "--iterate-rules", help="With -a, repeat rules until stable.")
    switch("-im", "--imports", help="Follow owl:imports, over the network too.")
    switch("-w", "--allow-warnings", "--allow-warning", help="Conform despite Warning and Info results.")
    switch("--allow-infos", "--allow-info", help="Conform despite Info results.")
    switch("--allow-empty", help="Conform even if no shape has a focus node.")
    switch("--lenient", help="Skip faulty shapes and mend odd IRIs, naming each in the report.")
    switch("--abort", help="Stop at the first result that breaks conformance.")
    several("--focus", metavar="IRI,...", help="Check only these nodes.")
    several("--shape", metavar="IRI,...", help="Use only these shapes.")
    value("-df", "--data-file-format", metavar="SYNTAX", help=f"{_SYNTAXES}. Default: detected.")
    value("-sf", "--shacl-file-format", metavar="SYNTAX", help="The same, for the shapes.")
    value("-ef", "--ont-file-format", metavar="SYNTAX", help="The same, for the ontology.")
    several("--map-iri", metavar="IRI=FILE", help="Read a context or import from a local file.")
    value("-f", "--format", choices=get_args(Format), default="human", help="The report's format. Default: human.")
    value("-o", "--output", type=Path, metavar="FILE", help="Write the report here.")
    value("--engine", choices=get_args(Engine), default="fast", help="pyshacl is the slow reference.")
    switch("--verbose", "-d", "--debug", help="Say where each constraint ran, and why.")
    switch("--validate-each", help="Validate each DATA by itself, and write a report for each.")
    value("--max-depth", type=int, metavar="N", help="Has no effect: shapes are followed to any depth.")
    value("-V", "--version", action=_Version, nargs=0, help="Print the version.")
    for names, why in _REFUSED.items():
        value(*names, action=_Refuse, nargs=0, const=why, help=SUPPRESS)
    value("--workspace", type=Path, help=SUPPRESS)
    return flags
