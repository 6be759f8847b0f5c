"""Every flag and argument of pySHACL is accepted, or refused by its name."""

import csv
import inspect
import json
import re

import pyshacl
import pytest
import rdflib
from pyshacl.cli import parser as their_parser

from holdgraph import InputError, validate
from holdgraph.cli.validate_flags import parser

DATA = "ex:a a ex:Box . ex:b a ex:Box ."
SHAPES = "ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:label ; sh:minCount 1 ] ."


def test_every_flag_of_pyshacl_is_known_and_takes_the_same_values():
    ours = {name: action for action in parser()._actions for name in action.option_strings}
    theirs = {name: action for action in their_parser._actions for name in action.option_strings}
    assert theirs.keys() - ours.keys() == set()
    for name, action in theirs.items():
        assert (action.nargs == 0) == (ours[name].nargs == 0), name
        assert not ours[name].choices or set(action.choices) <= set(ours[name].choices), name


def test_every_argument_of_pyshacl_is_known():
    named = inspect.signature(pyshacl.validate).parameters.keys() - {"args", "kwargs"}
    looked_up = set(re.findall(r"""kwargs\.(?:get|pop)\(['"](\w+)""", inspect.getsource(pyshacl.validate)))
    assert "serialize_report_graph" in looked_up
    assert (named | looked_up) - inspect.signature(validate).parameters.keys() == set()


@pytest.mark.parametrize("flag", ["-j", "--js", "-q", "--sparql-mode", "--rules", "--server"])
def test_unsupported_flag_is_refused_by_name(command, flag):
    done = command(flag)
    assert (done.status, done.err.startswith(f"error: {flag} is refused: ")) == (2, True)


@pytest.mark.parametrize(
    ("name", "value"),
    [("sparql_mode", True), ("check_dash_result", True), ("multi_data_graphs_mode", "validate_each")],
)
def test_unsupported_argument_is_refused_by_name(check, name, value):
    with pytest.raises(InputError, match=f"^{name} is refused: "):
        check(DATA, SHAPES, **{name: value})


def test_inplace_is_refused_only_where_it_would_change_the_graph(turtle):
    graph = rdflib.Graph().parse(data=turtle(DATA))
    assert len(validate(graph, turtle(SHAPES), inplace=True).results) == 2
    with pytest.raises(InputError, match="inplace is refused"):
        validate(graph, turtle(SHAPES), inplace=True, inference="rdfs")


def test_version_needs_no_data(command):
    done = command("-V")
    assert (done.status, bool(re.fullmatch(r"holdgraph \d\S*\n", done.out))) == (0, True)


def test_depth_limit_hides_no_result(command, write, check):
    shapes = "ex:S sh:targetNode ex:a ; sh:node [ sh:node [ sh:node [ sh:class ex:Crate ] ] ] ."
    assert command(write("data.ttl", DATA), "-s", write("shapes.ttl", shapes), "--max-depth", 1).status == 1
    assert not check(DATA, shapes, max_validation_depth=1).conforms


def test_older_name_for_abort_works(check):
    assert len(check(DATA, SHAPES, abort_on_error=True, multi_data_graphs_mode="combine").results) == 1


@pytest.mark.parametrize(("asked", "syntax"), [(True, "turtle"), ("xml", "xml"), ("ttl", "turtle")])
def test_report_graph_can_be_unpacked_as_bytes(check, asked, syntax):
    _, written, _ = check(DATA, SHAPES, serialize_report_graph=asked)
    assert isinstance(written, bytes)
    assert len(list(rdflib.Graph().parse(data=written, format=syntax).objects(None, rdflib.SH.result))) == 2


def test_each_file_can_be_validated_by_itself(command, write):
    files = write("bare.ttl", "ex:a a ex:Box ."), write("full.ttl", "ex:a a ex:Box ; ex:label 1 .")
    shapes = "-s", write("shapes.ttl", SHAPES)
    assert command(*files, *shapes).status == 0
    done = command(*files, *shapes, "--validate-each")
    assert (done.status, re.findall(r"result for (\S+)|Conforms: (\w+)", done.out)) == (
        1,
        [("bare.ttl", ""), ("", "False"), ("full.ttl", ""), ("", "True")],
    )
    done = command("absent.ttl", *files, *shapes, "--validate-each", "-f", "json")
    assert (done.status, [json.loads(line)["conforms"] for line in done.out.splitlines()]) == (2, [False, True])
    assert "absent.ttl was not checked" in done.err
    done = command("absent.ttl", files[0], *files, *shapes, "--validate-each", "-f", "csv")
    assert [row["file"] for row in csv.DictReader(done.out.splitlines())] == ["bare.ttl"] * 2
