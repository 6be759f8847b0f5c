"""The walk-throughs for a terminal, as their pages give them. tests/web follows the officer's in a browser."""

import pytest

from tests.project.walkthroughs import commands, run, walkthrough


@pytest.mark.parametrize("reader", ["auditor", "archivist"])
def test_walkthrough_gives_the_results_that_it_shows(office, reader):
    page = walkthrough(reader)
    steps = commands(page)
    assert len(steps) == page.count("\n$ ") > 0
    for command, shown in steps:
        run(office, command, shown)
