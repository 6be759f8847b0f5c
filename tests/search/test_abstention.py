import pytest

DOCUMENTS = {
    "notice.txt": "From: Town Solicitor\nSubject: Hold H-7\n\nPreserve all email about the Fuller Lock project.",
    "release.txt": "3 June 2024\n\nThe Fuller Lock matter has settled. Hold H-7 is released.",
    "policy.txt": "Invoices are kept for seven years. Visitor logs are destroyed after two years.",
    "survey.txt": "On 12 March the surveyor found mould in 40 ledgers at Tithe Barn. The shelves were sound.",
}


@pytest.fixture
def ask(office):
    for name, text in DOCUMENTS.items():
        office.workspace.sources.add(office.write(name, text), role="reference")
    return office.workspace.ask


@pytest.mark.parametrize(
    ("question", "source"),
    [
        ("what did counsel say about Fuller Lock e-mail, and does it still stand?", "notice.txt"),
        ("Who issued the Fuller Lock hold?", "notice.txt"),
        ("When can visitor logs be shredded?", "policy.txt"),
        ("Is anything mouldy at Tithe Barn?", "survey.txt"),
        ("In how many ledgers did the surveyor discover mould?", "survey.txt"),
    ],
)
def test_a_paraphrase_is_answered_once_its_subject_is_found(ask, question, source):
    assert source in [each.source for each in ask(question).passages]


def test_a_paraphrase_too_loose_to_be_told_from_a_near_miss_still_shows_the_passage(ask):
    assert ask("How long do invoices sit in the cellar?").related[0].source == "policy.txt"


@pytest.mark.parametrize(
    "question",
    [
        "what did counsel say about the aquarium e-mail?",
        "When are ambulance logs destroyed?",
        "How long do we keep fingerprints?",
        "retention of library cards",
    ],
)
def test_a_kind_of_record_that_no_source_names_abstains(ask, question):
    assert ask(question).abstained


@pytest.mark.parametrize(
    "question",
    [
        "What is the budget of the Fuller Lock project?",
        "How wide is Tithe Barn?",
        "How many windows has Tithe Barn?",
        "Who fumigated the ledgers?",
        "How many ledgers did the surveyor condemn?",
    ],
)
def test_a_known_matter_without_the_fact_asked_for_abstains(ask, question):
    assert ask(question).abstained


def test_a_later_part_with_a_topic_of_its_own_does_not_need_the_earlier_name(ask):
    reply = ask("Was H-7 released, and when are visitor logs destroyed?")
    assert {"release.txt", "policy.txt"} <= {each.source for each in reply.passages}


@pytest.mark.parametrize("question", ["Is H-9 still in force?", "Is H-9 in effect?", "Was H-9 ever cancelled?"])
def test_whether_a_released_hold_stands_is_answered_in_any_words(office, question):
    holds = office.write("holds.csv", "hold_id,status,scope", "H-9,released,all permits of the Weir project")
    office.workspace.sources.add(holds, role="holds")
    reply = office.workspace.ask(question)
    assert (reply.abstained, reply.holds[0].status) == (False, "released")


def test_a_sum_beside_a_name_says_what_it_charged(office):
    office.workspace.sources.add(office.write("bill.txt", "Certificate from Shredco\n\nInvoice total: $315."))
    assert not office.workspace.ask("How much did Shredco charge?").abstained
    assert office.workspace.ask("How much did Shredco charge for pallets?").abstained


def test_the_police_are_not_a_policy(ask):
    assert ask("How long are police reports kept?").abstained


@pytest.mark.parametrize(
    ("question", "silent", "telling"),
    [
        ("Who inspected the lift?", "The lift failed its inspection in May.", "The lift was inspected by the verger."),
        ("Who oils the bells?", "The bells are oiled in spring.", "The verger oils the bells."),
        ("Which plumber mended the tap?", "A plumber mended the tap.", "A plumber from Dripless mended the tap."),
        ("Which firm mended the tap?", "The tap was mended in May.", "The tap was mended in May by Dripless."),
        ("When was the vault painted?", "The vault was painted after a leak.", "The vault was painted in June."),
        ("How many lockers are rented?", "Lockers are rented for $75.", "Forty lockers are rented."),
        ("How tall is the mast?", "The mast cost $900.", "The mast is 30 metres."),
        ("How long are permits kept?", "Permits need two days' notice.", "Permits stay for two years."),
    ],
)
def test_the_words_of_a_question_without_the_particular_are_no_answer(office, question, silent, telling):
    office.workspace.sources.add(office.write("silent.txt", silent), role="reference")
    assert office.workspace.ask(question).outcome == "no_answer"
    office.workspace.sources.add(office.write("telling.txt", telling), role="reference")
    assert office.workspace.ask(question).passages[0].quote == telling


def test_a_near_word_stands_for_a_verb_and_not_for_a_kind_of_record(office):
    text = "The porter collects the parking forms. Parking forms are kept for two years."
    office.workspace.sources.add(office.write("forms.txt", text), role="reference")
    assert not office.workspace.ask("Who gathers the parking forms?").abstained
    assert office.workspace.ask("How long are parking cards kept?").abstained


def test_a_sentence_that_opens_with_a_pronoun_is_read_with_the_one_before(office):
    text = "# Storage\n\nThe crypt ledgers were rebound in calf. They are with the archivist."
    office.workspace.sources.add(office.write("storage.md", text), role="reference")
    assert office.workspace.ask("Who has the crypt ledgers?").outcome == "answer"


def test_before_a_change_asks_for_the_earlier_version(office):
    for sum_ in "$200", "$900":
        office.workspace.sources.add(office.write("cash.txt", f"The petty cash float is {sum_}."), role="reference")
    reply = office.workspace.ask("How much was the petty cash float before the rule was amended?")
    assert reply.outcome == "answer"
    assert any("$200" in each.quote and each.purpose == "answer" for each in reply.passages)
    assert not any("amended" in note for note in reply.notes)
