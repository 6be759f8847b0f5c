import csv
import io
import json

import openpyxl
import pytest
from rdflib import RDF, SH, Graph, Namespace

from holdgraph.model.bundled import bundled

HG = Namespace("urn:holdgraph:")
HOSTILE = [
    "=cmd|' /C calc'!A0",
    "<script>alert(1)</script>",
    "\x1b[2J\x1b]0;x\x07",
    '> . <urn:x> <urn:y> "z" \\',
    "\u202egnp",
]


@pytest.fixture
def hostile(office):
    with open("b.csv", "w", newline="", encoding="utf-8") as file:
        rows = [[f"{text}{n}", text, "2026", "5 years", "queued", text] for n, text in enumerate(HOSTILE)]
        csv.writer(file).writerows(
            [["series_id", "series_title", "record_closed", "retention_period", "queue_status", "=Shelf"], *rows]
        )
    return lambda format, *more: office.run(
        "check", "b.csv", "--no-holds", "--as-of", "2026-08", "--format", format, *more
    )


def test_json_quotes_are_the_text_at_their_offsets(office):
    (office.folder / "b.csv").write_bytes(
        '\ufeffseries_id;title;closed;retention_period\r\nB1;"Cafe\u0301 😀\r\n""x""";2026;5 years\r\n'.encode()
    )
    report = office.run("check", bundled("corpus", "reviews"), "b.csv", "--as-of", "2026-08", "--format", "json").json
    quoted = [each for result in report["results"] for each in result["evidence"]]
    texts = {name: office.workspace.sources.text(name) for name in {each["source"] for each in quoted}}
    assert all(result["evidence"] for result in report["results"])
    for each in quoted:
        text = texts[each["source"]]
        assert text[each["start"] : each["end"]] == each["quote"]
        assert text.count("\n", 0, each["start"]) + 1 == each["line"]
    assert (report["format"], report["conforms"], report["summary"]["records"]) == (1, False, 56)


def test_evidence_from_a_workbook_names_sheet_row_and_column(office):
    book = openpyxl.Workbook()
    book.active.title = "Boxes"
    for row in ["Inventory"], ["Series ID", "Closed", "Retention Period"], ["B1", "2026-01", "5 years"]:
        book.active.append(row)
    book.save("b.xlsx")
    evidence = next(office.check("b.xlsx", no_holds=True).results()).evidence[0]
    assert evidence.place == "b.xlsx, sheet Boxes, row 3, column Closed"


def test_terminal_report_starts_with_the_pull_list_and_fits_80_columns(office):
    done = office.run("check", bundled("corpus", "reviews"), "--as-of", "2026-08")
    assert done.out.startswith("Pull from the destruction queue today")
    assert max(map(len, done.out.splitlines())) <= 80
    assert max(map(len, office.run("explain", next(office.workspace.records()).series_id).out.splitlines())) <= 80


def test_terminal_report_stays_short_for_many_records(office):
    office.write(
        "b.csv",
        "series_id,record_closed,retention_period,queue_status",
        *(f"B{n},2026,5 years,queued" for n in range(900)),
    )
    lines = office.run("check", "b.csv", "--no-holds", "--as-of", "2026-08").out.splitlines()
    assert len(lines) < 150
    assert any("860 more" in line for line in lines)


def test_terminal_obeys_nothing_in_a_source(office, hostile):
    shown = hostile("text").out + office.run("explain", HOSTILE[2] + "2").out + office.run("query", "pull-list").out
    assert not set(shown) & set("\x1b\x07\u202e")
    assert "\\x1b[2J" in shown


def test_csv_has_a_row_for_each_record_and_no_formula(hostile):
    rows = list(csv.reader(io.StringIO(hostile("csv").out)))
    assert [row[1] for row in rows] == ["status", *["retained"] * 5]
    assert rows[0][-1] == "'=Shelf"
    assert not [cell for row in rows for cell in row if cell.startswith("=")]


def test_workbook_has_its_sheets_and_no_formula(hostile):
    hostile("xlsx", "-o", "r.xlsx")
    book = openpyxl.load_workbook("r.xlsx")
    assert {sheet.title: sheet.max_row for sheet in book if sheet.title != "Summary"} == {
        "Pull list": 6,
        "Records": 6,
        "Results": 11,
    }
    assert book["Records"]["A2"].value == HOSTILE[0] + "0"
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}


def test_html_escapes_markup_and_loads_nothing(hostile):
    page = hostile("html").out
    assert "<script>alert" not in page
    assert "&lt;script&gt;alert" in page
    assert not [word for word in ("src=", 'href="http', "url(", "@import") if word in page]


def test_turtle_is_a_standard_validation_report(hostile):
    graph, results = (
        Graph().parse(data=hostile("turtle").out, format="turtle"),
        json.loads(hostile("json").out)["results"],
    )
    (report,) = graph.subjects(RDF.type, SH.ValidationReport)
    assert graph.value(report, SH.conforms).toPython() is False
    assert len(list(graph.objects(report, SH.result))) == len(results)
    for result in graph.objects(report, SH.result):
        assert all(
            graph.value(result, p)
            for p in (SH.focusNode, SH.resultSeverity, SH.sourceConstraintComponent, SH.resultMessage)
        )
        assert graph.value(graph.value(result, HG.sourceVersion), HG.sha256)
    assert {str(name) for name in graph.objects(None, HG.recordId)} == {result["record"] for result in results}


@pytest.mark.parametrize("format", ["json", "csv", "html", "turtle"])
def test_a_result_names_the_question_that_settles_it(office, format):
    (office.folder / "b.csv").write_text(
        "series_id,series_title,record_closed,retention_period,officer_notes\n"
        "B1,Invoices,2001,5 years,Do not destroy: wanted for the inquest\n"
    )
    report = office.run("check", "b.csv", "--no-holds", "--as-of", "2026-08", "--format", format).out
    (question,) = office.workspace.claims.list()
    assert f"This is question {question.id}." in report
    assert " ".join(office.run("explain", "B1").out.split()).count("This is question") == 1


def test_explain_names_a_workbooks_sheet_and_row(office):
    book = openpyxl.Workbook()
    book.active.title = "Boxes"
    for row in (
        ["Box", "Title", "Closed", "Retention"],
        ["B1", "Two\nlines", 2010, "5 years"],
        ["B2", "Bills", 2010, "5 years"],
    ):
        book.active.append(row)
    book.save("boxes.xlsx")
    office.check("boxes.xlsx", no_holds=True)
    assert "source: boxes.xlsx, sheet Boxes, row 3, version" in office.run("explain", "B2").out
