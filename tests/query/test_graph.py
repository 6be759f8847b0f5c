"""The paths that an auditor would try."""

import io
from pathlib import Path

import pytest
from rdflib import OWL, RDF, RDFS, XSD, Dataset, Graph, Literal, Namespace
from rdflib.collection import Collection

from holdgraph.model.bundled import bundled

HG = Namespace("urn:holdgraph:")
WHO = {"by": "Records officer", "reason": "Asked counsel"}
HOLDS = "hold_id,status,Matter,scope"
PERMITS = 'H1,active,Weir collapse,"all permits relating to the Milldam project, 2010 onward."'
TOPICAL = "T1,active,Bridge claim,All records concerning the collapse of the footbridge."
ROWS = "B1,permits,Milldam,2012-04,5 years", "B2,contracts,Quay,2012,5 years"
WORKED = Path(__file__).parents[2] / "docs" / "audit-questions"
ANSWERS = {
    "held-boxes": {"PULLED", "LATER"},
    "why-a-box-stays": {"hold-may-apply"},
    "eligible-by-decision": {"RULED"},
    "old-and-retained": {"AUDITED", "FOREVER", "INNER", "OUTER"},
    "how-holds-were-read": {"ROCK", "STAFF", "WEIR"},
    "holds-in-the-first-check": {"ROCK"},
    "a-box-over-time": {"2011-03-31", "2011-09-30"},
    "where-a-box-is-stated": {"boxes.csv"},
    "decisions": {"ruling", "disposal"},
    "destroyed-without-approval": {"EARLY"},
}
ASKED_OF = {"why-a-box-stays": "DOUBTED", "a-box-over-time": "EDITED", "where-a-box-is-stated": "SPARED"}


def found(office, pattern):
    return {row["x"] for row in office.workspace.query(f"SELECT ?x {{ {pattern} }}").rows}


def decisions_behind(office, name):
    office.check()
    return found(office, f'?s hg:seriesId "{name}" ; hg:verdict/prov:wasDerivedFrom/hg:decisionType ?x')


@pytest.mark.parametrize("name", sorted({path.stem for path in WORKED.iterdir()} | set(ANSWERS)))
def test_worked_question_has_its_answer(planted, name):
    params = {"record": ASKED_OF[name]} if name in ASKED_OF else {}
    rows = planted.workspace.query((WORKED / f"{name}.rq").read_text(), params).rows
    assert {next(iter(row.values())) for row in rows} == ANSWERS[name]


def test_hold_has_its_matter_and_reads_as_plain_words(office):
    office.check(office.write("b.csv", office.BOXES, *ROWS), holds=office.write("h.csv", HOLDS, PERMITS))
    assert found(office, '?s hg:seriesId "B1" ; hg:heldBy/hg:matter ?x') == {"Weir collapse"}
    assert found(office, "?c hg:certain true ; hg:key/(hg:keyCategory|hg:keyProject) ?x") == {"permits", "Milldam"}
    assert found(office, "?h hg:clause/(hg:fromDate|hg:toDate) ?x") == {"2010-01-01"}
    assert found(office, "?s hg:closedOn ?x") == {"2012-04-30", "2012-12-31"}


def test_office_is_one_however_it_is_spelt(office):
    spellings = "Finance", "finance", "FINANCE ", "Estates"
    rows = (f"B{n},permits,Quay,2012,5 years,{name}" for n, name in enumerate(spellings))
    office.check(office.write("b.csv", office.BOXES + ",office", *rows), no_holds=True)
    assert found(office, "?s hg:office ?x") == {"Finance", "Estates"}
    assert found(office, '?s hg:seriesId "B1" ; hg:officeAsWritten ?x') == {"finance"}


def test_run_considers_a_hold_as_it_then_stood(office):
    office.check(office.write("b.csv", office.BOXES, *ROWS), holds=office.write("h.csv", HOLDS, PERMITS))
    assert found(office, "?run hg:considered ?x") == found(office, "?x a hg:Hold")
    office.workspace.sources.add(office.write("h.csv", HOLDS, PERMITS.replace("active", "released"), TOPICAL))
    assert found(office, "?run hg:considered ?h . ?h hg:holdId ?x ; hg:inForce true") == {"H1"}
    assert found(office, "?h a hg:Hold ; hg:holdId ?x ; hg:inForce true") == {"T1"}


def test_eligible_verdict_is_derived_from_the_release_that_freed_it(office):
    office.check(office.write("b.csv", office.BOXES, *ROWS), holds=office.write("h.csv", HOLDS, PERMITS))
    letter = office.write("letter.txt", "H1 is released.")
    office.workspace.holds.release("H1", on="2026-01-05", evidence=letter, **WHO)
    assert (decisions_behind(office, "B1"), decisions_behind(office, "B2")) == ({"release"}, set())


def test_verdict_is_derived_from_a_reading_that_leaves_it_alone(office):
    office.check(office.write("b.csv", office.BOXES, *ROWS), holds=office.write("h.csv", HOLDS, TOPICAL))
    signed = "--by", "Counsel", "--reason", "As meant"
    assert office.run("claims", "set", "T1", "--project", "Milldam", *signed).code == 0
    assert decisions_behind(office, "B1") == decisions_behind(office, "B2") == {"reading"}
    assert found(office, "?d hg:about/hg:holdId ?x") == {"T1"}


@pytest.mark.parametrize(
    ("instruction", "answer", "kind"),
    [
        ("3 years after project completed", ("--trigger", "closed"), "trigger"),
        ("as the moon dictates", ("3 years",), "item"),
    ],
)
def test_eligible_verdict_is_derived_from_an_answer_about_its_item(office, instruction, answer, kind):
    boxes = office.write("b.csv", "series_id,record_closed,retention_code", "B1,2012,S1", "B2,2012,S2")
    office.check(boxes, schedule=office.write("s.csv", "code,instruction", f"S1,{instruction}", "S2,1 year"))
    assert office.run("claims", "set", "S1", *answer, "--by", "Officer", "--reason", "As meant").code == 0
    assert (decisions_behind(office, "B1"), decisions_behind(office, "B2")) == ({kind}, set())
    assert found(office, "?d hg:about/hg:itemCode ?x") == {"S1"}


def test_decision_says_when_it_lapsed(office, recorded_on):
    with recorded_on("2026-01-01"):
        office.check(office.write("b.csv", office.BOXES, *ROWS), holds=office.write("h.csv", HOLDS, TOPICAL))
        office.workspace.claims.rule("T1", records=["B2"], covers=False, **WHO)
    assert found(office, "?d hg:decisionState|hg:lapsedAt ?x") == {"standing"}
    for month, closed in ("02", "2012"), ("03", "2013"), ("04", "2013"):
        with recorded_on(f"2026-{month}-01"):
            office.check(office.write("b.csv", office.BOXES, ROWS[0], f"B2,contracts,Quay,{closed},5 years"))
    assert {each[:10] for each in found(office, "?d hg:decisionState|hg:lapsedAt ?x")} == {"lapsed", "2026-03-01"}


def test_unknown_term_gets_a_suggestion(office):
    office.check(office.write("b.csv", office.BOXES, *ROWS), no_holds=True)
    assert "no term hg:closedon; did you mean hg:closedOn" in office.run("query", "ASK { ?s hg:closedon [] }").err
    assert not office.run("query", "ASK { <urn:holdgraph:series/b1> hg:closedOn [] . hg:HoldActiveShape ?p [] }").err


def test_office_shape_sees_the_retention_date_and_may_retain_but_never_free(office):
    def shape(status):
        return office.write(
            "grace.ttl",
            "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix hg: <urn:holdgraph:> .",
            f'<urn:x:grace> a sh:NodeShape ; sh:targetClass hg:Series ; hg:ruleId "grace" ; hg:setsStatus {status} ;',
            "sh:property [ sh:path hg:retainThrough ;",
            'sh:maxInclusive "2017-06-30"^^<http://www.w3.org/2001/XMLSchema#date> ] .',
        )

    boxes = office.write("b.csv", office.BOXES, *ROWS)
    assert office.statuses(boxes, no_holds=True, shapes=shape("hg:Retained")) == {"B1": "eligible", "B2": "retained"}
    assert found(office, '?x hg:ruleId "grace" ; a sh:NodeShape') == {"urn:x:grace"}
    for status in "hg:Disposed", "hg:NoChange":
        assert office.statuses(boxes, no_holds=True, shapes=shape(status))["B2"] == "undetermined"


def test_what_was_known_on_a_day(planted):
    def known(day, kind):
        return {
            (name, state)
            for each, name, state in planted.ask("known-on", "kind", "name", "state", day=day)
            if each == kind
        }

    assert known("2023-05-31", "source") == set()
    assert {name for name, state in known("2023-06-01", "hold") if state == "in force"} == {"ROCK"}
    assert {name for name, state in known("2024-12-31", "hold") if state == "in force"} == {"ROCK", "STAFF"}
    assert {each for each in known("2023-12-31", "record") if each[0] == "PULLED"} == {("PULLED", "eligible")}
    assert {state for _, state in known("2023-12-31", "decision")} == {"ruling"}


@pytest.fixture(scope="module")
def ontology():
    return Graph().parse(data="".join(path.read_text() for path in bundled("ontology").glob("*.ttl")))


def test_every_property_has_a_domain_and_a_range(ontology):
    kinds = OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty
    properties = [each for kind in kinds for each in ontology.subjects(RDF.type, kind)]
    assert [each for each in properties if not all(ontology.value(each, it) for it in (RDFS.domain, RDFS.range))] == []


def test_graph_keeps_to_the_domains_and_ranges(planted, ontology):
    planted.workspace.export(out := io.BytesIO(), "nquads", history=True)
    graph, wrong = Dataset(default_union=True).parse(data=out.getvalue(), format="nquads"), set()

    def fits(value, kind):
        union = ontology.value(kind, OWL.unionOf)
        allowed = set(Collection(ontology, union)) if union else {kind}
        if isinstance(value, Literal):
            return not allowed.isdisjoint({RDFS.Literal, value.datatype or XSD.string})
        own = {each for each in graph.objects(value, RDF.type) if each.startswith(HG) and each != HG.Status}
        return not own or not allowed.isdisjoint({RDFS.Resource, HG.Status, *own})

    for predicate in {each for each in graph.predicates() if each.startswith(HG)}:
        domain, range = ontology.value(predicate, RDFS.domain), ontology.value(predicate, RDFS.range)
        wrong |= {predicate for s, o in graph.subject_objects(predicate) if not (fits(s, domain) and fits(o, range))}
    assert wrong == set()
