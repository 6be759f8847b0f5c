"""A schedule's marks, footnotes, headings and general notes each reach the items that they could be about."""

import csv
import io
import json

import docx
import pytest

from holdgraph.language.retention import RecordDates, item_expiry, item_values
from holdgraph.model.dates import PartialDate
from ingest.saved_forms import claims, saved, workbook

HEADER = ["Code", "Title", "Description", "Retention"]
START = "Counted from final payment"


def item(code, title="Bills", description="Paid invoices.", retention="3 years"):
    return [code, title, description, retention]


def read(*rows):
    text = io.StringIO()
    csv.writer(text).writerows([*row, *[""] * (6 - len(row))] for row in rows)
    return claims(text.getvalue(), "s.csv", "schedule")


def asked(items):
    return [each.id for each in items if any(doubt.kind != "invalid" for doubt in each.doubts) and each.get("period")]


def topics(items):
    return {doubt.topic for each in items if each.id in asked(items) for doubt in each.doubts}


@pytest.mark.parametrize(
    ("marked", "footnote"),
    [
        (item("A", "Bills*"), [f"* {START}"]),
        (item("A", "Bills*"), ["*", START]),
        (item("A", "Bills*"), ["* From audit"]),
        (item("A", "Bills*"), ["* Keep until the audit is released"]),
        (item("A", "Bills**"), [f"* Vital record\n** {START}"]),
        (item("A", "Bills †"), ["† = of interest to the Historical Society"]),
        (item("A", "Bills #"), [f"# {START}"]),
        (item("A", "Bills (1)"), [f"(1) {START}"]),
        (item("A", "Bills¹"), [f"1. {START}"]),
        (item("A", "Bills (b)"), [f"b) {START}"]),
        (item("A", description="Invoices. See note 3."), [f"Note 3: {START}"]),
        (item("A", retention="3 years*"), [f"* {START}"]),
        (item("A", retention="3 years (see note 3)"), ["3", START]),
    ],
)
def test_a_footnote_reaches_only_the_items_with_its_mark(marked, footnote):
    items = read(HEADER, marked, item("B"), [], footnote)
    assert asked(items) == ["A"]
    (doubt,) = items[0].doubts
    assert footnote[-1][-10:] in doubt.words


@pytest.mark.parametrize("title", ["Bills*", "*Bills", "Bills ‡", "Bills [2]", "Bills (R)", "Bills (see footnote)"])
def test_a_mark_with_no_footnote_is_one_question(title):
    items = read(HEADER, item("A", title), item("B"), item("C", title, retention="5 years"))
    assert (asked(items), len(topics(items))) == (["A", "C"], 1)


def test_north_carolinas_marks_are_one_question_each_and_leave_the_period_readable():
    rules = "PLUS: 3 years THEN: Destroy*", "PLUS: 5 years ± THEN: Destroy*", "PLUS: 3 years THEN: Destroy"
    items = read(HEADER, *(item(f"A{at}", retention=f"RETAIN UNTIL: Created {each}") for at, each in enumerate(rules)))
    assert ([len(each.doubts) for each in items], len(topics(items))) == ([1, 2, 0], 2)
    assert item_expiry(item_values(items[1], {}), RecordDates(closed=PartialDate(2000, 1, 15))).through == 2005_01_15


def test_a_harmless_footnote_raises_no_question():
    items = read(HEADER, item("A", "Bills†", retention="3 years*"), [], ["* See 26 CFR 1.6001-1"], ["† Vital record"])
    assert (asked(items), items[0].get("period")) == ([], "3 years")


@pytest.mark.parametrize(
    "description",
    ["Includes (1) bills and (2) receipts (3)", "Includes:\n* bills\n* receipts", "Form 501(c)(3) letters"],
)
def test_a_list_is_no_footnote_mark(description):
    assert not any("mark" in topic for topic in topics(read(HEADER, item("A", description=description))))


def test_a_raised_figure_that_came_out_as_a_plain_one_still_counts():
    items = read(HEADER, item("A", "Bills (2)"), item("B", "Deeds2"), item("C"), [], [f"2 {START}"])
    assert asked(items) == ["A", "B"]


@pytest.mark.parametrize(
    "note",
    [
        ["All periods run from completion of the audit."],
        ["Add ten years where federal money is involved."],
        ["DRAFT"],
        ["From audit"],
        ["Note:", "From final payment"],
        [f"* {START}"],
        ["1. All periods run from audit"],
        ["Periods run from audit", "not closing", "or payment", "in any case"],
    ],
)
@pytest.mark.parametrize("is_above", [True, False])
def test_a_general_note_is_one_question_about_every_item(note, is_above):
    table = [HEADER, item("A"), item("B")]
    items = read(note, [], *table) if is_above else read(*table, [], note)
    assert (asked(items), len(topics(items))) == (["A", "B"], 1)


@pytest.mark.parametrize(
    "line",
    [
        "Records Retention and Disposition Schedule",
        "Adopted by the Board of Commissioners on 4 May 2020",
        "Questions? Contact the Records Officer at records@example.org",
        "Retention periods are minimums. Retention periods apply to all formats.",
        "This schedule lists the records of the Finance Department.",
        "Police and Fire",
        "Page 2 of 14",
        "**County schedule**",
        "CE = Calendar year end; AC = After closed; PM = Permanent; OPR = Office of primary responsibility",
    ],
)
def test_titles_and_plain_front_matter_raise_no_question(line):
    assert asked(read([line], HEADER, item("A", retention="CE+3"), [], [line])) == []


def test_the_line_that_names_a_separator_is_no_note():
    assert asked(claims("sep=;\nCode;Retention\nA;3 years\n", "s.csv", "schedule")) == []


def test_a_key_that_gives_a_code_another_meaning_reaches_the_items_that_use_it():
    assert asked(read(HEADER, item("A", retention="CE+3"), item("B"), [], ["CE = Contract end"])) == ["A"]


@pytest.mark.parametrize(
    ("rows", "reached"),
    [
        ([item("A"), ["", "Buying (from audit)"], item("B"), ["", "Press"], item("C")], ["B"]),
        ([["", "FINANCE (FROM AUDIT)"], item("A"), ["", "Buying"], item("B"), ["", "PRESS"], item("C")], ["A", "B"]),
        ([["", "Finance*"], item("A"), ["", "Press"], item("B"), [], [f"* {START}"]], ["A"]),
        ([["4", "Finance", f"{START}."], item("4.1"), item("41")], ["4.1"]),
        ([["", "Buying"], item("A"), [START], ["", "Press"], item("B")], ["A", "B"]),
        ([item("A"), ["", "", f"{START}."], item("B")], ["A"]),
        ([item("A"), ["", "", "and related correspondence"], item("B")], []),
        ([item("A"), [*item("B"), "", "All periods run from audit"]], ["A", "B"]),
    ],
)
def test_a_line_among_the_items_reaches_those_that_it_could_be_about(rows, reached):
    assert asked(read(HEADER, *rows)) == reached


def test_notes_on_another_sheet_count():
    def with_sheet(*lines):
        book = workbook(Schedule=[HEADER, item("A", "Bills (2)"), item("B")], Notes=[[line] for line in lines])
        return asked(claims(saved(book), "s.xlsx", "schedule"))

    assert with_sheet("(1) Paper only", f"(2) {START}") == ["A"]
    assert with_sheet("(2) Vital record", "Periods begin when the auditor signs the accounts.") == ["A", "B"]
    assert with_sheet("(2) Vital record", "Version 3") == []


def test_a_footnote_in_a_word_footer_counts():
    document = docx.Document()
    table = document.add_table(0, len(HEADER))
    for row in HEADER, item("A", "Bills ‡"), item("B"):
        for cell, words in zip(table.add_row().cells, row, strict=True):
            cell.text = words
    document.sections[0].footer.paragraphs[0].text = "‡ Audit must be complete"
    assert asked(claims(saved(document), "s.docx", "schedule")) == ["A"]


def test_a_mark_in_json_counts():
    items = [{"code": code, "title": title, "retention": "3 years"} for code, title in (("A", "Bills*"), ("B", "Maps"))]
    assert asked(claims(json.dumps(items), "s.json", "schedule")) == ["A"]


def test_an_answer_about_a_long_note_binds_to_its_end_too():
    first, second = (
        read(HEADER, item("A"), [], *([f"Ask the auditor about ledger {at}."] for at in range(200)), [last])[0].doubts
        for last in ("Then ask the Clerk too.", "Then ask the Mayor too.")
    )
    assert first != second
    assert len(first[0].words) < 2200


@pytest.mark.parametrize(
    "marked",
    [
        item("A", description=f"Invoices. {START}."),
        item("A", description="Invoices. Offered to the successor agency with the index."),
        item("A", description="Invoices (12 for deeds)."),
        item("A", description="Invoices, held through the next two audit cycles."),
        item("A", "Bills - SUPERSEDED, use A9"),
        item("A", "Bills (from final payment)"),
        item("A", "Bills - audit required"),
    ],
)
def test_a_clipped_order_in_a_description_or_a_title_is_asked_about(marked):
    assert asked(read(HEADER, marked, item("B", "Letters (from suppliers)"))) == ["A"]
