"""What a ruling on the rest must leave in doubt, in a hospital's lists as people type them."""

import pytest

from holdgraph import InputError
from holdgraph.questions.counsel.notes import NoteScreen

HEADER = "Box,Title,Dept,From,To,Retention,Depositor,Shelf"
INQUIRY = "All documents concerning the Halloran inquiry, the Nightjar grant, room B12 and Dr Wu"


def box(name, title, dept="Estates", opened="2014", closed="2015", depositor="", shelf="A1"):
    return f"{name},{title},{dept},{opened},{closed},3 years,{depositor},{shelf}"


@pytest.fixture
def hospital(desk):
    def load(*boxes, name="boxes.csv", header=HEADER):
        register = desk.office.write("holds.csv", "hold_id,status,scope", f'H-1,active,"{INQUIRY}"')
        return desk.office.statuses(desk.office.write(name, header, *boxes), holds=register)

    def settle(standing=True, **selectors):
        desk.claims.rule("H-1", covers=True, standing=standing, **selectors, **desk.signed)
        desk.claims.rule("H-1", covers=False, standing=True, rest=True, **desk.signed)
        return desk.having("eligible")

    desk.list, desk.settle = load, settle
    return desk


def test_a_box_that_does_not_say_its_office_may_be_the_covered_one(hospital):
    offices = ["Catering", "Radiology", "Radiolgy", "", "Various", "n/a", "?"]
    hospital.list(*(box(f"B-{at}", "Rotas", dept) for at, dept in enumerate(offices)))
    assert hospital.settle(where="Dept=Radiology") == ["B-0"]
    assert hospital.list("C-1,Rotas,2015,3 years", name="more.csv", header="Box,Title,Closed,Retention") == {
        "C-1": "undetermined"
    }
    assert "has no Dept column" in hospital.office.workspace.explain("C-1").results[0].reason


def test_a_blank_depositor_is_not_every_depositor(hospital):
    depositors = ["", "P. Wu", "D. Halloran", "DH", "Halloran"]
    hospital.list(*(box(f"B-{at}", "Rotas", depositor=name) for at, name in enumerate(depositors)))
    assert hospital.settle(where="Depositor=D. Halloran") == ["B-0", "B-1"]


@pytest.mark.parametrize("dates", [{"during": "2015-06..2016"}, {"where": ["opened>=2015-06", "opened<=2016"]}])
def test_a_blank_or_vague_opened_date_proves_no_miss(hospital, dates):
    spans = [("2001", "2002"), ("", "2002"), ("2018", "2019"), ("", "2019"), ("2015", "2015"), ("2016", "2016")]
    hospital.list(*(box(f"B-{at}", "Rotas", "Estates", *span) for at, span in enumerate(spans)))
    assert hospital.settle(**dates) == ["B-0", "B-1", "B-2"]


def test_a_term_counts_under_the_depositor_and_not_under_the_shelf(hospital):
    hospital.list(box("B-1", "Rotas", depositor="D Halloran"), box("B-2", "Rotas", shelf="B12"))
    assert hospital.settle(mentions=["Halloran", "B12"]) == ["B-2"]
    assert 'its Depositor has "Halloran"' in hospital.office.workspace.explain("B-1").results[0].reason


def test_retitling_a_covered_box_does_not_hand_it_to_the_rest(hospital):
    hospital.list(box("B-1", "Halloran lab"), box("B-2", "Halloran"))
    hospital.list(box("B-1", "Halloran lab"), box("B-2", "Menus"))
    assert hospital.settle(mentions="Halloran") == ["B-2"]
    assert hospital.list(box("B-1", "Lab books"), box("B-2", "Menus")) == {"B-1": "undetermined", "B-2": "eligible"}
    replays(hospital.office, "B-1")
    hospital.claims.rule("H-1", covers=False, records=["B-1"], **hospital.signed)
    assert hospital.having("eligible") == ["B-1", "B-2"]


def replays(office, key):
    capsules = office.workspace.capsules
    for name, records in {"all": (), "one": [key]}.items():
        capsules.export(name, records=records)
        assert capsules.verify(name).failures == []


def test_renumbering_a_box_that_was_covered_by_id_does_not_hand_it_to_the_rest(hospital):
    twin = box("B-3", "Rotas", opened="2011")
    hospital.list(box("B-1", "Rotas"), box("B-2", "Menus"), twin)
    assert hospital.settle(standing=False, records=["B-1"]) == ["B-2", "B-3"]
    others = box("C-8", "Menus"), twin, box("C-9", "Rotas", opened="2009", closed="2009")
    assert hospital.list(box("C-7", "ROTAS", shelf="Z9"), *others)["C-7"] == "undetermined"
    assert hospital.having("eligible") == ["B-3", "C-8", "C-9"]
    assert hospital.only().kind == "hold"
    replays(hospital.office, "C-7")
    assert hospital.list(box("C-7", "Duty rotas"), *others)["C-7"] == "undetermined"
    hospital.claims.rule("H-1", covers=False, records=["C-7"], **hospital.signed)
    assert "C-7" in hospital.having("eligible")


@pytest.mark.parametrize("standing", [True, False])
def test_a_covered_box_is_known_again_after_all_numbers_have_moved_up(hospital, standing):
    hospital.list(box("B-1", "Menus", "Catering"), box("B-2", "Rotas"))
    hospital.claims.rule("H-1", covers=True, records=["B-2"], **hospital.signed)
    hospital.list(box("B-2", "Menus", "Catering"), box("B-3", "Rotas"), box("B-4", "Fees"))
    hospital.claims.rule("H-1", covers=False, rest=True, standing=standing, **hospital.signed)
    assert hospital.having("eligible") == ["B-4"]


@pytest.mark.parametrize("standing", [True, False])
def test_contents_with_the_dates_in_a_container_with_the_term_are_not_among_the_rest(hospital, standing):
    rows = [
        (box("A", "Halloran lab", opened="2005", closed="2006"), ""),
        (box("A1", "Notebooks", opened="2005", closed="2006"), "A"),
        (box("A2", "Loose sheets"), "A1"),
        (box("B", "Halloran lab", opened="2005", closed="2006"), ""),
        (box("B1", "Notebooks", opened="2005", closed="2006"), "B"),
        (box("C", "Kitchen", opened="2005", closed="2006"), ""),
        (box("C1", "Menus"), "C"),
        (box("D", "Halloran lab"), ""),
        (box("D1", "Notebooks"), "D"),
    ]
    hospital.list(*map(",".join, rows), header=f"{HEADER},In Box")
    assert hospital.settle(standing, mentions="Halloran", during="2014..2016") == ["B", "B1", "C", "C1"]
    assert hospital.having("undetermined") == ["A", "A1", "A2"]
    assert hospital.only().kind == "hold"
    replays(hospital.office, "A2")
    hospital.claims.rule("H-1", covers=False, records=["A2"], **hospital.signed)
    assert hospital.having("held") == ["D", "D1"]
    assert hospital.having("undetermined") == []


def test_a_new_box_is_stopped_by_a_misspelt_word_a_code_or_a_short_name_of_the_hold(hospital):
    hospital.list(box("B-0", "Halloran"))
    hospital.settle(mentions="Halloran")
    titles = ["Halloran", "B120 boiler", "Minutes of 12 May", "Nightjra accounts", "Night jar", "b-12 boiler", "Wu CV"]
    hospital.list(*(box(f"B-{at}", title) for at, title in enumerate(titles)))
    assert hospital.having("eligible") == ["B-1", "B-2"]


def test_a_list_of_ids_still_guards_the_name_that_its_boxes_share_with_the_hold(hospital):
    hospital.list(box("B-1", "Halloran lab"), box("B-2", "Lab bks Hallran grp"), box("B-3", "Lab menus"))
    assert hospital.settle(standing=False, records=["B-1"]) == ["B-3"]


def test_a_list_of_ids_guards_its_name_among_boxes_that_were_cleared_before(hospital):
    hospital.list(box("B-1", "Fees", shelf="A2"), box("B-2", "Lab bks Hallran grp"), box("B-3", "Halloran lab"))
    assert "B-2" in hospital.settle(standing=False, records=["B-1"])
    hospital.claims.rule("H-1", covers=True, records=["B-3"], **hospital.signed)
    assert hospital.having("eligible") == []


def test_one_word_stands_for_a_name_only_if_few_records_have_it(hospital):
    files = [box(f"S-{at}", "Student files") for at in range(10)]
    hospital.list(box("B-1", "Halloran grievance"), *files)
    assert hospital.settle(mentions=["Dana Halloran", "Student Complaints"]) == [f"S-{at}" for at in range(10)]


def test_the_rest_is_not_cleared_before_a_registers_keywords_are_ruled_on(desk):
    register = desk.office.write("holds.csv", "Hold,Status,Matter,Keywords", "H-1,active,Inquiry,Nightjar")
    desk.office.check(
        desk.office.write("boxes.csv", HEADER, box("B-1", "Nightjar"), box("B-2", "Menus")), holds=register
    )
    with pytest.raises(InputError, match="keywords for H-1 are in B-1"):
        desk.claims.rule("H-1", covers=False, rest=True, **desk.signed)
    desk.claims.confirm("H-1", **desk.signed)
    desk.claims.rule("H-1", covers=False, rest=True, **desk.signed)
    assert desk.having("eligible") == ["B-2"]


def test_a_successor_with_words_of_its_own_is_shown_by_its_id(desk):
    rows = f'H-1,released,"{INQUIRY}",', "H-2,active,Anything about the appeal,H-1"
    register = desk.office.write("holds.csv", "hold_id,status,scope,continues", *rows)
    desk.office.check(
        desk.office.write("boxes.csv", HEADER, box("B-1", "Menus"), box("B-2", "Nightjar")), holds=register
    )
    shown = desk.office.run("claims", "show", "H-2")
    assert "Anything about the appeal" in shown.out
    assert [each.series_id for each in desk.claims.detail("H-2").candidates] == ["B-2", "B-1"]


def test_an_office_with_another_beginning_is_no_slip_and_a_store_may_keep_the_covered_offices_boxes(hospital):
    rows = [
        ("Rotas", dept) for dept in ("Cardiology", "Audiology", "Records Store", "Radiology", "Tadiology", "Ardiology")
    ]
    hospital.list(*(box(f"B-{at}", *row) for at, row in enumerate([*rows, ("Radiology rotas", "Records Store")])))
    assert hospital.settle(where="Dept=Radiology") == ["B-0", "B-1", "B-2"]


@pytest.mark.parametrize(
    "note", ["Hallran's stuff is in here", "destroy next year", "unrelated, her files stay", "litigation coming"]
)
def test_a_note_that_misspells_the_holds_name_or_puts_off_the_day_stops_its_row(note):
    assert NoteScreen([], set()).reserves(note, INQUIRY)


def test_a_term_is_near_under_an_offices_other_name(hospital):
    hospital.list(box("B-1", "Rotas", "Radiology"), box("B-2", "Rotas", "Imaging"), box("B-3", "Rotas"))
    hospital.claims.set("Radiology", "same as Imaging", **hospital.signed)
    assert hospital.settle(mentions="Radiology") == ["B-3"]


def test_a_part_of_a_title_is_near_with_a_slip(hospital):
    hospital.list(box("B-1", "Asbestos"), box("B-2", "Abestos survey"), box("B-3", "Absences"))
    assert hospital.settle(title_contains="asbest") == ["B-3"]
