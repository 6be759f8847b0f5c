"""Each component, target and path of SHACL on a small archive, with answers worked out from the specification.

These need no outside suite. A result is written `focus` or `focus=value`, without the prefix `ex:`.
"""

import re

import pytest

from holdgraph.shacl.compiling.problems import w3c_file
from holdgraph.shacl.rdf.terms import compact, local_name, text_of

DATA = """
ex:Crate rdfs:subClassOf ex:Box . ex:Atlas rdfs:subClassOf ex:Map .
ex:a a ex:Box ; ex:code "A-1" ; ex:title "Deeds"@en, "Actes"@fr ; ex:opened 1990 ; ex:closed 1995 ; ex:shut 1995 ;
    ex:holds ex:map, ex:letter ; ex:next ex:b ; ex:on "2020-02-29"^^xsd:date ; ex:keep "P400D"^^xsd:duration .
ex:b a ex:Crate ; ex:code "b-22", "B-3" ; ex:title "Plans"@en-GB, "Maps"@en-GB ; ex:opened 2000 ; ex:closed 2000.0 ;
    ex:shut 2001 ; ex:holds ex:atlas ; ex:next ex:c ; ex:on "2021-02-29"^^xsd:date ; ex:keep "P365D"^^xsd:duration .
ex:c a ex:Box ; ex:title "Bare" ; ex:opened "soon" ; ex:closed 1980 ; ex:holds "dust" ; ex:next ex:b .
ex:map a ex:Map . ex:atlas a ex:Atlas, ex:Letter . ex:letter a ex:Letter .
"""
MAP, LETTER = "[ sh:class ex:Map ]", "[ sh:class ex:Letter ]"
# The component, the path of a property shape or None for a node shape, the constraint, and its results.
CORE = [
    ("Class", "ex:holds", "sh:class ex:Map", "a=letter c=dust"),
    ("Class", None, "sh:class ex:Crate", "a=a c=c"),
    ("Datatype", "ex:on", "sh:datatype xsd:date", "b=2021-02-29"),
    ("Datatype", "ex:closed", "sh:datatype xsd:integer", "b=2000.0"),
    ("Datatype", "ex:title", "sh:datatype rdf:langString", "c=Bare"),
    ("NodeKind", "ex:holds", "sh:nodeKind sh:BlankNodeOrIRI", "c=dust"),
    ("NodeKind", None, "sh:nodeKind sh:Literal", "a=a b=b c=c"),
    ("MinCount", "ex:code", "sh:minCount 2", "a c"),
    ("MinCount", "ex:code", 'sh:minCount "1"^^xsd:short', "c"),
    ("MaxCount", "ex:code", "sh:maxCount 1", "b"),
    ("MaxCount", "ex:code", "sh:maxCount 0", "a b"),
    ("MinExclusive", "ex:opened", "sh:minExclusive 1990", "a=1990 c=soon"),
    ("MinExclusive", "ex:keep", 'sh:minExclusive "P1Y"^^xsd:duration', "b=P365D"),
    ("MinInclusive", "ex:closed", "sh:minInclusive 1995.0", "c=1980"),
    ("MaxExclusive", "ex:closed", "sh:maxExclusive 2000", "b=2000.0"),
    ("MaxInclusive", "ex:on", 'sh:maxInclusive "2020-02-29"^^xsd:date', "b=2021-02-29"),
    ("MinLength", "ex:code", "sh:minLength 4", "a=A-1 b=B-3"),
    ("MaxLength", "ex:holds", "sh:maxLength 10", "a=letter b=atlas"),
    ("Pattern", "ex:code", 'sh:pattern "^[A-Z]-"', "b=b-22"),
    ("Pattern", "ex:code", 'sh:pattern "^b" ; sh:flags "i"', "a=A-1"),
    ("LanguageIn", "ex:title", 'sh:languageIn ( "en" )', "a=Actes c=Bare"),
    ("UniqueLang", "ex:title", "sh:uniqueLang true", "b"),
    ("Equals", "ex:closed", "sh:equals ex:shut", "b=2000.0 b=2001 c=1980"),
    ("Disjoint", "ex:closed", "sh:disjoint ex:shut", "a=1995"),
    ("LessThan", "ex:opened", "sh:lessThan ex:closed", "b=2000 c=soon"),
    ("LessThanOrEquals", "ex:opened", "sh:lessThanOrEquals ex:closed", "c=soon"),
    ("Not", "ex:holds", f"sh:not {MAP}", "a=map b=atlas"),
    ("And", "ex:holds", f"sh:and ( {MAP} {LETTER} )", "a=letter a=map c=dust"),
    ("Or", "ex:holds", f"sh:or ( {MAP} {LETTER} )", "c=dust"),
    ("Xone", "ex:holds", f"sh:xone ( {MAP} {LETTER} )", "b=atlas c=dust"),
    ("Node", "ex:next", "sh:node [ sh:property [ sh:path ex:code ; sh:minCount 1 ] ]", "b=c"),
    ("MinCount", "ex:next", "sh:property [ sh:path ex:shut ; sh:minCount 1 ]", "c"),
    ("QualifiedMinCount", "ex:holds", f"sh:qualifiedValueShape {MAP} ; sh:qualifiedMinCount 1", "c"),
    ("QualifiedMaxCount", "ex:holds", f"sh:qualifiedValueShape {LETTER} ; sh:qualifiedMaxCount 0", "a b"),
    (
        "QualifiedMinCount",
        None,
        f"sh:property [ sh:path ex:holds ; sh:qualifiedValueShape {MAP} ; sh:qualifiedMinCount 1 ; "
        f"sh:qualifiedValueShapesDisjoint true ], [ sh:path ex:holds ; sh:qualifiedValueShape {LETTER} ]",
        "b c",
    ),
    (
        "Closed",
        None,
        "sh:closed true ; sh:property [ sh:path ex:code ] ; "
        "sh:ignoredProperties ( rdf:type ex:title ex:opened ex:closed ex:holds ex:next ex:on ex:keep )",
        "a=1995 b=2001",
    ),
    ("HasValue", "ex:holds", "sh:hasValue ex:map", "b c"),
    ("HasValue", None, "sh:hasValue ex:a", "b c"),
    ("In", "ex:closed", "sh:in ( 1995 2000 )", "b=2000.0 c=1980"),
]
PATHS = [
    ("[ sh:inversePath ex:next ]", "b=a b=c c=b"),
    ("( ex:next ex:holds )", "a=atlas b=dust c=atlas"),
    ("[ sh:alternativePath ( ex:shut ex:closed ) ]", "a=1995 b=2000.0 b=2001 c=1980"),
    ("[ sh:zeroOrOnePath ex:next ]", "a=a a=b b=b b=c c=b c=c"),
    ("[ sh:oneOrMorePath ex:next ]", "a=b a=c b=b b=c c=b c=c"),
    ("[ sh:zeroOrMorePath ex:next ]", "a=a a=b a=c b=b b=c c=b c=c"),
    ("[ sh:inversePath ( ex:next ex:next ) ]", "b=b c=a c=c"),
]
SPARQL = [
    ('sh:sparql [ sh:select "SELECT $this { FILTER NOT EXISTS { $this ex:code ?code } }" ]', "c=c"),
    ('sh:sparql [ sh:select "SELECT $this ?value { $this ex:shut ?value FILTER (?value > 2000) }" ]', "b=2001"),
    ('sh:sparql [ sh:deactivated true ; sh:select "SELECT $this {}" ]', ""),
    (
        'sh:sparql [ sh:select "SELECT $this { $this my:next my:c }" ; '
        'sh:prefixes [ sh:declare [ sh:prefix "my" ; sh:namespace "urn:ex:"^^xsd:anyURI ] ] ]',
        "b=b",
    ),
    (
        "sh:property [ sh:path ( ex:next ex:closed ) ; "
        'sh:sparql [ sh:select "SELECT $this ?value { $this $PATH ?value FILTER (?value < 1990) }" ] ]',
        "b=1980",
    ),
    (
        'ex:exempt ex:a ; sh:sparql [ sh:select "SELECT $this { '
        'FILTER NOT EXISTS { GRAPH $shapesGraph { $currentShape ex:exempt $this } } }" ]',
        "b=b c=c",
    ),
    ('sh:property [ sh:path ex:code ; ex:starts "B" ]', "a=A-1 b=b-22"),
    ('sh:property [ sh:path ex:code ; ex:starts "B" ; ex:anyCase true ]', "a=A-1"),
    ("ex:most 1", "a=a"),
    ("sh:property [ sh:path ex:title ; ex:most 1 ]", "a b"),
]
COMPONENTS = """
ex:Starts a sh:ConstraintComponent ;
    sh:parameter [ sh:path ex:starts ], [ sh:path ex:anyCase ; sh:optional true ] ;
    sh:validator [ sh:ask "ASK { FILTER STRSTARTS(IF(BOUND($anyCase), UCASE($value), $value), $starts) }" ] .
ex:Most a sh:ConstraintComponent ; sh:parameter [ sh:path ex:most ] ;
    sh:nodeValidator [ sh:select "SELECT $this { $this ex:holds ?x } GROUP BY $this HAVING (COUNT(*) > $most)" ] ;
    sh:propertyValidator [ sh:select "SELECT $this { $this $PATH ?x } GROUP BY $this HAVING (COUNT(*) > $most)" ] .
"""


def found(report):
    results = ([result.focus, *filter(None, [result.value])] for result in report.results)
    return " ".join(sorted("=".join(text_of(term).removeprefix("urn:ex:") for term in each) for each in results))


@pytest.mark.parametrize(("component", "path", "constraint", "results"), CORE)
def test_core_component(check, component, path, constraint, results):
    body = f"sh:property [ sh:path {path} ; {constraint} ]" if path else constraint
    report = check(DATA, f"ex:S sh:targetClass ex:Box ; {body} .")
    assert found(report) == results
    assert {local_name(result.component) for result in report.results} == {f"{component}ConstraintComponent"}


def test_no_core_component_is_left_out():
    defined = set(
        re.findall(r"^sh:([A-Z]\w+)ConstraintComponent$", w3c_file("shacl.ttl").read_text("utf-8"), re.MULTILINE)
    )
    assert defined - {case[0] for case in CORE} == {"Property", "SPARQL", "Expression", "JS"}


@pytest.mark.parametrize(("path", "values"), PATHS)
def test_path(check, path, values):
    assert found(check(DATA, f"ex:S sh:targetClass ex:Box ; sh:path {path} ; sh:in () .")) == values


@pytest.mark.parametrize(
    ("shape", "nodes"),
    [
        ("ex:S sh:targetNode ex:a, ex:absent, 7", "7 a absent"),
        ("ex:S sh:targetClass ex:Map", "atlas map"),
        ("ex:S sh:targetSubjectsOf ex:code", "a b"),
        ("ex:S sh:targetObjectsOf ex:next ; sh:targetNode ex:b", "b c"),
        ("ex:Letter a sh:NodeShape, rdfs:Class", "atlas letter"),
    ],
)
def test_target(check, shape, nodes):
    assert found(check(DATA, f"{shape} ; sh:hasValue ex:nothing .")) == nodes


@pytest.mark.parametrize(("constraint", "results"), SPARQL)
def test_sparql_constraint(check, constraint, results):
    assert found(check(DATA, f"ex:S sh:targetClass ex:Box ; {constraint} . {COMPONENTS}")) == results


def test_result_carries_the_severity_message_path_and_shape(check):
    shapes = """ex:S sh:targetClass ex:Box ; sh:property ex:Coded,
        [ sh:deactivated true ; sh:path ex:x ; sh:minCount 1 ] .
        ex:Coded sh:path ex:code ; sh:minCount 1 ; sh:severity sh:Warning ; sh:message "Give it a code." ."""
    report = check(DATA, shapes)
    (result,) = report.results
    assert (report.conforms, result.severity, result.message) == (False, "Warning", "Give it a code.")
    assert [compact(term, {"ex": "urn:ex:"}) for term in (result.path, result.source_shape)] == ["ex:code", "ex:Coded"]
