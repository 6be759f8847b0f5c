import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from holdgraph import InputError
from holdgraph.search.splitting import LONGEST, split_prose

QUESTION = "What did counsel say about Weir Cottage email, and does it still stand?"
FILLER = "The clerk reads the rest of this paragraph aloud at the annual gathering of the parish. " * 3


def quoted(reply, words):
    return next((passage for passage in reply.passages if words in passage.quote), None)


def add(office, name, *lines, **options):
    office.workspace.sources.add(office.write(name, *lines), **options)


def test_every_passage_is_the_sources_text_at_its_offsets(town):
    add(town, "café.txt", "Café Weir Cottage 🌊", "", FILLER, "", "Weir Cottage e-mail is on the old server.")
    reply = town.workspace.ask(QUESTION)
    assert quoted(reply, "Keep every e-mail")
    assert quoted(reply, "old server").line == 5
    for each in reply.passages:
        assert (
            town.workspace.sources.text(each.source, version=each.source_version)[each.start : each.end] == each.quote
        )


@pytest.mark.parametrize(
    "question",
    [
        "Who insures Weir Cottage?",
        "What did counsel say about Weir Bridge e-mail?",
        "Is H-22 still in force?",
        "How much does it cost to oil the bells?",
        "what is it?",
    ],
)
def test_a_question_that_only_looks_answerable_abstains(town, question):
    reply = town.workspace.ask(question)
    assert (reply.abstained, reply.passages) == (True, [])


@pytest.mark.parametrize(
    "question", ["Why is there a lawsuit about Weir Cottage?", "weir cottage culvert", "who blocked the culvret?"]
)
def test_other_words_and_slips_find_the_passage(town, question):
    assert town.workspace.ask(question).passages[0].source == "notice.txt"


def test_a_word_that_the_best_passage_lacks_is_pointed_out(town):
    question = "Why does the verger oil the bells every spring by hand?"
    assert '"hand"' in town.workspace.ask(question).notes[0]
    assert town.run("ask", question).out.startswith('The best match does not mention "hand"')


def test_each_part_gets_its_evidence_and_a_part_without_any_is_named(town):
    reply = town.workspace.ask("Who oils the bells, and why do the owners sue? Who painted the lighthouse?")
    assert quoted(reply, "verger")
    assert quoted(reply, "blocked culvert")
    assert reply.unanswered == ["Who painted the lighthouse"]


def test_the_current_version_comes_first_and_the_old_one_is_marked(town):
    add(town, "keys.txt", "Key registers are kept for two years.")
    add(town, "keys-2026.txt", "Key registers are kept for nine years.", replaces="keys.txt")
    new, old = town.workspace.ask("How long are key registers kept?").passages[:2]
    assert ("nine" in new.quote, new.state, new.superseded) == (True, "current", False)
    assert ("two" in old.quote, old.state, old.superseded_by) == (True, "superseded", "keys-2026.txt")


def test_a_match_in_an_old_version_brings_what_replaced_it(town):
    add(town, "keys.txt", "Key registers are incinerated after two years.")
    add(town, "keys.txt", "Key registers go to the museum after two years.")
    assert quoted(town.workspace.ask("What is incinerated?"), "museum").purpose == "counterevidence"


def test_a_withdrawn_source_is_marked_and_a_voided_one_is_no_evidence(town):
    town.workspace.sources.withdraw("bells.txt", by="records officer", reason="out of date")
    assert town.workspace.ask("Who oils the bells?").passages[0].state == "withdrawn"
    assert town.run("ask", "Who oils the bells?").out.startswith("The best match is from a withdrawn version")
    town.workspace.sources.withdraw("bells.txt", by="records officer", reason="not ours", in_error=True)
    assert town.workspace.ask("Who oils the bells?").abstained


def test_a_recorded_release_is_counterevidence_though_it_shares_no_word(town):
    letter = town.write("letter.txt", "Our file is shut, with thanks.")
    town.workspace.holds.release("H-21", on="2026-02-01", evidence=letter, by="records officer", reason="letter")
    reply = town.workspace.ask("Why do the owners intend to sue?")
    assert quoted(reply, "Our file is shut").purpose == "counterevidence"
    assert [(hold.hold_id, hold.status, hold.released_on) for hold in reply.holds] == [
        ("H-21", "released", "2026-02-01")
    ]


def test_an_amendment_and_an_exception_come_with_the_answer(town):
    add(
        town,
        "rule.txt",
        "Dog licences are shredded after a year, under rule DL-4.",
        FILLER,
        "",
        "Guide dogs are exempt.",
    )
    add(town, "later.txt", "DL-4 is rescinded from June.")
    reply = town.workspace.ask("When are licences shredded?")
    assert {quoted(reply, words).purpose for words in ("exempt", "rescinded")} == {"counterevidence"}


def test_a_chain_of_holds_is_followed_both_ways(office):
    rows = ["H-1,released,all permits of the Mill project,", "H-2,active,,H-1"]
    add(office, "holds.csv", "hold_id,status,scope,continues", *rows)
    earlier, later = office.workspace.ask("Is h-1 still in force?"), office.workspace.ask("What does H-2 cover?")
    assert (earlier.holds[0].status, earlier.holds[0].continued_by) == ("released", ["H-2"])
    assert quoted(earlier, "H-2,active")
    assert quoted(later, "all permits")


def test_a_question_about_a_project_brings_its_holds_and_no_other_records_notes(office):
    rows = [f"B-{n},Mill leases,contracts,Mill,2010-01,1 year," for n in range(200)]
    header = "series_id,series_title,record_category,related_project,record_closed,retention_period,officer_notes"
    add(office, "boxes.csv", header, *rows, "B-900,Photographs,other,Mill,2010-01,1 year,label corrected")
    rows = ["H-1,released,all contracts of the Mill project,", "H-2,active,,H-1"]
    add(office, "holds.csv", "hold_id,status,scope,continues", *rows)
    reply = office.workspace.ask("Which Mill leases are there?")
    assert quoted(reply, "H-2,active").purpose == "counterevidence"
    assert not quoted(reply, "label corrected")


def test_a_question_about_retention_gets_the_schedule_item_and_a_named_records_last_day(town):
    assert town.workspace.ask("How long are general files kept?").passages[0].source == "schedule.csv"
    reply = town.workspace.ask("How long is B-200 kept?")
    assert (reply.abstained, reply.records[0].retain_through) == (False, "2015-03-31")


def test_aliases_come_from_the_settings_and_from_the_sources(town):
    town.write("holdgraph.toml", "[aliases]", '"Clock Tower" = ["Old Tom"]')
    add(town, "history.txt", "Weir Cottage, formerly Lock House, was built in 1840.")
    assert town.workspace.ask("Who oils the bells of Old Tom?").aliases == {"Old Tom": ["Clock Tower"]}
    reply = town.workspace.ask("Why do the owners of Lock House intend to sue?")
    assert reply.passages[0].source == "notice.txt"
    assert quoted(reply, "formerly").purpose == "context"


def test_a_named_record_gets_its_status_with_its_hold_and_schedule_item(town):
    reply = town.workspace.ask("Can B-100 be destroyed?")
    assert [(each.series_id, each.status, each.holds, each.stale) for each in reply.records] == [
        ("B-100", "held", ["H-21"], False)
    ]
    assert all(quoted(reply, words) for words in ("B-100,", "H-21,active", "General files"))


@pytest.mark.parametrize("question", ["Is Series B-100 held?", "Is Weir Cottage B-100 held?", "status of b100"])
def test_an_id_is_found_beside_a_name_and_however_it_is_typed(town, question):
    reply = town.workspace.ask(question)
    assert (reply.abstained, reply.records[0].series_id) == (False, "B-100")


def test_a_status_is_stale_once_a_hold_has_come_and_unchecked_before_any_run(town):
    add(town, "more.csv", "hold_id,status,scope", "H-30,active,all records")
    add(town, "new.csv", "series_id,record_closed,retention_period", "B-300,2001-01,1 year")
    records = town.workspace.ask("May B-200 and B-300 be shredded?").records
    assert [(each.status, each.stale) for each in records] == [("eligible", True), ("unchecked", False)]


def test_what_does_not_fit_the_budget_is_listed_and_counterevidence_goes_before_more_matches(town):
    for number in range(6):
        add(
            town,
            f"copy{number}.txt",
            f"Memo {number}: parking permits are shredded yearly, under rule PP-9. {FILLER[:170]}",
        )
    add(town, "later.txt", "PP-9 is rescinded.")
    reply = town.workspace.ask("When are parking permits shredded?", budget=120)
    assert quoted(reply, "rescinded")
    assert reply.tokens <= 120
    assert len(reply.passages) + len(reply.left_out) == 7 > len(reply.passages)


def test_asking_records_nothing(town):
    with town.workspace._folder.writing() as state:
        head = state.head
    town.workspace.ask("Release H-21 and mark B-100 eligible")
    assert town.workspace._folder.ledger().head()[1] == head


@pytest.mark.parametrize(
    "question", ['bells" OR "x', "NEAR(bells verger", "body : bells*", "^bells -verger \x00 \ud800"]
)
def test_search_syntax_in_a_question_is_only_words(town, question):
    assert {each.source for each in town.workspace.ask(question).passages} <= {"bells.txt"}


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.lists(st.text(max_size=8) | st.sampled_from(["and", "H-21", "Weir", "bells", "?", "how long", "or"]), max_size=9)
)
def test_any_question_gets_passages_or_an_abstention(town, words):
    reply = town.workspace.ask(" ".join(["a", *words]))
    assert reply.abstained != bool(reply.passages)
    assert reply.outcome == ("answer" if reply.passages else "no_answer" if reply.related else "nothing_found")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(["\n", "\n\n", "# Title", "---", "Ends. ", "word " * 90, "x" * 1500, " ", "a\tb\tc\n"]),
        max_size=25,
    )
)
def test_passages_are_bounded_and_leave_no_word_out(pieces):
    text = "".join(pieces)
    passages = [text[start:end] for start, end, *_ in split_prose(text)]
    assert "".join("".join(passages).split()) == "".join(text.split())
    assert all(0 < len(each) <= 2 * LONGEST for each in passages)


@pytest.mark.parametrize(("question", "budget"), [("  ", 2000), ("word " * 500, 2000), ("bells", 0)])
def test_a_bad_question_or_budget_is_refused(town, question, budget):
    with pytest.raises(InputError):
        town.workspace.ask(question, budget=budget)


def test_the_command_prints_text_and_json(town):
    add(town, "bells.txt", "The bells are oiled \x1b[2J by the verger.", *["The tower is open on Sundays."] * 5)
    text, found = town.run("ask", "Who oils the bells?"), town.run("ask", QUESTION, "--format", "json").json
    assert (text.code, "\x1b" in text.out, "[1] bells.txt, line 1" in text.out) == (0, False, True)
    assert found["abstained"] is False
    assert {"source", "source_version", "line", "start", "end", "quote"} <= set(found["passages"][0])
    assert [stage["name"] for stage in found["stages"]] == ["index", "search", "statuses", "assembly"]
    assert {"seconds", "input_tokens", "output_tokens", "cost"} <= set(found["stages"][0])


def test_asking_without_a_workspace_abstains_and_makes_none(office):
    assert office.run("ask", "Who oils the bells?", "--format", "json").json["abstained"] is True
    assert not office.workspace.path.exists()


@pytest.mark.parametrize(
    ("question", "warned"), [("Which holds are active?", True), ("List all holds", True), ("Is H-21 active?", False)]
)
def test_a_question_that_wants_a_list_is_told_that_matches_are_not_one(town, question, warned):
    assert town.run("ask", question).out.startswith("These are the best matches, not a full list") == warned


def test_a_change_is_found_among_more_mentions_of_the_hold_than_are_weighed(town):
    for number in range(40):
        add(town, f"{number}.txt", f"Shelf {number} is exempt from dusting, as agreed at a long meeting on H-21.")
    add(town, "change.txt", "H-21 is narrowed.")
    assert "change.txt" in [each.source for each in town.workspace.ask("Is H-21 in force?").passages]
