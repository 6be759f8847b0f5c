"""Notes that say little or reach other rows, keys to colours, logos, and names beside a hold."""

import io
import struct
import zlib
from pathlib import Path

import pytest
import xlsxwriter

HEADER = "Box,Contents,Date closed,Retention"


def blocked(office, *lines, name="boxes.csv", **options):
    statuses = office.statuses(office.write(name, *lines), **(options or {"no_holds": True}))
    return [name for name, status in statuses.items() if status != "eligible"]


def boxes(header, *values):
    return [f"{HEADER},{header}", *(f'B{n},Vouchers,2010,3 years,"{value}"' for n, value in enumerate(values, 1))]


@pytest.mark.parametrize(
    ("header", "keeps", "harmless"),
    [
        ("Notes", "Litigation!", "Litigation files A-D"),
        ("Notes", "Grant still open", "Grant closed"),
        ("Notes", "Checked out to the County Attorney", "Checked out to Payroll"),
        ("Notes", "Should be 30 years", "3 years is right"),
        ("Action", "Wait", "Shred"),
        ("Status", "Open", "Closed"),
        ("Audit", "in progress", "done"),
        ("Matter", "Ruiz v. Elm", ""),
        ("Plazo", "diez años", ""),
    ],
)
def test_a_terse_remark_blocks_its_own_row(office, header, keeps, harmless):
    assert blocked(office, *boxes(header, keeps, harmless)) == ["B1"]


@pytest.mark.parametrize(("header", "value"), [("Category", "Litigation"), ("Access", "Open"), ("Cost centre", "4410")])
def test_the_same_words_pass_where_they_describe(office, header, value):
    assert blocked(office, *boxes(header, value, value)) == []


def test_a_blank_is_no_leave_where_other_rows_have_it(office):
    assert "B1" in blocked(office, *boxes("Destroy?", "", "Y"))


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (["", "", "Do not destroy this or B1", ""], ["B1", "B3"]),
        (["Keep B1-B3 for the appeal", "", "", ""], ["B1", "B2", "B3"]),
        (["", "", "", "All boxes on this list are on hold"], ["B1", "B2", "B3", "B4"]),
        (["see B3", "see B4", "Legal hold", ""], ["B1", "B3"]),
        (["keep with B2", "", "", ""], []),
    ],
)
def test_a_note_reaches_the_rows_that_it_names(office, notes, expected):
    assert blocked(office, *boxes("Notes", *notes)) == expected


@pytest.mark.parametrize(
    ("key", "blocks"),
    [
        ("red = on hold", True),
        ("Red = legal", True),
        ("Highlighted rows stay", True),
        ("Green = may go", True),
        ("Key: blue = scanned; red = ask Dana", True),
        ("Blue = scanned", False),
        ("Red Cross drive and Green Street files", False),
    ],
)
@pytest.mark.parametrize("beside", [True, False])
def test_a_key_to_colours_blocks_every_row(office, key, blocks, beside):
    lines = boxes(",", "", "")[:2] + [f'B2,Vouchers,2010,3 years,,"{key * beside}"'] + [f'\n"{key}"'] * (not beside)
    lines[1] += ","
    assert blocked(office, *lines) == ["B1", "B2"] * blocks


def test_a_caption_that_names_a_proceeding_blocks_the_rows_below(office):
    assert "B1" in blocked(office, HEADER, "LITIGATION", "B1,Vouchers,2010,3 years")


@pytest.mark.parametrize(("name", "expected"), [("boxes_on_legal_hold.csv", ["B1"]), ("hold-check.csv", [])])
def test_a_files_name_may_give_an_order(office, name, expected):
    assert blocked(office, *boxes("Notes", ""), name=name) == expected


@pytest.mark.parametrize(("cell", "status"), [("A1", "eligible"), ("B5", "undetermined"), ("H5", "undetermined")])
def test_only_a_picture_among_the_titles_is_a_logo(office, cell, status):
    chunks = b"IHDR" + struct.pack(">IIB4x", 1, 1, 8), b"IDAT" + zlib.compress(b"\0\0"), b"IEND"
    png = b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )
    with xlsxwriter.Workbook("boxes.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("B2", "Records centre")
        sheet.write_row("A4", HEADER.split(","))
        sheet.write_row("A5", ["B1", "Vouchers", "2010", "3 years"])
        sheet.insert_image(cell, "logo.png", {"image_data": io.BytesIO(png)})
    assert office.statuses(Path("boxes.xlsx"), no_holds=True) == {"B1": status}


@pytest.mark.parametrize(
    ("header", "value", "widens"),
    [
        ("Site", "Tanyard", True),
        ("Projekt", "Tanyard", True),
        ("Comments", "Tanyard added 2024", True),
        ("Site", "Milldam", False),
        ("Matter,Custodians,Priority,Issued by", "Ruiz v. Elm,Finance; Parks,High,Dana Cho", False),
    ],
)
def test_a_name_beside_a_hold_may_widen_it(office, header, value, widens):
    scope = "all permits relating to the Milldam project"
    holds = office.write("holds.csv", f"hold_id,status,scope,{header}", f"H1,active,{scope},{value}")
    assert blocked(office, office.BOXES, "B1,permits,Tanyard,2012,5 years", holds=[holds]) == ["B1"] * widens


@pytest.mark.parametrize(
    ("closed", "expected"), [("6/30/99", []), ("FYE 6/30/2014", []), ("12/31/99", ["B1"]), ("6/30/45", ["B1"])]
)
def test_a_closing_date_is_read_unless_it_may_lie_ahead(office, closed, expected):
    assert blocked(office, HEADER, f"B1,Vouchers,{closed},3 years") == expected


@pytest.mark.parametrize(
    ("header", "words", "blocks"),
    [
        ("Remarks", "Offer to State Archives", True),
        ("Comments", "Archival review required", True),
        ("Notes", "Under revision", True),
        ("Description", "Keep 10 years if grant funded", True),
        ("Description", "Paid bills. Keep 3 years", False),
        ("Notes", "For payroll use F2", False),
    ],
)
def test_an_items_notes_may_keep_its_records(office, header, words, blocks):
    schedule = office.write("schedule.csv", f"code,title,instruction,{header}", f"F1,Bills,3 years,{words}")
    lines = "Box,Contents,Date closed,Retention code", "B1,Vouchers,2010,F1"
    assert blocked(office, *lines, schedule=[schedule], no_holds=True) == ["B1"] * blocks
