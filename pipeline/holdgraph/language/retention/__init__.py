"""Reads retention instructions and counts them by the calendar.

wording -> grammar -> instructions turn text into `rules`, once for each distinct text; `counting` then dates a rule
for one record. Words that are not accounted for give an `unknown` expiry, never a guess.
"""

from collections.abc import Mapping

from holdgraph.language.retention.counting import RecordDates, count
from holdgraph.language.retention.item_cases import read_item, read_period, unread_case
from holdgraph.language.retention.rules import Closed, Permanent, Reading, Review
from holdgraph.model.claims import EXTRA, Claim
from holdgraph.model.dates import iso_day
from holdgraph.model.remedies import compose
from holdgraph.model.retention import Expiry
from holdgraph.model.text import shortened

__all__ = ["READER_VERSION", "RecordDates", "expiry", "item_expiry", "item_values", "unread_words"]

READER_VERSION = "6"


def expiry(instruction: str, known: RecordDates) -> Expiry:
    """When the instruction ends one record's retention, or why no day can be given."""
    return _expiry(read_period(instruction, known.medium), known)


def item_values(claim: Claim, headers: Mapping[str, str]) -> dict[str, str]:
    """A schedule's row as the functions below take it."""
    values = {name: "; ".join(claim.all(name)) for name in claim.names if not name.startswith(EXTRA)}
    return values | {"trigger_header": headers.get("trigger", "")} if "trigger" in values and headers else values


def item_expiry(item: Mapping[str, str], known: RecordDates) -> Expiry:
    """The same for a schedule's row. Where its prose and its columns differ, the longer wins."""
    reading, discrepancy, notes, _ = read_item(item, known.medium)
    found = _expiry(reading, known)
    return found._replace(discrepancy=discrepancy, steps=found.steps + notes) if discrepancy or notes else found


def unread_words(item: Mapping[str, str], medium: str = "") -> str:
    """Why a schedule's row can date no record, or none in this medium; "" if it can be read."""
    reading = read_item(item, medium).reading if medium else None
    return reading if isinstance(reading, str) else unread_case(item)


def _expiry(reading: Reading, known: RecordDates) -> Expiry:
    if isinstance(reading, str):
        return Expiry("unknown", why=reading)
    if isinstance(reading, Permanent):
        fate = "go to the archives" if reading.transfer else "are kept permanently"
        step = f'By "{shortened(reading.wording)}", the records {fate}.'
        kept = Expiry("permanent", why=f"the records {fate}", steps=(step,), action="keep")
        return _transfer(kept, reading, known) if reading.transfer else kept
    if isinstance(reading, Review):
        return count(reading.rule, known)._replace(action="review", action_words=reading.wording)
    return count(reading, known)


def _transfer(kept: Expiry, reading: Permanent, known: RecordDates) -> Expiry:
    transfer = kept._replace(action="transfer", action_words=reading.wording)
    due = _expiry(reading.due or Closed(), known)  # with no time stated, it is due once the record is closed
    if due.kind == "dated":
        steps = *due.steps[:-1], f"The transfer is due after {iso_day(due.through)}."
    else:
        steps = (compose("The day of the transfer is not known: ", due.why, "."),)
    transfer = transfer._replace(year=due.year, awaited=due.awaited, near=due.near)
    return transfer._replace(due=due.through, steps=kept.steps + steps, events=due.events)
