"""Whatever the queue can ask is answered with the forms on its page."""

import re
from datetime import date, timedelta

import pytest

from tests.web.forms import decide, press

HEADER = "Box,Title,Closed,Retention Code"


def asked(site, instruction, *events):
    write = site.office.write
    boxes = write("boxes.csv", HEADER, *(f"B-{n},Files,2010-03,C-1" for n in (1, 2, 3)))
    more = {"events": write("events.csv", "series_id,event,date", *events)} if events else {}
    schedule = write("items.csv", "code,instruction", f'C-1,"{instruction}"')
    site.office.check(boxes, schedule=schedule, no_holds=True, as_of=date.today(), **more)
    visitor = site.visitor()
    return visitor, lambda kind: visitor.get(
        f"/queue/{next(each.id for each in site.workspace.claims.list() if each.kind == kind)}"
    )


@pytest.mark.parametrize(
    ("instruction", "kind", "button", "typed"),
    [
        ("Ask the auditor", "item", "Use these words", {"reading": "7 years"}),
        ("Destroy 3 years after final payment", "trigger", "Count from the closed date", {}),
        ("Destroy 3 years after final payment", "trigger", "Use these words", {"reading": "7 years"}),
        ("Destroy 3 years after the end of the academic year", "year", "Use this day", {"reading": "07-31"}),
        ("5 years, then review", "due", "All may be destroyed", {}),
    ],
)
def test_a_question_about_retention_is_answered_on_its_page(site, instruction, kind, button, typed):
    visitor, page = asked(site, instruction)
    assert "eligible" not in site.statuses().values()
    decide(visitor, page(kind), button, **typed)
    assert set(site.statuses().values()) == {"eligible"}


@pytest.mark.parametrize(("button", "typed"), [("It is harmless", {}), ("Use these words", {"reading": "7 years"})])
def test_a_note_that_is_not_understood_is_answered_on_its_page(site, button, typed):
    write = site.office.write
    schedule = write("items.csv", "code,instruction,notes", "C-1,6 years,Seven for VAT")
    site.office.check(write("boxes.csv", HEADER, "B-1,Files,2010-03,C-1"), schedule=schedule, no_holds=True)
    visitor = site.visitor()
    assert site.statuses() == {"B-1": "undetermined"}
    decide(visitor, visitor.get("/item", params={"code": "C-1"}), button, **typed)
    assert site.statuses() == {"B-1": "eligible"}


def test_a_near_event_is_said_to_be_the_same(site):
    visitor, page = asked(site, "Destroy 3 years after final payment", "B-1,payment,2011-01-05")
    decide(visitor, page("event"), "They are the same")
    assert list(site.statuses().values()) == ["eligible", "retained", "retained"]


def test_permanence_ends_only_if_that_is_ticked(site):
    visitor, _ = asked(site, "Permanent")
    page = visitor.get("/item", params={"code": "C-1"})
    assert press(visitor, page, "Use these words", reading="7 years").status_code == 400
    decide(visitor, page, "Use these words", reading="7 years", override="on")
    assert set(site.statuses().values()) == {"eligible"}


def test_reviews_that_are_due_get_their_outcomes_in_parts(site):
    visitor, page = asked(site, "5 years, then review")
    assert press(visitor, page("due"), "The ticked may be destroyed").status_code == 400
    assert press(visitor, page("due"), "Keep the ticked", records=["B-1"]).status_code == 400
    decide(visitor, page("due"), "Keep the ticked", records=["B-1"], until=str(date.today() + timedelta(400)))
    decide(visitor, page("due"), "Transfer the ticked", records=["B-2"])
    decide(visitor, page("due"), "All may be destroyed")
    assert list(site.statuses().values()) == ["retained", "retained", "eligible"]
    transfer = site.workspace.claims.decisions()[1]
    assert re.search(r"to be transferred.*Its records \(1\).*B-2", visitor.read(f"/decisions/{transfer.number}"))


def test_an_answer_for_the_ticked_needs_a_tick(site):
    rows = "B-1,2012,3 years,Do not destroy", "B-2,2012,3 years,Under subpoena"
    site.office.check(site.office.write("boxes.csv", "Box,Closed,Retention,Notes", *rows), no_holds=True)
    visitor = site.visitor()
    assert press(visitor, visitor.get(visitor.question()), "For the ticked: it is harmless").status_code == 400
    decide(visitor, visitor.get(visitor.question()), "Answer for those", containing="subpoena", answer="keep")
    made = site.workspace.claims.decisions()[0].number
    assert re.search(r"Its records \(1\).*B-2", visitor.read(f"/decisions/{made}"))


def test_a_dismissed_question_is_found_and_put_back(site):
    visitor = site.fill().visitor()
    assert "H-3" not in visitor.words(press(visitor, visitor.get(visitor.question()), "Dismiss it"))
    page = visitor.get(re.search(r'href="(/queue/\w+)"', visitor.get("/queue?dismissed=yes").text)[1])
    press(visitor, visitor.get(re.search(r'href="([^"]+/revoke[^"]*)"', page.text)[1]), "Revoke decision")
    assert "H-3" in visitor.read("/queue") and "No question is dismissed" in visitor.read("/queue", dismissed="yes")


def test_counsels_workbook_is_taken_when_the_queue_is_empty(site):
    visitor = site.fill().visitor()
    workbook = [("file", ("answers.xlsx", visitor.get("/queue.xlsx").content))]
    visitor.answer(visitor.question(), answer="confirm")
    page = visitor.get("/queue")
    assert "Nothing waits" in page.text
    assert "What would change" in press(visitor, page, "See what the answers would change", workbook).text


def test_a_column_is_given_its_meaning(site):
    rows = "B-1,2012,3 years,30 years", "B-2,2012,3 years,2 years"
    site.office.check(site.office.write("boxes.csv", "Box,Closed,Retention,Frist", *rows), no_holds=True)
    visitor = site.visitor()
    decide(visitor, visitor.get(visitor.question()), "Read it as this", reading="retention_period")
    assert list(site.statuses().values()) == ["retained", "eligible"]


def test_a_change_is_accepted_and_its_revocation_previewed(site):
    site.fill().workspace.check(holds=site.office.write("holds.csv", *site.HOLDS[:2], site.HOLDS[3]))
    visitor = site.visitor()
    [change] = [each.id for each in site.workspace.claims.list() if each.kind == "change"]
    decide(visitor, visitor.get(f"/queue/{change}"), "Accept the change")
    assert site.statuses()["B-1"] == "eligible"
    assert "1 becomes held" in visitor.read(f"/decisions/{site.workspace.claims.decisions()[0].number}/revoke")
