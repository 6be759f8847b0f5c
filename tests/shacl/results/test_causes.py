"""A result under a nested shape says why the value does not conform to it."""

import json

import pytest
from rdflib import SH

DATA = "ex:box ex:owner ex:ann .\nex:ann ex:office ex:hall .\nex:hall ex:floor 1 ."
SHAPES = """ex:Box sh:targetNode ex:box ; sh:property [ sh:path ex:owner ; sh:node ex:Owner ] .
ex:Owner sh:property [ sh:path ex:office ; sh:or ( ex:Room [ sh:nodeKind sh:Literal ] ) ] .
ex:Room sh:property [ sh:path ex:number ; sh:minCount 1 ; sh:message "A room needs a number" ] ."""


def every_cause(result):
    return [each for cause in result.details for each in (cause, *every_cause(cause))]


@pytest.mark.parametrize("engine", ["fast", "pyshacl"])
def test_text_gives_each_cause_under_its_result_with_its_line(check, engine):
    assert check(DATA, SHAPES, engine=engine).serialize().splitlines()[4:8] == [
        "  ex:box does not meet ex:Box: its ex:owner ex:ann must conform to ex:Owner.",
        "    because ex:ann does not meet a part of ex:Owner: its ex:office ex:hall must conform to ex:Room, "
        "or be a literal. (data graph line 3)",
        "      because ex:hall does not meet a part of ex:Room: A room needs a number. (data graph line 4)",
        "      because ex:hall does not meet a part of ex:Owner: it must be a literal. (data graph line 4)",
    ]


def test_causes_are_details_and_not_further_results_in_every_format(check):
    report = check(DATA, SHAPES)
    graph, (result,) = report.graph(), json.loads(report.serialize("json"))["results"]
    assert result["details"][0]["details"][0]["message"] == "A room needs a number"
    assert {str(each) for each in graph.objects(None, SH.result / SH.detail / SH.detail / SH.focusNode)} == {
        "urn:ex:hall"
    }
    assert len(list(graph.objects(None, SH.result))) == 1
    assert all("because ex:hall" in report.serialize(format) for format in ("csv", "html"))


@pytest.mark.parametrize(
    ("constraint", "causes", "ending"),
    [
        ("sh:and ( ex:Named ex:Text ex:Number )", ["Text", "Number"], ""),
        ("sh:xone ( ex:Text ex:Number )", ["Text", "Number"], "only one of these."),
        ("sh:xone ( ex:Named ex:Text ex:Node )", [], "it fits ex:Named and ex:Node."),
        ("sh:xone ( ex:Text ex:Node [] )", [], "it fits choices 2 and 3."),
        ("sh:qualifiedValueShape ex:Text ; sh:qualifiedMinCount 1", ["Text"], ""),
        ("sh:not ex:Named", [], "must not conform to ex:Named."),
    ],
)
def test_only_the_shapes_that_fail_are_causes(check, constraint, causes, ending):
    shapes = f"""ex:S sh:targetNode ex:box ; sh:path ex:owner ; {constraint} . ex:Named sh:nodeKind sh:IRI .
        ex:Node sh:nodeKind sh:BlankNodeOrIRI . ex:Text sh:datatype xsd:string . ex:Number sh:datatype xsd:integer ."""
    (result,) = check(DATA, shapes).results
    assert [cause.shape for cause in result.details] == [f"<urn:ex:{name}>" for name in causes]
    assert result.reason.endswith(ending)


@pytest.mark.parametrize(("length", "told"), [(3, 4), (100, 20)])
def test_causes_in_a_ring_are_told_once_and_no_more_than_twenty(check, length, told):
    data = "".join(f"ex:n{n} ex:next ex:n{(n + 1) % length} ; ex:size {n} .\n" for n in range(length))
    shapes = f"""ex:S sh:targetNode ex:n0 ; sh:node ex:Link . ex:Link sh:property
        [ sh:path ex:next ; sh:node ex:Link ], [ sh:path ex:size ; sh:maxExclusive {length - 1} ] ."""
    assert len(every_cause(check(data, shapes).results[0])) == told
