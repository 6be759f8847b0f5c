"""One row of a record, read: its names, dates, retentions and doubts."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from holdgraph.domain.retention.timing import Timing, date_faults
from holdgraph.domain.retention.timing_reader import TimingReader
from holdgraph.language.words import queue_status, says_none
from holdgraph.ledger.answers import Answers
from holdgraph.ledger.decisions import DoubtAnswer
from holdgraph.ledger.entries import SourceVersion
from holdgraph.model.claims import EXTRA, Claim, Doubt, Region, identity
from holdgraph.model.dates import PartialDate, day_number
from holdgraph.model.remedies import Remedy, compose
from holdgraph.model.scope import Names
from holdgraph.model.verdicts import ClaimRef

NAME_FIELDS = "record_category", "related_project", "custodian_office", "series_title"
_SINGLE = (*NAME_FIELDS[:3], "record_opened", "record_closed", "event_date", "parent_id")
_NO_REGION = Region()


class RecordRow(NamedTuple):
    ref: ClaimRef
    claim: Claim
    version: SourceVersion
    values: Mapping[str, str]
    timing: Timing
    overlaps: Sequence[int]  # the last day of each overlapping series
    queued: bool
    doubts: Sequence[Doubt]  # those that nobody has answered
    names: Names
    answers: Sequence[DoubtAnswer] = ()  # to its other doubts
    earlier: bool = False  # from an earlier version, and tested only because something that it said has gone
    noted: Sequence[tuple[Doubt, ClaimRef]] = ()  # the doubts that come of a note in another list, each with that note

    def notes_behind(self, doubt: Doubt) -> list[ClaimRef]:
        return [ref for each, ref in self.noted if each == doubt]

    def doubting(self, doubts: Iterable[Doubt], answers: Answers, since: int = 0) -> "RecordRow":
        """With these further doubts, or the answers to them."""
        found = {doubt: answers.to(doubt, since) for doubt in doubts}
        return self._replace(
            doubts=[*self.doubts, *(doubt for doubt, answer in found.items() if not answer)],
            answers=[*self.answers, *filter(None, found.values())],
        )


def first_values(claim: Claim) -> dict[str, str]:
    """Each field's value; where two columns give one field, the first that is not blank."""
    values = dict(zip(claim.names, claim.values))  # noqa: B905 (a keyword doubles its cost)
    if len(values) < len(claim.names):
        values = {name: next(iter(claim.all(name)), "") for name in values}
    return values


def extra_values(values: Mapping[str, str]) -> dict[str, str]:
    """The columns that only pass through, under their own headers."""
    return {name[1:]: value for name, value in values.items() if name[0] == EXTRA}


def region_of(claim: Claim, version: SourceVersion) -> Region:
    regions = version.extraction.described.regions
    return regions[claim.region] if regions else _NO_REGION


def header_of(name: str, claim: Claim, version: SourceVersion) -> str:
    """A field's column, as its file heads it."""
    return region_of(claim, version).headers.get(name, name.removeprefix(EXTRA))


def read_row(ref: ClaimRef, claim: Claim, version: SourceVersion, timings: TimingReader, answers: Answers) -> RecordRow:
    """Without the record's events, and what they or its schedule item leave in doubt."""
    values = first_values(claim)
    repeats = len(values) < len(claim.names)
    doubts = list(claim.doubts)
    overlaps = []
    if repeats or values.get("overlapping_expires"):
        dates = [timings.date(text, "overlapping_expires", version, claim) for text in claim.all("overlapping_expires")]
        overlaps = [day_number(date.last) for date in dates if isinstance(date, PartialDate)]
        doubts += date_faults("overlapping_expires", dates)
    queued = False
    for text in claim.all("queue_status") if repeats else (values.get("queue_status", ""),):
        status = queue_status(text)
        queued |= status == "queued"
        if status is None and not says_none(text):
            doubts.append(Doubt("invalid", "queue_status", f'The queue status "{text}" is neither queued nor not.'))
    if repeats:
        doubts += _disagreements(claim)
    timing = timings.read(claim, version, values, ())
    row = RecordRow(ref, claim, version, values, timing, overlaps, queued, (), names_of(claim, version, values))
    return row.doubting(doubts, answers) if doubts else row


def names_of(claim: Claim, version: SourceVersion, values: Mapping[str, str]) -> Names:
    repeats = len(values) < len(claim.names)
    get, described = values.get, ("series_title", *region_of(claim, version).descriptive)
    cells = (
        [value for name in dict.fromkeys(described) for value in claim.all(name)] if repeats else map(get, described)
    )
    # A name may be wrapped inside a cell, but never runs from one cell into the next.
    text = "\n".join([" ".join(cell.split()) for cell in cells if cell])
    category, project, office = get("record_category", ""), get("related_project", ""), get("custodian_office", "")
    return Names(category, project, office, text, version.extraction.described.guessed_encoding)


def _disagreements(claim: Claim) -> list[Doubt]:
    return [
        Doubt("invalid", name, compose(f"Two columns give {name} and they differ; ", Remedy("keep-one-column"), "."))
        for name in _SINGLE
        if len(set(map(identity, claim.all(name)))) > 1
    ]
