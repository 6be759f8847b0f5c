"""Rules, node expressions, functions, target types and ontologies, as a user meets them."""

import pytest

from holdgraph import InputError

BOXES = "ex:a a ex:Box ; ex:width 2 ; ex:holds ex:c, ex:d . ex:b a ex:Box ; ex:width 5 . ex:c a ex:File ; ex:size 3 ."
# Reports every value of ex:out, which is how these tests see what was inferred.
SHOW = "ex:Show sh:targetSubjectsOf ex:out ; sh:property [ sh:path ex:out ; sh:in () ] ."
TIMES = """ex:times a sh:SPARQLFunction ; sh:parameter [ sh:path ex:x ], [ sh:path ex:y ; sh:optional true ] ;
    sh:select "SELECT ($x * COALESCE($y, 10) AS ?product) {}" ."""


def triple_rule(value, more="", predicate="ex:out"):
    return f"[ a sh:TripleRule ; sh:subject sh:this ; sh:predicate {predicate} ; sh:object {value} ; {more} ]"


def sparql_rule(query):
    return f'[ a sh:SPARQLRule ; sh:construct """{query} """ ]'


@pytest.fixture
def inferred(check):
    def run(rules, more="", data=BOXES, **options):
        shapes = f"ex:S sh:targetClass ex:Box ; sh:rule {rules} . {SHOW} {more}"
        report = check(data, shapes, advanced=True, allow_empty=True, **options)
        pairs = ((each.focus, each.value.partition("^^")[0]) for each in report.results)
        return " ".join(sorted("=".join(term.removeprefix("<urn:ex:").strip('">') for term in pair) for pair in pairs))

    return run


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("[ sh:path ex:size ; sh:nodes [ sh:path ex:holds ] ]", "a=3"),
        ("[ sh:filterShape [ sh:class ex:File ] ; sh:nodes [ sh:path ex:holds ] ]", "a=c"),
        ("[ sh:exists [ sh:path ex:holds ] ]", "a=true b=false"),
        ('[ sh:if [ sh:exists [ sh:path ex:holds ] ] ; sh:else "empty" ]', "b=empty"),
        ('[ sh:select "SELECT ?file { $this ex:holds ?file }" ]', "a=c a=d"),
        ('[ sh:ask "ASK { $this ex:width 5 }" ]', "a=false b=true"),
        ("[ ex:times ( [ sh:path ex:width ] [ sh:union ( 2 3 ) ] ) ]", "a=4 a=6 b=10 b=15"),
        ("[ ex:times ( [ sh:path ex:width ] [ sh:path ( ex:holds ex:size ) ] ) ]", "a=6 b=50"),
        ("[ ex:times ( [ sh:path ( ex:holds ex:size ) ] ) ]", "a=30"),
    ],
)
def test_node_expression_gives_its_nodes(inferred, expression, expected):
    assert inferred(triple_rule(expression), TIMES) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("CONSTRUCT { $this ex:out ?n } WHERE { $this ex:width ?w BIND (ex:times(?w, ?w) AS ?n) }", "a=4 b=25"),
        ("CONSTRUCT { $this ex:out ?n } { { SELECT (COUNT(*) AS ?n) { ?x a ex:Box } } }", "a=2 b=2"),
        ("CONSTRUCT { $this ex:out ?f } { $this ex:holds ?f } ORDER BY ?f LIMIT 1", "a=c"),
        ("CONSTRUCT { $this ex:out ?v } { VALUES ?v { 2 7 } $this ex:width ?v }", "a=2"),
        ("CONSTRUCT { ?w ex:out $this . $this ?w 1 } { $this ex:width ?w }", ""),
        ("CONSTRUCT { $this ex:out [ ex:out ?f ] } { $this ex:holds ?f }", "_:r1=c _:r2=d a=_:r1 a=_:r2"),
        ("CONSTRUCT { ?x ex:out 1 } { ?x a ex:File }", "c=1"),
        ("PREFIX e: <urn:ex:> CONSTRUCT WHERE { $this e:width ?w }", ""),
    ],
)
def test_sparql_rule_infers_its_template(inferred, query, expected):
    assert inferred(sparql_rule(query), TIMES) == expected


def test_rules_keep_literals_as_written_and_reach_blank_nodes(check):
    rule = sparql_rule("CONSTRUCT { $this ex:out ?w } { $this ex:width ?w FILTER (ex:isInt(?w)) }")
    function = """ex:isInt a sh:SPARQLFunction ; sh:parameter [ sh:path ex:x ] ;
        sh:ask "ASK { FILTER (DATATYPE($x) = xsd:int) }" ."""
    shapes = f"ex:S sh:targetClass ex:Box ; sh:rule {rule} . {SHOW} {function}"
    report = check('[] a ex:Box ; ex:width "03"^^xsd:int, 4 .', shapes, advanced=True)
    assert [each.value for each in report.results] == ['"03"^^<http://www.w3.org/2001/XMLSchema#int>']


def test_rules_of_equal_order_see_each_other_only_when_repeated(inferred):
    first, second = triple_rule("1", predicate="ex:mid"), triple_rule("[ sh:path ex:mid ]")
    assert inferred(f"{first}, {second}") == ""
    assert inferred(f"{first}, {second}", iterate_rules=True) == "a=1 b=1"
    assert inferred(f"{first}, {triple_rule('[ sh:path ex:mid ]', 'sh:order 0.5')}") == "a=1 b=1"


def test_rule_that_missed_the_triples_of_another_gets_a_warning(check):
    def warnings(second):
        shapes = (
            f"ex:S sh:targetClass ex:Box ; sh:class ex:Box ; sh:rule {triple_rule('1', predicate='ex:mid')}, {second} ."
        )
        return check(BOXES, shapes, advanced=True).warnings

    assert "line 2: this rule would infer more if it ran again" in warnings(triple_rule("[ sh:path ex:mid ]"))[0]
    assert warnings(triple_rule("[ sh:path ex:width ]")) == warnings(sparql_rule("CONSTRUCT { [] ex:p 1 } {}")) == ()


def test_skipping_a_faulty_filter_shape_skips_the_rule_that_would_infer_too_much(inferred):
    faulty = "[ sh:filterShape [ sh:minInclusive ex:five ] ; sh:nodes [ sh:path ex:width ] ]"
    rules = f"{triple_rule(f'[ ex:times ( {faulty} ) ]')}, {triple_rule('7')}"
    assert inferred(rules, TIMES, lenient=True) == "a=7 b=7"


def test_conditions_in_a_list_all_hold_and_a_deactivated_shape_infers_nothing(inferred):
    conditions = "sh:condition ( [ sh:class ex:Box ] [ sh:path ex:holds ; sh:minCount 1 ] )"
    assert inferred(triple_rule("1", conditions)) == "a=1"
    assert inferred(triple_rule("1"), "ex:S sh:deactivated true .") == ""


def test_function_may_call_itself_but_not_without_end(inferred):
    function = """ex:f a sh:SPARQLFunction ; sh:parameter [ sh:path ex:n ] ;
        sh:select "SELECT (IF($n = 1, 1, $n * ex:f($n - 1)) AS ?r) {}" ."""
    assert inferred(triple_rule("[ ex:f ( [ sh:path ex:width ] ) ]"), function) == "a=2 b=120"
    with pytest.raises(InputError, match="past the limit of 50 deep"):
        inferred(sparql_rule("CONSTRUCT { $this ex:out ?r } { BIND (ex:f(0) AS ?r) }"), function)


def test_parameters_are_ordered_by_their_order_or_else_by_name(inferred):
    function = """ex:minus a sh:SPARQLFunction ; sh:parameter [ sh:path ex:y ; %s ], [ sh:path ex:x ] ;
        sh:select "SELECT ($x - $y AS ?r) {}" ."""
    rule = triple_rule("[ ex:minus ( 3 1 ) ]")
    assert [inferred(rule, function % order) for order in ("", "sh:order -1")] == ["a=2 b=2", "a=-2 b=-2"]


def test_rule_that_never_ends_is_refused_with_its_line(inferred):
    with pytest.raises(InputError, match="line 2: this rule still infers triples past the limit of 100 passes"):
        inferred(sparql_rule("CONSTRUCT { $this ex:out [] } {}"), iterate_rules=True)


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ("[ sh:subject sh:this ]", "must be a sh:TripleRule or a sh:SPARQLRule"),
        ("[ a sh:TripleRule ; sh:subject sh:this ; sh:object 1 ]", "exactly one sh:predicate"),
        (triple_rule("1", 'sh:order "first"'), "sh:order needs one number"),
        (triple_rule("1", "sh:condition 1"), "sh:condition needs a shape"),
        (triple_rule("[ ex:absent ( 1 ) ]"), "ex:absent is unknown"),
        (triple_rule("[ ex:times ( 1 2 3 ) ]"), "takes 2 arguments, not 3"),
        (triple_rule("[ sh:path ex:holds ; sh:limit 1 ]"), "sh:limit"),
        (triple_rule("[]"), "a node expression needs"),
        (triple_rule("_:e") + " . _:e sh:union ( _:e 1 )", "may not contain itself"),
        (sparql_rule("SELECT * {}"), "a query of another form"),
        (sparql_rule("CONSTRUCT { $this ex:out 1 } { $this }"), "not valid SPARQL"),
        (sparql_rule("CONSTRUCT { $this ex:out 1 } { BIND (1 AS $this) }"), "pre-bound"),
    ],
)
def test_faulty_rule_is_refused_or_on_request_skipped(inferred, rule, said):
    with pytest.raises(InputError, match=said):
        inferred(rule, TIMES)
    # A rule can run without its order, but not without any other part.
    expected = "a=1 a=7 b=1 b=7" if "sh:order" in rule else "a=7 b=7"
    assert inferred(f"{triple_rule('7')}, {rule}", TIMES, lenient=True) == expected


def test_expression_constraint_reports_each_value_for_which_it_is_not_true(check):
    shapes = """ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:width ;
        sh:expression [ ex:small ( sh:this ) ; sh:message "Too wide" ] ] .
        ex:small a sh:SPARQLFunction ; sh:parameter [ sh:path ex:x ] ; sh:ask "ASK { FILTER ($x < 3) }" ."""
    report = check(BOXES, shapes, advanced=True)
    assert [(each.focus, each.message) for each in report.results] == [("<urn:ex:b>", "Too wide")]
    assert "sourceConstraint>" in report.serialize("nt")


def test_target_that_lacks_a_parameter_selects_nothing_and_says_so(check):
    shapes = """ex:Of a sh:SPARQLTargetType ; sh:parameter [ sh:path ex:kind ] ;
        sh:select "SELECT ?this { ?this a $kind }" .
        ex:S sh:target [ a ex:Of ], [ a ex:Of ; ex:kind ex:File ] ; sh:in () ."""
    report = check(BOXES, shapes, advanced=True)
    assert [each.focus for each in report.results] == ["<urn:ex:c>"]
    assert "has no ex:kind, so it selects nothing" in report.warnings[0]


def test_rules_entailment_needs_the_advanced_flag_and_no_other(check, inferred):
    assert inferred(triple_rule("1"), "ex:o sh:entailment sh:Rules .") == "a=1 b=1"
    with pytest.raises(InputError, match="pass -a"):
        check(BOXES, f"ex:o sh:entailment sh:Rules . {SHOW}")


def test_ontology_brings_individuals_which_are_checked_where_the_data_names_them(check, write):
    ontology = """ex:Tape rdfs:subClassOf ex:Medium .
        ex:paper a ex:Medium ; ex:code [ ex:text "P" ] .
        ex:reel a ex:Tape .
        ex:film a ex:Medium ."""
    shapes = """ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:medium ; sh:class ex:Medium ] .
        ex:M sh:targetClass ex:Medium ; sh:property [ sh:path ( ex:code ex:text ) ; sh:minCount 1 ] ."""
    report = check("ex:a a ex:Box ; ex:medium ex:paper, ex:reel .", shapes, ont_graph=write("media.ttl", ontology))
    assert [(each.focus, each.file, each.line) for each in report.results] == [("<urn:ex:reel>", "media.ttl", 4)]
    assert report.warnings[0].startswith("1 node that only the ontology mentions went unchecked")
    assert list(report.files) == ["data graph"]
