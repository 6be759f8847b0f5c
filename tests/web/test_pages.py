import csv
import io
import re
import threading
import zipfile
from datetime import date

import openpyxl
import pytest

from holdgraph import Workspace
from holdgraph.web.marking import grid, marked


def ids(page):
    return list(dict.fromkeys(re.findall(r'href="/record\?id=([\w-]+)["&]', page.text)))


@pytest.mark.parametrize("address", ["/", "/records", "/holds", "/queue", "/batches", "/runs", "/sources", "/capsules"])
def test_an_empty_workspace_says_where_to_begin_and_stays_uncreated(site, address):
    assert re.search("Add files|overview|propose a batch", site.visitor().read(address))
    assert not site.workspace.path.exists()


def test_the_overview_begins_with_the_pull_list(site):
    said = site.fill().visitor().read("/")
    parts = "Pull from the destruction queue today (1)", "B-1", "H-2 continues H-1", "How the records stand"
    assert [said.index(part) for part in parts] == sorted(said.index(part) for part in parts)
    assert "Answer 1 question" in said


def test_each_bar_of_the_chart_leads_to_its_records(site):
    visitor = site.fill().visitor()
    bars = re.findall(r'href="(/records\?first_year[^"]+)" aria-label="(\w+): (\d+) record', visitor.get("/").text)
    found = {label: ids(visitor.get(href.replace("&amp;", "&"))) for href, label, _ in bars}
    assert [len(each) for each in found.values()] == [int(count) for _, _, count in bars]
    assert (len(found["Past"]), found["Later"]) == (5, ["B-9"])


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ("", "B-1 B-2 B-3 B-4 B-9 B-10"),
        ("q=park+LETTERS", "B-3 B-4"),
        ("q=c2", "B-10"),
        ("status=eligible", "B-2 B-10"),
        ("only=pull", "B-1"),
        ("office=Clerk&category=personnel", "B-9"),
        ("rule=hold-may-apply", "B-3 B-4"),
        ("hold=h-2", "B-1"),
        ("hold=H-3&reach=held", ""),
        ("sort=through&descending=true", "B-9 B-1 B-2 B-10 B-3 B-4"),
        ("sort=status", "B-1 B-9 B-3 B-4 B-2 B-10"),
    ],
)
def test_the_list_and_its_download_select_and_order_alike(site, filters, expected):
    visitor = site.fill().visitor()
    assert ids(visitor.get(f"/records?{filters}")) == expected.split()
    table = csv.DictReader(io.StringIO(visitor.get(f"/records.csv?{filters}").content.decode("utf-8-sig")))
    assert [row["series_id"] for row in table] == expected.split()


def test_pages_of_the_list_leave_no_record_out(site):
    rows = [f"P-{number},financial,Depot,2010-01,1 year" for number in range(120)]
    site.office.check(site.office.write("many.csv", site.office.BOXES, *rows), no_holds=True)
    visitor = site.visitor()
    pages = [ids(visitor.get("/records", params={"page": number})) for number in (1, 2, 3, 99)]
    assert [*pages[0], *pages[1], *pages[2]] == [f"P-{number}" for number in range(120)]
    assert pages[3] == pages[2]


@pytest.mark.parametrize("address", ["/records?sort=colour", "/records?page=0", "/record", "/runs/first"])
def test_a_bad_address_gets_a_plain_page(site, address):
    page = site.fill().visitor().get(address)
    assert (page.status_code, "That could not be done" in page.text) == (400, True)


def test_a_record_shows_its_evidence_tests_timeline_provenance_and_history(site):
    visitor = site.fill().visitor()
    page = visitor.get("/record?id=b-1")
    assert {"financial", "Mill Quay", "all financial records of the Mill Quay project from 2015"} <= set(
        re.findall(r"<mark[^>]*>([^<]+)", page.text)
    )
    said = visitor.words(page)
    assert re.search(r"H-2 Covers continues H-1 financial records of Mill Quay from 2015 (matches ){4}", said)
    assert re.search(r"H-3 Does not cover .*? differs differs matches matches", said)
    assert "Retentionthrough 2019-03-31" in said
    assert re.findall(r'<text x="301"[^>]*>([^<]+)', page.text) == ["Record B-1", "Hold H-2", "Hold H-1"]
    assert "History Check Status As of Recorded Check 1 held" in said


def test_a_passage_leads_to_its_place_in_the_source(site):
    visitor = site.fill().visitor()
    link = re.search(r'<figcaption><a href="([^"]+)"', visitor.get("/record?id=B-1").text)[1].replace("&amp;", "&")
    assert '<mark id="quote">continues the scope of H-1</mark>' in visitor.get(link).text


def test_a_long_source_is_shown_a_window_at_a_time_with_no_line_missing(site):
    lines = [f"Minute {number} of the drainage board, which met as usual." for number in range(1500)]
    site.workspace.sources.add(site.office.write("minutes.txt", *lines), role="reference")
    visitor, address, seen, windows = site.visitor(), "/source?name=minutes.txt", set(), 0
    while address:
        page = visitor.get(address).text
        seen.update(re.findall(r"Minute \d+ [^\n<]+", page))
        address = next(iter(re.findall(r'href="([^"]+)">↓ Later', page)), "").replace("&amp;", "&")
        windows += 1
    assert (seen, windows > 2) == (set(lines), True)


def test_a_hold_shows_its_reading_chain_and_reach(site):
    visitor = site.fill().visitor()
    marks = re.findall(r'<mark data-kind="([^"]+)">([^<]+)', visitor.get("/hold?id=H-3").text)
    assert marks == [("category", "correspondence"), ("project", "Elm Park"), ("not understood", "subsidence")]
    page = visitor.get("/hold?id=H-2")
    assert re.search("H-1 Released .*is continued by H-2 .*holds 1 record", visitor.words(page))
    assert ids(page) == ["B-1"]


def test_a_workbooks_text_becomes_cells_with_their_marks():
    assert grid([("a\t\tb", ""), ("c\td", "quote"), ("\n\ne", "")]) == [
        [[("a", "")], [], [("b", ""), ("c", "quote")], [("d", "quote")]],
        [[("e", "")]],
    ]


def test_overlapping_marks_keep_every_character():
    assert marked("abcdef", [((12, 14), "x"), ((9, 13), "y"), ((20, 30), "z")], 10) == [
        ("ab", "y"),
        ("cd", "x"),
        ("ef", ""),
    ]


def test_an_answer_is_seen_before_it_is_recorded_and_can_be_revoked(site):
    visitor = site.fill().visitor()
    question = visitor.question()
    assert "2 become held" in visitor.words(visitor.submit(f"{question}/preview", answer="confirm"))
    assert site.workspace.claims.decisions() == []
    assert "B-3 undetermined held" in visitor.words(visitor.answer(question, answer="confirm"))
    assert "Nothing waits" in visitor.read("/queue")
    visitor.submit(f"/decisions/{site.workspace.claims.decisions()[0].number}/revoke")
    assert site.statuses()["B-3"] == "undetermined"


@pytest.mark.parametrize(
    ("answer", "statuses"),
    [
        ({"answer": "set", "reading": "correspondence of the Elm Park project from 2014"}, ["held", "eligible"]),
        ({"answer": "rule", "terms": "drain"}, ["undetermined", "held"]),
        ({"answer": "clear", "records": ["B-3"]}, ["eligible", "undetermined"]),
        ({"answer": "clear-rest"}, ["eligible", "eligible"]),
    ],
)
def test_a_reading_can_be_written_and_records_ruled_on(site, answer, statuses):
    visitor = site.fill().visitor()
    visitor.answer(visitor.question(), **answer)
    assert [site.statuses()[name] for name in ("B-3", "B-4")] == statuses


def test_an_answer_that_would_now_do_more_than_was_seen_is_not_recorded(site):
    visitor = site.fill().visitor()
    question = visitor.question()
    seen = visitor.field(visitor.submit(f"{question}/preview", answer="clear-rest"), "seen")
    more = "B-11,Crack letters,correspondence,Elm Park,Clerk,2013-02,2 years,,A5"
    site.office.check(site.office.write("boxes.csv", *site.BOXES, more))
    assert "Something has changed" in visitor.submit(question, answer="clear-rest", seen=seen).text
    assert site.workspace.claims.decisions() == []


def test_a_dismissal_clears_nothing(site):
    visitor = site.fill().visitor()
    assert "Nothing waits" in visitor.words(visitor.submit(f"{visitor.question()}/dismiss"))
    assert site.statuses()["B-3"] == "undetermined"


def test_counsel_answers_in_a_workbook(site):
    visitor = site.fill().visitor()
    book, filled = openpyxl.load_workbook(io.BytesIO(visitor.get("/queue.xlsx").content)), io.BytesIO()
    for sheet in book:
        rows = list(sheet.iter_rows())
        for header, cell in ((header, cell) for row in rows[1:] for header, cell in zip(rows[0], row, strict=True)):
            if str(header.value).lower().startswith("answer") and "B-4" in [each.value for each in sheet[cell.row]]:
                cell.value = "covers"
    book.save(filled)
    preview = visitor.submit("/answers", [("file", ("answers.xlsx", filled.getvalue()))])
    visitor.submit(re.search(r'action="(/answers/[^"]+)"', preview.text)[1], seen=visitor.field(preview, "seen"))
    assert [site.statuses()[name] for name in ("B-3", "B-4")] == ["undetermined", "held"]


def test_a_release_needs_a_letter_and_frees_the_record(site):
    visitor = site.fill().visitor()
    assert visitor.submit("/hold/release", id="H-2", on="2024-01-05").status_code == 400
    visitor.submit("/hold/release", [("file", ("letter.txt", b"H-2 is lifted."))], id="H-2", on="2024-01-05")
    assert site.statuses()["B-1"] == "eligible"
    assert site.workspace.sources.list()[-1].access == "legal"


def test_a_late_hold_pulls_a_box_on_the_way_to_the_certificate(site):
    visitor = site.fill().confirm_reading().visitor()
    assert "frozen, with 2 records" in visitor.words(visitor.submit("/batches"))
    assert visitor.submit("/batches/1/approve", role="Clerk").status_code == 400
    visitor.submit("/batches/1/approve", role="Clerk", by="Town clerk")
    late = "H-4,active,all permits of the Depot project,"
    asked = visitor.upload({"holds.csv": [*site.HOLDS, late]})
    visitor.submit(asked.url.path, role0="holds", replaces0="holds.csv")
    said = visitor.words(visitor.submit("/batches/1/recheck", confirmed_by="Counsel"))
    assert re.search("must not be destroyed B-10 .*H-4", said)
    visitor.submit("/batches/1/certify", on=str(date.today()), method="shredding", witness="Porter")
    assert [site.statuses()[name] for name in ("B-2", "B-10")] == ["disposed", "held"]
    assert "Porter" in visitor.get("/batches/1/certificate").text
    assert "B-10,Depot permits,,pulled" in visitor.get("/batches/1/list.csv").text


def rechecked(site):
    visitor = site.fill().confirm_reading().visitor()
    visitor.submit("/batches")
    visitor.submit("/batches/1/approve", role="Clerk", by="Town clerk")
    visitor.submit("/batches/1/recheck", confirmed_by="Counsel")
    return visitor


def late_hold(site):
    site.workspace.check(
        holds=site.office.write("holds.csv", *site.HOLDS, "H-4,active,all permits of the Depot project,")
    )


def test_a_hold_that_comes_after_the_recheck_stops_the_batch_on_every_page(site):
    visitor = rechecked(site)
    assert "Next: certify" in visitor.read("/batches/1")
    late_hold(site)
    said = visitor.read("/batches/1")
    assert re.search("must not go .1. B-10 .*H-4.*Next: recheck", said) and "may go" not in said
    assert re.search("queue today .2..*B-10.*Recheck batch 1 ?It lists 1 record that must not go", visitor.read("/"))
    assert "pull from queue" in visitor.read("/record", id="B-10")
    assert "B-10,Depot permits,,must not go" in visitor.get("/batches/1/list.csv").text


def test_a_pulled_box_stays_on_the_overview_and_an_amended_batch_can_be_read(site):
    visitor, who = rechecked(site), {"by": "Records officer", "reason": "Checked"}
    site.workspace.batches.retain("B-10", **who)
    site.workspace.batches.revoke("B-10", **who)
    site.workspace.check()
    assert re.search("queue today .2..*B-10.*must not go with the open batch", visitor.read("/"))
    visitor.submit("/batches/1/certify", on=str(date.today()), method="shredding", witness="Porter", confirmed="true")
    site.workspace.batches.amend(1, method="pulping", **who)
    assert re.search("Amended by Records officer.*by pulping", visitor.read("/batches/1"))


def test_incidents_are_shown_before_they_are_recorded_for_good(site):
    visitor = rechecked(site)
    done = {"on": str(date.today()), "method": "shredding", "witness": "Porter", "ids": "B-2\r\nB-1O"}
    asked = visitor.submit("/batches/1/certify", **done)
    assert "B-1O No source lists" in visitor.words(asked)
    assert site.workspace.batches.show(1).state == "rechecked"
    visitor.submit("/batches/1/certify", **{name: visitor.field(asked, name) for name in done}, confirmed="true")
    assert site.workspace.batches.show(1).counts["incidents"] == 1


def test_a_record_leads_to_its_batch_and_certificate_and_a_late_hold_on_it_to_counsel(site):
    visitor = rechecked(site)
    said = visitor.read("/record", id="B-10")
    assert "batch 1. Approved by Town clerk" in said and "Propose it" not in said
    assert "2 are already in an open batch" in visitor.read("/batches")
    visitor.submit("/batches/1/certify", on=str(date.today()), method="shredding", witness="Porter")
    assert 'href="/batches/1/certificate"' in visitor.get("/record?id=B-10").text
    late_hold(site)
    assert "Tell counsel of 1 record" in visitor.read("/")


def test_a_query_form_says_when_an_id_is_mistyped(site):
    assert 'did you mean "B-2"' in site.fill().visitor().read("/query/holds-considered", **{"p.record": "b-2"})


def test_a_record_can_be_kept_and_a_batch_closed(site):
    visitor = site.fill().visitor()
    visitor.submit("/batches", office="Treasury")
    visitor.submit("/batches/1/retain", ids="B-2\r\n")
    visitor.submit("/batches/1/close")
    batch = site.workspace.batches.show(1)
    assert (batch.state, [(each.series_id, each.state) for each in batch.records]) == ("closed", [("B-2", "pulled")])


@pytest.mark.parametrize("scope", ["scope=run&run=1", "scope=records&ids=B-1", "scope=all"])
def test_a_downloaded_capsule_verifies(site, tmp_path, scope):
    (tmp_path / "capsule.zip").write_bytes(site.fill().visitor().get(f"/capsule.zip?{scope}").content)
    assert site.workspace.capsules.verify(tmp_path / "capsule.zip").ok
    assert any(name.endswith("data/index.html") for name in zipfile.ZipFile(tmp_path / "capsule.zip").namelist())


def test_a_named_query_is_a_form_with_a_download(site):
    visitor = site.fill().visitor()
    assert ids(visitor.get("/query/records?p.status=eligible")) == ["B-10", "B-2"]
    assert visitor.get("/query/records/answer.csv?p.record=B-9").text.splitlines()[1].startswith("B-9,retained")


def test_ask_cites_passages_or_abstains(site):
    visitor = site.fill().visitor()
    assert re.search(
        "Hold H-3 is active.*holds.csv.*subsidence", visitor.read("/ask", q="Which hold covers subsidence?")
    )
    assert "No evidence was found" in visitor.read("/ask", q="Who repaired the zeppelin hangar?")
    near = visitor.read("/ask", q="Who insured us against subsidence?")
    assert re.search("No answer was found.*Related, but not an answer.*holds.csv.*[Ss]cope: .*subsidence", near)
    listing = visitor.read("/ask", q="Which holds are active?")
    assert listing.index("not a full list") < listing.index("holds.csv")


def test_pages_show_the_earlier_state_while_a_check_writes_and_the_new_one_after(site):
    visitor = site.fill().visitor()
    holds = site.office.write("holds.csv", *site.HOLDS, "H-4,active,all permits of the Depot project,")
    writing, go_on = threading.Event(), threading.Event()

    def check():
        with Workspace(site.workspace.path) as workspace:
            workspace.check(holds=holds, progress=lambda *_: (writing.set(), go_on.wait(60)))

    def held():
        counted = visitor.get("/sparql", params={"query": 'SELECT * { ?series hg:status "held" ; a hg:Series }'})
        return ids(visitor.get("/records?status=held")), len(counted.json()["results"]["bindings"])

    writer = threading.Thread(target=check)
    writer.start()
    assert writing.wait(60)
    during = held()
    go_on.set()
    writer.join()
    assert (during, held()) == ((["B-1"], 1), (["B-1", "B-10"], 2))


def test_a_changed_setting_shows_records_as_out_of_date(site):
    visitor = site.fill().visitor()
    assert "Out of date:" not in visitor.read("/")
    site.office.write("holdgraph.toml", 'fiscal_year_end = "03-31"')
    assert "Out of date:" not in visitor.read("/")
    site.office.write("holdgraph.toml", "[columns]", 'Shelf = "ignore"')
    assert "Out of date: something has changed since 6 records" in visitor.read("/")
    assert "Out of date:" not in visitor.words(visitor.submit("/check"))


@pytest.mark.parametrize(
    ("header", "values", "answer", "statuses"),
    [
        ("Notes", ["Do not destroy", "Under subpoena"], {"answer": "keep"}, ["retained", "retained"]),
        (
            "Notes",
            ["Do not destroy", "Under subpoena"],
            {"answer": "harmless", "containing": "destroy"},
            ["eligible", "undetermined"],
        ),
        (
            "Notes",
            ["Do not destroy", "Under subpoena"],
            {"answer": "keep", "records": ["B-2"]},
            ["undetermined", "retained"],
        ),
        ("Frist", ["30 years", "2 years"], {"answer": "set", "reading": "retention_period"}, ["retained", "eligible"]),
    ],
)
def test_a_note_or_a_column_is_answered_on_its_page(site, header, values, answer, statuses):
    rows = [f"B-{number},Invoices,2012,3 years,{value}" for number, value in enumerate(values, 1)]
    site.office.check(site.office.write("boxes.csv", f"Box,Title,Closed,Retention,{header}", *rows), no_holds=True)
    visitor = site.visitor()
    for page in visitor.read("/queue"), visitor.read(visitor.question()):
        assert all(value in page for value in values)
        assert not re.search("holdgraph claims|--[a-z]", page)
    visitor.answer(visitor.question(), **answer)
    assert list(site.statuses().values()) == statuses
