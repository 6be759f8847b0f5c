import pytest

NEAR_MISS = "How long must building permits be kept?"


@pytest.fixture
def permits(office):
    rows = "P-1,Burn permits,2 years", "P-2,Building certificates,9 years", "F-1,Audit working papers,6 years"
    office.workspace.sources.add(office.write("schedule.csv", "code,title,instruction", *rows), role="schedule")
    return office


def test_there_are_three_outcomes(permits):
    questions = "How long must burn permits be kept?", NEAR_MISS, "Who tunes the organ?"
    replies = [permits.run("ask", question, "--format", "json").json for question in questions]
    assert [
        (each["outcome"], each["abstained"], bool(each["passages"]), bool(each["related"])) for each in replies
    ] == [
        ("answer", False, True, False),
        ("no_answer", True, False, True),
        ("nothing_found", True, False, False),
    ]


def test_an_answer_is_not_padded_with_the_periods_of_other_records(permits):
    assert [each.cells[0].value for each in permits.workspace.ask("How long are burn permits kept?").passages] == [
        "P-1"
    ]


def test_related_passages_are_marked_and_say_what_they_lack(permits):
    reply = permits.workspace.ask(NEAR_MISS)
    assert {each.cells[0].value: (each.purpose, each.why) for each in reply.related} == {
        "P-1": ("related", 'does not mention "building"'),
        "P-2": ("related", 'does not mention "permits"'),
    }
    text = permits.run("ask", NEAR_MISS).out
    assert text.startswith("No answer was found.")
    assert text.index("Related, but not an answer") < text.index("Burn permits")


def test_the_period_of_another_record_in_the_same_category_is_no_answer(permits):
    reply = permits.workspace.ask("What's the retention on audit reports?")
    assert (reply.outcome, reply.related[0].cells[0].value) == ("no_answer", "F-1")


def test_a_part_without_an_answer_is_named_first_and_gets_related_passages(town):
    question = "Who oils the bells? Who insures Weir Cottage?"
    reply = town.workspace.ask(question)
    assert (reply.outcome, reply.passages[0].source) == ("answer", "bells.txt")
    assert "notice.txt" in [each.source for each in reply.related]
    shown = reply.passages + reply.related
    assert [each.number for each in shown] == list(range(1, len(shown) + 1))
    assert town.run("ask", question).out.startswith('No answer was found for "Who insures Weir Cottage"')


def test_a_related_hold_that_is_released_comes_with_its_successor(office):
    rows = "H-1,released,all permits of the Mill project,", "H-2,active,,H-1"
    office.workspace.sources.add(office.write("holds.csv", "hold_id,status,scope,continues", *rows))
    reply = office.workspace.ask("Who insures the Mill?")
    assert [(each.quote[:3], each.purpose) for each in reply.related] == [
        ("H-1", "related"),
        ("H-2", "counterevidence"),
    ]
    assert reply.holds[0].continued_by == ["H-2"]


def test_related_passages_keep_to_the_budget(office):
    for number in range(3):
        office.workspace.sources.add(office.write(f"{number}.txt", f"Bell {number} is oiled. " + "It is loud. " * 20))
    reply = office.workspace.ask("Who cast the bell?", budget=100)
    assert (reply.outcome, len(reply.related), len(reply.left_out)) == ("no_answer", 1, 2)


@pytest.mark.parametrize("question", ["What is in box B-200?", "Is B-200 ready for disposal?"])
def test_a_named_record_is_answered_by_its_row(town, question):
    assert town.workspace.ask(question).passages[0].quote.startswith("B-200,")


def test_a_period_in_any_table_says_when_a_record_may_go_and_not_when_it_went(office):
    table = office.write("periods.csv", "Kind,Keep for", "Burn permits,2 years", "Dog licences,4 years")
    office.workspace.sources.add(table, role="reference")
    assert office.workspace.ask("When can burn permits be destroyed?").passages[0].quote == "Burn permits,2 years"
    assert office.workspace.ask("When were the burn permits destroyed?").abstained


def test_a_related_record_comes_with_its_hold_and_its_schedule_item(town):
    reply = town.workspace.ask("Who packed B-100?")
    assert reply.outcome == "no_answer"
    assert {"B-100", "H-21", "GA-7"} <= {each.cells[0].value for each in reply.related if each.cells}


def test_a_doubtful_answer_comes_with_the_other_near_passages(office):
    texts = {"a.txt": "The crypt ledgers were rebound in 2019.", "b.txt": "The crypt ledgers were rebound in calf."}
    for name, text in texts.items():
        office.workspace.sources.add(office.write(name, text), role="reference")
    sure, doubtful = (office.workspace.ask(f"When were the {word} crypt ledgers rebound?") for word in ("", "big"))
    assert (sure.outcome, sure.related) == ("answer", [])
    assert (doubtful.outcome, [each.source for each in doubtful.related]) == ("answer", ["b.txt"])
