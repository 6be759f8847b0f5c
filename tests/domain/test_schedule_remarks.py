"""What stands beside an item's period, for a record whose six years are up."""

import csv
import io

import pytest

ARCHIVES = [
    "Sample for archives",
    "Archivist to review",
    "One set to Record Office",
    "Originals to county archives",
    "Offer to local history society",
    "Liaise with the archivist",
    "Destruction requires written approval from the State Archives",
    "Consider for permanent preservation",
    "Review for further retention",
    "Check with Legal before destroying",
    "Microfilm, then destroy",
    "Keep a 10% sample",
    "Potential archival material",
    "Records Manager to authorise destruction",
]
STARTS = [
    "From date of leaving",
    "Clock starts when the lease ends",
    "AC = termination of contract",
    "Trigger: end of contract",
    "On expiry",
    "Once superseded",
    "Since last contact",
    "Life of building",
    "End of tenancy",
    "Date of last contact",
]
EXCEPTIONS = [
    "Deeds: 12",
    "Keep to age 25",
    "Never dispose",
    "Keep if under investigation",
    "Superseded by A7",
    "Then transfer to personnel file",
    "Signed minutes: permanent",
    "Keep through FY 2030",
    "EU funded projects: until 31 December 2033",
    "Except for looked after children",
    "Or as required by the funder, if longer",
    "Precedent cases should be kept",
    "Pending audit",
    "TBC",
    "Retain key documents",
    "Records of children should be retained for longer",
    "Clock does not start until the grant is closed",
]
HARMLESS = [
    "Send to shredding contractor",
    "Do not dispose of in ordinary waste",
    "Do not shred; recycle",
    "Following HMRC guidance",
    "From the Finance Office",
    "From creation",
    "On the shared drive",
    "Keep in archives room",
    "Replaced by electronic system in 2019",
    "Boxes: 12",
    "Except duplicates",
    "Unless otherwise stated this applies to all formats",
    "Send to Finance monthly",
    "Last reviewed 2021",
    "Do not send to archives",
    "No need to consult the archivist",
]


def checked(office, header, cells, period="6 years", closed="2018-03-15"):
    schedule = io.StringIO()
    rows = [[f"A{100 + number}", period, cell] for number, cell in enumerate(cells)]
    csv.writer(schedule, lineterminator="\n").writerows([["Code", "Retention", header], *rows])
    boxes = office.write("boxes.csv", "Box,Closed,Code", *(f"B{code},{closed},{code}" for code, *_ in rows))
    records = office.check(boxes, schedule=[office.write("s.csv", schedule.getvalue())], no_holds=True).records()
    return dict(zip(cells, sorted(records, key=lambda record: record.series_id), strict=True))


@pytest.mark.parametrize(
    ("notes", "status", "action"),
    [
        (ARCHIVES, "undetermined", "review"),
        (STARTS, "retained", "destroy"),
        (EXCEPTIONS, "undetermined", None),
        (HARMLESS, "eligible", "destroy"),
    ],
    ids=["asks for review", "names the start", "keeps some longer", "changes nothing"],
)
def test_a_clipped_note_has_its_effect(office, notes, status, action):
    found = {note: (record.status, record.action) for note, record in checked(office, "Notes", notes).items()}
    assert found == dict.fromkeys(notes, (status, action))


@pytest.mark.parametrize(
    ("header", "keeping", "harmless"),
    [
        ("Title", "Minutes (permanent)", "Staff (permanent)"),
        ("Title", "Contracts (12 years if under seal)", "Five year plans"),
        ("Description", "Grants. NOTE: keep until audit is complete", "Invoices. Note: includes credit notes"),
        ("Description", "Those under seal are kept for 12 years", "Minutes. Does not include agendas"),
        ("Description", "Photos. Archival review required.", "Logs of the disposal of waste"),
        ("Legal basis", "Limitation Act: 12 years for deeds", "Limitation Act 1980"),
        ("Guidance", "From date of leaving", "Held by Finance"),
        ("Special instructions", "Contact archives before destruction", "Shred securely"),
        ("AC Definition", "Termination of employment", "N/A"),
        ("Ret. Code", "US", "CE"),
        ("Counted from", "End of contract", "Creation"),
        ("From", "Date of leaving", "Finance"),
        ("Total", "10", "6"),
        ("Semi-active", "4", ""),
        ("Method", "Archives", "Shred"),
        ("Destination", "County Record Office", "Shredder"),
        ("Disposition Code", "AR", "D"),
        ("Action", "Destroy*", "Destroy"),
        ("Offer to archives?", "Y", "N"),
        ("Arch.", "R", ""),
        ("Appraisal", "Required", "No"),
        ("Destroy (Y/N)", "N", "Y"),
        ("Statutory", "10", "6"),
        ("Annex B", "Y", "N"),
        ("Not before", "2040-01-01", ""),
        ("Vital", "Yes - keep for good", "Yes"),
        ("Owner", "Finance (they decide when these go)", "Records and Archives Management"),
        ("Review cycle", "Do not destroy between reviews", "Every 2 years"),
    ],
)
def test_another_column_keeps_a_record_only_where_it_says_so(office, header, keeping, harmless):
    found = checked(office, header, [keeping, harmless])
    assert [record.status == "eligible" for record in found.values()] == [False, True]


def test_a_note_adds_the_current_year(office):
    (record,) = checked(office, "Notes", ["Plus current year"]).values()
    assert record.retain_through == "2024-12-31"


def test_the_texas_form_is_read_as_it_is_printed(office):
    schedule = office.write(
        "s.csv",
        "Agency Item No.,Record Series Item No.,Record Series Title,Ret. Code,Ret. Period,AC Definition,Archival",
        "1,15.2.001,Degrees,PM,,,",
        "2,17.1.001,Advice files,AC,5,AC = Graduation,",
        "3,4.1.001,Bills,CE,3,,E",
        "4,1.1.007,Letters,,4,,O",
    )
    boxes = office.write("b.csv", "Box,Closed,Code", *(f"B{code},2010-03-15,{code}" for code in "1234"))
    found = office.statuses(boxes, schedule=[schedule], no_holds=True)
    assert found == {"B1": "retained", "B2": "retained", "B3": "eligible", "B4": "undetermined"}


def test_a_schedule_may_head_its_codes_ref(office):
    schedule = office.write("s.csv", "Ref,Title,Retention", "F1,Bills,2 years")
    boxes = office.write("b.csv", "Box,Closed,Code", "B1,2010,F1")
    assert office.statuses(boxes, schedule=[schedule], no_holds=True) == {"B1": "eligible"}


def test_a_transfer_is_not_due_before_its_stated_time_or_while_that_cannot_be_read(office):
    schedule = office.write(
        "s.csv",
        "Code,Instruction,Comments",
        "T1,Permanent (archival),Transfer to the archives after 5 years.",
        "T2,Permanent (archival),Transfer to the archives after 50 years.",
        "T3,Transfer to the archives after 5 to 50 years,",
    )
    boxes = office.write("b.csv", "Box,Closed,Code", *(f"BOX{code},2010,T{code}" for code in "123"))
    office.check(boxes, schedule=[schedule], no_holds=True)
    due = office.run("query", "transfer-due").out
    assert [f"BOX{code}" in due for code in "123"] == [True, False, False]


@pytest.mark.parametrize("action", ["Review", "Offer to the archives"])
def test_an_action_in_the_inventory_keeps_its_own_row(office, action):
    boxes = office.write("b.csv", "Box,Closed,Retention,Final action", f"A,2010,6 years,{action}", "B,2010,6 years,")
    assert office.statuses(boxes, no_holds=True) == {"A": "undetermined", "B": "eligible"}
