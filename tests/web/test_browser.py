"""The auditor's path, progress, the keyboard and a phone, in Chromium."""

from datetime import date

from tests.web.browsing import PHONE, expect, follow, press, sign_in, spilling

BREAKABLE_DATES = r"""() => [...document.querySelectorAll("td, td *")]
  .filter(each => getComputedStyle(each).whiteSpace != "nowrap")
  .flatMap(each => [...each.childNodes]).filter(node => /\d{4}-\d\d/.test(node.data)).map(node => node.data)"""
UNNAMED = """() => [...document.querySelectorAll("input:not([type=hidden]), select, textarea, button, a[href]")]
  .filter(each => !(each.labels?.length || each.ariaLabel || (each.matches("a, button") && each.textContent.trim())))
  .map(each => each.outerHTML)"""


def test_the_auditors_path_from_a_question_to_their_own_query(site, tab):
    token = site.fill().users.add("Auditor", "viewer", ())
    tab.goto(f"{site.listen()}/ask")
    sign_in(tab, token)
    tab.get_by_label("Your question").fill("Which hold covers subsidence?")
    tab.keyboard.press("Enter")
    tab.get_by_role("link", name="holds.csv").first.click()
    expect(tab.locator("#quote")).to_contain_text("subsidence")

    follow(tab, "Query")
    follow(tab, "Pull list")
    expect(tab.get_by_role("row", name="B-1")).to_contain_text("H-2")
    follow(tab, "Open in the editor")
    tab.locator("#editor .CodeMirror").click()
    tab.keyboard.press("Control+A")
    tab.keyboard.insert_text(
        'SELECT ?id ("<img src=x onerror=alert(1)>" AS ?markup) { ?hold hg:holdId ?id } ORDER BY ?id'
    )
    tab.keyboard.press("Control+Enter")
    expect(tab.locator("#answer tbody tr")).to_have_count(3)
    expect(tab.locator("#answer tbody")).to_contain_text("<img src=x")
    with tab.expect_download() as download:
        press(tab, "Download the answer")
    assert [line[:3] for line in download.value.path().read_text("utf-8-sig").splitlines()] == [
        "id,",
        "H-1",
        "H-2",
        "H-3",
    ]

    tab.locator("#editor .CodeMirror").click()
    tab.keyboard.press("Control+A")
    tab.keyboard.insert_text("CLEAR ALL")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("updates are refused")
    assert tab.evaluate("localStorage.length") == 0


def test_slow_work_shows_its_progress_and_then_its_outcome(site, tab):
    address = site.listen()
    tab.goto(address)
    tab.get_by_label("Drop files").set_input_files(site.office.write("boxes.csv", *site.BOXES))
    press(tab, "Check the files")
    expect(tab.get_by_text("Read as 6 records")).to_be_visible()
    with site.workspace._folder.writing():
        press(tab, "Record and check")
        expect(tab.get_by_role("heading", name="Checking 1 file")).to_be_visible()
        expect(tab.get_by_role("progressbar")).to_be_visible()
    expect(tab.get_by_text("checked 6 records")).to_be_visible()


def test_a_record_is_reached_by_keyboard_alone(site, tab):
    tab.goto(f"{site.fill().listen()}/records")
    for key in "Tab", "Enter", "Tab", "Tab":
        tab.keyboard.press(key)
    tab.keyboard.type("staff\n")
    expect(tab.get_by_text("1 of 6 records")).to_be_visible()
    for _ in range(40):
        tab.keyboard.press("Tab")
        if tab.evaluate("document.activeElement.textContent") == "B-9":
            break
    tab.keyboard.press("Enter")
    expect(tab.locator("#why h2")).to_contain_text("retained")


def test_every_page_fits_a_phone_keeps_dates_whole_and_names_its_controls_and_statuses(site, tab):
    site.fill().workspace.batches.propose(by="Records officer", reason="Spring clearing")
    site.workspace.check(as_of=date(2100, 1, 1))
    address = site.listen()
    tab.set_viewport_size(PHONE)
    pages = "", "records", "record?id=B-1", "holds", "hold?id=H-2", "queue", "queue/H-3", "decisions", "batches"
    pages += "batches/1", "ask?q=subsidence", "query", "query/records", "editor", "runs", "runs/2", "sources"
    for page in (*pages, "source?name=holds.csv", "capsules", "uploads", "settings"):
        assert tab.goto(f"{address}/{page}").ok
        assert spilling(tab) == [], page
        assert tab.evaluate(BREAKABLE_DATES) == [], page
        assert tab.evaluate(UNNAMED) == [], page
        assert all(words.strip() for words in tab.locator(".status").all_text_contents()), page
