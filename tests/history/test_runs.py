import pytest

from holdgraph import NotFoundError
from holdgraph.check import runs
from holdgraph.domain.holds import scope_reader
from holdgraph.history import replay
from holdgraph.model.bundled import bundled
from holdgraph.model.scope import Reading
from signoff.desk import HEADER, LATE_HOLD, ROWS, TODAY, Desk

OUR_SHAPE = """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix hg: <urn:holdgraph:> .
<urn:ours:NoPermits> a sh:NodeShape ; sh:targetClass hg:Series ;
  sh:property [ sh:path hg:category ; sh:not [ sh:hasValue "permits" ] ] ."""


def changes(office, *names):
    found = office.workspace.runs.diff(*names).changes
    return {
        each.record: (each.before, each.after, [(cause.kind, cause.name) for cause in each.causes]) for each in found
    }


def without_retention(monkeypatch):
    shapes = runs.our_shapes()
    edited = shapes["retention.ttl"] + "hg:RetentionUnexpiredShape sh:deactivated true ."
    monkeypatch.setattr(runs, "our_shapes", lambda: {**shapes, "retention.ttl": edited})


def test_an_earlier_failure_stays_visible_and_the_two_dates_stay_apart(office):
    desk = Desk(office)
    desk.register(LATE_HOLD)
    desk.check(as_of="2024-05")
    desk.register(LATE_HOLD.replace("active", "released"))
    desk.check()
    listed = office.run("runs", "list", "--format", "json").json
    assert [run["summary"]["held"] for run in listed] == [0, 2, 0]
    assert (listed[1]["as_of"], listed[1]["recorded"][:4] >= str(TODAY.year - 1)) == ("2024-05", True)
    shown = office.workspace.runs.show(listed[1]["id"])
    assert shown.results["hold-active"] == 3
    assert shown.sources[0]["source_version"] == office.workspace.sources.versions("holds.csv")[1].version
    assert "as of 2024-05" in office.run("runs", "show", "2").out
    assert "LH-2" in office.run("runs", "show", "2", "--report", "text").out
    assert office.run("runs", "show", "9").code == 2


def test_diff_names_only_the_source_behind_each_change(office):
    desk = Desk(office)
    desk.register(LATE_HOLD)
    desk.inventory(BOX_2=ROWS["BOX-2"].replace("3 years", "99 years"), BOX_3=None, BOX_5=ROWS["BOX-3"])
    desk.inventory(BOX_1=ROWS["BOX-1"].replace("A1", "A7"))
    desk.check()
    holds, boxes = [("source", "holds.csv")], [("source", "boxes.csv")]
    assert changes(office) == {
        "BOX-1": ("eligible", "held", holds),
        "F-1": ("eligible", "held", holds),
        "BOX-2": ("eligible", "retained", boxes),
        "BOX-3": ("eligible", "vanished", boxes),
        "BOX-5": (None, "eligible", boxes),
    }
    done = office.run("runs", "diff", "1", "2")
    assert (done.code, "adds hold LH-2" in done.out, "changed retention_period" in done.out) == (1, True, True)
    assert office.run("runs", "diff", "2", "2").code == 0


def test_diff_names_the_date_when_retention_ends_or_a_release_takes_effect(office):
    desk = Desk(office)
    desk.register(LATE_HOLD.replace("active", "released") + "2016-01-15")
    desk.check(as_of="2015-06")
    desk.check(as_of="2018-01")
    date = [("date", "2018-01")]
    assert changes(office) == {
        "BOX-1": ("held", "eligible", date),
        "F-1": ("held", "eligible", date),
        "BOX-3": ("retained", "eligible", date),
    }


def test_diff_names_decisions_and_compares_partial_runs_with_what_stood_before(office):
    desk = Desk(office)
    number = str(desk.retain("F-1").decision)
    assert changes(office) == dict.fromkeys(["BOX-1", "F-1"], ("eligible", "retained", [("decision", number)]))
    assert office.workspace.runs.diff().unchanged == 3
    desk.batches.revoke("F-1", by="Archivist", reason="Done with it")
    desk.check()
    assert "revoked by Archivist" in office.workspace.runs.diff().changes[0].causes[0].detail


def test_diff_names_a_release_and_a_register_withdrawn_in_error(office):
    desk = Desk(office)
    desk.register(LATE_HOLD)
    desk.check()
    office.workspace.check(holds=office.write("more.csv", "hold_id,status,scope", "LH-5,active,All permits."))
    letter = office.write("letter.txt", "The matter has settled.")
    number = office.workspace.holds.release("LH-2", on="2020-01-01", evidence=letter, by="Counsel", reason="Settled")
    office.workspace.sources.withdraw("more.csv", in_error=True, by="Records Officer", reason="Another office's")
    office.workspace.check()
    found = changes(office)
    assert found["F-1"] == ("held", "eligible", [("decision", str(number))])
    assert found["BOX-3"] == ("held", "eligible", [("source", "more.csv")])


def test_diff_names_the_schedule_and_the_events_file(office):
    boxes = office.write(
        "boxes.csv", "series_id,record_closed,retention_code", "A,2010-01,S1", "B,2010-01,S2", "C,2010-01,S3"
    )
    items = "code,instruction", "S2,Destroy 2 years after audit."
    office.check(boxes, no_holds=True, schedule=office.write("schedule.csv", *items, "S1,3 years"))
    schedule = office.write("schedule.csv", *items, "S1,Permanent", "S3,1 year")
    office.check(
        no_holds=True,
        schedule=schedule,
        events=office.write("events.csv", "series_id,event,date", "B,audit,2011-01-05"),
    )
    assert changes(office) == {
        "A": ("eligible", "retained", [("source", "schedule.csv")]),
        "B": ("retained", "eligible", [("source", "events.csv")]),
        "C": ("undetermined", "eligible", [("source", "schedule.csv")]),
    }


def test_diff_names_settings_and_options(office):
    office.check(
        office.write("boxes.csv", "series_id,record_closed,retention_period", "A,2010-03,FE + 3"), no_holds=True
    )
    office.check(no_holds=True, fiscal_year_end="09-30")
    office.check(fiscal_year_end="09-30")
    assert changes(office, 1, 2) == {"A": ("undetermined", "eligible", [("setting", "fiscal_year_end")])}
    assert changes(office) == {"A": ("eligible", "undetermined", [("setting", "--no-holds")])}


def test_diff_names_the_shape(office, monkeypatch):
    desk = Desk(office)
    without_retention(monkeypatch)
    desk.check()
    assert changes(office) == {"BOX-4": ("retained", "eligible", [("shape", "retention-unexpired")])}
    desk.check(shapes=office.write("ours.ttl", OUR_SHAPE))
    assert changes(office)["BOX-3"] == ("eligible", "undetermined", [("shape", "NoPermits")])


def test_diff_shows_the_records_of_a_withdrawn_source_as_gone(office):
    Desk(office)
    with pytest.raises(NotFoundError, match="nothing to compare"):
        changes(office)
    office.workspace.sources.withdraw("boxes.csv", by="Records Officer", reason="Moved")
    office.workspace.check(office.write("other.csv", HEADER, f"BOX-8,{ROWS['BOX-2']}"))
    assert changes(office)["BOX-4"] == ("retained", None, [("source", "boxes.csv")])


def test_replay_uses_what_the_run_stood_on_and_not_what_stands_today(office, monkeypatch):
    desk = Desk(office)
    desk.register(LATE_HOLD)
    with monkeypatch.context() as then:
        without_retention(then)
        desk.check(shapes=office.write("ours.ttl", OUR_SHAPE))
    desk.retain("BOX-2")
    desk.batches.revoke("BOX-2", by="Archivist", reason="Done")
    office.workspace.sources.withdraw("ours.ttl", by="Records Officer", reason="Too strict")
    desk.inventory(BOX_2=None)
    desk.check()
    office.write("holdgraph.toml", "[aliases]", '"Otter Quay" = ["Tansy Mill"]')
    monkeypatch.setattr(scope_reader, "read_scope", lambda *_, **__: Reading())
    head = office.workspace.verify().head
    assert [office.workspace.runs.replay(number).differences for number in range(1, 5)] == [[]] * 4
    assert office.workspace.runs.replay(2, engine="pyshacl").reproduced
    assert office.workspace.verify().head == head


def test_reviews_with_their_own_holds_replay(office):
    office.check(bundled("corpus", "reviews"))
    done = office.run("runs", "replay")
    assert (done.code, "reproduces: 55 records" in done.out) == (0, True)


def test_replay_reports_a_verdict_that_does_not_follow_from_the_stored_shapes(office, monkeypatch):
    Desk(office)
    rulebook = replay.Rulebook
    off = "hg:RetentionUnexpiredShape sh:deactivated true ."
    monkeypatch.setattr(
        replay, "Rulebook", lambda ours, *rest: rulebook({**ours, "retention.ttl": ours["retention.ttl"] + off}, *rest)
    )
    done = office.run("runs", "replay", "--format", "json")
    (difference,) = done.json["differences"]
    assert (done.code, difference["record"]) == (1, "BOX-4")
    assert (difference["recorded"].split(",")[0], difference["replayed"].split(",")[0]) == ("retained", "eligible")
