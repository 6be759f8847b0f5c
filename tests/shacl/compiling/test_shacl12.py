"""What SHACL 1.2 adds is refused by that name, unless it cannot change a result."""

import pytest

from holdgraph import InputError

DATA = "ex:a a ex:Box ; ex:p ex:m . ex:m a ex:Map ."
LABELLED = "ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:label ; sh:minCount 1 ]"
NEWER = [
    "sh:class ( ex:Map ex:Letter )",
    "sh:datatype ( xsd:string xsd:date )",
    "sh:nodeKind ( sh:IRI sh:Literal )",
    "sh:nodeKind sh:TripleTerm",
    "sh:closed sh:ByTypes",
    "sh:equals ( ex:p ex:q )",
    "sh:disjoint [ sh:inversePath ex:p ]",
    "sh:lessThan [ sh:alternativePath ( ex:p ex:q ) ]",
    "sh:memberShape [ sh:nodeKind sh:IRI ]",
    "sh:minListLength 1",
    "sh:singleLine true",
    "sh:someValue [ sh:class ex:Map ]",
    "sh:subsetOf ex:q",
    "sh:rootClass ex:Map",
    "sh:uniqueValuesFor ex:q",
    "sh:reifierShape ex:T",
    "sh:severity sh:Debug",
    "sh:values [ sh:path ex:q ]",
    "sh:defaultValue [ sh:path ex:q ]",
    'sh:in [ sh:select "SELECT ?x { ?x a ex:Map }" ]',
    'sh:targetNode [ sh:select "SELECT ?x { ?x a ex:Map }" ]',
    "sh:targetWhere [ sh:class ex:Map ]",
    "sh:condition [ sh:class ex:Map ]",
    "sh:nodeByExpression ex:T",
    'sh:sparql [ sh:select "SELECT $this { VALUES ?x { 1 } }" ]',
    'sh:sparql [ sh:select "SELECT $this { << $this ex:p ?x >> ex:q ?y }" ]',
]


@pytest.mark.parametrize("form", NEWER)
def test_newer_form_is_refused_as_such_and_skipped_on_request(check, form):
    shapes = f"{LABELLED}, [ sh:path ex:p ; {form} ] ."
    with pytest.raises(InputError) as refused:
        check(DATA, shapes, advanced=True)
    assert ["SHACL 1.2" in fault for fault in refused.value.faults] == [True]
    report = check(DATA, shapes, advanced=True, lenient=True)
    assert [result.path for result in report.results] == ["<urn:ex:label>"]
    assert ["SHACL 1.2" in each for each in report.skipped] == [True]


@pytest.mark.parametrize(
    ("data", "shapes"),
    [
        ("", "ex:Map a sh:ShapeClass ; sh:property [ sh:path ex:q ; sh:minCount 1 ] ."),
        ("", "ex:T sh:targetWhere [ sh:class ex:Map ] ; sh:class ex:C ."),
        ("", "ex:S sh:class ex:C {| sh:deactivated true |} ."),
        ("", "ex:S sh:expression [ <http://www.w3.org/ns/shacl-node-expr#pathValues> ex:p ] ."),
        ("ex:m sh:shape ex:S .", ""),
        ("ex:a ex:q 1 {| ex:source ex:m |} .", ""),
    ],
)
def test_newer_target_or_reifier_is_not_passed_over(check, data, shapes):
    with pytest.raises(InputError) as refused:
        check(DATA + data, f"{LABELLED} . {shapes}", advanced=True)
    assert "SHACL 1.2" in refused.value.faults[0]
    report = check(DATA + data, f"{LABELLED} . {shapes}", advanced=True, lenient=True)
    assert "SHACL 1.2" in report.skipped[0]


def test_newer_terms_that_only_describe_are_accepted(check):
    report = check(DATA, f'{LABELLED} ; sh:intent "Labels" ; sh:codeIdentifier "box" . <urn:g> a sh:ShapesGraph .')
    assert (len(report.results), report.warnings) == (1, ())


def test_text_with_a_direction_has_its_own_datatype(check):
    shapes = "ex:S sh:targetObjectsOf ex:p ; sh:datatype rdf:dirLangString ; sh:languageIn ( 'ar' ) ."
    assert [result.focus for result in check('ex:a ex:p "x"@ar--rtl, "y"@ar .', shapes).results] == ['"y"@ar']


def test_dash_constraint_without_its_definition_gets_a_warning(check):
    report = check(DATA, f"{LABELLED} ; <http://datashapes.org/dash#closedByTypes> true .")
    assert ["dash:closedByTypes is not checked" in warning for warning in report.warnings] == [True]
