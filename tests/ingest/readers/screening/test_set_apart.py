"""Rows that a status, a colour, an open-ended title or a hold's note sets apart from the others."""

from pathlib import Path

import pytest
import xlsxwriter
from openpyxl.comments import Comment
from openpyxl.styles import Color, PatternFill

from ingest.saved_forms import resaved, workbook

HEADER = ["Box", "Contents", "Date closed", "Retention"]
SIGNED = {"by": "records officer", "reason": "asked the office"}
RED, YELLOW, PEACH, PALE_BLUE = ({"bg_color": each} for each in ("#FF0000", "#FFFF00", "#FCE4D6", "#DDEBF7"))


def blocked(office, *paths, **options):
    statuses = office.statuses(*paths, **(options or {"no_holds": True}))
    assert set(statuses.values()) <= {"eligible", "undetermined"}
    return [name for name, status in statuses.items() if status != "eligible"]


def answer(office, word):
    (question,) = office.workspace.claims.list()
    office.workspace.claims.set(question.id, word, **SIGNED)


def listed(office, header, *values):
    rows = (f"B{n},Vouchers,2010,3 years,{value}" for n, value in enumerate(values, 1))
    return office.write("boxes.csv", ",".join([*HEADER, header]), *rows)


@pytest.mark.parametrize(
    ("header", "active", "ended"),
    [("Status", "Active", "Inactive"), ("File status", "In use", "Closed"), ("Lifecycle", "current", "Semi-current")],
)
def test_files_in_use_beside_ended_ones_are_one_question(office, header, active, ended):
    assert blocked(office, listed(office, header, active, active, ended)) == ["B1", "B2"]
    answer(office, "harmless")
    assert blocked(office) == []


def test_the_ended_row_may_be_far_below(office):
    assert len(blocked(office, listed(office, "Status", *["Active"] * 1100, "Closed"))) == 1100


@pytest.mark.parametrize("other", ["Active", "Destroyed"])
def test_active_passes_where_it_only_says_that_a_box_exists(office, other):
    assert "B1" not in blocked(office, listed(office, "Status", "Active", other))


def test_an_active_file_is_freed_by_its_own_status_and_not_by_the_other_rows_going(office):
    blocked(office, listed(office, "Status", "Active", "Inactive"))
    assert blocked(office, listed(office, "Status", "Active")) == ["B1"]
    assert blocked(office, listed(office, "Status", "Inactive")) == []


def painted(styles, columns=range(4), title=""):
    """Six boxes under a red header. `styles` gives some of them a format, in these columns."""
    with xlsxwriter.Workbook("boxes.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", title or "Box list", book.add_format(YELLOW))
        sheet.write_row("A3", [*HEADER, "Shelf"], book.add_format(RED))
        for n in range(1, 7):
            for at, value in enumerate([f"B{n}", "Vouchers", "2010", "3 years", ""]):
                sheet.write(n + 2, at, value, book.add_format(styles[n]) if n in styles and at in columns else None)
    return Path("boxes.xlsx")


@pytest.mark.parametrize(
    ("style", "columns"),
    [
        (RED, range(5)),
        (YELLOW, [4]),
        ({"bg_color": "#FFC7CE"}, [0]),
        *(({"font_color": "#C00000"}, [at]) for at in (1, 4)),
    ],
)
def test_some_coloured_rows_are_one_question(office, style, columns):
    expected = [] if "font_color" in style and columns == [4] else ["B2", "B3"]  # a blank cell shows no letters
    assert blocked(office, painted({2: style, 3: style}, columns)) == expected
    assert len(office.workspace.claims.list()) == bool(expected)


@pytest.mark.parametrize(
    ("styles", "columns"),
    [
        ({}, range(5)),
        (dict.fromkeys((1, 3, 5), PEACH), range(5)),
        (dict.fromkeys((2, 4, 6), YELLOW), range(5)),
        (dict.fromkeys((1, 2, 5), PALE_BLUE), range(5)),
        ({2: {"bg_color": "#D9D9D9"}, 3: {"font_color": "#0000FF"}}, range(5)),
        (dict.fromkeys(range(1, 7), RED), range(5)),
        (dict.fromkeys(range(1, 7), YELLOW), [2, 4]),
    ],
)
def test_headers_bands_and_a_colour_on_every_row_are_harmless(office, styles, columns):
    assert blocked(office, painted(styles, columns)) == []


def test_a_red_row_stands_out_from_bands_and_from_a_coloured_sheet(office):
    assert blocked(office, painted({1: PEACH, 3: RED, 5: PEACH})) == ["B3"]
    assert blocked(office, painted(dict.fromkeys(range(1, 7), PALE_BLUE) | {3: RED})) == ["B3"]


@pytest.mark.parametrize(("key", "count"), [("Red = scanned", 0), ("Blue = scanned", 1), ("Red = ask Dana", 6)])
def test_a_colour_that_a_key_explains_is_not_asked_about_again(office, key, count):
    assert len(blocked(office, painted({2: RED}, title=key))) == count
    assert len(office.workspace.claims.list()) == bool(count)


def test_a_colour_is_ended_by_an_answer_and_not_by_going_away(office):
    blocked(office, painted({2: RED}))
    assert blocked(office, painted({})) == ["B2"]
    answer(office, "accept")
    assert blocked(office, painted({4: RED})) == ["B4"]
    answer(office, "harmless")
    assert blocked(office) == []


@pytest.mark.parametrize("colour", [Color(theme=5, tint=0.4), Color(indexed=10)])
def test_a_colour_may_come_from_the_theme_or_the_palette(office, colour):
    book = workbook(Boxes=[HEADER, *([f"B{n}", "Vouchers", "2010", "3 years"] for n in (1, 2))])
    book.active["B2"].fill = PatternFill("solid", fgColor=colour)
    book.save("boxes.xlsx")
    assert blocked(office, Path("boxes.xlsx")) == ["B1"]


@pytest.mark.parametrize("suffix", ["ods", "xls"])
def test_colours_are_seen_in_other_workbooks(office, suffix):
    data = painted({2: RED, 5: {"font_color": "#FF0000"}}).read_bytes()
    Path(f"boxes.{suffix}").write_bytes(resaved(data, "xlsx", suffix, office.folder))
    assert blocked(office, Path(f"boxes.{suffix}")) == ["B2", "B5"]


def test_titles_that_run_to_date_on_closed_boxes_are_one_question(office):
    running = ["Minutes 2008 to date", "Minutes 2008-present", "Minutes 2009 onwards", "Minutes (2008- )"]
    others = ["Minutes 2008 to 2010", "2010 continuing education", "Post-2008 reforms", "Payroll 2010 year to date"]
    rows = (f"B{n},{title},2010,3 years" for n, title in enumerate([*running, *others]))
    assert blocked(office, office.write("boxes.csv", ",".join(HEADER), *rows)) == ["B0", "B1", "B2", "B3"]
    answer(office, "harmless")
    assert blocked(office) == []


def under_note(office, note, status="active", scope="All records of the Tanyard project"):
    row = f'LH-2,{status},{scope},"{note}"'
    holds = office.write("holds.csv", "hold_id,status,scope,Notes", row)
    rows = (f"{name},Vouchers,2010,3 years,Weir" for name in ("B1", "B2", "B3", "B10", "2"))
    return blocked(office, office.write("boxes.csv", ",".join([*HEADER, "Project"]), *rows), holds=holds)


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("see B1", ["B1"]),
        ("Counsel called. See also B1 and B3.", ["B1", "B3"]),
        ("cf. boxes B1-B3", ["B1", "B2", "B3", "2"]),
        ("B10 is with counsel", ["B10"]),
        ("see LH-1 and LH-2", []),
        ("see memo of 2 May; 2 reminders sent", []),
        ("see Z99", []),
    ],
)
def test_a_box_that_a_holds_note_points_at_may_be_held(office, note, expected):
    assert under_note(office, note) == expected
    assert len(office.workspace.claims.list()) == bool(expected)


def test_a_noted_box_is_freed_by_a_ruling_or_a_release_and_not_by_the_note_going(office):
    assert under_note(office, "see B1") == under_note(office, "") == ["B1"]
    assert under_note(office, "see B1") == ["B1"]
    office.workspace.capsules.export("all")
    assert office.workspace.capsules.verify("all").failures == []
    office.workspace.claims.rule("LH-2", covers=False, records=["B1"], **SIGNED)
    assert "B1" not in blocked(office, as_of="2026-08")


@pytest.mark.parametrize("standing", [True, False])
def test_a_noted_box_is_not_among_the_rest_of_a_topical_hold(office, standing):
    assert len(under_note(office, "see B1", scope="Anything about the collapse of the footbridge")) == 5
    office.workspace.claims.rule("LH-2", covers=False, rest=True, standing=standing, **SIGNED)
    assert blocked(office, as_of="2026-08") == ["B1"]
    office.workspace.claims.rule("LH-2", covers=False, records=["B1"], **SIGNED)
    assert blocked(office, as_of="2026-08") == []


def test_a_comment_in_a_register_points_at_a_box_too(office):
    book = workbook(Holds=[["hold_id", "status", "scope"], ["H1", "active", "All records of the Tanyard project"]])
    book.active["C2"].comment = Comment("see B2", "")
    book.save("holds.xlsx")
    assert blocked(office, listed(office, "Project", "Weir", "Weir"), holds=Path("holds.xlsx")) == ["B2"]
    office.workspace.capsules.export("one", records=["B2"])
    assert office.workspace.capsules.verify("one").failures == []


def test_the_note_of_a_released_hold_keeps_nothing(office):
    assert under_note(office, "see B1", "released") == []
