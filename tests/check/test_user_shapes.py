import pytest

from holdgraph import InputError
from holdgraph.check import shards
from holdgraph.check.facts import WRITTEN
from holdgraph.shacl.rdf.terms import RDF

PREFIXES = "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix hg: <urn:holdgraph:> . @prefix my: <urn:my:> ."
TITLED = "sh:path hg:title ; sh:minCount 1"


@pytest.fixture
def check(office):
    boxes = office.write(
        "b.csv",
        office.BOXES + ",series_title",
        "B1,permits,Milldam,2012,5 years,Dam",
        "B2,contracts,Quay,2012,5 years,",
    )
    holds = office.write(
        "h.csv", "hold_id,status,scope", 'H,released,"all permits relating to the Milldam project, 2000 onward."'
    )
    return lambda *turtle, **options: office.check(
        boxes, holds=holds, shapes=office.write("my.ttl", PREFIXES, *turtle), **options
    )


def statuses(report):
    return [record.status for record in report.records()]


@pytest.mark.parametrize("engine", ["fast", "pyshacl"])
def test_violation_leaves_a_record_undetermined_with_the_users_message(office, check, engine):
    shape = f'my:titled sh:targetClass hg:Series ; sh:property [ {TITLED} ; sh:message "Give it a title." ] .'
    report = check(shape, engine=engine)
    assert statuses(report) == ["eligible", "undetermined"]
    assert [(result.record, result.rule, result.reason) for result in report.results()] == [
        ("B2", "titled", "Give it a title.")
    ]
    assert statuses(office.check()) == ["eligible", "undetermined"]
    assert "titled" in office.run("rules").out


def test_warning_changes_no_status(check):
    report = check(
        "[] sh:targetClass hg:Series ; sh:property [ sh:path hg:title ; sh:minCount 1 ; sh:severity sh:Warning ] ."
    )
    assert statuses(report) == ["eligible", "eligible"]
    assert [(result.rule, result.severity) for result in report.results()] == [("user-shape", "warning")]


def test_users_shapes_cannot_switch_ours_off_or_set_a_status(check):
    off = "hg:RetentionUnexpiredShape a sh:NodeShape ; sh:targetClass hg:Series ; sh:deactivated true ."
    boast = (
        'my:x hg:ruleId "hold-active" ; hg:setsStatus hg:Disposed ; sh:targetClass hg:Series ; sh:nodeKind sh:Literal .'
    )
    report = check(off, boast, as_of="2015-01")
    assert statuses(report) == ["retained", "retained"]
    assert {result.rule for result in report.results()} == {"retention-unexpired", "user-hold-active"}


def test_violation_on_a_claim_or_a_hold_reaches_the_records_that_rest_on_it(check):
    on_claims = 'my:c sh:targetClass hg:Claim ; sh:not [ sh:property [ sh:path hg:quote ; sh:pattern "Quay" ] ] .'
    assert statuses(check(on_claims)) == ["eligible", "undetermined"]
    assert statuses(check("my:h sh:targetClass hg:Hold ; sh:property [ sh:path hg:issuedOn ; sh:minCount 1 ] .")) == [
        "undetermined",
        "eligible",
    ]


@pytest.mark.parametrize("engine", ["fast", "pyshacl"])
@pytest.mark.parametrize(
    "shape",
    [
        "sh:targetClass hg:Column ; sh:property [ sh:path rdf:value ; sh:in ('A') ]",
        "sh:targetObjectsOf hg:title ; sh:pattern '^Dam'",
    ],
)
def test_violation_on_a_column_or_a_value_reaches_the_record_that_has_it(office, shape, engine):
    rows = "B1,permits,Milldam,2012,5 years,Dam,A", "B2,contracts,Quay,2012,5 years,Quay wall .,B"
    boxes = office.write("b.csv", office.BOXES + ",series_title,Shelf", *rows)
    shapes = office.write("my.ttl", PREFIXES, f"@prefix rdf: <{RDF}> . my:x {shape} .")
    assert statuses(office.check(boxes, no_holds=True, shapes=shapes, engine=engine)) == ["eligible", "undetermined"]


def test_shape_that_looks_across_records_is_not_sharded(check, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_RECORDS", 1)
    monkeypatch.setattr(shards, "SMALLEST_SHARD", 1)
    select = "PREFIX : <urn:holdgraph:> SELECT $this { $this :closed ?c . ?other :closed ?c FILTER (?other != $this) }"
    assert (
        statuses(check(f'my:twin sh:targetClass hg:Series ; sh:sparql [ sh:select "{select}" ] .'))
        == ["undetermined"] * 2
    )


def test_shapes_that_check_nothing_are_warned_of(office, check):
    check("my:x sh:targetClass my:Series ; sh:nodeKind sh:Literal .")
    assert any("my.ttl" in line and "checked nothing" in line for line in office.told)


@pytest.mark.parametrize(
    "turtle", ["not turtle", "my:x sh:targetClass hg:Series ; sh:property [ sh:path hg:title ; sh:mincount 1 ] ."]
)
def test_bad_shapes_stop_the_check_and_are_not_remembered(office, check, turtle):
    with pytest.raises(InputError, match=r"my\.ttl"):
        check(turtle)
    assert office.workspace.sources.list() == []


def closed_rule(condition):
    query = f"PREFIX hg: <urn:holdgraph:> SELECT $this {{ $this hg:closedOn ?closed ; hg:seriesId ?id {condition} }}"
    return f"my:x sh:targetClass hg:Series ; sh:sparql [ sh:select '''{query}''' ] ."


@pytest.mark.parametrize(
    ("turtle", "message"),
    [
        (closed_rule('FILTER (?closed > "2010-01-01")'), r"can never hold \(date against string\)"),
        (closed_rule('FILTER (?closed + "P90Y"^^xsd:duration > NOW())'), "date against dateTime"),
        (closed_rule("FILTER (?id = 1 || ?id = 2)"), "string against number"),
        (closed_rule('FILTER (?colsed > "2010-01-01"^^xsd:date)'), "unbound against date"),
        (closed_rule('FILTER STRSTARTS(?closed, "2012")'), "date against string"),
        ("my:x sh:targetClass hg:Series ; sh:expression false .", "only `validate -a` runs those"),
        (closed_rule('; hg:closedOn "2012-12-31"'), "has a date and can never be"),
        (closed_rule("; hg:status 'held'"), "hg:status is known only after the check"),
        (closed_rule("; ?any ?thing ; hg:titel ?title"), "no term hg:titel; did you mean hg:title"),
        ("my:x sh:targetClass hg:Series ; sh:property [ sh:path hg:titel ; sh:maxCount 0 ] .", "no term hg:titel"),
        ("my:x sh:targetClass hg:Hold, hg:Serie ; sh:nodeKind sh:Literal .", "did you mean hg:Series"),
    ],
)
def test_rule_that_could_never_apply_stops_the_check(office, check, turtle, message):
    with pytest.raises(InputError, match=rf"my\.ttl.*{message}"):
        check(turtle)
    assert office.workspace.sources.list() == []


@pytest.mark.parametrize(
    ("condition", "warning"),
    [
        ("FILTER (xsd:integer(?id) > 5)", "could not be evaluated on any row"),
        ("FILTER (isNumeric(?id) && ?id = 5)", "never finds the two sides equal"),
        ("; <urn:my:shelf> ?shelf", "the facts have no term <urn:my:shelf>"),
    ],
)
def test_rule_that_may_only_have_met_no_suitable_value_is_warned_of(office, check, condition, warning):
    assert statuses(check(closed_rule(condition))) == ["eligible", "eligible"]
    assert any("my.ttl" in line and warning in line for line in office.told)


def test_shape_without_a_target_is_warned_of_beside_one_that_works(office, check):
    check(f"my:x sh:targetClass hg:Series ; sh:node my:y . my:y sh:nodeKind sh:IRI . my:z sh:property [ {TITLED} ] .")
    assert [line.partition("shape ")[2] for line in office.told if "no target" in line] == [
        "<urn:my:z>, so it checks nothing"
    ]


@pytest.mark.parametrize("engine", ["fast", "pyshacl"])
def test_sound_comparison_gets_no_warning(office, check, engine):
    rule = closed_rule('FILTER (?closed > "2010-01-01"^^xsd:date && ?id = "B2")')
    assert statuses(check(rule, engine=engine)) == ["eligible", "undetermined"]
    assert not any("my.ttl" in line for line in office.told)


def test_rule_can_count_the_days_since_a_record_closed(check):
    rule = closed_rule('FILTER (xsd:date(NOW()) - ?closed < "P99999D"^^xsd:dayTimeDuration)')
    assert statuses(check(rule)) == ["undetermined", "undetermined"]


def test_every_predicate_of_the_facts_may_be_read(check):
    paths = " ".join(f"<{each}>" for each in WRITTEN)
    shape = (
        f"my:x sh:targetClass hg:Series ; sh:property [ sh:path [ sh:alternativePath ({paths}) ] ; sh:minCount 1 ] ."
    )
    assert statuses(check(shape)) == ["eligible", "eligible"]
