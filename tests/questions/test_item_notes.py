"""A schedule's note that is not understood is one question, and one answer settles it."""

import pytest

from holdgraph.model.errors import InputError

SIGNED = {"by": "Records Officer", "reason": "asked the publisher"}
BOXES = "A,2010,F1", "B,2011,F1", "C,2025,F1", "D,2010,F2", "E,2010,F3"
ITEMS = "F1,6 years,Seven for VAT,", "F2,8 years,Seven for VAT,", "F3,6 years,Vital record,Paid bills"
MARKED = {"A": "3 years THEN: Destroy*", "B": "4 years THEN: Destroy*", "C": "3 years THEN: Destroy"}


def load(office, *items, boxes=BOXES):
    schedule = office.write("schedule.csv", "Code,Retention,Notes,Description", *items)
    return office.statuses(office.write("boxes.csv", "Box,Closed,Code", *boxes), schedule=[schedule], no_holds=True)


def eligible(statuses):
    return "".join(sorted(box for box, status in statuses.items() if status == "eligible"))


def test_items_that_share_a_note_are_one_question(office):
    statuses = load(office, *ITEMS)
    assert [statuses[box] for box in "ACDE"] == ["undetermined", "retained", "undetermined", "eligible"]
    claims = office.workspace.claims
    (question,) = claims.list()
    assert (question.noted_items, question.records, question.blocking) == (["F1", "F2"], 4, 3)
    assert question.words == 'Item F1 (6 years): "Seven for VAT"'
    assert {each.answer: each.effect.freed for each in question.choices} == {"keep": 0, "harmless": 3}
    assert 'holdgraph claims set F1 "YOUR READING"' in office.run("claims", "list").out

    (number,) = claims.set(question.id, "harmless", **SIGNED).decisions
    assert eligible(office.statuses(no_holds=True)) == "ABDE"
    assert claims.list() == []
    step = office.workspace.explain("A").retention[0].steps[0]
    assert step.startswith("As read by Records Officer")
    assert step.endswith('"Seven for VAT" changes nothing.')
    claims.revoke(number, **SIGNED)
    assert eligible(office.statuses(no_holds=True)) == "E"


def test_an_answer_by_code_is_for_that_item_and_lasts_while_its_words_do(office):
    load(office, *ITEMS)
    office.workspace.claims.set("F2", "harmless", **SIGNED)
    with pytest.raises(InputError, match="no note of item F2 waits"):
        office.workspace.claims.set("F2", "keep", **SIGNED)
    assert eligible(load(office, *reversed(ITEMS), "F4,1 year,,")) == "DE"
    assert eligible(load(office, ITEMS[0], "F2,5 years,Seven for VAT,", ITEMS[2], "F4,1 year,,")) == "E"


def test_an_instruction_takes_the_place_of_the_note(office):
    load(office, *ITEMS)
    claims = office.workspace.claims
    with pytest.raises(InputError, match="claims set F1"):
        claims.set(claims.list()[0].id, "7 years", **SIGNED)
    claims.set("F1", "7 years", **SIGNED)
    claims.set(claims.list()[0].id, "30 years", **SIGNED)
    through = {
        record.series_id: (record.status, record.retain_through) for record in office.check(no_holds=True).records()
    }
    assert (through["A"], through["D"]) == (("eligible", "2017-12-31"), ("retained", "2040-12-31"))


def test_a_reading_does_not_answer_for_a_description_that_came_after_it(office):
    boxes = ["A,2010,F1"]
    load(office, "F1,6 years,,Bills. Ask Legal.", boxes=boxes)
    office.workspace.claims.set("F1", "7 years", **SIGNED)
    assert office.statuses(no_holds=True) == {"A": "eligible"}
    assert load(office, "F1,6 years,,Bills. Frozen.", boxes=boxes) == {"A": "undetermined"}


def test_an_item_that_cannot_be_read_is_still_one_question(office):
    load(office, "F1,6 to 8 years,Seven for VAT,Bills. Ask Legal.", boxes=["A,2010,F1"])
    claims = office.workspace.claims
    (question,) = claims.list()
    assert question.kind == "item"
    assert "Ask Legal" in question.words
    claims.set("F1", "8 years", **SIGNED)
    assert office.statuses(no_holds=True) == {"A": "eligible"}


def test_a_note_that_is_deleted_frees_nothing(office):
    load(office, *ITEMS)
    assert eligible(load(office, "F1,6 years,,", "F2,8 years,,", ITEMS[2])) == "E"


def test_a_reading_needs_override_where_the_note_speaks_of_permanence(office):
    load(office, "F1,6 years,The clerk guards deeds in perpetuity,", boxes=["A,2010,F1"])
    with pytest.raises(InputError, match="permanently"):
        office.workspace.claims.set("F1", "6 years", **SIGNED)


def test_a_footnote_is_one_question_and_a_reading_takes_its_place(office):
    items = "F1,6 years*,,", "F2,8 years*,,", "F3,6 years,,", "* Counted from the last audit,,,"
    assert eligible(load(office, *items)) == "E"
    claims = office.workspace.claims
    (question,) = claims.list()
    assert question.noted_items == ["F1", "F2"]
    claims.set("F1", "7 years", **SIGNED)
    assert eligible(office.statuses(no_holds=True)) == "ABE"
    claims.set(question.id, "harmless", **SIGNED)
    assert eligible(office.statuses(no_holds=True)) == "ABDE"


def test_a_reading_of_one_note_does_not_answer_for_a_general_note(office):
    load(office, ITEMS[0], "Periods run from the last audit,,,", boxes=["A,2010,F1"])
    claims = office.workspace.claims
    assert len(claims.list()) == 2
    claims.set("F1", "7 years", **SIGNED)
    assert office.statuses(no_holds=True) == {"A": "undetermined"}
    (question,) = claims.list()
    assert "last audit" in question.words
    claims.set("F1", "9 years", **SIGNED)
    assert office.statuses(no_holds=True) == {"A": "eligible"}


def test_a_footnote_that_is_deleted_with_its_mark_frees_nothing(office):
    load(office, "F1,6 years*,,", "* Counted from the last audit,,,", boxes=["A,2010,F1"])
    assert load(office, "F1,6 years,,", boxes=["A,2010,F1"]) == {"A": "undetermined"}


def test_an_item_is_cited_with_or_without_the_mark_on_its_code(office):
    assert eligible(load(office, "F1*,6 years,,", "* Vital record,,,", boxes=["A,2010,F1", "B,2010,F1*"])) == "AB"


def test_a_mark_on_a_records_own_period_is_one_question(office):
    rows = (f"{box},2010,RETAIN UNTIL: Created PLUS: {rest}" for box, rest in MARKED.items())
    assert eligible(office.statuses(office.write("boxes.csv", "Box,Closed,Retention", *rows), no_holds=True)) == "C"
    (question,) = office.workspace.claims.list()
    office.workspace.claims.set(question.id, "harmless", **SIGNED)
    assert eligible(office.statuses(no_holds=True)) == "ABC"
