"""Follows the officer's walk-through in Chromium, taking each step and each stated result from the page itself.

With HOLDGRAPH_DRAW=1 in the environment, the test also draws the page's pictures again.
"""

import os
import re

from holdgraph import Workspace
from tests.project.walkthroughs import DOCS, commands, run, walkthrough
from tests.web.browsing import expect, follow, press

# Where a picture starts, if not at the top of the page.
SCROLLED_TO = {"pictures/likely.png": "2. Look at the likely records"}
SIGNATURE = {"Your name": "Records officer", "Reason": "As agreed with counsel"}


def field(tab, label):
    return tab.get_by_label(label).filter(visible=True).first


def sign_and_press(tab, name):
    button = tab.get_by_role("button", name=name).first
    expect(button).to_be_visible()
    for label, words in SIGNATURE.items():
        for box in button.locator("xpath=ancestor::form").get_by_role("textbox", name=label).all():
            box.fill(box.input_value() or words)
    with tab.expect_navigation():
        press(tab, name)
    tab.wait_for_url(lambda address: "/jobs/" not in address)


def draw(tab, picture):
    if os.environ.get("HOLDGRAPH_DRAW"):
        tab.evaluate("scrollTo(0, 0)")
        if picture in SCROLLED_TO:
            tab.get_by_role("heading", name=SCROLLED_TO[picture]).evaluate("h => h.parentElement.scrollIntoView()")
        tab.screenshot(path=DOCS / picture, animations="disabled")


STEPS = {
    r"[Oo]pen \*\*(.+?)\*\*": lambda tab, name: (follow(tab, name), tab.wait_for_load_state()),
    r"[Pp]ress \*\*(.+?)\*\*": sign_and_press,
    r"[Tt]ick \*\*(.+?)\*\*": lambda tab, record: field(tab, f"Choose {record}").check(),
    r"[Tt]ype `([^`]+)` under \*\*(.+?)\*\*": lambda tab, words, label: field(tab, label).fill(words),
    r"Choose `([^`]+)` under \*\*(.+?)\*\*": lambda tab, option, label: field(tab, label).select_option(option),
    r"Pick the file `([^`]+)`": lambda tab, name: field(tab, "Drop files").set_input_files(name),
    r'"(.+?)"': lambda tab, words: expect(tab.locator("main")).to_contain_text(words),
    r"\| (W-\d+) \| (.+?) \| (\w+) \|": lambda tab, record, title, status: expect(
        tab.get_by_role("row", name=f"{record} {title}")
    ).to_contain_text(status),
    r"!\[.+?\]\((.+?)\)": draw,
}


def test_officers_walkthrough_gives_the_results_that_it_states(site, tab):
    page = walkthrough("officer")
    *preparation, serve = commands(page)
    for command, shown in preparation:
        run(site.office, command, shown)
    assert serve == ("holdgraph serve", [])
    prose = " ".join(page.rpartition("```")[2].split())
    found = [(match, step) for pattern, step in STEPS.items() for match in re.finditer(pattern, prose)]
    assert sum(match[0].count("**") for match, _ in found) == prose.count("**"), "a step in bold is not understood"

    with Workspace() as site.workspace:
        tab.set_viewport_size({"width": 1100, "height": 700})
        tab.goto(site.listen())
        for match, step in sorted(found, key=lambda each: each[0].start()):
            step(tab, *match.groups())
        certified = site.workspace.batches.show(1).steps[-1]
        assert (certified.action, list(certified.objections)) == ("certify", [])
