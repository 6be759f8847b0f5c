"""Whatever would let data pass unchecked is refused, with its place."""

import pytest

from holdgraph.model.errors import InputError

BOX = "ex:a a ex:Box ."
TARGET = "ex:S sh:targetClass ex:Box ;\n"


@pytest.mark.parametrize(
    ("shapes", "said"),
    [
        ("sh:property [ sh:path ex:p ; sh:maxcount 1 ]", "sh:maxcount is not a SHACL term; did you mean sh:maxCount?"),
        ("sh:property [ sh:path ex:p ; sh:max-count 1 ]", "did you mean sh:maxCount?"),
        ("sh:property [ sh:path ex:p ; sh:max 1 ]", "sh:max is not a SHACL term"),
        ("sh:nodeKind sh:Iri", "did you mean sh:IRI?"),
        ("sh:severity sh:Warn", "did you mean sh:Warning?"),
        ("<https://www.w3.org/ns/shacl#class> ex:C", "is not in SHACL's namespace"),
        ("sh:property [ sh:minCount 1 ]", "has no sh:path"),
        ("sh:property ex:Undefined", "has no sh:path"),
        ('sh:property [ sh:path "p" ]', "not a well-formed property path"),
        ("sh:property [ sh:path _:p ] . _:p sh:inversePath _:p", "not a well-formed property path"),
        ("sh:property [ sh:path ex:p, ex:q ]", "only one sh:path"),
        ('sh:property [ sh:path ex:p ; sh:minCount "1" ]', 'sh:minCount needs a whole number, not "1"'),
        ("sh:property [ sh:path ex:p ; sh:maxCount -1 ]", "sh:maxCount needs a whole number"),
        ("sh:minCount 1", "sh:minCount needs a property shape"),
        ("sh:datatype xsd:date, xsd:string", "only one sh:datatype"),
        ("sh:in ex:a", "sh:in needs a list"),
        ('sh:or ( "x" )', "sh:or needs a shape"),
        ('sh:closed "true"', "sh:closed needs true or false"),
        ('sh:pattern "(a"', "is not a regular expression"),
        ('sh:pattern "a" ; sh:flags "z"', "is not a regular expression"),
        ('sh:sparql [ sh:ask "ASK {}" ]', "exactly one sh:select"),
        ('sh:sparql [ sh:select "ASK {}" ]', "another form"),
        ('sh:sparql [ sh:select "SELECT $this {" ]', "not valid SPARQL"),
        ('sh:sparql [ sh:select "SELECT $this { $this no:p ?x }" ]', 'the prefix "no:" is not declared'),
        (r"""sh:sparql [ sh:select "SELECT $this { $this ex:p '\\U99999999' }" ]""", "not valid SPARQL"),
        ('sh:sparql [ sh:select "SELECT $this ?x (COUNT(*) AS ?n) { $this ex:p ?x }" ]', "GROUP BY"),
        ('sh:sparql [ sh:select "SELECT $this { $this ex:p ?x } HAVING (COUNT(*) > 0 && isIRI($this))" ]', "GROUP BY"),
        ("""sh:sparql [ sh:select "SELECT $this { FILTER REGEX('a', '(a') }" ]""", "is not a regular expression"),
        ('sh:sparql [ sh:select "SELECT $this { $this $PATH ?x }" ]', "has no sh:path"),
        ('sh:sparql [ sh:select "SELECT $this { FILTER (false && ex:late($this)) }" ]', "function ex:late is unknown"),
        ('sh:sparql [ sh:select "SELECT $this { FILTER (LATE($this)) }" ]', "not valid SPARQL"),
        ("sh:rule [ a sh:TripleRule ]", "sh:rule is an advanced feature; pass -a"),
        ("sh:expression true", "sh:expression is an advanced feature; pass -a"),
        ('sh:js [ sh:jsFunctionName "f" ]', "sh:js is not supported"),
    ],
)
def test_malformed_shape_is_refused_with_its_line(check, shapes, said):
    with pytest.raises(InputError) as refused:
        check(BOX, f"{TARGET}{shapes} .")
    assert any(fault.startswith("shapes graph line 3: ") and said in fault for fault in refused.value.faults)


def test_every_fault_is_reported_at_once(check):
    with pytest.raises(InputError) as refused:
        check(BOX, TARGET + "sh:clas ex:C ; sh:minCount 1 .")
    assert len(refused.value.faults) == 2


@pytest.mark.parametrize(
    ("data", "shapes", "said"),
    [
        ("", TARGET + "sh:class ex:C .", "holds no triples"),
        (BOX, "ex:S a sh:NodeShape ; sh:class ex:C .", "has a target"),
        ("ex:a a <urn:other:Box> .", TARGET + "sh:class ex:C .", "but the data uses <urn:other:Box>"),
        ("ex:a a ex:Crate .", TARGET + "sh:class ex:C .", "no shape has a focus node"),
    ],
)
def test_no_focus_node_is_refused_unless_allowed(check, data, shapes, said):
    with pytest.raises(InputError, match=f"nothing was checked: .*{said}.*--allow-empty"):
        check(data, shapes)
    assert check(data, shapes, allow_empty=True).conforms


def test_focus_nodes_of_a_deactivated_shape_count_but_are_not_checked(check):
    report = check(BOX, TARGET + "sh:deactivated true ; sh:class ex:C .")
    assert (report.conforms, report.checked) == (True, {"<urn:ex:S>": 0})


@pytest.mark.parametrize(
    ("shapes", "said"),
    [
        ("sh:class ex:Box ; sh:nodeShape ex:T", "sh:nodeShape is from an earlier draft"),
        ("sh:class ex:Box ; owl:imports <urn:elsewhere>", "the import urn:elsewhere is not followed"),
        ("sh:class ex:Box ; sh:select 'SELECT $this {}'", "sh:select has no effect on a shape"),
        ("sh:class ex:Box ; sh:property [ sh:path ex:p ; sh:value 1 ]", "use sh:hasValue"),
        ("sh:node ex:Undefined", "ex:Undefined is not defined"),
        ('rdfs:label "Boxes"', "have no constraints"),
        ('sh:sparql [ sh:severity sh:Info ; sh:select "SELECT $this { FILTER (false) }" ]', "put it on the shape"),
    ],
)
def test_harmless_doubt_is_only_a_warning(check, shapes, said):
    report = check(BOX, f"{TARGET}{shapes} .")
    assert report.conforms
    assert [said in warning for warning in report.warnings] == [True]


def test_entailment_needs_inference(check):
    shapes = TARGET + "sh:class ex:Box . <urn:shapes> sh:entailment <http://www.w3.org/ns/entailment/RDFS> ."
    with pytest.raises(InputError, match="pass -i"):
        check(BOX, shapes)
    assert check(BOX, shapes, inference="rdfs").conforms


def test_query_that_reports_a_failure_stops_validation(select):
    with pytest.raises(InputError, match="reports a failure for <urn:ex:a>"):
        select(BOX, "SELECT $this (true AS ?failure) {}")
