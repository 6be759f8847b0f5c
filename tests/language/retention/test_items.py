import pytest

from holdgraph.language.retention import RecordDates, item_expiry, unread_words
from holdgraph.model.dates import PartialDate

EVENT = PartialDate(2017, 11, 9)


def counted(item, event_date=EVENT, events=(), medium=""):
    closed = PartialDate(2015, 5, 20)
    known = RecordDates(closed=closed, event_date=event_date, events=events, fiscal_year_end="03-31", medium=medium)
    return item_expiry(item, known)


@pytest.mark.parametrize(
    ("item", "through"),
    [
        ({"period": "4"}, 2019_05_20),
        ({"period": "4.0", "basis": "Creation_Age", "disposition": "Temporary"}, 2019_05_20),
        ({"period": "45d"}, 2015_07_04),
        ({"period": "6m", "basis": "Event_Age", "trigger": "Final action"}, 2018_05_09),
        ({"period": "CE+1"}, 2016_12_31),
        ({"period": "2", "basis": "Event_Age", "trigger": "End of FY"}, 2018_03_31),
        ({"period": "N/A", "basis": "N/A", "trigger": "N/A", "instruction": "Keep 2 years"}, 2017_05_20),
        ({"period": "2", "trigger": "Final action", "instruction": "Shred 2 years after the sale"}, 2019_11_09),
        ({"period": "18m", "instruction": "Shred when 18 months old"}, 2016_11_20),
        ({"period": "0", "trigger": "No longer needed", "instruction": "Shred once replaced"}, 2017_11_09),
        ({"years": "1", "months": "6", "trigger": "Calendar Year End", "trigger_code": "CE"}, 2017_06_30),
        ({"years": "2", "trigger": "2 years"}, 2017_05_20),
        ({"trigger": "US", "instruction": "Temporary Record. superseded"}, 2017_11_09),
        ({"trigger": "CR", "disposition": "RETAIN FROM: Creation PLUS: 1 year THEN: Destroy"}, 2016_05_20),
        ({"trigger": "3 months"}, 2015_08_20),
        ({"years": "2", "trigger": "2 years after the sale"}, 2019_11_09),
        ({"days": "90", "trigger": "Closed (or settled) 90 days", "trigger_code": "AC"}, 2018_02_07),
        ({"years": "2", "trigger": "2 years after the sale", "trigger_header": "Cut-off"}, 2021_11_09),
        ({"years": "1", "trigger": "CR", "disposition": "Keep 1 year, then destroy"}, 2016_05_20),
        ({"years": "5", "trigger": "AC", "instruction": "Temporary Record. 5 years permit has expired"}, 2022_11_09),
        ({"instruction": "Retain in operating area for two years", "disposition": "Wastepaper"}, 2017_05_20),
        ({"weeks": "2", "trigger_code": "AC"}, 2017_11_23),
        ({"trigger": "Superseded", "trigger_code": "US"}, 2017_11_09),
        ({"years": "3", "trigger": "end of state fiscal year", "disposition": "Confidential Destruction"}, 2019_03_31),
        ({"days": "100", "basis": "ModificationAgeInDays", "disposition": "KeepAndDelete"}, 2015_08_28),
        ({"days": "10", "basis": "TaggedAgeInDays", "disposition": "Delete"}, 2017_11_19),
        ({"days": "10", "basis": "EventAgeInDays", "trigger": "Leaver", "disposition": "Keep"}, 2017_11_19),
    ],
)
def test_columns_and_prose_that_agree_give_one_date(item, through):
    found = counted(item)
    assert (found.through, found.discrepancy, unread_words(item)) == (through, "", "")


@pytest.mark.parametrize(
    ("item", "through"),
    [
        ({"instruction": "Keep 3 years", "period": "6"}, 2021_05_20),
        ({"instruction": "Keep 6 years", "period": "3"}, 2021_05_20),
        ({"instruction": "Keep 3 years after the sale", "years": "6"}, 2023_11_09),
        ({"instruction": "Shred once replaced", "period": "2"}, 2019_11_09),
        ({"instruction": "CE+1", "period": "30m"}, 2018_06_30),
        ({"instruction": "Keep 3 years", "period": "FE+3"}, 2019_03_31),
        ({"instruction": "Keep 3 years", "period": "3", "trigger": "End of FY"}, 2019_03_31),
        ({"instruction": "Keep 3 years", "period": "3", "basis": "Event_Age"}, 2020_11_09),
        ({"instruction": "3 years after the sale", "period": "3", "trigger": "End of FY"}, 2020_11_09),
        ({"instruction": "3 years after the sale", "period": "3", "trigger": "Audit"}, 2020_11_09),
    ],
)
def test_the_longer_wins_and_the_difference_is_reported(item, through):
    found = counted(item)
    assert found.through == through
    assert item["instruction"] in found.discrepancy


@pytest.mark.parametrize(
    "item",
    [
        {"years": "999"},
        {"trigger_code": "PM"},
        {"years": "5", "disposition": "Permanent, In Agency"},
        {"period": "15", "disposition": "Permanent", "instruction": "Wording that nobody could read"},
        {"days": "Unlimited", "basis": "CreationAgeInDays", "disposition": "Keep"},
        {"instruction": "Keep for ever", "period": "3"},
    ],
)
def test_one_cell_that_says_permanent_is_enough(item):
    assert counted(item).kind == "permanent"


@pytest.mark.parametrize(
    ("item", "words"),
    [
        ({}, "no period"),
        ({"period": "N/A"}, "no period"),
        ({"trigger": "expiration"}, "no period"),
        ({"period": "5-Mar", "instruction": "Keep 3 years"}, "5-Mar"),
        ({"period": "3", "instruction": "Keep 3 years unless appealed"}, "unless appealed"),
        ({"years": "-3"}, "-3"),
        ({"years": "3", "trigger_code": "ZZ"}, "ZZ"),
        ({"years": "3", "trigger": "varies"}, "varies"),
        ({"years": "3", "disposition": "See the clerk"}, "See the clerk"),
        ({"days": "30", "basis": "Lunar"}, "Lunar"),
        ({"years": "1", "comments": "CAUTION: tapes must be retained while the reader is in use."}, "tapes must"),
    ],
)
def test_an_item_that_cannot_be_read_says_which_words(item, words):
    assert words in unread_words(item)
    assert counted(item)[:3] == ("unknown", 0, unread_words(item))


def test_purview_days_are_counted_as_written_with_a_warning():
    found = counted({"days": "2555", "basis": "CreationAgeInDays", "disposition": "KeepAndDelete"})
    assert found.through == 2022_05_18
    assert "2555 days is short of 7 years" in found.discrepancy
    assert "2557" in found.discrepancy


def test_a_code_and_its_spelt_out_trigger_are_one_event():
    item = {"years": "1", "trigger_code": "AC", "trigger": "Closed (or expired, or settled)"}
    for name in ("AC", "closed", "settlement"):
        assert counted(item, None, ((name, EVENT),)).through == 2018_11_09
    assert counted(item, None, (("opened", EVENT),)).kind == "awaiting"


def test_a_reviewer_and_an_archives_note_are_shown():
    item = {"years": "1", "reviewer": "clerk@example.org", "comments": "ARCHIVES NOTE: offer the maps first."}
    found = counted(item)
    assert "clerk@example.org" in found.action_words
    assert "offer the maps first" in " ".join(found.steps)


@pytest.mark.parametrize(
    "comments",
    [
        "12 years if under seal",
        "Includes tenders. Those for surveys are kept for AC+10.",
        "Keep signed minutes permanently.",
        "Until age 25 for children",
        "Do not destroy while a claim is open",
        "Keep a further 2 years after an appeal",
        "Then 3 years in storage.",
        "Permanent",
        "Longer if a claim is pending",
        "Must be audited before destruction.",
        "Keep tenders AC+2",
        "Retain while any grant that paid for them may be audited.",
    ],
)
def test_a_comment_that_keeps_some_records_longer_makes_the_item_unknown(comments):
    assert "rule of its own" in unread_words({"years": "6", "comments": comments})


@pytest.mark.parametrize(
    "comments",
    [
        "Limitation period is 6 years; AC+6 by statute.",
        "Reviewed every 10 years. See form 990d.",
        "Previously 10 years.",
        "The instruction says that they are not to be destroyed during an inquiry.",
        "The original is retained for 50 years by the registrar.",
        "Drafts may go after 90 days.",
    ],
)
def test_a_comment_that_lengthens_nothing_leaves_the_date(comments):
    found = counted({"years": "6", "comments": comments})
    assert (found.through, found.discrepancy) == (2021_05_20, "")


@pytest.mark.parametrize(
    ("item", "through"),
    [
        ({"years": "1", "comments": "Retain until the new plan is approved."}, 2017_11_09),
        ({"years": "1", "comments": "Kept by the clerk. Keep for 10 years."}, 2025_05_20),
        ({"instruction": "CE+1", "comments": "Records will be retained for 1 year after the case closes."}, 2018_12_31),
    ],
)
def test_a_comment_that_keeps_all_records_longer_is_part_of_the_instruction(item, through):
    assert counted(item).through == through


@pytest.mark.parametrize(
    ("cells", "action"),
    [
        ({"disposition": "Shred/Recycle"}, "destroy"),
        ({"disposition": "Destroy without review"}, "destroy"),
        ({"disposition": "Review"}, "review"),
        ({"disposition": "Destroy; Offer to the borough archivist"}, "review"),
        ({"disposition": "Erase Archives"}, "review"),
        ({"archival": "R"}, "review"),
        ({"archival": "No"}, "destroy"),
        ({"reviewer": "clerk@example.org"}, "review"),
        ({"comments": "ARCHIVES NOTE: Only the director's diaries require archival review."}, "review"),
        ({"comments": "Do not destroy these locally. Send them in for State Archives review."}, "review"),
        ({"comments": "ARCHIVES NOTE: Plans are not archival."}, "destroy"),
        ({"comments": "Drafts are not subject to archival review."}, "destroy"),
        ({"instruction": "1 year. Some of these may have historical value."}, "review"),
    ],
)
def test_any_cell_that_states_the_action_is_read(cells, action):
    found = counted({"years": "1", **cells})
    assert (found.through, found.action) == (2016_05_20, action)


@pytest.mark.parametrize(
    "cells", [{"disposition": "Archives"}, {"archival": "A"}, {"comments": "Transfer to the county archives."}]
)
def test_a_transfer_is_permanent_and_falls_due_when_the_period_ends(cells):
    found = counted({"years": "1", **cells})
    assert (found.kind, found.action, found.due) == ("permanent", "transfer", 2016_05_20)


@pytest.mark.parametrize(
    "cells", [{"disposition": "Retain"}, {"disposition": "Do not destroy yet"}, {"disposition": "T"}, {"archival": "Q"}]
)
def test_an_action_that_is_not_understood_blocks(cells):
    assert counted({"years": "1", **cells}).kind == "unknown"


BY_MEDIUM = {"instruction": "Paper: Keep 2 years ; Electronic: Keep 7 years", "years": "7"}


@pytest.mark.parametrize(
    ("medium", "through"), [("paper", 2017_05_20), ("electronic", 2022_05_20), ("", 2022_05_20), ("microfilm", 0)]
)
def test_a_record_takes_the_period_of_its_medium_or_else_the_longest(medium, through):
    assert counted(BY_MEDIUM, medium=medium).through == through


def test_each_medium_has_its_own_action():
    item = {**BY_MEDIUM, "disposition": "Paper: Shred ; Electronic: Archives"}
    assert [counted(item, medium=each).action for each in ("paper", "electronic", "")] == [
        "destroy",
        "transfer",
        "transfer",
    ]


def test_one_unread_medium_blocks_its_own_records_and_those_of_no_medium():
    item = {"instruction": "Paper: Keep 2 years ; Electronic: Ask the clerk"}
    assert [counted(item, medium=each).kind for each in ("paper", "electronic", "")] == ["dated", "unknown", "unknown"]
    assert "clerk" in unread_words(item)


@pytest.mark.parametrize(
    ("instruction", "first", "bare"),
    [
        ("(a) Retain drafts 2 years, destroy (b) Retain all other records 9 years, destroy", 2017_05_20, 2024_05_20),
        ("a. Drafts: 2 years. b. Final reports: Permanent.", 2017_05_20, 0),
        ("(a) Keep two (2) years (b) Keep 1 year after the sale", 2017_05_20, 2018_11_09),
        ("(a) Retain until audited (b) Ask the clerk", 2017_11_09, 0),
        ("(a) If audited: 2 years (b) 1 year", 0, 0),
        ("(a) Keep 1 year (b) Keep 2 years. All are kept 10 years if contested.", 0, 0),
        ("(a) Office: 2 years (b) Storage: 5 years", 0, 0),
        ("(a) Termination: 2 years (b) Keep 1 year", 0, 0),
        ("After the sale: (a) 2 years (b) 1 year", 0, 0),
    ],
)
def test_a_sub_item_has_its_own_period_and_the_whole_item_the_longest(instruction, first, bare):
    assert counted({"instruction": instruction, "sub_item": "a"}).through == first
    assert counted({"instruction": instruction}).through == bare


@pytest.mark.parametrize(
    ("total", "through"), [("", 2022_05_20), ("; Total: 7 years", 2022_05_20), ("; Total: 9 years", 0)]
)
def test_labelled_stages_are_added_up_unless_their_total_differs(total, through):
    item = {"instruction": f"Office: 2 years; Records Center: 5 years{total}"}
    assert item_expiry(item, RecordDates(closed=PartialDate(2015, 5, 20))).through == through
