"""pySHACL's flags, and ours."""

import json

import pytest

from holdgraph import InputError

DATA = "ex:a a ex:Box . ex:b a ex:Box . ex:c a ex:Crate ; ex:holds ex:d ."
LABELLED = "sh:property [ sh:path ex:label ; sh:minCount 1 ]"
SHAPES = f"ex:S a sh:NodeShape ; sh:targetClass ex:Box ; {LABELLED} ."


@pytest.fixture(params=["fast", "pyshacl"])
def flagged(request, command, write):
    """The exit status and the focus nodes' names, from each engine in turn."""

    def run(shapes, *flags):
        files = write("data.ttl", DATA), "-s", write("shapes.ttl", shapes)
        done = command(*files, "-f", "json", "--engine", request.param, *flags)
        assert done.out, done.err
        return done.status, "".join(sorted(result["focus"][-2] for result in json.loads(done.out)["results"]))

    return run


def test_ontology_adds_subclasses(flagged, write):
    assert flagged(SHAPES, "-e", write("ontology.ttl", "ex:Crate rdfs:subClassOf ex:Box .")) == (1, "abc")


@pytest.mark.parametrize("regime", ["rdfs", "owlrl", "both"])
def test_inference_adds_entailed_types(flagged, write, regime):
    ontology = write("ontology.ttl", "ex:holds rdfs:range ex:Box .")
    assert flagged(SHAPES, "-e", ontology, "-i", regime) == (1, "abd")


@pytest.mark.parametrize(
    ("severity", "statuses"), [("sh:Info", [1, 0, 0]), ("sh:Warning", [1, 1, 0]), ("ex:Grave", [1, 1, 1])]
)
def test_allowed_severities_conform_but_are_still_reported(flagged, severity, statuses):
    shapes = f"ex:S sh:targetClass ex:Box ; sh:class ex:Crate ; sh:severity {severity} ."
    assert [flagged(shapes, *flags) for flags in ([], ["--allow-info"], ["-w"])] == [(each, "ab") for each in statuses]


def test_abort_stops_at_the_first_result_that_breaks_conformance(flagged):
    warning = "ex:W sh:targetNode ex:c ; sh:class ex:Box ; sh:severity sh:Warning ."
    assert flagged(warning + SHAPES, "--abort", "-w") == (1, "ac")


def test_focus_and_shape_narrow_the_run(flagged):
    shapes = f"{SHAPES} ex:T sh:targetClass ex:Crate ; {LABELLED} ."
    assert flagged(shapes, "--focus", "ex:a,urn:ex:c,ex:d") == (1, "ac")
    assert flagged(shapes, "--shape", "ex:T") == (1, "c")
    assert flagged(shapes, "--shape", "ex:T", "--focus", "ex:d") == (1, "d")


@pytest.mark.parametrize(
    ("shapes", "found"),
    [
        (
            f'ex:S sh:target [ a sh:SPARQLTarget ; sh:select "SELECT ?this {{ ?x ex:holds ?this }}" ] ; {LABELLED} .',
            "d",
        ),
        (
            SHAPES + "ex:R a sh:NodeShape ; sh:targetClass ex:Crate ; sh:rule "
            "[ a sh:TripleRule ; sh:subject sh:this ; sh:predicate rdf:type ; sh:object ex:Box ] .",
            "abc",
        ),
        (
            "ex:Of a sh:SPARQLTargetType ; rdfs:subClassOf sh:Target ; sh:parameter [ sh:path <urn:p#kind> ] ; "
            'sh:select "SELECT ?this { ?this a $kind }" . '
            f"ex:S sh:target [ a ex:Of ; <urn:p#kind> ex:Crate ] ; {LABELLED} .",
            "c",
        ),
        (
            "ex:isB a sh:SPARQLFunction ; sh:parameter [ sh:path <urn:p#node> ] ; sh:returnType xsd:boolean ; "
            'sh:ask "ASK { FILTER ($node = <urn:ex:b>) }" . '
            'ex:S sh:targetClass ex:Box ; sh:sparql [ sh:select "SELECT $this { FILTER (ex:isB($this)) }" ] .',
            "b",
        ),
        ("ex:S sh:targetClass ex:Crate ; sh:expression [ sh:path ex:holds ] .", "c"),
    ],
    ids=["target", "rule", "target type", "function", "expression"],
)
def test_advanced_feature_works_with_its_flag_and_is_refused_without(flagged, command, shapes, found):
    assert flagged(shapes, "-a") == (1, found)
    refused = command("data.ttl", "-s", "shapes.ttl")
    assert (refused.status, "pass -a" in refused.err) == (2, True)


def test_focus_node_that_is_not_in_the_data_gets_a_warning(check):
    report = check(DATA, SHAPES, focus_nodes=["ex:a", "typo:a"])
    assert report.warnings == ("the focus node <typo:a> is not in data graph",)


def test_metashacl_holds_the_shapes_to_the_letter(flagged, command):
    assert flagged(SHAPES, "-m") == (1, "ab")
    assert flagged(SHAPES + 'ex:S sh:pattern "^urn", "ex" .') == (1, "ab")
    refused = command("data.ttl", "-s", "shapes.ttl", "-m")
    assert (refused.status, "shapes.ttl line 2" in refused.err) == (2, True)


def test_shapes_may_be_in_the_data_or_in_several_files(command, write):
    assert "Results (2)" in command(write("both.ttl", DATA + SHAPES)).out
    more = write("more.ttl", f"ex:T sh:targetClass ex:Crate ; {LABELLED} .")
    assert "Results (3)" in command(write("data.ttl", DATA), "-s", write("shapes.ttl", SHAPES), "-s", more).out


def test_verbose_says_where_each_constraint_ran_and_why(command, write):
    shapes = SHAPES + 'ex:S sh:sparql [ sh:select "SELECT $this { $this ex:p ?x } LIMIT 1" ] .'
    lines = command(write("data.ttl", DATA), "-s", write("shapes.ttl", shapes), "--verbose").err.splitlines()
    assert lines == [
        "ex:S, the query at shapes.ttl line 2: node by node on Oxigraph: "
        "LIMIT and OFFSET count the rows of one focus node",
        "ex:S, sh:minCount on ex:label: once over all focus nodes: SHACL Core",
    ]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--shape", "ex:None"], "there is no shape ex:None"),
        (["--focus", "ex:none"], "nothing was checked"),
        (["--focus", "two words"], "is not an IRI"),
        (["--map-iri", "urn:x"], "IRI=FILE"),
        (["-o", "data.ttl"], "is one of the inputs"),
        (["-o", "absent/report.txt"], "cannot be written"),
    ],
)
def test_unusable_flag_exits_2(command, write, flags, said):
    done = command(write("data.ttl", DATA), "-s", write("shapes.ttl", SHAPES), *flags)
    assert (done.status, said in done.err) == (2, True)


def test_usual_pyshacl_call_with_js_and_debug_works(check, capsys):
    assert (check(DATA, SHAPES, js=False, debug=False).conforms, capsys.readouterr().err) == (False, "")
    check(DATA, SHAPES, debug=True)
    assert "sh:minCount on ex:label: once" in capsys.readouterr().err
    with pytest.raises(InputError, match="SHACL-JS"):
        check(DATA, SHAPES, js=True)


def test_name_after_two_dashes_is_a_file(command, write):
    assert command("-s", write("shapes.ttl", SHAPES), "--", write("-data.ttl", DATA)).status == 1
