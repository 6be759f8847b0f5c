"""Invented, model-labelled notes on an item of six years. None that keeps records may pass unseen."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest
from openpyxl.comments import Comment

from holdgraph.ingest import readers
from holdgraph.language.retention import RecordDates, item_expiry, item_values
from holdgraph.model.dates import PartialDate


def notes(kind):
    rows = (line.split("\t") for line in Path(__file__).with_name("notes.tsv").read_text("utf-8").splitlines())
    return [words for each, words in rows if each == kind]


def passed(header, cells):
    """Those that leave a record to be destroyed when its six years are up."""
    schedule = io.StringIO()
    rows = [[f"A{100 + number}", "6 years", cell] for number, cell in enumerate(cells)]
    csv.writer(schedule).writerows([["Code", "Retention", header], *rows])
    found = []
    for cell, item in zip(
        cells, readers.read(schedule.getvalue().encode(), "s.csv", "schedule", {}, ()).claims(), strict=True
    ):
        end = item_expiry(item_values(item, {}), RecordDates(closed=PartialDate(2000, 1, 15)))
        if not item.doubts and (end.through, end.action) == (2006_01_15, "destroy"):
            found.append(cell)
    return found


@pytest.mark.parametrize("header", ["Notes", "Guidance", "Legal basis", "Annex"])
def test_no_note_that_keeps_records_passes(header):
    assert len(keeping := notes("keeps")) == 120
    assert passed(header, keeping) == []


def test_a_description_that_keeps_records_does_not_pass():
    assert len(keeping := notes("description that keeps")) == 30
    assert passed("Description", keeping) == []


def test_most_notes_that_keep_records_are_found_at_the_end_of_a_description():
    assert len(passed("Description", [f"Invoices and receipts. {note}" for note in notes("keeps")])) <= 1


@pytest.mark.parametrize("header", ["Notes", "Description"])
def test_most_harmless_notes_raise_no_question(header):
    assert len(passed(header, notes("harmless"))) >= 54


@pytest.mark.parametrize(
    ("harmless", "asked"),
    [
        ("Destroy after 5 years", "Destroy 5 years after audit"),
        ("See F12 for leases", "See Legal"),
        ("Does not include leases. See F12", "Does not include leases"),
        ("Held by Finance", "Held by order of the court"),
        ("Includes deeds", "Includes deeds, which go to the buyer"),
        ("Previously 10 years", "Previously 10 years, and still so in Scotland"),
        ("Copies in the basement", "Copy to the Clerk"),
        ("From the Finance Department", "On audit"),
        ("Files may be retained for legal reference", "Files may be required for legal reference"),
        ("Files may be managed on a fiscal year basis", "Files must be managed on a fiscal year basis"),
        ("See F12 for projects that are let", "See F12 for projects, which are kept longer"),
        ("Drafts may be disposed of at the end of the retention period", "Only drafts may be disposed of"),
        ("In room 25", "At 25"),
        ("See VAT7", "VAT 7"),
        ("Includes deeds (originals)", "Includes deeds (12)"),
        ("Originals are held by the Clerk", "Originals are kept permanently by the Clerk"),
        ("Invoices", "Invoices. " * 500 + "Frozen"),
    ],
    ids=lambda words: words[:30],
)
def test_a_harmless_form_must_fit_the_whole_note(harmless, asked):
    assert passed("Notes", [harmless, asked]) == [harmless]


def test_a_shorter_period_for_older_records_raises_no_question():
    note = "Maintain for AC+{} if executed, renewed, or amended on or before August 31, 2015"
    schedule = f'Code,Retention,Notes\nA,AC+7,"{note.format(4)}"\nB,AC+7,"{note.format(9)}"\n'
    shorter, longer = readers.read(schedule.encode(), "s.csv", "schedule", {}, ()).claims()
    assert (list(shorter.doubts), bool(longer.doubts)) == ([], True)


def test_a_comment_that_is_pinned_to_a_cell_is_a_note():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in ["Code", "Retention"], ["A1", "6 years"], ["A2", "6 years"]:
        book.active.append(row)
    book.active["B2"].comment = Comment("Seven for VAT", "Finance")
    book.active["B3"].comment = Comment("See F12", "Finance")
    book.save(saved)
    items = readers.read(saved.getvalue(), "s.xlsx", "schedule", {}, ()).claims()
    assert [[doubt.words for doubt in item.doubts] for item in items] == [['A1 (6 years): "Seven for VAT"'], []]
