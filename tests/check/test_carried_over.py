"""What reaches a record by a side way must also reach a verdict, a report or an answer that was kept from before."""

import shutil

import pytest

from holdgraph.check import shards

WHO = {"by": "Records officer", "reason": "Agreed"}
HOLDS = "hold_id,status,scope", "H1,active,all permits of the Milldam project"


def statuses(workspace):
    return {each.series_id: each.status for each in workspace.records()}


def test_keeping_a_former_id_keeps_the_record_that_has_taken_its_place(office):
    for name in "007", "7":
        boxes = office.write("b.csv", office.BOXES, f"{name},permits,Quay,2012,5 years", "B2,permits,Quay,2012,5 years")
        office.check(boxes, holds=office.write("h.csv", *HOLDS))
    assert statuses(office.workspace)["7"] == "eligible"
    office.workspace.batches.retain(["007"], **WHO)
    assert [each.series_id for each in office.workspace.records() if each.stale] == ["7"]
    assert office.statuses() == {"7": "retained", "B2": "eligible"}


def set_for_one_partial_check(office, *lines, holds=HOLDS, before=lambda: None):
    first = office.write("a.csv", office.BOXES, "A1,permits,Old Weir,2012,5 years")
    second = office.write("b.csv", office.BOXES, "B1,permits,Quay,2012,5 years")
    office.check(first, second, holds=office.write("h.csv", *holds))
    before()
    settings = office.write("holdgraph.toml", *lines)
    office.check(second)
    settings.unlink()


def test_an_alias_that_only_a_partial_check_saw_still_stands_in_the_next_whole_one(office):
    set_for_one_partial_check(office, "[aliases]", 'Milldam = ["Old Weir"]')
    assert next(each for each in office.workspace.records() if each.series_id == "A1").stale
    assert office.statuses()["A1"] == "held"


def test_a_query_sees_a_setting_that_has_come_and_gone_since_the_last_one(office):
    def everything():
        return sorted(
            map(str, office.workspace.query("SELECT * { ?s ?p ?o FILTER (!isBlank(?s) && !isBlank(?o)) }").rows)
        )

    holds = *HOLDS, "H2,active,all contracts relating to Larkspur"
    set_for_one_partial_check(office, "[aliases]", 'Milldam = ["Larkspur"]', holds=holds, before=everything)
    kept = everything()
    shutil.rmtree(office.workspace.path / "index")
    assert kept == everything()


def review(series):
    return (
        *(f"Record Series: {series}", "Record Category: permits", "Related Project: Quay", "Record Closed: 2012-06"),
        *("Retention Schedule: S3, 3 years", "Overlapping Series: none on file", "Hold Registry:"),
        *("L1 | active | Scope: all permits of the Milldam project. | Successor: none", "Disposition Queue: queued"),
    )


def test_a_review_of_another_series_is_no_register_for_the_one_that_it_was_about(office):
    office.check(office.write("r.txt", *review("X1")))
    office.write("r.txt", *review("Y1"))
    boxes = office.write("b.csv", office.BOXES, "X1,permits,Quay,2012-06,3 years")
    assert office.statuses("r.txt", boxes) == {"X1": "undetermined", "Y1": "eligible"}
    assert office.statuses(boxes) == {"X1": "undetermined"}


@pytest.mark.parametrize("scope", ["all records of the Quay project", "Boxes B1 to B6."])
def test_workers_can_decide_the_records_that_a_new_hold_reaches(office, monkeypatch, scope):
    monkeypatch.setattr(shards, "SMALLEST_SHARD", 2)
    for closed in 2011, 2012:
        boxes = office.write("b.csv", office.BOXES, *(f"B{it},permits,Quay,{closed},5 years" for it in range(1, 7)))
        office.check(boxes, holds=office.write("h.csv", *HOLDS), jobs=1)
    register = office.write("h.csv", *HOLDS, f"H2,active,{scope}")
    assert set(office.statuses(boxes, holds=register, jobs=2).values()) == {"held"}
