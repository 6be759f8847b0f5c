"""`--lenient` carries on past what is faulty and names it. A fault in a shape that is never used stops nothing."""

import pytest

from holdgraph import InputError, validate

DATA = "ex:a a ex:Box ; ex:p 1 ."
LABELLED = "ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:label ; sh:minCount 1 ]"
FAULTY = "[ sh:pattern '(' ]"


@pytest.mark.parametrize("engine", ["fast", "pyshacl"])
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("sh:dataype xsd:string", "sh:dataype is not a SHACL term"),
        ("sh:property [ sh:minCount 1 ]", "an unnamed shape in ex:S is skipped"),
        ("sh:property ex:Removed", "ex:Removed is skipped"),
        ("sh:property 'label'", "sh:property of ex:S is skipped"),
        ("sh:property [ sh:path 'p' ; sh:class ex:C ]", "not a well-formed property path"),
        ("sh:property [ sh:path ex:p ; sh:maxCount 'none' ]", "sh:maxCount of the shape for ex:p in ex:S is skipped"),
        ("sh:in ex:nothing", "sh:in of ex:S is skipped"),
        ("sh:pattern 'x' ; sh:flags 1", "sh:pattern of ex:S is skipped"),
        ("sh:closed true ; sh:ignoredProperties ex:p", "sh:closed of ex:S is skipped"),
        ("sh:minCount 2", "sh:minCount of ex:S is skipped"),
        ("sh:sparql [ sh:select 'SELECT $this {' ]", "a sh:sparql in ex:S is skipped"),
        ("sh:sparql [ sh:select 'SELECT $this { FILTER ex:unknown($this) }' ]", "the function ex:unknown is unknown"),
        ("sh:js [ sh:jsFunctionName 'f' ]", "sh:js of ex:S is skipped"),
        ("sh:expression false", "pass -a"),
    ],
)
def test_fault_stops_a_strict_run_and_is_named_by_a_lenient_one(check, engine, fault, said):
    with pytest.raises(InputError, match="--lenient"):
        check(DATA, f"{LABELLED} ; {fault} .")
    report = check(DATA, f"{LABELLED} ; {fault} .", lenient=True, engine=engine)
    assert [result.path for result in report.results] == ["<urn:ex:label>"]
    assert [said in each and each.startswith("shapes graph line 2: ") for each in report.skipped] == [True]


def test_rest_of_a_faulty_shape_is_still_checked(check):
    shapes = "ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:p ; sh:pattern '(', 'x' ; sh:class 1, 2, ex:C ] ."
    report = check(DATA, shapes, lenient=True)
    assert sorted(result.component.split("#")[1][:5] for result in report.results) == ["Class", "Patte"]
    assert len(report.skipped) == 3


@pytest.mark.parametrize(
    "constraint",
    [
        f"sh:not {FAULTY}",
        f"sh:not [ sh:or ( [ sh:class ex:C ] [ sh:node {FAULTY} ] ) ]",
        f"sh:xone ( {FAULTY} [ sh:class ex:Box ] )",
        f"sh:property [ sh:path ex:p ; sh:qualifiedValueShape {FAULTY} ; sh:qualifiedMaxCount 0 ]",
        "sh:closed true ; sh:property [ sh:path ex:p, rdf:type ]",
        f"sh:rule [ a sh:TripleRule ; sh:condition {FAULTY} ; "
        "sh:subject sh:this ; sh:predicate ex:label ; sh:object 1 ]",
    ],
)
def test_skipping_a_constraint_makes_no_false_result(check, constraint):
    report = check(DATA, f"{LABELLED} ; {constraint} .", lenient=True, advanced=True)
    assert [result.path for result in report.results] == ["<urn:ex:label>"]
    assert "depends on a shape that is faulty" in report.skipped[1]


@pytest.mark.parametrize(
    "part",
    [
        "sh:rule [ a sh:TripleRule ; sh:subject sh:this ]",
        "sh:rule [ a sh:SPARQLRule ; sh:construct 'CONSTRUCT {' ]",
        "sh:rule [ sh:construct 'CONSTRUCT {} {}' ]",
        "sh:target [ a ex:UnknownTarget ]",
        "sh:expression [ ex:f ( sh:this ) ] . ex:f a sh:SPARQLFunction ; sh:select 'SELECT'",
        "ex:n 1 . ex:C a sh:ConstraintComponent ; sh:parameter [ sh:path ex:n ] ; sh:validator [ sh:ask 'ASK' ]",
    ],
)
def test_faulty_advanced_feature_is_skipped(check, part):
    with pytest.raises(InputError, match="--lenient"):
        check(DATA, f"{LABELLED} ; {part} .", advanced=True)
    report = check(DATA, f"{LABELLED} ; {part} .", lenient=True, advanced=True)
    assert len(report.results) == 1
    assert "is skipped" in report.skipped[0]


@pytest.mark.parametrize("form", ["human", "table", "json", "csv", "html", "turtle", "xml", "json-ld", "nt", "n3"])
def test_every_format_names_what_was_skipped(command, write, form):
    shapes = write("shapes.ttl", "ex:S sh:targetClass ex:Box ; sh:class ex:Box ; sh:dataype xsd:string .")
    done = command(write("data.ttl", DATA), "-s", shapes, "--lenient", "-f", form)
    assert (done.status, "shapes.ttl line 2: sh:dataype is not a SHACL term" in done.out) == (0, True)


def test_skipping_every_target_is_no_pass(check):
    with pytest.raises(InputError, match=r"(?s)sh:targetclass.*nothing was checked"):
        check(DATA, "ex:S sh:targetclass ex:Box ; sh:class ex:C .", lenient=True)


@pytest.mark.parametrize(
    "unused",
    [
        "ex:Old sh:deactivated true ; sh:targetClass ex:Box ; sh:property ex:Removed",
        "ex:Old sh:deactivated true ; sh:targetclass ex:Box",
        "ex:Spare a sh:NodeShape ; sh:property [ sh:path ex:p ; sh:pattern '(' ]",
        "ex:Spare a sh:NodeShape ; sh:dataype xsd:string",
        "ex:Spare a sh:PropertyShape",
        "ex:Spare a sh:NodeShape ; sh:memberShape ex:S",
        "ex:Spare a sh:NodeShape ; sh:sparql [ sh:select 'SELECT' ]",
        "ex:Unused a sh:ConstraintComponent ; sh:parameter [ sh:name 'no path' ]",
    ],
)
def test_fault_in_a_shape_that_is_never_used_is_only_a_warning(check, unused):
    report = check(DATA, f"{LABELLED} . {unused} .")
    assert (len(report.results), report.skipped) == (1, ())
    assert ["never used" in warning for warning in report.warnings] == [True]


@pytest.mark.parametrize(
    "used",
    [
        "ex:T a sh:NodeShape ; sh:targetclass ex:Box",
        "ex:Box a rdfs:Class, sh:Nodeshape ; sh:class ex:C",
        "ex:T a sh:NodeShape ; sh:scopeclass ex:Box",
        "ex:Box a rdfs:Class, sh:NodeShape ; sh:pattern '('",
        "ex:S sh:or ( ex:T ) . ex:T sh:pattern '('",
        "ex:T sh:targetClass ex:Box ; sh:deactivated 'true'",
    ],
)
def test_fault_in_a_shape_that_may_be_used_is_refused(check, used):
    with pytest.raises(InputError, match="--lenient"):
        check(DATA, f"{LABELLED} . {used} .")


def test_unused_rule_does_not_excuse_one_that_is_used(check):
    rule = "sh:rule [ a sh:TripleRule ; sh:subject sh:this ; sh:predicate ex:label ; sh:object 1 ]"
    with pytest.raises(InputError, match="pass -a"):
        check(DATA, f"ex:Spare a sh:NodeShape ; {rule} . {LABELLED} ; {rule} .")


def test_odd_prefix_is_mended_for_queries_and_reports_too(check):
    prefix = "@prefix odd: <http://e.org/a b#> . "
    shapes = prefix + "ex:S sh:targetNode odd:a ; sh:sparql [ sh:select 'SELECT $this { $this odd:p 1 }' ] ."
    report = check(prefix + "odd:a odd:p 1 .", shapes, lenient=True)
    assert (len(report.results), "odd: <http://e.org/a%20b#>" in report.serialize("turtle")) == (1, True)


def test_choosing_shapes_leaves_the_others_unused(check):
    shapes = f"{LABELLED} . ex:T sh:targetClass ex:Box ; sh:pattern '(' ."
    assert len(check(DATA, shapes, use_shapes=["ex:S"]).results) == 1
    with pytest.raises(InputError, match="not a regular expression"):
        check(DATA, shapes, use_shapes=["ex:T"])


XML = '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="urn:ex:">{}</r:RDF>'


@pytest.mark.parametrize(
    ("data", "syntax", "focus"),
    [
        ("<http://e.org/list?page[2]> a <urn:ex:Box> .", "turtle", "http://e.org/list?page%5B2%5D"),
        ("<http://e.org/100% b#c#d> a <urn:ex:Box> .", "trig", "http://e.org/100%25%20b#c%23d"),
        ("<urn:a|b> <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> <urn:ex:Box> .\n", "nt", "urn:a%7Cb"),
        ('{"@id": "http://e.org/a b", "@type": "urn:ex:Box"}', "json-ld", "http://e.org/a%20b"),
        (XML.format('<Box r:about="http://e.org/a b"/>'), "xml", "http://e.org/a%20b"),
        ("<urn:a> a <urn:ex:Box> ; <urn:p> <http://e.org:port/> .", "turtle", "urn:a"),
        (XML.format('<Box r:about="urn:a"><p xml:lang="en_GB">x</p></Box>'), "xml", "urn:a"),
    ],
)
def test_odd_iri_or_language_tag_is_refused_or_mended_but_never_lost(turtle, data, syntax, focus):
    with pytest.raises(InputError, match="--lenient"):
        validate(data, turtle(f"{LABELLED} ."), data_graph_format=syntax)
    report = validate(data, turtle(f"{LABELLED} ."), data_graph_format=syntax, lenient=True)
    assert [result.focus for result in report.results] == [f"<{focus}>"]
    assert ["is not a valid" in each for each in report.skipped] == [True]


def test_empty_xml_lang_is_no_language(turtle):
    data = XML.format('<Box r:about="urn:a" xml:lang="en"><p xml:lang="">x</p></Box>')
    assert validate(data, turtle("ex:S sh:targetObjectsOf ex:p ; sh:datatype xsd:string .")).conforms


def test_json_ld_key_outside_the_context_gets_a_warning(turtle):
    report = validate('{"@id": "urn:a", "@type": "urn:ex:Box", "label": "A"}', turtle(f"{LABELLED} ."))
    assert ['the key "label" is not in the context' in warning for warning in report.warnings] == [True]


def test_statement_about_a_literal_is_skipped_only_on_request(check):
    data = '"1"^^xsd:int a rdfs:Resource ; rdfs:label "a. b" .\nex:a a ex:Box .\n0 a rdfs:Resource .'
    with pytest.raises(InputError, match=r"line 2.*not a valid subject.*--lenient"):
        check(data, f"{LABELLED} .")
    report = check(data, f"{LABELLED} .", lenient=True)
    assert [(result.focus, result.line) for result in report.results] == [("<urn:ex:a>", 3)]
    assert [line.partition(": ")[0][-6:] for line in report.skipped] == ["line 2", "line 4"]
