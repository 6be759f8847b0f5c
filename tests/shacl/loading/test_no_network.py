"""Nothing is fetched unless the user asks. Every address here is the test's own loopback server."""

import json

import pyoxigraph as ox
import pytest

from holdgraph.model.errors import InputError, QueryError
from holdgraph.shacl.loading.addresses import Addresses
from holdgraph.shacl.sparql.guard import refuse_network

BOX = "ex:a a ex:Box ."
SHAPES = "ex:S sh:targetClass ex:Box ; sh:property [ sh:path ex:label ; sh:minCount 1 ] ."


@pytest.mark.parametrize(
    "clause",
    [
        "SERVICE <URL> {}",
        "service silent <URL> {}",
        "SERVICESILENT<URL>{}",
        "SERVICE# note\n<URL> {}",
        "SERVICE:sparql {}",
        "SERVICEhere:sparql {}",
        "OPTIONAL { ?s ?p 1SERVICE<URL>{} }",
        "OPTIONAL { ?s ?p trueSERVICE<URL>{} }",
        "FILTER EXISTS { SERVICE <URL> {} }",
        "BIND(1<2AS?x)SERVICE:sparql#>\n{}",
        r"\u0053ERVICE <URL> {}",
        r"SER\U00000076ICE <URL> {}",
    ],
)
def test_service_is_refused_however_it_is_written(server, clause):
    prefixes = dict.fromkeys(("", "here", "SERVICE", "SERVICEhere"), server.url + "/")
    with pytest.raises(QueryError):
        refuse_network(f"ASK {{ {clause.replace('URL', server.url)} }}", prefixes)
    assert server.asked == []


def test_the_server_would_notice_an_unguarded_query(server):
    ox.Store().query(f"ASK {{ SERVICE SILENT <{server.url}/sparql> {{}} }}")
    assert server.asked


@pytest.mark.parametrize(
    "query",
    [
        'SELECT * { ?s ?p "civil service { files }" }',
        "SELECT ?service { ?service service:of <urn:SERVICE> } # SERVICE <urn:x> {}",
        "PREFIX Service: <urn:x:> CONSTRUCT { ?s Service:service 1 } { ?s ?p '''\nSERVICE <urn:x> {}'''@service }",
        "DESCRIBE service:desk",
    ],
)
def test_the_word_service_is_allowed_where_it_is_no_keyword(query):
    assert refuse_network(query, {"service": "urn:service:"}) is None


def test_query_too_deep_for_the_parser_is_refused():
    with pytest.raises(QueryError, match="nested"):
        refuse_network("ASK " + "{" * 50_000 + " ?service ?p ?o " + "}" * 50_000, {})


@pytest.mark.parametrize("engine", ["fast", "pyshacl"])
@pytest.mark.parametrize("query", ["SELECT $this { SERVICE <URL> {} }", "SELECT $this FROM <URL> {}"])
def test_constraint_may_not_name_a_remote_source(select, server, query, engine):
    with pytest.raises(InputError, match=f"{server.url}> is refused"):
        select(BOX, query.replace("URL", server.url), engine=engine)
    assert server.asked == []


def test_service_that_only_rdflib_would_see_is_refused(select, server):
    query = rf"SELECT $this {{ BIND ('\\u0027 AS ?a) SERVICE <{server.url}> {{ ?s ?p ?o }} BIND (\\u0027' AS ?b) }}"
    with pytest.raises(InputError, match="SERVICE is refused"):
        select(BOX, query, engine="pyshacl")
    assert server.asked == []


def test_rule_may_not_use_service(check, server):
    query = f"CONSTRUCT {{ ?s ?p ?o }} {{ SERVICE <{server.url}> {{ ?s ?p ?o }} }}"
    rule = f'sh:rule [ a sh:SPARQLRule ; sh:construct "{query}" ]'
    with pytest.raises(InputError, match="is refused"):
        check(BOX, f"ex:S a sh:NodeShape ; sh:targetClass ex:Box ; {rule} .", advanced=True)
    assert server.asked == []


@pytest.mark.parametrize("context", ['"URL"', '[{"x": "urn:x"}, "URL"]', '{"@version": 1.1, "@import": "URL"}'])
def test_remote_context_is_refused_by_name_unless_mapped(command, write, server, context):
    address = server.url + "/context?v=2"
    data = write("data.jsonld", f'{{"@context": {context.replace("URL", address)}, "@id": "urn:a", "@type": "Box"}}')
    arguments = data, "-s", write("shapes.ttl", SHAPES)
    refused = command(*arguments)
    assert (refused.status, f"context {address} is refused" in refused.err) == (2, True)
    local = write("context.json", json.dumps({"@context": {"@vocab": "urn:ex:"}}))
    assert command(*arguments, "--map-iri", f"{address}={local}").status == 1
    assert server.asked == []


def test_import_is_followed_only_when_asked(command, write, server, turtle):
    server.pages["/first"] = turtle(f"<> owl:imports <second>, <{server.url}/first> .")
    server.pages["/second"] = turtle(SHAPES)
    own = f"<> owl:imports <{server.url}/first> . ex:T sh:targetClass ex:Box ; sh:nodeKind sh:IRI ."
    arguments = write("data.ttl", BOX), "-s", write("shapes.ttl", own)
    unasked = command(*arguments)
    assert (unasked.status, "is not followed" in unasked.err, server.asked) == (0, True, [])
    mapping = f"{server.url}/first={write('local.ttl', SHAPES)}"
    assert (command(*arguments, "-im", "--map-iri", mapping).status, server.asked) == (1, [])
    assert (command(*arguments, "-im").status, server.asked) == (1, ["/first", "/second"])


def test_import_that_cannot_be_fetched_stops_validation(check, server):
    with pytest.raises(InputError, match="/gone cannot be fetched"):
        check(BOX, f"<urn:x> owl:imports <{server.url}/gone> . {SHAPES}", do_owl_imports=True)


def test_address_given_as_an_input_is_not_fetched(command, write, server):
    done = command(write("data.ttl", BOX), "-s", server.url + "/shapes.ttl")
    assert (done.status, "is refused" in done.err, server.asked) == (2, True, [])


def test_import_whose_version_is_already_in_the_file_needs_no_fetch(check, server):
    merged = f"<urn:x> owl:imports <{server.url}/1.4> . <urn:y> a owl:Ontology ; owl:versionIRI <{server.url}/1.4> ."
    assert check(BOX, merged + SHAPES).warnings == ()
    assert (check(BOX, merged + SHAPES, do_owl_imports=True).conforms, server.asked) == (False, [])


@pytest.mark.parametrize(
    "start",
    [
        "file://",
        "file:////",
        "file://///",
        "file://localhost//",
        "file:///%2F",
        "file:///%5C",
        "file:\\\\",
        "file:/%3F%3F/UNC/",
    ],
)
def test_address_of_a_share_names_no_local_file(start):
    assert Addresses({}).local_file(f"{start}server/share/context.jsonld") is None
    assert Addresses({}).local_file("file:///folder/context.jsonld").name == "context.jsonld"
