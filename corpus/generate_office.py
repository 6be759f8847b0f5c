"""Writes the files of an invented town clerk's office, and each series' status as of August 2026.

python corpus/generate_office.py [FOLDER]

A row's status is part of its design, not the result of a check. A box takes the strictest status inside it.
"""

import argparse
import csv
import io
import json
import zipfile
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

import docx
import xlsxwriter

WRITTEN = datetime(2026, 8, 3)
MILL, POOL, LANE, LIBRARY = "Gristmill Footbridge", "Lido Refurbishment", "Saltings Lane", "Wrenfield Library"

SETTINGS = f"""\
fiscal_year_end = "06-30"
date_order = "mdy"

[columns]
"Shred list" = "queue_status"

[categories]
"Vouchers" = ["financial"]

[aliases]
"{POOL}" = ["Town Pool"]
"""
SCHEDULE = [
    ("code", "title", "instruction", "superseded_by"),
    ("ADM-1", "Council minutes", "Permanent. Send to the county archives after 20 years.", ""),
    ("ADM-2", "General correspondence", "CE+3", ""),
    ("ADM-3", "Policies", "Keep until superseded, then 2 years.", ""),
    ("ELE-1", "Poll books", "Destroy 22 months after the election.", ""),
    ("FIN-1", "Vouchers and invoices", "Cut off at the end of the fiscal year; keep 6 years; then shred.", ""),
    ("FIN-2", "Grant accounts", "Keep 5 years or until 1 year after the audit, whichever is later.", ""),
    ("FIN-9", "Receipt books", "2 years", "FIN-1"),
    ("HR-1", "Staff files", "Destroy 10 years after the employee leaves.", ""),
    ("LEG-1", "Works contracts", "Destroy 6 years after the contract ends.", ""),
    ("LEG-2", "Insurance claims", "Keep 4 years, or longer if the insurer asks.", ""),
    ("PLN-1", "Permits", "Keep 2 years in the office, then 3 years in storage, then destroy.", ""),
]
HOLDS = [
    ("hold_id", "status", "scope", "continues", "superseded_by", "issued", "released"),
    (
        *("WH-19-01", "released", f"all contracts and financial records relating to the {MILL} project, 2014 to 2018."),
        *("", "WH-23-02", "2019-03-11", "2023-05-02"),
    ),
    (
        *("WH-21-04", "released", f"all permits relating to the {LIBRARY} project, 2012 onward."),
        *("", "", "2021-10-18", "2024-02-09"),
    ),
    ("WH-23-02", "active", "continues the scope of WH-19-01.", "WH-19-01", "", "2023-05-02", ""),
    (
        *("WH-25-03", "active", f"all correspondence relating to the {LANE} project that concerns flooding."),
        *("", "", "2025-11-24", ""),
    ),
]
NOTICE = [
    "To: Records Officer",
    "From: Town Counsel",
    "Date: April 14, 2026",
    f"Preserve all contracts and permits relating to the {POOL} project, 2016 onward.",
    "This hold remains in effect until released in writing.",
]
EVENTS = [
    ("series_id", "event", "date"),
    ("W-201-1", "contract ended", "2017-09-29"),
    ("W-201-2", "contract ended", "2018-06-15"),
    ("W-202-1", "contract ended", "2019-11-01"),
    ("W-203-1", "contract ended", "2016-08-31"),
    ("W-203-2", "contract signed", "2015-02-02"),  # not the trigger, so no clock starts
    ("W-203-3", "contract ended", "2022-03-31"),
    ("W-106-1", "audit", "2021-10-12"),
    ("W-501-1", "employee left", "2013-06-28"),
    ("W-501-2", "employee left", "2015-12-18"),
    ("W-502-1", "employee left", "2019-04-30"),
    ("W-601-1", "superseded", "2020-01-06"),
    ("W-701", "election", "2022-11-08"),
    ("W-702", "election", "2024-11-05"),  # 22 months run out on 5 September 2026
]
# The next quarter's list, which the officer's walk-through adds once the hold about flooding is settled.
NEW_BOXES = [
    ("Series ID", "Title", "Category", "Project", "Department", "Date Closed", "Retention Code"),
    ("W-110", "Vouchers, library heating", "Vouchers", LIBRARY, "Finance", "02/26/2016", "FIN-1"),
    ("W-408", "Letters on flood repairs", "Correspondence", LANE, "Clerk", "06/18/2021", "ADM-2"),
    ("W-409", "Letters on parking", "Correspondence", LANE, "Clerk", "05/24/2019", "ADM-2"),
]
# The rule that blocks a row -> its status, strictest first.
STATUSES = {
    "hold-active": "held",
    "retention-permanent": "retained",
    "retention-awaiting-event": "retained",
    "retention-unexpired": "retained",
    "hold-may-apply": "undetermined",
    "retention-unknown": "undetermined",
    "field-invalid": "undetermined",
    "": "eligible",
}
HELD, PERMANENT, WAITING, RUNNING, MAY_APPLY, UNKNOWN, INVALID, CLEAR = STATUSES
CATEGORIES = {
    "ADM-1": "Minutes",
    "ADM-2": "Correspondence",
    "ADM-3": "Policies",
    "ELE-1": "Election records",
    "FIN-1": "Vouchers",
    "FIN-2": "Financial",
    "FIN-9": "Financial",
    "HR-1": "Personnel",
    "LEG-1": "Contracts",
    "LEG-2": "Insurance",
    "PLN-1": "Permits",
    "PLN-7": "Permits",
}
DEPARTMENTS = {"ADM": "Clerk", "ELE": "Clerk", "FIN": "Finance", "HR": "Personnel", "LEG": "Legal", "PLN": "Planning"}


class Series(NamedTuple):
    id: str  # a folder's id is its box's, with a number added
    title: str
    code: str
    project: str
    closed: str
    rule: str  # what blocks it, apart from its contents
    queued: bool = False
    notes: str = ""
    event_date: str = ""

    @property
    def parent(self) -> str:
        return self.id.rpartition("-")[0] if self.id.count("-") == 2 else ""


INVENTORY = [
    Series("W-101", "Vouchers, library roof", "FIN-1", LIBRARY, "2018-06-29", CLEAR, True),
    Series("W-101-1", "Vouchers A to L", "FIN-1", LIBRARY, "2018-05-31", CLEAR, True),
    Series("W-101-2", "Vouchers M to Z", "FIN-1", LIBRARY, "2018-06-29", CLEAR, True),
    Series("W-102", "Vouchers, mixed works", "FIN-1", LANE, "2017-06-30", CLEAR, True, "Old bills, safe to shred."),
    Series("W-102-1", "Resurfacing vouchers", "FIN-1", LANE, "2017-06-30", CLEAR),
    Series("W-102-2", "Footbridge steelwork vouchers", "FIN-1", MILL, "2016-11-18", HELD),
    Series("W-103", "Footbridge survey fees", "FIN-1", MILL, "2013-04-12", CLEAR, True, "Bridge lawsuit? Not sure."),
    Series("W-104", "Vouchers, last of the year", "FIN-1", POOL, "2020-06-30", CLEAR, True),
    Series("W-105", "Vouchers, first of the year", "FIN-1", POOL, "2020-07-01", RUNNING, True, "Six years old now."),
    Series("W-106", "Grant accounts", "FIN-2", LIBRARY, "2019-09-30", CLEAR, event_date="2021-10-12"),
    Series("W-106-1", "Reading room grant", "FIN-2", LIBRARY, "2019-03-29", CLEAR),
    Series("W-106-2", "Lift grant", "FIN-2", LIBRARY, "2019-09-30", WAITING, notes="Auditors have not been yet."),
    Series("W-107", "Pool receipt books", "FIN-9", POOL, "2021-09-06", UNKNOWN),
    Series("W-108", "Vouchers, lane drainage", "FIN-1", LANE, "2023-02-17", RUNNING),
    Series("W-109", "Vouchers, library shelving", "FIN-1", LIBRARY, "2015-10-09", CLEAR),
    Series("W-201", "Footbridge contracts", "LEG-1", MILL, "2018-06-15", HELD, True, event_date="2018-06-15"),
    Series("W-201-1", "Main works contract", "LEG-1", MILL, "2017-09-29", HELD, notes="That hold was lifted in 2023."),
    Series("W-201-2", "Handrail contract", "LEG-1", MILL, "2018-06-15", HELD),
    Series("W-202", "Pool contracts", "LEG-1", "Town Pool", "2019-11-01", HELD, event_date="2019-11-01"),
    Series("W-202-1", "Tiling contract", "LEG-1", POOL, "2019-11-01", HELD),
    Series("W-203", "Library contracts", "LEG-1", LIBRARY, "2022-03-31", RUNNING, event_date="2022-03-31"),
    Series("W-203-1", "Roofing contract", "LEG-1", LIBRARY, "2016-08-31", CLEAR),
    Series("W-203-2", "Boiler servicing contract", "LEG-1", LIBRARY, "2015-02-02", WAITING),
    Series("W-203-3", "Cleaning contract", "LEG-1", LIBRARY, "2022-03-31", RUNNING),
    Series("W-204", "Lane paving contract", "LEG-1", LANE, "2014-10-24", CLEAR, True, event_date="2015-10-23"),
    Series("W-205", "Slip and trip claims", "LEG-2", LIBRARY, "2018-12-14", UNKNOWN),
    Series("W-301", "Library building permits", "PLN-1", LIBRARY, "2016-05-20", CLEAR, True, "Was on hold once."),
    Series("W-301-1", "Scaffolding permits", "PLN-1", LIBRARY, "2015-08-14", CLEAR, True),
    Series("W-301-2", "Electrical permits", "PLN-1", LIBRARY, "2016-05-20", CLEAR, True),
    Series("W-302", "Pool plumbing permits", "PLN-1", POOL, "2018-03-23", HELD, True, "Past its five years."),
    Series("W-303", "Pool demolition permits", "PLN-1", POOL, "2014-07-11", CLEAR),
    Series("W-304", "Lane closure permits", "PLN-1", LANE, "2021-08-31", CLEAR),
    Series("W-305", "Lane trenching permits", "PLN-1", LANE, "2021-09-01", RUNNING),
    Series("W-306", "Riverbank work permits", "PLN-1", MILL, "2016-04-08", CLEAR),
    Series("W-307", "Sign permits", "PLN-7", LIBRARY, "2017-01-27", UNKNOWN, notes="Code copied from the lid."),
    Series("W-308", "Skip permits", "PLN-1", LANE, "water-stained", INVALID, notes="Label is water-stained."),
    Series("W-401", "Letters, works", "ADM-2", LIBRARY, "2019-12-20", CLEAR, True),
    Series("W-401-1", "Letters on opening hours", "ADM-2", LIBRARY, "2019-12-20", CLEAR),
    Series("W-401-2", "Letters on the flood", "ADM-2", LANE, "2019-10-04", MAY_APPLY),
    Series("W-402", "Letters from the water company", "ADM-2", LANE, "2021-02-26", MAY_APPLY),
    Series("W-403", "Letters from swimming clubs", "ADM-2", POOL, "2022-11-25", CLEAR, True),
    Series("W-404", "Letters on ticket prices", "ADM-2", POOL, "2023-01-13", RUNNING),
    Series("W-405", "Letters on the opening day", "ADM-2", MILL, "2018-07-20", CLEAR),
    Series("W-406", "Letters on flod damage", "ADM-2", LANE, "2020-03-13", MAY_APPLY),  # the clerk's own spelling
    Series("W-407", "Letters on street lighting", "ADM-2", LANE, "2018-09-21", MAY_APPLY),
    Series("W-501", "Library leavers", "HR-1", LIBRARY, "2015-12-18", CLEAR, True, event_date="2015-12-18"),
    Series("W-501-1", "Staff file 0412", "HR-1", LIBRARY, "2013-06-28", CLEAR, True),
    Series("W-501-2", "Staff file 0467", "HR-1", LIBRARY, "2015-12-18", CLEAR, True),
    Series("W-502", "Library staff", "HR-1", LIBRARY, "2019-04-30", WAITING),
    Series("W-502-1", "Staff file 0503", "HR-1", LIBRARY, "2019-04-30", RUNNING),
    Series("W-502-2", "Staff file 0518", "HR-1", LIBRARY, "2014-01-31", WAITING),
    Series("W-601", "Library policies", "ADM-3", LIBRARY, "2016-03-04", WAITING),
    Series("W-601-1", "Travel policy", "ADM-3", LIBRARY, "2012-09-14", CLEAR),
    Series("W-601-2", "Lone working policy", "ADM-3", LIBRARY, "2016-03-04", WAITING),
    Series("W-602", "Council minutes, 1990s", "ADM-1", "", "1999-12-14", PERMANENT, True, "All scanned."),
    Series("W-603", "Council minutes, 2000s", "ADM-1", "", "2009-12-15", PERMANENT),
    Series("W-604", "Council minutes, 2010s", "ADM-1", "", "2019-12-17", PERMANENT),
    Series("W-701", "Poll books, 2022", "ELE-1", "", "2022-11-18", CLEAR, True),
    Series("W-702", "Poll books, 2024", "ELE-1", "", "2024-11-15", RUNNING),
    Series("W-703", "Poll books, 2020", "ELE-1", "", "2020-11-13", CLEAR, event_date="2020-11-03"),
]


def expected(series: Series) -> dict[str, object]:
    rules = {each.rule for each in INVENTORY if series.id in (each.id, each.parent)}
    rule = next(rule for rule in STATUSES if rule in rules)
    return {
        "series_id": series.id,
        "status": STATUSES[rule],
        "rule": rule or None,
        "needs_review": series.queued and rule != CLEAR,
    }


def _write_inventory(path: Path) -> None:
    headers = ["Series ID", "In Box", "Title", "Category", "Project", "Department", "Date Closed", "Retention Code"]
    headers += ["Event Date", "Shelf", "Shred list", "Notes"]
    with xlsxwriter.Workbook(path, {"default_date_format": "mm/dd/yyyy"}) as workbook:
        workbook.set_properties({"created": WRITTEN})
        sheet, bold = workbook.add_worksheet("Basement"), workbook.add_format({"bold": True})
        sheet.write(0, 0, "Town of Wrenfield: records room inventory, August 2026", bold)
        sheet.write_row(2, 0, headers, bold)
        for row, series in enumerate(INVENTORY, 3):
            box = series.id.split("-")[1]
            described = series.id, series.parent, series.title, CATEGORIES[series.code], series.project
            timed = _cell(series.closed), series.code, _cell(series.event_date)
            placed = f"{'ABCDEFG'[int(box[0]) - 1]}{(int(box[1:]) + 2) // 3}", "yes" if series.queued else "no"
            department = DEPARTMENTS[series.code.split("-")[0]]
            sheet.write_row(row, 0, [*described, department, *timed, *placed, series.notes])
        sheet.freeze_panes(3, 1)
        sheet.autofit()
        sheet.set_column(0, 0, 10)


def _cell(text: str) -> date | str:
    return date.fromisoformat(text) if text[:4].isdigit() else text


def _write_notice(path: Path) -> None:
    document = docx.Document()
    document.core_properties.author = "Town Counsel"
    document.core_properties.created = document.core_properties.modified = WRITTEN
    document.add_heading("Legal Hold Notice", level=1)
    for paragraph in NOTICE:
        document.add_paragraph(paragraph)
    document.save(saved := io.BytesIO())
    # Zipped again without the time of day, so that the file's hash is the same each time.
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(path, "w") as target:
        for name in source.namelist():
            target.writestr(zipfile.ZipInfo(name), source.read(name), zipfile.ZIP_DEFLATED)


def _write_table(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


def write_office(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    _write_inventory(folder / "inventory.xlsx")
    _write_notice(folder / "notice.docx")
    for name, rows in (("holds", HOLDS), ("schedule", SCHEDULE), ("events", EVENTS), ("new-boxes", NEW_BOXES)):
        _write_table(folder / f"{name}.csv", rows)
    answers = "".join(json.dumps(expected(series)) + "\n" for series in INVENTORY)
    for name, text in (("holdgraph.toml", SETTINGS), ("expected.jsonl", answers)):
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Write the files of an invented records office, with their answers.")
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).with_name("office"))
    write_office(parser.parse_args().folder)
