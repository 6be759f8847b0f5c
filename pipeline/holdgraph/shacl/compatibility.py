"""The arguments of `pyshacl.validate` that mean little or nothing here."""

from holdgraph.model.errors import InputError
from holdgraph.model.text import listed
from holdgraph.shacl.results.report import Format

# Why each is refused when it asks for something.
REFUSED = {
    "js": "SHACL-JS is not supported; write the constraint in SPARQL",
    "sparql_mode": "an endpoint cannot be validated; export its graph to a file",
    "check_dash_result": "DASH test cases are not supported; compare the report with the one that is expected",
    "inplace": "what is inferred is never added to your graph; leave it out",
    "multi_data_graphs_mode": 'only "combine" is supported; to validate each graph alone, call validate for each',
}
_GRAPH_FORMATS: dict[str, Format] = {
    **dict.fromkeys(("turtle", "ttl", "longturtle"), "turtle"),
    **dict.fromkeys(("xml", "pretty-xml"), "xml"),
    **dict.fromkeys(("nt", "ntriples"), "nt"),
    "json-ld": "json-ld",
    "n3": "n3",
}


def refuse(**asked: object) -> None:
    for name, value in asked.items():
        if value:
            raise InputError(f"{name} is refused: {REFUSED[name]}")


def graph_format(serialize_report_graph: bool | str | None) -> Format | None:
    if not serialize_report_graph:
        return None
    name = "turtle" if serialize_report_graph is True else serialize_report_graph
    if name not in _GRAPH_FORMATS:
        raise InputError(f'serialize_report_graph cannot be "{name}"; use {listed(list(_GRAPH_FORMATS), "or")}')
    return _GRAPH_FORMATS[name]
