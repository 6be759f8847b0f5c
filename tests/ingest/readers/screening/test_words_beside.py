"""What a register, a notice, a schedule, a table of events or a review says outside its fields."""

import base64
import io

import docx
import pytest
from openpyxl.comments import Comment
from openpyxl.styles import Font

from ingest.saved_forms import claims, extract, review, saved, workbook

HEADER = "hold_id,status,scope"
WEIR = "all permits relating to the Weir project"
ORDER = "Also preserve all permits relating to the Tanyard project."
REGISTER = [HEADER.split(","), ["H1", "active", WEIR]]
LETTER = f"You must preserve {WEIR}, in whatever form they are kept, until this office tells you in writing to stop."
DOT = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")


def under(office, name, content):
    """The statuses of a Weir box, a Tanyard box and a Quay box."""
    (office.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    rows = (f"{project},permits,{project},2012,5 years" for project in ("Weir", "Tanyard", "Quay"))
    return list(office.statuses(office.write("boxes.csv", office.BOXES, *rows), holds=[name]).values())


def kinds(claim):
    return [doubt.kind for doubt in claim.doubts]


@pytest.mark.parametrize(
    "lines",
    [
        [ORDER, HEADER, f"H1,active,{WEIR}"],
        [HEADER, f"H1,active,{WEIR}", "", ORDER],
        [HEADER, f"H1,active,{WEIR}", "Also preserve all permits, and deeds, relating to the Tanyard project."],
        ["In addition, preserve:", "Tanyard permits", HEADER, f"H1,active,{WEIR}"],
        [f"{HEADER},Notes", f"H1,active,{WEIR},Now covers Tanyard"],
        [f"{HEADER},Projekte", f"H1,active,{WEIR},Weir; Tanyard"],
    ],
)
def test_an_order_around_a_registers_rows_binds(office, lines):
    weir, tanyard, _ = under(office, "holds.csv", "\n".join([*lines, ""]))
    assert (weir, tanyard != "eligible") == ("held", True)


def test_a_note_holds_only_what_it_names(office):
    text = f"Legal hold register\nPreserve all permits relating to the Tanyard project.\n{HEADER}\nH1,active,{WEIR}\n"
    assert under(office, "holds.csv", text) == ["held", "held", "eligible"]


@pytest.mark.parametrize(
    "title",
    [
        "Legal hold register, updated May 2026",
        "List of active litigation holds",
        "Records Management Office",
        "Privileged and confidential",
        "Records that are subject to a legal hold must not be destroyed.",
        "Do not destroy any records covered by the holds listed below.",
    ],
)
def test_a_plain_title_makes_no_hold(title):
    assert [each.id for each in claims(f"{title}\n{HEADER}\nH1,active,{WEIR}\n", role="holds")] == ["H1"]


@pytest.mark.parametrize("title", ["All records are on legal hold.", "DO NOT DESTROY", "Holds cover Tanyard too"])
def test_an_order_in_a_title_is_not_taken_for_one(title):
    found = claims(f"{title}\n{HEADER}\nH1,active,{WEIR}\n", "holds.csv", "holds")
    assert [(each.id, each.get("scope")) for each in found[1:]] == [("holds (note)", title)]


def test_a_comment_or_another_sheet_is_quoted_as_a_further_hold():
    book = workbook(Holds=REGISTER, Notes=[["Keep the Quay deeds."]], Lists=[["Active"], ["On hold"], ["Released"]])
    book["Holds"]["A1"].comment = Comment(ORDER, "counsel")
    extraction, (_, *notes) = extract(saved(book), "holds.xlsx", "holds")
    assert [extraction.text[slice(*each.spans[0])] for each in notes] == [ORDER, "Keep the Quay deeds."]


@pytest.mark.parametrize(
    ("header", "value", "status"),
    [
        ("Notes", "Permits still held", "undetermined"),
        ("Bemerkung", "Released except the 2012 permits", "undetermined"),
        ("Etat", "Active", "undetermined"),
        ("Geldig", "Yes", "undetermined"),
        ("Wieder", "2025-02-01", "undetermined"),
        ("Notes", "Case settled; hold released by counsel", "eligible"),
        ("Notice sent", "Yes", "eligible"),
        ("Last updated", "2025-02-01", "eligible"),
    ],
)
def test_a_released_row_stays_in_force_if_a_cell_says_so(office, header, value, status):
    text = f"{HEADER},released,{header}\nH1,released,{WEIR},2024-01-10,{value}\n"
    assert under(office, "holds.csv", text) == [status, "eligible", "eligible"]


@pytest.mark.parametrize(("cells", "doubts"), [(["B2"], ["order"]), (["A2", "B2", "C2"], [])])
def test_a_struck_out_release_is_doubted_but_not_a_row_that_is_crossed_off(cells, doubts):
    book = workbook(Holds=[REGISTER[0], ["H1", "released", WEIR]])
    for cell in cells:
        book["Holds"][cell].font = Font(strike=True)
    assert kinds(claims(saved(book), "holds.xlsx", "holds")[0]) == doubts


def test_an_unknown_status_blocks_only_what_the_hold_covers(office):
    assert under(office, "h.csv", f"{HEADER}\nH1,With counsel,{WEIR}\n") == ["undetermined", "eligible", "eligible"]


def test_a_footer_adds_to_a_notice(office):
    document = docx.Document()
    document.add_paragraph(f"Preserve {WEIR}.")
    document.sections[0].footer.paragraphs[0].text = "Preserve all permits relating to the Tanyard project."
    assert under(office, "notice.docx", saved(document)) == ["held", "held", "eligible"]


def test_a_comment_never_narrows_a_notice():
    document = docx.Document()
    document.add_comment(document.add_paragraph(LETTER).runs, "Not the 2012 permits")
    (hold,) = claims(saved(document), "notice.docx", "holds")
    assert (hold.get("scope"), kinds(hold)) == (LETTER, ["unreadable"])


@pytest.mark.parametrize(
    ("blocks", "doubts"),
    [
        ([None, LETTER], []),
        ([LETTER, "Yours sincerely,", None], []),
        ([LETTER, None], ["unreadable"]),
        ([None, "Preserve these."], ["unreadable"]),
        ([None, f"{LETTER} See the list above."], ["unreadable"]),
    ],
)
def test_a_picture_in_a_notice_is_asked_about_unless_it_is_a_logo_or_a_signature(blocks, doubts):
    document = docx.Document()
    for block in blocks:
        document.add_paragraph(block) if block else document.add_picture(io.BytesIO(DOT))
    assert kinds(claims(saved(document), "notice.docx", "holds")[0]) == doubts


@pytest.mark.parametrize(
    ("above", "between", "comment", "doubted"),
    [
        ("All destruction is suspended until the inquiry reports.", "", "", ["A", "B"]),
        ("", "Do not destroy anything until further notice", "", ["A", "B"]),
        ("", ",PERMANENT RECORDS", "", ["B"]),
        ("", "", "On legal hold since May", ["B"]),
        ("Records under a legal hold must not be destroyed.", ",FINANCE", "Keep longer if there is litigation", []),
        ("Records retention schedule. PM = Permanent", "", "", []),
    ],
)
def test_a_freeze_in_a_schedule_reaches_the_items_that_it_could_be_about(above, between, comment, doubted):
    text = f"{above}\ncode,title,instruction,notes\nA,Legal hold files,Retain 6 years,\n{between}\n"
    items = claims(f"{text}B,Bills,Keep 2 years,{comment}\n", role="schedule")
    assert [item.id for item in items if any(doubt.kind == "order" for doubt in item.doubts)] == doubted


@pytest.mark.parametrize(
    ("title", "header", "value", "status"),
    [
        ("", "Status", "Planned", "undetermined"),
        ("", "Notes", "cancelled, lease renewed", "undetermined"),
        ("", "Confirmed?", "No", "undetermined"),
        ("", "Revised", "2025-01-31", "undetermined"),
        ("Expected lease endings", "Notes", "", "undetermined"),
        ("Lease endings", "Confirmed?", "Yes", "eligible"),
        ("", "Entered on", "2025-01-31", "eligible"),
    ],
)
def test_an_event_that_may_not_have_happened_starts_no_clock(office, title, header, value, status):
    boxes = office.write("boxes.csv", "Box,Closed,Retention", "B1,2011,6 years after the lease expires")
    events = office.write("e.csv", title, f"Box,Event,Date,{header}", f'B1,lease expired,2012-01-31,"{value}"')
    assert office.statuses(boxes, events=[events], no_holds=True) == {"B1": status}


def test_a_struck_out_event_is_doubted():
    book = workbook(Events=[["Box", "Event", "Date"], ["B1", "audit", "2012"], ["B2", "audit", "2012"]])
    book["Events"]["C2"].font = Font(strike=True)
    assert list(map(kinds, claims(saved(book), "events.xlsx", "events"))) == [["order"], []]


@pytest.mark.parametrize(
    ("text", "topics"),
    [
        (review(Officer_Notes="Do not destroy: the auditor wants these."), ["Officer Notes"]),
        (review(Series_Title="Licences (keep permanently)"), ["Series Title"]),
        (review(Shelf="Bay 4. Never shred."), ['the section "Shelf"']),
        (f"Keep until the inquiry reports\n\n{review()}", ["the review's opening"]),
        (f"Legal hold review form\n\n{review(Officer_Notes='Possible hold conflict; needs a second look.')}", []),
        (review(Retention_Schedule="GS-1, retain 4 years"), []),
    ],
    ids=["notes", "title", "section", "opening", "doubt", "period"],
)
def test_every_part_of_a_review_is_screened(text, topics):
    assert [doubt.topic for doubt in claims(text, "review.txt")[0].doubts] == topics


def test_a_released_hold_of_a_review_stays_in_force_if_its_scope_says_so():
    line = f"LIT-1 | released | Scope: {WEIR} (still held for the appeal). | Successor: none"
    assert kinds(claims(review(Hold_Registry=line), "review.txt")[1]) == ["order"]


def test_a_remark_far_down_a_schedule_reaches_the_items_above_it():
    items = "".join(f"C{number},2 years\n" for number in range(600))
    assert kinds(claims(f"code,instruction\n{items}# Do not destroy until further notice\n", role="schedule")[0])
