import docx
import openpyxl
import pytest

HEADERS = ["Item", "Title", "Remarks", "Retention"]
ROWS = [["A-1", "Burn permits", "", "2 years"], ["A-2", 'Maps, "as built"', "rolled", "30 years"]]
MAPS = dict(zip(HEADERS, ROWS[1], strict=True))


def delimited(path, separator):
    quoted = [['"' + cell.replace('"', '""') + '"' for cell in row] for row in [HEADERS, *ROWS]]
    path.write_text("\n".join(map(separator.join, quoted)))


def workbook(path, rows=ROWS):
    book = openpyxl.Workbook()
    for row in [["County schedule"], HEADERS, *rows]:
        book.active.append(row)
    book.save(path)


def word(path):
    document = docx.Document()
    document.add_paragraph("The board adopted this schedule.")
    table = document.add_table(0, len(HEADERS))
    for row in [HEADERS, *ROWS]:
        for cell, value in zip(table.add_row().cells, row, strict=True):
            cell.text = value
    document.save(path)


def markdown(path):
    path.write_text("# Schedule\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in [HEADERS, ["---"] * 4, *ROWS]))


WRITERS = {
    "s.csv": lambda path: delimited(path, ";"),
    "s.tsv": lambda path: delimited(path, "\t"),
    "s.xlsx": workbook,
    "s.docx": word,
    "s.md": markdown,
}


def cells(passage):
    return {cell.header: cell.value for cell in passage.cells}


@pytest.mark.parametrize("role", ["schedule", "reference"])
@pytest.mark.parametrize("name", WRITERS)
def test_a_row_comes_with_its_headers_and_without_its_neighbours(office, tmp_path, name, role):
    WRITERS[name](tmp_path / name)
    office.workspace.sources.add(tmp_path / name, role=role)
    assert cells(office.workspace.ask("How long are maps kept?").passages[0]) == MAPS
    permits = office.workspace.ask("How long are burn permits kept?").passages[0]
    assert cells(permits) == {"Item": "A-1", "Title": "Burn permits", "Retention": "2 years"}
    assert office.workspace.ask("How long are burn maps kept?").abstained


def test_the_terminal_prints_each_header_beside_its_cell(town):
    assert (
        "| title: General files\n    | instruction: 3 years" in town.run("ask", "How long are general files kept?").out
    )


def test_every_column_of_a_register_is_named(office):
    lines = "Hold No.,Matter,Status,Custodians,Scope", "H-1,Weir claim,Active,Parks,All permits"
    office.workspace.sources.add(office.write("h.csv", *lines), role="holds")
    found = cells(office.workspace.ask("Weir claim").passages[0])
    assert ",".join(found) == lines[0]


def test_the_rest_of_a_long_row_keeps_its_headers(office):
    scope = "Keep all permits. " * 150 + "Keep the zeppelin drawings."
    office.workspace.sources.add(office.write("h.csv", "hold_id,scope,status", f"H-1,{scope},active"), role="holds")
    found = cells(office.workspace.ask("zeppelin drawings").passages[0])
    assert (list(found), found["scope"][-18:]) == (["scope", "status"], "zeppelin drawings.")


def test_the_second_line_of_a_cell_is_not_put_under_the_first_header(office, tmp_path):
    workbook(tmp_path / "s.xlsx", [["A-1", "Permits", "see the\nzeppelin file", "2 years"]])
    office.workspace.sources.add(tmp_path / "s.xlsx", role="reference")
    assert office.workspace.ask("zeppelin").passages[0].cells == []


def test_a_list_without_a_header_does_not_take_its_first_row_for_one(office):
    office.workspace.sources.add(office.write("shelves.csv", "17,Tree permits,C9", "18,Sewer maps,D1"))
    (passage,) = office.workspace.ask("Where are the sewer maps?").passages
    assert (passage.quote, passage.cells) == ("18,Sewer maps,D1", [])


def test_an_escaped_bar_does_not_end_a_markdown_table(office):
    rows = "| Service | Fee |", "|---|---|", r"| Notary \| witness | $5 |", "| Fax | $1 |"
    office.workspace.sources.add(office.write("fees.md", *rows))
    cells = office.workspace.ask("What is the fee for a fax?").passages[0].cells
    assert [(each.header, each.value) for each in cells] == [("Service", "Fax"), ("Fee", "$1")]
