"""The boxes that a note on a hold points at, as in "see B1". The hold may cover them, whatever its scope says."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from holdgraph.ingest.formats.parts import Part
from holdgraph.ingest.readers.screening.column_values import is_for_remarks
from holdgraph.ingest.readers.screening.unread_columns import Unread
from holdgraph.model.claims import EXTRA, Claim
from holdgraph.runtime.patterns import regex

NOTED_RECORDS = "noted_records"
_COMMENT = f"{EXTRA}Cell comment"

_ID = r"(?:[A-Za-z]{1,6}[-/]?){0,2}\d(?:[\w./-]{0,30}\w)?"
_ONE = regex(rf"({_ID})(?: ?(?:–|to|through|thru) ?({_ID})| - ({_ID}))?", re.I)
_POINTER = regex(
    r"(?:^|\b(?:see|cf|re|ref|incl|also|esp|e\.g)\b|\b(?P<box>box(?:es)?|cartons?|folders?)(?: nos?\b| numbers?)?)"
    rf"[ .:#]*(?P<ids>{_ID}(?:(?:[ ,;&–#-]|\b(?:and|or|to|through|thru)\b){{1,6}}{_ID}){{0,200}})",
    re.I,
)
_NO_ID = regex(r"(fy|cy|q|v|p|pp)-?[\d./-]+|\d+(st|nd|rd|th)|\d{1,4}([-/.]\d\d?){2}(\d\d)?|\d\d?/\d\d?|\d+", re.I)


def with_noted_records(claim: Claim, columns: Sequence[Unread], parts: Sequence[Part], text: str) -> Claim:
    """With one more value for each note that points at a box."""
    remarks = [at for at, _, words in columns if is_for_remarks(words) and any(_ids(claim.values[at], claim.id))]
    comments = [part.text for part in parts if part.kind == "comment" and any(_ids(part.text, claim.id))]
    if not (remarks or comments):
        return claim
    values, spans = [*(claim.values[at] for at in remarks), *comments], claim.spans_in(text)
    return claim._replace(
        names=(*claim.names, *[NOTED_RECORDS] * len(remarks), *[_COMMENT] * len(comments)),
        values=[*claim.values, *values],
        spans=[*spans, *(spans[at] for at in remarks), *[(claim.start, claim.start)] * len(comments)],
    )


def noted_ids(claim: Claim) -> list[str]:
    return [name for note in (*claim.all(NOTED_RECORDS), *claim.all(_COMMENT)) for name in _ids(note, claim.id)]


def _ids(note: str, hold_id: str) -> Iterator[str]:
    """A range is given with a hyphen. Unless it is called a box, a number, a date or an id like the hold's is none."""
    own = _stem(hold_id)
    for pointer in _POINTER.finditer(note):
        for found in _ONE.finditer(pointer["ids"]):
            starts_note = pointer.start("ids") == 0 and not _stem(found[1])
            if pointer["box"] or not (starts_note or _NO_ID.fullmatch(found[1]) or (own and _stem(found[1]) == own)):
                yield "-".join(filter(None, found.groups()))


def _stem(name: str) -> str:
    return "".join(takewhile(str.isalpha, name)).casefold()
