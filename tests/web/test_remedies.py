"""A remedy is data, which the terminal and the pages each word in their own way."""

import ast
import json
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

import holdgraph
from holdgraph import InputError, Remedy
from holdgraph.ledger.messages import restored, stored
from holdgraph.model.remedies import compose, option, remedy_of
from holdgraph.model.remedy_kinds import IN_A_TERMINAL
from holdgraph.web.remedy_words import ON_A_PAGE, OPTIONS
from holdgraph.web.wording import plain, sentence

FOR_A_TERMINAL = re.compile(r"--|`|holdgraph[ .]")


def calls(name):
    for file in Path(holdgraph.__file__).parent.rglob("*.py"):
        if f"{name}(" in (text := file.read_text(encoding="utf-8")):
            for node in ast.walk(ast.parse(text)):
                named = isinstance(node, ast.Call) and getattr(node.func, "id", "") == name
                if named and node.args and isinstance(node.args[0], ast.Constant):
                    yield node.args[0].value, len(node.args) - 1


def arguments(*wordings):
    return {name for each in wordings for _, name, _, _ in Formatter().parse(each) if name}


def test_every_kind_has_both_wordings():
    assert ON_A_PAGE.keys() == IN_A_TERMINAL.keys() - {"option"}
    for kind, (words, address) in ON_A_PAGE.items():
        assert words and IN_A_TERMINAL[kind] and not FOR_A_TERMINAL.search(words), kind
        assert arguments(words, address) <= arguments(IN_A_TERMINAL[kind]), kind
        assert bool(address) == ("[" in words), kind


def test_code_gives_only_known_kinds_with_their_arguments_and_options_that_pages_can_name():
    given = set(calls("Remedy"))
    assert len(given) > 50
    assert given <= {(kind, len(arguments(words))) for kind, words in IN_A_TERMINAL.items()}
    assert {name for name, _ in calls("option")} <= OPTIONS.keys()


def test_every_remedy_leads_to_a_page(routes):
    served = {re.sub(r"\{\w+\}", "{0}", path) for method, path, _ in routes if method == "GET"}
    assert {each.address.partition("?")[0] for each in ON_A_PAGE.values() if each.address} <= served


def test_an_error_reads_as_a_command_in_python_and_as_a_link_on_a_page():
    error = InputError(["<b>.csv: no rows", compose("first ", Remedy("confirm-hold", "A&B <1>"))])
    error = pickle.loads(pickle.dumps(error))  # as from a worker process
    assert str(error) == "<b>.csv: no rows\nfirst run `holdgraph claims confirm 'A&B <1>'`"
    assert error.remedy == Remedy("confirm-hold", "A&B <1>")
    first, second = map(sentence, str(error).splitlines())
    assert first == "<b>.csv: no rows."
    link = '<a href="/hold?id=A%26B%20%3C1%3E">the page of A&amp;B &lt;1&gt;</a>'
    assert second.__html__() == f"First confirm its reading on {link}."


def test_users_words_that_look_like_advice_stay_as_they_are():
    typed = "--on run `holdgraph check`; keep one with --map"
    assert plain(typed) == typed
    assert plain(compose(option("where"), f' "{typed}" is wrong')) == f'the filter "{typed}" is wrong'
    assert remedy_of(restored(f'A note says "{typed}".')) is None


def test_a_stored_message_keeps_its_remedy():
    message = compose("not set. ", Remedy("set-year-end", "academic"), ".")
    assert restored(json.loads(json.dumps(stored(message)))).parts == message.parts


@pytest.mark.parametrize(
    "text",
    [
        "Two columns give record_closed and they differ; keep one with --map.",
        'The record_closed value "3/4/2012" stands in a column written mdy, while --date-order says dmy.',
        'The record_closed value "3/4/2012" could be day first or month first: settle it with --date-order dmy|mdy.',
        'The record_closed value "03-04-12" could begin with the year: write it in full, or give --date-order dmy|mdy.',
        'its release date "4/25/2012" is not in the date order dmy: write it as 2012-04-25, or give --date-order mdy',
        "item X-1: no loaded schedule lists it; give its schedule with --schedule, or correct the code",
        "item X-2: it counts from the end of the fiscal year; give --fiscal-year-end MM-DD",
        'only the scope is read; put it in the scope, or use --map to map it to "scope" or "ignore"',
        'The column "Hold?" is not read; use --map to map it to retention_period or to "ignore".',
        'The section "Notes" may mean a hold or retention; use --map to map or ignore it.',
        'has no id column (it has "a, b"); add the header, or name the column with --map',
        "looks like a hold register (give it to --holds)",
        "Its verdict is stale; run `holdgraph check` first.",
        "It has a hold warning that nobody has accepted; see `holdgraph batch accept`.",
        "An approval needs the approver's role; give --role.",
    ],
)
def test_what_format_1_stored_reads_the_same_in_a_terminal_and_has_no_flag_on_a_page(text):
    assert restored(text) == text
    assert not FOR_A_TERMINAL.search(plain(restored(text)))


def test_the_json_report_gives_the_remedy_beside_the_reason(office):
    boxes = office.write("boxes.csv", office.BOXES, "B-1,financial,Quay,2012-03,3 years after end of academic year")
    office.check(boxes, no_holds=True).write("report.json")
    (result,) = json.loads(Path("report.json").read_bytes())["results"]
    assert result["reason"].endswith('Set "academic" = "MM-DD" under [year_ends] in holdgraph.toml.')
    assert result["remedy"] == {"kind": "set-year-end", "arguments": ["academic"]}
