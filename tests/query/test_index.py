"""The index holds only what queries have read, and gives the answers of one that holds everything."""

import io
import shutil

import pyoxigraph as ox
import pytest

from holdgraph.access import slices
from holdgraph.check.terms import PREFIXES
from holdgraph.query import pieces
from holdgraph.query.reading import touched_by

WHO = {"by": "Records officer", "reason": "Still in use"}
QUERIES = [
    "SELECT * { ?s hg:seriesId ?id ; hg:status ?status ; hg:stale ?stale }",
    "SELECT * { ?s a ?kind FILTER (?kind IN (hg:Decision, hg:Hold, prov:Person)) }",
    "SELECT * { ?d prov:wasAttributedTo/rdfs:label ?who FILTER NOT EXISTS { ?d hg:covers [] } }",
    "SELECT ?g { GRAPH ?g {} }",
    "SELECT * { GRAPH ?g { ?v hg:decidedStatus ?status } }",
    "SELECT (COUNT(*) AS ?n) { ?a hg:inside* ?b }",
    "SELECT * { <urn:holdgraph:series/b1> !hg:title ?value }",
]


@pytest.fixture
def made(monkeypatch):
    names, write = [], pieces.Pieces._write
    monkeypatch.setattr(pieces.Pieces, "_write", lambda self, part: names.append(part.name) or write(self, part))
    return names


def check(office, *closed):
    rows = (f"B{n},permits,Quay,{year},5 years" for n, year in enumerate(closed, 1))
    holds = office.write("h.csv", "hold_id,status,scope", "T1,active,All records concerning the footbridge.")
    office.check(office.write("b.csv", office.BOXES, *rows), holds=holds)


def assert_answers_as_a_whole_store(office, queries):
    office.workspace.export(out := io.BytesIO(), "nquads", history=True)
    whole = ox.Store()
    whole.load(out.getvalue(), ox.RdfFormat.N_QUADS)
    for query in queries:
        theirs = [[each and each.value for each in row] for row in whole.query(query, prefixes=PREFIXES)]
        ours = [list(row.values()) for row in office.workspace.query(query).rows]
        assert sorted(ours, key=str) == sorted(theirs, key=str), query


def test_answers_follow_each_change(office):
    check(office, 2012, 2013)
    assert_answers_as_a_whole_store(office, QUERIES[:3])
    office.workspace.claims.rule("T1", records=["B1"], covers=False, **WHO)
    assert_answers_as_a_whole_store(office, QUERIES[:5])
    check(office, 2012, 2024, 2001)
    assert_answers_as_a_whole_store(office, QUERIES)
    office.workspace.claims.revoke(office.workspace.claims.decisions()[0].number, **WHO)
    assert_answers_as_a_whole_store(office, QUERIES)


def test_look_up_makes_no_history_and_after_a_decision_only_one_slice_of_statuses(office, made, monkeypatch):
    monkeypatch.setattr(slices, "SLICE_BLOCKS", 1)
    check(office, *[2012] * 260)
    office.workspace.query("records")
    assert not [name for name in made if name.startswith(("run-", "source-", "series", "results", "verdicts"))]
    office.workspace.batches.retain(["B260"], **WHO)
    made.clear()
    assert [row["record"] for row in office.workspace.query("records", {"status": "retained"}).rows] == ["B260"]
    assert made == ["statuses-1", "staleness-1", "statuses-2", "staleness-2"]
    office.workspace.claims.rule("T1", records=["B1"], covers=False, **WHO)
    assert [row["record"] for row in office.workspace.query("records").rows if row["stale"] == "true"] == ["B1"]


@pytest.mark.parametrize("lost", ["parts", "pieces", "store-*", "damaged"])
def test_losing_any_of_it_loses_nothing(office, lost):
    check(office, 2012, 2013)
    office.workspace.query("records")
    for folder in (office.workspace.path / "index").glob(f"*/{lost}"):
        shutil.rmtree(folder)
    for piece in (office.workspace.path / "index").glob("*/pieces/*") if lost == "damaged" else ():
        piece.write_bytes(piece.read_bytes()[:-5])
    office.workspace.batches.retain(["B1"], **WHO)
    assert_answers_as_a_whole_store(office, QUERIES[:1])


@pytest.mark.parametrize(
    ("query", "terms", "history"),
    [
        ("ASK { ?s a hg:Hold ; hg:holdId [] }", {"Hold", "holdId"}, False),
        ("CONSTRUCT { ?s hg:title ?id } WHERE { ?s hg:seriesId ?id }", {"seriesId"}, False),
        ("CONSTRUCT WHERE { ?s hg:seriesId ?id }", {"seriesId"}, False),
        ("ASK { ?s hg:title [] FILTER EXISTS { GRAPH ?g { ?s ^hg:record [] } } }", {"title", "record"}, True),
        ("DESCRIBE hg:title", None, False),
        ("SELECT * FROM <urn:holdgraph:graph/ledger> { ?s hg:reason ?r }", None, True),
    ],
)
def test_what_a_query_touches(query, terms, history):
    touched = touched_by(query)
    assert touched.terms == (terms and {f"<urn:holdgraph:{name}>" for name in terms})
    assert touched.reads_graph("<urn:holdgraph:graph/ledger>") == history
