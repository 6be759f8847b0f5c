"""Queries that Oxigraph alone would refuse, or from which it would drop rows."""

import pytest

from holdgraph import QueryError
from holdgraph.check.terms import PREFIXES
from holdgraph.shacl.sparql.any_form import adapted

# Oxigraph orders the two sides of a sum by a hash of their names, so several names are tried.
SUMS = " && ".join(f'?closed + ?keep{n} = "2019-12-31"^^xsd:date' for n in range(8))
KEEPS = " ".join(f'BIND ("P7Y"^^xsd:duration AS ?keep{n})' for n in range(8))
WHERE = f"{{ ?s a hg:Series ; hg:closedOn ?closed {KEEPS} FILTER ({SUMS}) }}"


@pytest.fixture
def ask(office):
    office.check(office.write("b.csv", office.BOXES, "B1,permits,Milldam,2012,5 years"), no_holds=True)
    return office.workspace.query


def test_date_plus_duration_keeps_its_row_in_every_form_of_query(ask):
    assert len(ask(f"SELECT ?s {WHERE}").rows) == 1
    assert len(ask(f"SELECT ?s {{ ?s a hg:Series LATERAL {WHERE} }}").rows) == 1
    assert [row["o"] for row in ask(f"CONSTRUCT {{ ?s hg:title 'due' }} {WHERE}").rows] == ["due"]
    assert "B1" in [row["o"] for row in ask(f"DESCRIBE ?s {WHERE}").rows]


@pytest.mark.parametrize("head", ["SELECT * FROM <urn:a> FROM NAMED hg:b", "DESCRIBE * WHERE", "DESCRIBE <urn:a> ?s"])
def test_only_expressions_are_rewritten(head):
    assert adapted(f"{head} {WHERE}", PREFIXES) == head + adapted(f"ASK {WHERE}", PREFIXES).removeprefix("ASK")


@pytest.mark.parametrize(
    "query", ["DESCRIBE hg:closedOn", "CONSTRUCT WHERE { ?s ?p ?o }", "SELECT * { ?r ?p <<( ?s ?q ?o )>> }"]
)
def test_query_without_anything_to_mend_is_run_as_written(query):
    assert adapted(query, PREFIXES) == query


def test_name_with_two_dots_is_accepted(ask):
    assert ask("PREFIX ex: <urn:ex:> SELECT (STR(ex:a.b.c) AS ?name) {}").rows == [{"name": "urn:ex:a.b.c"}]


def test_malformed_pattern_is_refused_where_it_would_match_nothing(ask):
    with pytest.raises(QueryError, match="not a regular expression"):
        ask('SELECT ?id { ?s hg:seriesId ?id FILTER REGEX(?id, "B(") }')
