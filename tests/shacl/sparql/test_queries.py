"""SHACL-SPARQL: what runs once, what runs node by node, and that both give the standard's answer."""

import pytest

DATA = "ex:a a ex:Box ; ex:p ex:b, ex:c . ex:b a ex:Box ; ex:q ex:c . [] a ex:Box ; ex:p ex:c . ex:x ex:p ex:c ."


def focus(report):
    return sorted(result.focus.removeprefix("<urn:ex:")[0] for result in report.results)


@pytest.mark.parametrize(
    ("query", "once", "found"),
    [
        ("SELECT $this { $this ex:p ?x }", True, "_aa"),
        ("SELECT DISTINCT $this { $this ex:p ?x }", True, "_a"),
        ("SELECT * { { $this ex:q ?x } UNION { ?x ex:p $this } }", True, "bb"),
        ("SELECT $this { FILTER NOT EXISTS { $this ex:p ?x } }", True, "b"),
        ("SELECT $this { OPTIONAL { $this ex:q ?x } FILTER (!BOUND(?x)) }", True, "_a"),
        ("SELECT $this { $this a ex:Box { FILTER NOT EXISTS { $this ex:p ?x } } }", False, "b"),
        ("SELECT $this { $this ex:p ?x } GROUP BY $this HAVING (COUNT(?x) > 1)", True, "a"),
        ("SELECT (COUNT(*) AS ?value) { $this ex:p ?x } HAVING (COUNT(*) < 2)", False, "_b"),
        ("SELECT $this { $this ex:p ?x } HAVING (COUNT(?x) < 2)", False, "_b"),
        ("SELECT $this ?value { $this ?value ?x } GROUP BY ?value HAVING (COUNT(?x) > 1)", True, "a"),
        ("SELECT $this { ?service ex:p $this } GROUP BY ?service", True, "b"),
        ("SELECT $this { { SELECT $this (COUNT(?x) AS ?n) { $this ex:p ?x } } FILTER (?n = 0) }", False, "b"),
        ("SELECT $this { $this ex:p ?x } LIMIT 1", False, "_a"),
        ("SELECT $this { $this ex:absent* ?x }", True, "_ab"),
        ("SELECT $this { $this ex:q ?x . ex:nowhere ex:absent* ?y }", True, "b"),
        ("SELECT $this { $this ex:q ?x . ?y ex:absent* ?z FILTER (?y = ex:x) }", True, "b"),
        ("SELECT $this { $this !(ex:p|a) ?x }", True, "b"),
        ("SELECT $this { $this a ex:Box FILTER NOT EXISTS { $this ex:p*/ex:q ?x } }", True, "_"),
        ("SELECT $this { $this ex:p [ ex:q ?x ; ] ; . FILTER(1<2&&3>2) } # MINUS { VALUES", True, "a"),
        ("BASE <http://e/> PREFIX e: <urn:ex:> select ?this where { ?this e:q ?x filter(?x != <c>) }", True, "b"),
    ],
)
def test_query_runs_once_only_where_that_equals_pre_binding(select, query, once, found):
    report = select(DATA, query)
    assert focus(report) == list(found)
    assert (": once on" in report.plan[0], "node by node" in report.plan[0]) == (once, not once)


def test_regular_expression_that_oxigraph_lacks_still_runs_on_the_fast_engine(select):
    report = select(DATA, "SELECT $this { FILTER (isIRI($this) && REGEX(STR($this), 'ex:(?!a)')) }")
    assert (focus(report), "on pySHACL" in report.plan[0]) == (["b"], False)


def test_aggregate_over_nothing_still_gives_its_row(select):
    assert focus(select(DATA, "SELECT (COUNT(*) AS ?value) { $this ex:absent ?x }")) == ["_", "a", "b"]


def test_query_inside_other_shapes_decides_their_conformance(check):
    shapes = """ex:S sh:targetClass ex:Box ;
      sh:not [ sh:property [ sh:path ex:p ; sh:minCount 1 ;
        sh:node [ sh:sparql [ sh:select "SELECT $this { $this ex:q ?x }" ] ] ] ] ."""
    assert focus(check(DATA, shapes)) == ["_"]


def test_message_is_filled_from_the_solution_in_each_language(check):
    shapes = """ex:S sh:targetNode ex:b ; sh:sparql [ sh:message "{$this} → {?x} {?no}"@en, "nach {?x}"@de ;
      sh:select "SELECT $this ?x { $this ex:q ?x }" ] ."""
    report = check(DATA, shapes)
    assert report.results[0].message == "urn:ex:b → urn:ex:c {?no}"
    assert '"nach urn:ex:c"@de' in report.serialize("nt")


def test_component_parameters_may_be_blank_or_repeated(check):
    shapes = """ex:Avoids a sh:ConstraintComponent ; sh:parameter [ sh:path ex:avoid ] ;
      sh:validator [ sh:message "is {$avoid}" ; sh:ask "ASK { FILTER ($value != $avoid) }" ] .
    ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:p ; ex:avoid ex:b, ex:c, [] ] ."""
    assert sorted(result.message for result in check(DATA, shapes).results) == ["is urn:ex:b", *["is urn:ex:c"] * 2]


@pytest.mark.parametrize("most", ["1", "1.50"])
def test_parameter_is_still_bound_after_grouping(check, most):
    query = f"SELECT $this {{ $this $PATH ?x }} GROUP BY $this HAVING (COUNT(?x) > $most && STR($most) = '{most}')"
    shapes = f"""ex:AtMost a sh:ConstraintComponent ; sh:parameter [ sh:path ex:most ] ;
      sh:propertyValidator [ sh:select "{query}" ] .
    ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:p ; ex:most {most} ] ."""
    assert focus(check(DATA, shapes)) == ["a"]


def test_query_may_name_the_graphs_of_the_data(write, command):
    data = write("data.trig", "ex:new { [] a ex:Box } ex:old { ex:b a ex:Box }")
    query = (
        "SELECT $this ?value { { FILTER (true) GRAPH ?value { ?s ?p $this } } UNION { GRAPH ?value { $this a ?k } } }"
    )
    shapes = write("shapes.ttl", f'ex:S sh:targetClass ex:Box ; sh:sparql [ sh:select "{query} LIMIT 5" ] .')
    out = command(data, "-s", shapes).out
    assert "Results (2)" in out
    assert "ex:b does not meet ex:S: its value ex:old" in out


def test_recursive_shape_follows_a_long_chain_and_a_cycle(check):
    chain = "".join(f"ex:n{n} a ex:Box ; ex:next ex:n{n + 1} ." for n in range(1500))
    data = chain + "ex:loop a ex:Box ; ex:next ex:loop ."
    shapes = "ex:S sh:targetNode ex:n0, ex:loop ; sh:class ex:Box ; sh:property [ sh:path ex:next ; sh:node ex:S ] ."
    assert [result.focus for result in check(data, shapes).results] == ["<urn:ex:n0>"]


def test_nested_property_shape_reports_once_for_each_way_to_a_node(check):
    data = "ex:a ex:p ex:c . ex:b ex:p ex:c . ex:c ex:p ex:d ."
    shapes = """ex:S sh:targetNode ex:a, ex:b ; sh:path ex:p ;
      sh:property [ sh:path ex:p ; sh:property [ sh:path ex:p ; sh:minCount 1 ] ] ."""
    assert focus(check(data, shapes)) == ["d", "d"]
