"""Queries that Oxigraph alone would refuse, or answer with nothing."""

import pytest

XSD = "http://www.w3.org/2001/XMLSchema#"
BOX = """ex:a a ex:Box ; ex:closed "2020-01-31"^^xsd:date ; ex:at "2020-01-31T10:00:00Z"^^xsd:dateTimeStamp ;
    ex:keep "P7Y"^^xsd:yearMonthDuration ; ex:years "03"^^xsd:int ; ex:size.width.cm 80 ; ex:label "7" ."""
KNOWN = "$this ex:closed ?closed ; ex:at ?at ; ex:keep ?keep ; ex:years ?years ; ex:label ?label"
MONTH, DAY = '"P1M"^^xsd:yearMonthDuration', '"P1D"^^xsd:dayTimeDuration'


@pytest.mark.parametrize(
    ("expression", "text", "datatype"),
    [
        ("?closed + ?keep", "2027-01-31", "date"),
        ("?keep + ?closed", "2027-01-31", "date"),
        ("?closed - ?keep", "2013-01-31", "date"),
        (f"?closed + {MONTH}", "2020-02-29", "date"),
        (f"?closed + ?keep + {DAY}", "2027-02-01", "date"),
        (f"(?closed + ?keep) - ({MONTH} + {MONTH})", "2026-11-30", "date"),
        ("?at + ?keep", "2027-01-31T10:00:00Z", "dateTime"),
        (f"?closed + ?years * {MONTH}", "2020-04-30", "date"),
        (f"?closed + {DAY} * 2", "2020-02-02", "date"),
        ("?closed + ?keep / 2", "2023-07-31", "date"),
        (f"(?closed + ?keep - ?closed) / {DAY}", "2557", "decimal"),
        ("ROUND((?years / 7) * (22 / 3) * 100)", "314", "decimal"),
        ("COALESCE(?years / 0, ?closed + ?closed, ?keep + 1 * 1, 0)", "0", "integer"),
        ("YEAR(?closed + ?keep) -1", "2026", "integer"),
        ("?years * ?years -1 * ?years", "6", "integer"),
        ("- ?years + ?years * ?years", "6", "integer"),
        ("?years + ?years IN (6)", "true", "boolean"),
        ("xsd:int(?label) + xsd:nonNegativeInteger(1.5)", "8", "integer"),
        ("COALESCE(xsd:byte(300), 0)", "0", "integer"),
        ("xsd:anyURI($this)", "urn:ex:a", "anyURI"),
        ("-?years * 0.0 + -(?years / 7) * (22 / 3) < -3", "true", "boolean"),
        ("?closed + -?keep", "2013-01-31", "date"),
        ("-?keep + ?closed", "2013-01-31", "date"),
        ('"2020-02-02Z"^^xsd:date - ?closed', "P2D", "dayTimeDuration"),
        ('?at - "2020-01-31T09:00:00"^^xsd:dateTime', "PT1H", "dayTimeDuration"),
        ("xsd:date(SUBSTR(STR(NOW()), 1, 10)) <= xsd:date(NOW())", "true", "boolean"),
        ("xsd:date(SUBSTR(STR(NOW()), 1, 10)) = xsd:date(NOW())", "true", "boolean"),
        ("xsd:date(NOW()) < xsd:date(SUBSTR(STR(NOW()), 1, 10))", "false", "boolean"),
        ("YEAR(NOW()) != YEAR(?closed)", "true", "boolean"),
        ('LANG("x"@en-GB) = "en-GB" && LANG("x"@de-CH) IN ("fr", "de-CH")', "true", "boolean"),
        ('"en-GB" != LANG("x"@en-GB) || LANG("x"@de-CH) NOT IN ("de-CH")', "false", "boolean"),
        ("TRUE && !False", "true", "boolean"),
    ],
)
def test_expression_has_its_xpath_value(select, expression, text, datatype):
    report = select(BOX, f"SELECT $this ?value {{ {KNOWN} BIND ({expression} AS ?value) }}")
    assert [result.value for result in report.results] == [f'"{text}"^^<{XSD}{datatype}>']


def test_any_duration_can_be_added_to_any_date(select):
    """Oxigraph orders the sides of `+` by their hash, so one example would pass half the time."""
    sums = [f'"2020-01-{day}"^^xsd:date + "P{day}Y"^^xsd:duration' for day in range(10, 30)]
    query = " UNION ".join(f"{{ BIND (YEAR({each}) AS ?value) }}" for each in sums)
    report = select(BOX, f"SELECT $this ?value {{ {query} }}")
    assert sorted(result.value[1:5] for result in report.results) == [str(year) for year in range(2030, 2050)]


def test_prefixed_name_may_hold_several_dots(select, check):
    assert not select(BOX, "SELECT $this { $this ex:size.width.cm ?w. FILTER (?w > 50) }").conforms
    rule = 'sh:rule [ a sh:SPARQLRule ; sh:construct "CONSTRUCT { $this ex:a.b.c ?w } { $this ex:size.width.cm ?w }" ]'
    shapes = f"ex:S sh:targetClass ex:Box ; {rule} ; sh:property [ sh:path ex:a.b.c ; sh:hasValue 80 ] ."
    assert check(BOX, shapes, advanced=True).conforms


@pytest.mark.parametrize(
    "query",
    ["SELECT $this { $this here:lost true }", "PREFIX r: <./> SELECT $this { $this r:lost true ; <lost> ?x }"],
)
def test_relative_namespace_is_resolved_against_the_shapes_file(command, write, query):
    shapes = f"""ex:S sh:targetClass ex:Box ; sh:sparql [ sh:select "{query}" ;
        sh:prefixes [ sh:declare [ sh:prefix "here" ; sh:namespace "./"^^xsd:anyURI ] ,
            [ sh:prefix "unused" ; sh:namespace "http://e.org:port/" ] ] ] ."""
    assert command(write("data.ttl", "ex:a a ex:Box ; <lost> true ."), "-s", write("shapes.ttl", shapes)).status == 1


@pytest.mark.parametrize("ending", ["", "LIMIT 9"], ids=["once", "node by node"])
@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("?label > 5", "the comparison ?label > 5 could not be evaluated on any row (string against number)"),
        ("?closed < '2030-01-01'", "(date against string)"),
        ("?clsoed < ?closed", "(unbound against date)"),
        ("?closed + 7 > ?closed", "could not be evaluated on any row"),
        ("YEAR(?label) > 2000 || false", "could not be evaluated on any row"),
        ("?closed > '2020-02-30'^^xsd:date", "ill-formed xsd:date"),
        ("?label = 7", "never finds the two sides equal"),
        ("STRSTARTS($this, 'urn:')", "could not be evaluated on any row (IRI or blank node against string)"),
        ("EXISTS { $this ex:label ?l FILTER (?l < 3) }", "could not be evaluated on any row"),
        ("?years > 123456789012345678901234567890", "(number against long number)"),
        ("?years > 5", None),
        ("?closed + ?keep < ?closed", None),
        ("xsd:integer(?label) > 9", None),
        ("isNumeric(?label) && ?label > 5", None),
        ("BOUND(?absent) && ?absent > 5", None),
        ("?mixed > 5", None),
        ("?mixed = $this", None),
    ],
)
def test_comparison_that_fails_on_every_row_gets_a_warning(select, condition, said, ending):
    pattern = f"{KNOWN} ; ex:mixed ?mixed OPTIONAL {{ $this ex:absent ?absent }} FILTER ({condition})"
    report = select(BOX + 'ex:a ex:mixed 1, "x" .', f"SELECT $this {{ {pattern} }} {ending}")
    assert report.conforms
    assert [said in warning for warning in report.warnings] == [True] * bool(said)


@pytest.mark.parametrize(
    "part",
    [
        'sh:target [ sh:select "SELECT ?this { ?this ex:label ?l FILTER (?l > 5) }" ] ; sh:class ex:Box',
        "sh:class ex:Box ; sh:rule [ a sh:SPARQLRule ; "
        'sh:construct "CONSTRUCT { $this a ex:Big } { $this ex:label ?l FILTER (?l > 5) }" ]',
    ],
)
def test_failing_comparison_is_found_in_a_target_and_in_a_rule(check, part):
    report = check(BOX, f"ex:S sh:targetClass ex:Box ; {part} .", advanced=True)
    assert ["could not be evaluated" in warning for warning in report.warnings] == [True]


@pytest.mark.parametrize("condition", ["-?label < 1", 'LANGMATCHES(?years, "en")', '"x"^^xsd:anyURI != ?label'])
def test_sign_language_test_and_inequality_that_always_fail_get_a_warning(select, condition):
    report = select(BOX, f"SELECT $this {{ {KNOWN} FILTER ({condition}) }}")
    assert ["could not be evaluated on any row" in each for each in report.warnings] == [True]


@pytest.mark.parametrize(("limit", "results", "warnings"), [("'1'", 0, 1), ("1", 1, 0)])
def test_failing_comparison_is_found_in_a_function(check, limit, results, warnings):
    shapes = f"""ex:over a sh:SPARQLFunction ; sh:parameter [ sh:path ex:n ] ;
        sh:ask "ASK {{ FILTER ($n > {limit}) }}" .
        ex:S sh:targetClass ex:Box ;
        sh:sparql [ sh:select "SELECT $this {{ $this ex:years ?n FILTER ex:over(?n) }}" ] ."""
    report = check(BOX, shapes, advanced=True)
    assert (len(report.results), len(report.warnings)) == (results, warnings)


def test_language_tag_in_a_parameter_may_have_capitals(check):
    shapes = """ex:C a sh:ConstraintComponent ; sh:parameter [ sh:path ex:tag ] ;
        sh:validator [ sh:ask "ASK { FILTER (LANG($value) = $tag) }" ] .
        ex:S sh:targetNode "colour"@en-GB, "color"@en-US ; ex:tag "en-GB" ."""
    assert [result.focus for result in check(BOX, shapes).results] == ['"color"@en-us']


def test_query_may_group_by_the_name_of_its_own_count(select):
    counting = "SELECT $this (COUNT(?x) AS ?value) { $this ex:closed|ex:at ?x } GROUP BY $this ?value"
    report = select(BOX, f"SELECT $this ?value {{ {{ {counting} }} FILTER (?value > 1) }}")
    assert [result.value for result in report.results] == [f'"2"^^<{XSD}integer>']


def test_rule_may_group_its_solutions(check):
    rule = "CONSTRUCT { $this ex:full true } WHERE { $this ex:holds ?x } GROUP BY $this HAVING (COUNT(?x) > 1)"
    shapes = f"""ex:S sh:targetClass ex:Box ; sh:rule [ a sh:SPARQLRule ; sh:construct "{rule}" ] ;
        sh:property [ sh:path ex:full ; sh:maxCount 0 ] ."""
    report = check("ex:a a ex:Box ; ex:holds 1, 2 . ex:b a ex:Box ; ex:holds 1 .", shapes, advanced=True)
    assert [result.focus for result in report.results] == ["<urn:ex:a>"]
